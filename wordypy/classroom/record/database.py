"""The record of a class: one SQLite file, with a table for each kind of fact."""

import json
import sqlite3
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from wordypy.classroom.record.records import (
    DamageError,
    Decision,
    Download,
    Register,
    Saved,
    from_json,
)
from wordypy.errors import GraderError, InputError
from wordypy.grading.own_tests import Tested
from wordypy.grading.results import Result

FORMAT = 3  # Formats 1 and 2 were folders of JSON files.
_WAIT_SECONDS = 60  # For another command's transaction to end.
Fact = TypeVar("Fact")


class Record:
    """SQLite's default, the rollback journal, is kept: a log beside the file would sync badly."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._tables: list[str] = []
        self.register = FactTable(self, "register", Register)
        self.flags = FactTable(self, "flags", bool)
        self.downloads = FactTable(self, "downloads", Download)
        self.files = FactTable(self, "files", bytes)  # Zips of uploads, assignments and rosters.
        self.decisions = FactTable(self, "decisions", Decision)
        self.results = FactTable(self, "results", Saved)
        self.plays = FactTable(self, "plays", bytes)  # The list[Play] of each result, compressed.
        self.tested = FactTable(self, "tested", Tested)
        self.references = FactTable(self, "reference_bots", Result)
        with self._errors_named():
            self._connection = sqlite3.connect(
                path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
        self.close = weakref.finalize(self, self._connection.close)
        if self.format > FORMAT:
            raise InputError(
                f"{path} has format {self.format}, but this WordyPy reads up to format {FORMAT}."
            )

    @property
    def format(self) -> int:
        """The version of the file, or 0 until its first transaction has ended."""
        return int(self.run("PRAGMA user_version")[0][0])

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Keep all the changes made inside this, or none. An inner one joins the outer."""
        if self._connection.in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE")
        try:
            if not self.format:
                for table in self._tables:
                    self.run(f"CREATE TABLE {table} (key TEXT PRIMARY KEY, value BLOB NOT NULL)")
                self.run(f"PRAGMA user_version = {FORMAT}")
            yield
            self.run("COMMIT")
        finally:
            self._connection.rollback()

    def run(self, statement: str, *values: object) -> list[Any]:
        """The rows that this SQL gives."""
        with self._errors_named():
            return self._connection.execute(statement, values).fetchall()

    def damage(self) -> DamageError:
        return DamageError(
            f"{self.path} is damaged. Restore it from a backup, or grade into a new folder."
        )

    @contextmanager
    def _errors_named(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:  # Such as a full disk.
            raise GraderError(f"Cannot use {self.path}: {error}.") from None
        except sqlite3.DatabaseError:
            raise self.damage() from None


class FactTable(Generic[Fact]):
    """Facts of one type, by key. Bytes are stored as they are, and all else as JSON."""

    def __init__(self, record: Record, name: str, kind: type[Fact]) -> None:
        self._record, self._name, self._kind = record, name, kind
        record._tables.append(name)

    def __contains__(self, key: str) -> bool:
        return bool(self._record.run(f"SELECT 1 FROM {self._name} WHERE key = ?", key))

    def __len__(self) -> int:
        return int(self._record.run(f"SELECT count(*) FROM {self._name}")[0][0])

    def get(self, key: str) -> Fact | None:
        rows = self._record.run(f"SELECT value FROM {self._name} WHERE key = ?", key)
        return self._read(rows[0][0]) if rows else None

    def all(self) -> dict[str, Fact]:
        """Every fact, in the order in which their keys were first put."""
        rows = self._record.run(f"SELECT key, value FROM {self._name} ORDER BY rowid")
        return {key: self._read(value) for key, value in rows}

    def put(self, key: str, fact: Fact) -> None:
        self._record.run(
            f"INSERT INTO {self._name} VALUES (?, ?) "
            "ON CONFLICT (key) DO UPDATE SET value = excluded.value",
            key,
            fact if isinstance(fact, bytes) else to_json(fact),
        )

    def delete(self, pattern: str) -> None:
        """Delete the facts whose keys fit this pattern, in which * stands for any text."""
        self._record.run(f"DELETE FROM {self._name} WHERE key GLOB ?", pattern)

    def _read(self, stored: Any) -> Fact:
        try:
            fact: Fact = (
                stored if self._kind is bytes else from_json(self._kind, json.loads(stored))
            )
        except (ValueError, msgspec.ValidationError):
            raise self._record.damage() from None
        return fact


def to_json(fact: object) -> str:
    # msgspec's own JSON refuses half a surrogate pair, which a student's error message can hold.
    return json.dumps(msgspec.to_builtins(fact, str_keys=True, enc_hook=repr))
