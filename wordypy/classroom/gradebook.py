"""A class as its results folder records it: the settings, the students and their grades."""

from dataclasses import astuple, replace
from pathlib import Path

from wordypy import __version__
from wordypy.assignment.file import read_assignment
from wordypy.classroom.grades import Grade
from wordypy.classroom.roster import heading_key
from wordypy.classroom.store import Store, digest
from wordypy.classroom.students import Student, Upload
from wordypy.errors import InputError
from wordypy.execution.backend import Limits
from wordypy.games import RULES_VERSION, WordGame
from wordypy.grading.scoring import score
from wordypy.grading.settings import Settings

GRADER = f"WordyPy {__version__}, rules version {RULES_VERSION}"


class Gradebook:
    """A result is filed under a key made of all that could change it, and of nothing else."""

    def __init__(self, folder: Path) -> None:
        self.store = Store(folder)
        register = self.store.register()
        if register is None:
            raise InputError(
                f"{folder} holds no graded class. Give the --out folder of `wordypy class grade`."
            )
        self.register = register
        self.assignment = assignment = read_assignment(self.store.assignment_file)
        self.settings = assignment.settings(register.seed)
        public = replace(
            self.settings, game=self.settings.public_game or self.settings.game, seed=0
        )
        self._play_print = self._fingerprint(self.settings)
        self._check_print = self._fingerprint(public)

    def play_key(self, upload: Upload) -> str:
        return "games-" + digest(upload.key, self._play_print)

    def check_key(self, upload: Upload) -> str:
        return "checks-" + digest(upload.key, self._check_print, self.assignment.require_letter)

    def reference_key(self, name: str) -> str:
        return f"{name}-" + self._fingerprint(replace(self.settings, limits=Limits()))

    def grades(self) -> list[Grade]:
        """Everyone's grade, in order of name, scored afresh from the saved results."""
        rubric, adjustments = self.assignment.rubric, self.store.adjustments()
        saved = {bot: self.store.result(self.reference_key(bot)) for bot in rubric.reference_bots}
        references = {bot: result for bot, result in saved.items() if result}
        grades = []
        for student in sorted(self.register.students, key=_alphabetical):
            repair = adjustments.repairs.get(student.id)
            grade = Grade(student, repair, adjustments.overrides.get(student.id))
            if grade.upload and len(references) == len(saved):
                result = self.store.result(self.play_key(grade.upload))
                checks = self.store.checks(self.check_key(grade.upload))
                if result and checks:
                    points = score(rubric, result, checks, references)
                    grade = replace(grade, result=result, checks=checks, score=points)
            grades.append(grade)
        return grades

    def find(self, who: str) -> Grade:
        """The one student with this id or name, or with these words in their name."""
        grades = self.grades()
        words = [key for word in who.split() if (key := heading_key(word))]
        found = (
            [grade for grade in grades if grade.student.id == who]
            or [grade for grade in grades if grade.student.roster_id == who]
            or [grade for grade in grades if heading_key(grade.student.name) == heading_key(who)]
            or [grade for grade in grades if words and _has_all(grade.student, words)]
        )
        if not found:
            raise InputError(f"No student is called {who!r}. See {self.store.grades_file}.")
        if len(found) > 1:
            some = "; ".join(f"{grade.student.id} ({grade.student.name})" for grade in found[:5])
            raise InputError(f"{who!r} fits {len(found)} students. Give an id: {some}.")
        return found[0]

    def _fingerprint(self, settings: Settings) -> str:
        game = settings.game
        words = game.words if isinstance(game, WordGame) else ()
        choices = (settings.seed, settings.sample, astuple(settings.limits)[:9])
        return digest(self.register.grader, game.rules, game.attempts, words, game.answers, choices)


def _alphabetical(student: Student) -> tuple[str, str]:
    return heading_key(student.name), student.id


def _has_all(student: Student, words: list[str]) -> bool:
    # Part of a name will do, but part of an id is a slip of the finger.
    return all(word in heading_key(student.name) and not word.isdigit() for word in words)
