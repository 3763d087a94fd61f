"""A class as its results folder records it: the settings, the students and their grades."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from wordypy.assignment.file import read_assignment
from wordypy.classroom.grades import Grade, with_marks
from wordypy.classroom.records import Marks
from wordypy.classroom.roster import heading_key
from wordypy.classroom.saved_results import SavedResults
from wordypy.classroom.store import Store
from wordypy.classroom.students import Student
from wordypy.errors import InputError
from wordypy.grading.own_tests import Tested
from wordypy.grading.scoring import score


class Gradebook:
    def __init__(self, folder: Path) -> None:
        self.store = Store(folder)
        register = self.store.register()
        if register is None:
            raise InputError(
                f"{folder} holds no graded class. Give the --out folder of `wordypy class grade`."
            )
        self.register = register
        self.assignment = read_assignment(self.store.assignment_file)
        self.settings = self.assignment.settings(register.seed)
        self.results = SavedResults(self.store, self.settings)

    def grades(self) -> list[Grade]:
        """Everyone's grade, in order of name, scored afresh from the saved results."""
        rubric, by_hand = self.assignment.rubric, self.store.adjustments()
        references_of = cache(partial(self.results.references, rubric.reference_bots))
        aliases = {
            team(each): self.register.aliases.get(each.id) for each in self.register.students
        }
        grades = []
        for student in sorted(self.register.students, key=_alphabetical):
            who = student.id
            grade = Grade(student, by_hand.repairs.get(who), by_hand.overrides.get(who))
            grade = replace(grade, alias=aliases[team(student)] or "")
            final = self.results.final(grade.work) if grade.work else None
            saved = final or (self.results.provisional(grade.work) if grade.work else None)
            tested = self.results.tested(grade.work) if grade.work and final else Tested([], [])
            references = references_of(saved.grader) if saved else None
            if saved and saved.checks and tested and references is not None:
                result, checks = tested.added_to(saved.result, saved.checks)
                if not self.assignment.shows_causes:
                    result, checks = replace(result, causes=[]), replace(checks, causes=[])
                grade = replace(
                    grade,
                    result=result,
                    checks=checks,
                    score=score(rubric, result, checks, references),
                    provisional=not final,
                    grader=saved.grader,
                )
            grades.append(with_marks(grade, by_hand.marks.get(who, Marks()), self.assignment))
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

    def members(self, student: Student) -> list[Student]:
        """Everyone whose work this student's is, with the student."""
        return [other for other in self.register.students if team(other) == team(student)]


def team(student: Student) -> tuple[str, str]:
    """The same for the members of a group alone. Two sections may each have a "Group 1"."""
    if not student.group:
        return "", student.id
    return student.group, student.upload.key if student.upload else student.section


def _alphabetical(student: Student) -> tuple[str, str]:
    return heading_key(student.name), student.id


def _has_all(student: Student, words: list[str]) -> bool:
    # Part of a name will do, but part of an id is a slip of the finger.
    return all(word in heading_key(student.name) and not word.isdigit() for word in words)
