"""Reads the folders of JSON files in which releases 1.0 and 1.1 kept a class: formats 1 and 2."""

import gzip
import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from wordypy.classroom import Say
from wordypy.classroom.record.records import Saved, Student, Upload, Work, digest, from_json
from wordypy.engine import Play
from wordypy.errors import InputError
from wordypy.games import AnyGame
from wordypy.grading.own_tests import Tested
from wordypy.grading.results import Checks, Result
from wordypy.options import GameOptions

GRADER_1_0 = "WordyPy 1.0.0, rules version 1"
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, OSError, EOFError, zlib.error)


@dataclass(frozen=True)
class OldRegister:
    seed: int
    students: list[Student]
    left_out: list[str]
    aliases: dict[str, str] = field(default_factory=dict)
    former: list[str] = field(default_factory=list)
    copies: dict[str, str] = field(default_factory=dict)  # The digest of each file of settings.
    originals: dict[str, str] = field(default_factory=dict)
    # By `Student.person`: the key of each upload so far, oldest first, with its time.
    attempts: dict[str, dict[str, str | None]] = field(default_factory=dict)


@dataclass(frozen=True)
class OldRepair:
    reason: str
    original: str | None
    upload: Upload
    entry: str | None = None
    class_name: str | None = None


@dataclass(frozen=True)
class OldOverride:
    reason: str
    original: str | None
    score: float


@dataclass(frozen=True)
class OldMarks:
    original: str | None
    lines: dict[str, float]
    adjustment: float
    extra_days: float
    comment: str
    out_of: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class OldAdjustments:
    """All that was done by hand, by student id."""

    repairs: dict[str, OldRepair] = field(default_factory=dict)
    overrides: dict[str, OldOverride] = field(default_factory=dict)
    marks: dict[str, OldMarks] = field(default_factory=dict)
    changes: dict[str, list[dict[str, str]]] = field(default_factory=dict)


class OldFiles:
    """`used` lists the files that were read, which can go once the record holds what they did."""

    def __init__(self, records: Path, say: Say) -> None:
        self.used: list[Path] = []
        self._records, self._say = records, say
        self.register: OldRegister = self._vital("register.json", OldRegister)
        self.adjustments: OldAdjustments = self._vital("adjustments.json", OldAdjustments)
        for name, expected in self.register.copies.items():
            path = records / name
            if not path.is_file() or digest(path.read_bytes()) != expected:
                raise InputError(f"{path} is missing or damaged. Restore it.")

    def name_results(self, assignment_file: Path) -> None:
        """Work out what the files of results are called under this saved assignment."""
        saved = msgspec.toml.decode(assignment_file.read_bytes())  # It has every setting.
        game, limits, submission = saved["game"], saved["limits"], saved["submission"]
        public = self._game(game, game)
        private = saved.get("private")
        graded = self._game(game, {"words": game["words"]} | private) if private else public
        first_limits = (
            *(limits[name] for name in ("load_time", "move_time", "time", "memory")),
            *(4000, limits["file_size"], limits["processes"], None, submission["allow_borrowing"]),
        )
        usual_limits = (120, 10, 300, 1024, 4000, 50, 32, None, True)
        seed, sample = self.register.seed, game.get("sample")
        self._games = _fingerprint(graded, (seed, sample, first_limits))
        self._checks = _fingerprint(public, (0, sample, first_limits))
        self._references = _fingerprint(graded, (seed, sample, usual_limits))
        self._require_letter = submission["require_letter"]
        # The settings that release 1.0 lacked, each with the value that it behaved by.
        unplayed = limits.get("unplayed", "lost" if saved["format"] == 1 else "estimated")
        later = (
            ("feedback", game.get("feedback"), None),
            ("helpers", submission.get("allow_helpers", True), True),
            ("unplayed", unplayed, "lost"),
        )
        self._later = [(name, value) for name, value, in_1_0 in later if value != in_1_0]

    def saved(self, work: Work) -> Saved | None:
        saved: Saved | None = self._result(f"{self._stem(work)}.json", Saved)
        if saved or self._later:
            return saved
        result = self._result(f"games-{digest(work.key, self._games)}.json", Result)
        key = digest(work.key, self._checks, self._require_letter)
        checks = self._result(f"checks-{key}.json", Checks)
        return Saved(GRADER_1_0, result, checks) if result and checks else None

    def tested(self, work: Work, tests: list[tuple[str, str, bool]]) -> Tested | None:
        tested: Tested | None = self._result(f"{self._stem(work)}.tests-{digest(*tests)}", Tested)
        return tested

    def plays(self, work: Work) -> list[Play] | None:
        path = self._records / "results" / f"{self._stem(work)}.plays.gz"
        try:
            plays = [
                Play(*each) for each in json.loads(gzip.decompress(path.read_bytes()))["plays"]
            ]
        except _DAMAGE:
            return None  # They are played again if a new test asks for them.
        self.used.append(path)
        return plays

    def reference(self, name: str) -> dict[str, Result]:
        """This reference bot's results, by the release that played them."""
        found = {}
        if saved := self._result(f"{name}-{digest(self._references)}.json", Saved):
            found = {saved.grader: saved.result, GRADER_1_0: saved.result}
        if result := self._result(f"{name}-{self._references}.json", Result):
            found[GRADER_1_0] = result
        return found

    def _stem(self, work: Work) -> str:
        prints = (self._games, self._checks, self._later)
        return f"games-{digest(work.key, prints, self._require_letter)}"

    def _game(self, game: dict[str, Any], lists: dict[str, Any]) -> AnyGame:
        words, answers = (
            self._records / lists[key] if key in lists else None for key in ("words", "answers")
        )
        ends = (game["range"][0], game["range"][1]) if "range" in game else None
        letters = game.get("letters", "a-z")
        options = GameOptions(
            game["rules"], words, answers, None, ends, game.get("attempts"), letters
        )
        return options.load()[0]

    def _vital(self, name: str, kind: Any) -> Any:
        """A file that no run could make again. Release 1.1 kept a spare copy of it."""
        paths = [self._records / name, self._records / "spare" / name]
        self.used += paths
        if kind is OldAdjustments and not any(path.exists() for path in paths):
            if self.register.copies:  # Release 1.1 always wrote it.
                self._say(f"{paths[0]} is missing: no repair, override or mark is left.")
            return OldAdjustments()
        for path in paths:
            if found := _read(path, kind):
                return found
        raise InputError(f"{paths[0]} is missing or damaged. Restore it, or use a new folder.")

    def _result(self, name: str, kind: Any) -> Any:
        path = self._records / "results" / name
        found = _read(path, kind)
        if found:
            self.used.append(path)
        elif path.exists():
            self._say(f"{path} is damaged. `wordypy class grade` plays its games again.")
        return found


def _read(path: Path, kind: Any) -> Any:
    """None if the file is missing or damaged."""
    try:
        data = json.loads(path.read_bytes())
        if data.pop("format") != 1 and data.pop("checksum") != digest(json.dumps(data)):
            return None
        if kind is Result:
            data.setdefault("name", "submission")  # Release 1.0 stored none.
        return from_json(kind, data)
    except (*_DAMAGE, msgspec.ValidationError):
        return None


def _fingerprint(game: AnyGame, choices: object) -> str:
    words, alphabet = game.listed_words, tuple(game.alphabet)
    letters = () if alphabet == ("a-z", False) else alphabet
    return digest(GRADER_1_0, game.rules, game.attempts, words, game.answers, choices, *letters)
