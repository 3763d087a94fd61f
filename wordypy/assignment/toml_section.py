"""A TOML file read key by key, so that every mistake in it is refused by name."""

import difflib
import math
import re
import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from wordypy.errors import InputError
from wordypy.files import decode, read_bytes

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

EXAMPLE_TIME = "2027-03-01T23:59:00-05:00"
# The keys that each table may hold, by the table's dotted name. The top level is "".
# None stands for a table whose keys the instructor chooses.
Layout = Mapping[str, Collection[str] | None]


def suggest(word: str, choices: Collection[str]) -> str:
    """A sentence that offers the nearest choice, or else all of them."""
    near = difflib.get_close_matches(word.lower(), list(choices), n=1)
    return f"Did you mean {near[0]}?" if near else f"Choose from {', '.join(choices)}."


@dataclass(frozen=True)
class Section:
    """One table of the file. Each getter gives None for a key that is left out."""

    file: Path
    layout: Layout
    name: str
    values: dict[str, Any]

    def __post_init__(self) -> None:
        if (known := self.layout[self.name]) is None:
            return
        for key in (key for key in self.values if key not in known):
            homes = [f"[{name}]" if name else "the top" for name in self._tables_with(key)]
            if homes:
                self.refuse(key, f"is in the wrong place. Move it to {' or '.join(homes)}.")
            self.refuse(key, f"is not a setting. {suggest(key, known)}")

    def refuse(self, key: str, complaint: str) -> NoReturn:
        raise InputError(f"{self.file}: {self._dotted(key)} {complaint}")

    def table(self, key: str) -> "Section":
        values = self._get(key, dict, f"a table, written [{self._dotted(key)}]")
        return Section(self.file, self.layout, self._dotted(key), values or {})

    def flag(self, key: str) -> bool | None:
        value: bool | None = self._get(key, bool, "true or false, without quotes")
        return value

    def text(self, key: str) -> str | None:
        value: str | None = self._get(key, str, "text in quotes")
        if value is not None and not value.strip():
            self.refuse(key, "is empty.")
        return value and value.strip()

    def choice(self, key: str, choices: Collection[str]) -> str | None:
        value = (self.text(key) or "").lower() or None
        if value and value not in choices:
            self.refuse(key, f"cannot be {value!r}. {suggest(value, choices)}")
        return value

    def count(self, key: str) -> int | None:
        value: int | None = self._get(key, int, "a whole number")
        if value is not None and value < 1:
            self.refuse(key, f"must be at least 1, not {value}.")
        return value

    def number(self, key: str) -> float | None:
        value: float | None = self._get(key, (int, float), "a number")
        if value is not None and not 0 <= value < math.inf:
            self.refuse(key, f"must be a number from 0 up, not {value}.")
        return value

    def path(self, key: str) -> Path | None:
        """A file, found from the folder that holds the TOML file."""
        name = self.text(key)
        return self.file.parent / name.replace("\\", "/") if name else None

    def _get(self, key: str, kind: type | tuple[type, ...], wanted: str) -> Any:
        value = self.values.get(key)
        # To Python, True is also the number 1.
        fits = isinstance(value, kind) and isinstance(value, bool) == (kind is bool)
        if value is not None and not fits:
            self.refuse(key, f"must be {wanted}, not {value!r:.40}.")
        return value

    def _dotted(self, key: str) -> str:
        return f"{self.name}.{key}" if self.name else key

    def _tables_with(self, key: str) -> list[str]:
        return [name for name, keys in self.layout.items() if key in (keys or ())]


def read_toml(file: Path) -> dict[str, Any]:
    text = decode(read_bytes(file, max_megabytes=1)).replace("\r\n", "\n").replace("\r", "\n")
    try:
        values: dict[str, Any] = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))  # Before 3.14 it is only in the message.
        line = text.split("\n")[int(place[1]) - 1].strip() if place else ""
        advice = f" That line is: {line:.100}" if line else ""
        if "\\" in (line or text):
            advice += " (Write paths with /, not \\.)"
        elif line.startswith("due"):
            advice += f" (Write a time in full, such as {EXAMPLE_TIME}.)"
        raise InputError(f"{file} is not valid TOML: {error}.{advice}") from None
    return values
