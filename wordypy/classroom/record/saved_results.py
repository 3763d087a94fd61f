"""Each result is filed under a key made of all that could change it, and of nothing else.

The release is no part of a key, so an upgrade moves no score until `--regrade` asks for that.
"""

import gzip
import json
import zlib
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from wordypy import __version__
from wordypy.alphabet import A_TO_Z
from wordypy.classroom.record.records import (
    FORMAT,
    DamageError,
    Record,
    Saved,
    Work,
    digest,
    read_record,
    record_bytes,
)
from wordypy.classroom.record.store import Store
from wordypy.engine import Play
from wordypy.execution.backend import Limits
from wordypy.files import write_whole
from wordypy.games import RULES_VERSION, AnyGame, WordGame
from wordypy.grading.own_tests import Tested
from wordypy.grading.results import Checks, Findings, Result
from wordypy.grading.settings import Settings
from wordypy.report.wording import FAULTS, OUTCOMES

GRADER = f"WordyPy {__version__}, rules version {RULES_VERSION}"
GRADER_1_0 = "WordyPy 1.0.0, rules version 1"
# The limits of release 1.0, in the order in which its keys hold them, and how it ran otherwise.
_FIRST_LIMITS = (
    *("load_time", "move_time", "time", "memory", "output"),
    *("file_size", "processes", "deadline", "borrow"),
)
_AS_IN_1_0 = asdict(Limits(unplayed="lost"))


class SavedResults:
    """The results that hold under these settings. `damage` names those that could not be read."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self.damage: dict[str, None] = {}
        self._store, self._settings = store, settings
        public = replace(settings, game=settings.public_game or settings.game, seed=0)
        self._games_print, self._checks_print = _fingerprint(settings), _fingerprint(public)
        self._tests_print = digest(*map(tuple, settings.tests))
        self._references_print = _fingerprint(replace(settings, limits=Limits()))
        # What release 1.0 knew nothing of.
        self._later = sorted(
            (name, value)
            for name, value in asdict(settings.limits).items()
            if name not in _FIRST_LIMITS and value != _AS_IN_1_0[name]
        )

    def file(self, work: Work) -> Path:
        prints = (self._games_print, self._checks_print, self._later)
        key = digest(work.key, prints, self._settings.require_letter)
        return self._store.results / f"games-{key}.json"

    def final(self, work: Work) -> Saved | None:
        if self.file(work).exists():
            return self._read(self.file(work), Saved)
        if not (files := self._files_of_1_0(work)):
            return None
        result, checks = self._result_of_1_0(files[0]), self._read(files[1], Checks)
        return Saved(GRADER_1_0, result, checks) if result and checks else None

    def provisional(self, work: Work) -> Saved | None:
        return self._read(self._store.provisional / self.file(work).name, Saved)

    def save(self, work: Work, findings: Findings, *, provisional: bool = False) -> None:
        folder = self._store.provisional if provisional else self._store.results
        saved = Saved(GRADER, findings.result.abridged(), findings.checks)
        if not provisional:
            for earlier in self._store.results.glob(self._tests_file(work, "*").name):
                earlier.unlink()
            self._save_plays(work, findings.result.plays)
        write_whole(folder / self.file(work).name, record_bytes(saved))
        if not provisional:
            self.drop_provisional(work)
            for replaced in self._files_of_1_0(work):
                replaced.unlink(missing_ok=True)

    def tested(self, work: Work) -> Tested | None:
        """What the instructor's own tests gave, as they now stand."""
        if not self._settings.tests:
            return Tested([], [])
        return self._read(self._tests_file(work, self._tests_print), Tested)

    def save_tested(self, work: Work, tested: Tested, plays: list[Play]) -> None:
        if self.plays(work) is None:
            self._save_plays(work, plays)
        write_whole(self._tests_file(work, self._tests_print), record_bytes(tested))

    def plays(self, work: Work) -> list[Play] | None:
        """Every graded game, which is kept for tests that are yet to be written."""
        with suppress(OSError, EOFError, ValueError, zlib.error):
            stored = json.loads(gzip.decompress(self._plays_file(work).read_bytes()))
            if stored["format"] == FORMAT:
                return [Play(*each) for each in stored["plays"]]
        return None

    def _save_plays(self, work: Work, plays: list[Play]) -> None:
        stored = {"format": FORMAT, "plays": [list(vars(play).values()) for play in plays]}
        write_whole(self._plays_file(work), gzip.compress(json.dumps(stored).encode(), 1, mtime=0))

    def _plays_file(self, work: Work) -> Path:
        return self.file(work).with_suffix(".plays.gz")

    def _tests_file(self, work: Work, tests_print: str) -> Path:
        return self.file(work).with_suffix(f".tests-{tests_print}")

    def drop_provisional(self, work: Work) -> None:
        (self._store.provisional / self.file(work).name).unlink(missing_ok=True)

    def references(self, names: list[str], grader: str) -> dict[str, Result] | None:
        """The standard that this release's results are scored by. None if a bot has yet to play."""
        found = {}
        for name in names:
            old_file = self._store.results / f"{name}-{self._references_print}.json"
            result = self._result_of_1_0(old_file) if grader == GRADER_1_0 else None
            if not result and (saved := self._read(self._reference_file(name), Saved)):
                result = saved.result
            if not result:
                return None
            found[name] = result
        return found

    def save_references(self, results: dict[str, Result]) -> None:
        for name, result in results.items():
            write_whole(self._reference_file(name), record_bytes(Saved(GRADER, result)))

    def _reference_file(self, name: str) -> Path:
        return self._store.results / f"{name}-{digest(self._references_print)}.json"

    def _files_of_1_0(self, work: Work) -> list[Path]:
        """Its games and its checks, if release 1.0 could have graded under these settings."""
        games = digest(work.key, self._games_print)
        checks = digest(work.key, self._checks_print, self._settings.require_letter)
        names = [] if self._later else [f"games-{games}.json", f"checks-{checks}.json"]
        return [self._store.results / name for name in names]

    def _result_of_1_0(self, path: Path) -> Result | None:
        result = self._read(path, Result)
        if result and not _is_possible(result, self._settings):
            self.damage[f"{path} is damaged."] = None
            return None
        return result

    def _read(self, path: Path, kind: type[Record]) -> Record | None:
        try:
            return read_record(path, kind)
        except DamageError as error:
            self.damage[str(error)] = None
            return None


def _fingerprint(settings: Settings) -> str:
    """As release 1.0 made it, so that its results are still found."""
    game, limits = settings.game, tuple(getattr(settings.limits, name) for name in _FIRST_LIMITS)
    words = game.words if isinstance(game, WordGame) else ()
    choices = (settings.seed, settings.sample, limits)
    # The alphabet decides how a guess is read, even where the words are the same.
    letters = game.alphabet if isinstance(game, WordGame) and game.alphabet != A_TO_Z else ()
    return digest(GRADER_1_0, game.rules, game.attempts, words, game.answers, choices, *letters)


def _is_possible(result: Result, settings: Settings) -> bool:
    """What types alone cannot tell of a record that has no checksum."""
    return (
        result.games == len(settings.targets)
        and result.losses.keys() <= OUTCOMES.keys()
        and all(fault.code in FAULTS for fault in result.faults)
        and all(
            _is_guess(each, settings.game)
            for play in result.plays
            for each in (play.target, *play.guesses)
        )
    )


def _is_guess(value: object, game: AnyGame) -> bool:
    if isinstance(game, WordGame):
        return isinstance(value, str) and len(value) == game.length
    return isinstance(value, int)
