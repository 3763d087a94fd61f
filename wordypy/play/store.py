"""The games that a person has finished, kept in SQLite, and the record that they add up to.

A game is one row, added in one transaction. There is no total to keep in step, so two games that
end at once, or a kill during the write, cannot spoil what is there.
"""

import os
import sqlite3
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import platformdirs
from filelock import FileLock

from wordypy.errors import InputError

FILE_NAME = "statistics.sqlite3"
SCHEMA_VERSION = 1
SCHEMA = """CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    rules TEXT NOT NULL,
    won INTEGER NOT NULL CHECK (won IN (0, 1)),
    guesses INTEGER NOT NULL CHECK (typeof(guesses) = 'integer' AND guesses > 0)
)"""
WAIT_SECONDS = 10
SMALLEST_DATABASE = 512

Warn = Callable[[str], None]


@dataclass(frozen=True)
class Statistics:
    """The record under one rule set. `distribution` counts the wins by their guesses."""

    played: int
    wins: int
    current_streak: int
    best_streak: int
    distribution: dict[int, int]


def summarise(games: Sequence[tuple[bool, int]]) -> Statistics:
    """From whether each game was won and how many guesses it took, oldest first."""
    streak = best_streak = 0
    for won, _ in games:
        streak = streak + 1 if won else 0
        best_streak = max(best_streak, streak)
    wins = Counter(guesses for won, guesses in games if won)
    return Statistics(len(games), wins.total(), streak, best_streak, dict(sorted(wins.items())))


def statistics_file() -> Path:
    """In WORDYPY_HOME, or else where this system keeps a user's data."""
    if home := os.environ.get("WORDYPY_HOME"):
        return Path(os.path.expanduser(home), FILE_NAME)
    # On macOS, platformdirs also heeds XDG_DATA_HOME, which releases up to 1.1 did not.
    earlier = os.path.expanduser(f"~/Library/Application Support/wordypy/{FILE_NAME}")
    if sys.platform == "darwin" and os.path.exists(earlier):
        return Path(earlier)
    return platformdirs.user_data_path("wordypy", appauthor=False) / FILE_NAME


def record_game(path: Path, rules: str, won: bool, guesses: int, warn: Warn) -> Statistics:
    """Add a finished game, and return the record that includes it."""
    with _transaction(path, warn) as database:
        database.execute("INSERT INTO games VALUES (NULL, ?, ?, ?)", (rules, won, guesses))
        return _statistics(database, rules)


def read_statistics(path: Path, rules: str, warn: Warn) -> Statistics:
    """The record so far. Where there is no file, none is made."""
    if not os.path.exists(path):
        return summarise([])
    with _transaction(path, warn) as database:
        return _statistics(database, rules)


def _statistics(database: sqlite3.Connection, rules: str) -> Statistics:
    query = "SELECT won, guesses FROM games WHERE rules = ? ORDER BY id"
    return summarise(database.execute(query, (rules,)).fetchall())


@contextmanager
def _transaction(path: Path, warn: Warn) -> Iterator[sqlite3.Connection]:
    """A sound database, committed if all goes well. Any failure is an InputError."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # SQLite's own locks would let one game set aside the new file that another has just begun.
        with FileLock(f"{path}.lock", timeout=WAIT_SECONDS):
            if path.is_file() and _is_damaged(path):
                warn(f"{path} was damaged. It is kept as {_set_aside(path)}, and a new one begun.")
            with closing(_connect(path)) as database:
                database.execute("BEGIN IMMEDIATE")
                if _version(database, path) == 0:
                    database.execute(SCHEMA)
                    database.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
                yield database
                database.execute("COMMIT")
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot use {path}: {cause}. WORDYPY_HOME sets its folder.") from None


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=WAIT_SECONDS, isolation_level=None)


def _version(database: sqlite3.Connection, path: Path) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > SCHEMA_VERSION:
        raise InputError(
            f"{path} is from a newer WordyPy (schema {version}; this one knows {SCHEMA_VERSION}). "
            "Upgrade, or set WORDYPY_HOME to another folder."
        )
    return version


def _is_damaged(path: Path) -> bool:
    """A file that is merely busy or out of reach is not damaged: that error is raised."""
    with closing(_connect(path)) as database:
        database.text_factory = bytes  # Damaged text may not decode.
        try:
            database.execute("BEGIN")
            version = _version(database, path)
            schema = [sql for (sql,) in database.execute("SELECT sql FROM sqlite_master")]
            if version == 0 and not schema:  # New, unless it is too short for SQLite to look at.
                return 0 < path.stat().st_size < SMALLEST_DATABASE
            if (version, schema) != (SCHEMA_VERSION, [SCHEMA.encode()]):
                return True
            return database.execute("PRAGMA integrity_check").fetchall() != [(b"ok",)]
        except sqlite3.OperationalError as error:
            if "unsupported file format" in str(error):
                return True
            raise
        except (sqlite3.DatabaseError, UnicodeDecodeError):
            return True


def _set_aside(path: Path) -> Path:
    aside = Path(f"{path}.damaged-{time.strftime('%Y%m%d')}-{os.urandom(4).hex()}")
    path.rename(aside)
    return aside
