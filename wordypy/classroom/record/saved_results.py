"""Each result is filed under its work and all the settings that could change it.

The release is no part of a key, so an upgrade moves no score until `--regrade` asks for that.
"""

import json
import zlib

from wordypy import __version__
from wordypy.classroom.record.database import Record, to_json
from wordypy.classroom.record.records import Saved, Work, digest, from_json
from wordypy.engine import Play
from wordypy.games import RULES_VERSION, AnyGame
from wordypy.grading.own_tests import Tested
from wordypy.grading.results import Findings, Result
from wordypy.grading.settings import Settings

GRADER = f"WordyPy {__version__}, rules version {RULES_VERSION}"
# Those that an assignment can set. A change to what a key is made of needs a migration.
_LIMITS = (
    *("load_time", "move_time", "time", "memory", "file_size", "processes"),
    *("borrow", "helpers", "feedback", "unplayed"),
)


class SavedResults:
    """The results in a record that hold under these settings."""

    def __init__(self, record: Record, settings: Settings) -> None:
        self._record = record
        self._games = digest(_described(settings.game), settings.seed, settings.sample)
        limits = [getattr(settings.limits, name) for name in _LIMITS]
        limits = [float(each) if isinstance(each, int) else each for each in limits]  # 9 is 9.0.
        public = _described(settings.public_game or settings.game)
        self._settings = digest(self._games, public, limits, settings.require_letter)
        if settings.limits.files or settings.starter:
            self._settings = digest(self._settings, settings.limits.files, settings.starter)
        self._tests = digest(*map(tuple, settings.tests)) if settings.tests else None

    def key(self, work: Work) -> str:
        return f"{work.key} {self._settings}"

    def latest(self, work: Work) -> Saved | None:
        """The final result of this work, or else the estimate from its first games."""
        return self._record.results.get(self.key(work))

    def final(self, work: Work) -> Saved | None:
        saved = self.latest(work)
        return saved if saved and saved.checks else None

    def save(
        self, work: Work, findings: Findings, *, provisional: bool = False, grader: str = GRADER
    ) -> None:
        saved = Saved(grader, findings.result.abridged(), None if provisional else findings.checks)
        with self._record.transaction():
            self._record.results.put(self.key(work), saved)
            if not provisional and len(findings.result.plays) == findings.result.games:
                self.save_plays(work, findings.result.plays)

    def drop_provisional(self, work: Work) -> None:
        if not self.final(work):
            self._record.results.delete(self.key(work))

    def drop_all(self) -> None:
        """Forget every result, under any settings, so that all is played again."""
        record = self._record
        for table in (record.results, record.plays, record.tested, record.references):
            table.delete("*")

    def tested(self, work: Work) -> Tested | None:
        """What the instructor's own tests gave, as they now stand."""
        if self._tests is None:
            return Tested([], [])
        return self._record.tested.get(f"{self.key(work)} {self._tests}")

    def save_tested(self, work: Work, tested: Tested, plays: list[Play] | None) -> None:
        with self._record.transaction():
            self._record.tested.put(f"{self.key(work)} {self._tests}", tested)
            if plays is not None and self.key(work) not in self._record.plays:
                self.save_plays(work, plays)

    def plays(self, work: Work) -> list[Play] | None:
        """Every graded game, which is kept for tests that are yet to be written."""
        stored = self._record.plays.get(self.key(work))
        if stored is None:
            return None
        try:
            plays: list[Play] = from_json(list[Play], json.loads(zlib.decompress(stored)))
        except zlib.error:
            raise self._record.damage() from None
        return plays

    def save_plays(self, work: Work, plays: list[Play]) -> None:
        self._record.plays.put(self.key(work), zlib.compress(to_json(plays).encode(), 1))

    def references(self, names: list[str], grader: str) -> dict[str, Result] | None:
        """The standard that this release's results are scored by. None if a bot has yet to play."""
        found, table = {}, self._record.references
        for name in names:
            key = f"{name} {self._games}"
            result = table.get(f"{key} {grader}") or table.get(f"{key} {GRADER}")
            if result is None:
                return None
            found[name] = result
        return found

    def save_references(self, results: dict[str, Result], grader: str = GRADER) -> None:
        with self._record.transaction():
            for name, result in results.items():
                self._record.references.put(f"{name} {self._games} {grader}", result)


def _described(game: AnyGame) -> object:
    """All that tells one game from another. A fact that does not apply is left out."""
    return sorted((name, fact) for name, fact in game.facts().items() if fact is not None)
