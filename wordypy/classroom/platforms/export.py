"""What the exports to Canvas and to Moodle have in common."""

from collections.abc import Callable
from dataclasses import dataclass

from wordypy.assignment.file import Assignment
from wordypy.assignment.toml_section import suggest
from wordypy.classroom.feedback import feedback_page
from wordypy.classroom.grades import Grade
from wordypy.classroom.roster import Roster, split_heading
from wordypy.errors import InputError
from wordypy.games import AnyGame


@dataclass(frozen=True)
class Export:
    """The grades to send, by the platform's own ids, and the instructor's choices."""

    assignment: Assignment
    game: AnyGame
    grades: dict[str, Grade]
    roster: Roster | None
    column: str | None
    say: Callable[[str], None]

    def points(self, grade: Grade, maximum: float) -> float:
        """The score, on the scale that the platform uses for this assignment."""
        return (grade.points or 0) * maximum / self.assignment.rubric.total

    def page(self, grade: Grade) -> str:
        return feedback_page(grade, self.assignment, self.game)

    def chosen_column(self, roster: Roster) -> int | None:
        """The column that --column names, if it was given."""
        if self.column is None:
            return None
        headings = [split_heading(heading)[0] for heading in roster.header]
        if headings.count(self.column) == 1:
            return headings.index(self.column)
        if (place := roster.column(self.column)) is None:
            advice = suggest(self.column, roster.header)
            raise InputError(f"The roster has no column {self.column!r}. {advice}")
        return place

    def note_scale(self, maximum: float) -> None:
        if maximum != (total := self.assignment.rubric.total):
            self.say(f"Scores out of {total:g} are scaled to the gradebook's {maximum:g}.")


def by_platform_id(
    grades: list[Grade], platform: str, roster: Roster | None, zero_missing: bool
) -> tuple[dict[str, Grade], list[str]]:
    """The grades that can be sent, and a line for each student who is left out."""
    listed = {person.id for person in roster.people} if roster else set()
    sent, left_out = {}, []
    for grade in grades:
        student = grade.student
        own_id = student.id if student.platform == platform and student.id.isdigit() else None
        platform_id = student.roster_id if student.roster_id in listed else own_id
        if grade.status == "not_graded":
            left_out.append(f"{student.name} is not graded yet.")
        elif grade.status == "missing" and not zero_missing:
            left_out.append(f"{student.name} handed in nothing; --zero-missing would send a 0.")
        elif platform_id is None:
            left_out.append(f"{student.name} has no {platform.title()} id.")
        elif roster and platform_id not in listed:
            left_out.append(f"{student.name} is not on the roster.")
        else:
            sent[platform_id] = grade
    return sent, left_out
