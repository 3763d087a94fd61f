"""What every platform's export is given, and the rules that keep it from harming other grades."""

import difflib
import html
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from wordypy.classroom import Say
from wordypy.classroom.platforms.people import Roster, cell
from wordypy.classroom.spreadsheet import Rows, comparable, csv_bytes, read_maximum, read_number
from wordypy.errors import InputError
from wordypy.submissions.archives import Files, zip_bytes
from wordypy.text import counted

GRADES, FEEDBACK = "grades.csv", "feedback.zip"
_EXCUSED = ("ex", "excused", "exempt")
_AWAITS_GRADE = "needsgrading"
_NO_GRADE = ("", _AWAITS_GRADE, "inprogress")


@dataclass(frozen=True)
class Outgoing:
    """One student's grade and feedback."""

    name: str
    points: float | None  # None if they handed in nothing, and are to be sent a zero.
    lines: list[str]  # The feedback in plain text.
    page: Callable[[str], str]  # The feedback page, under the given name.
    group: str
    is_downloaded: bool  # Their work came in this platform's own download.
    feedback_prefix: str
    unmarked: list[str]  # The lines that still lack a mark by hand.
    late_penalty: float  # Already taken off `points`.

    @property
    def html(self) -> str:
        """The feedback for a platform's comment box."""
        return "<br>".join(html.escape(line, quote=False) for line in self.lines)


@dataclass(frozen=True)
class Output:
    """A file to upload. `name` follows the platform's key in the name of the file."""

    name: str
    content: bytes
    upload_at: str
    grades: int | None = None


@dataclass
class Export:
    """The grades to send, by the platform's own ids, and the instructor's choices."""

    title: str
    total: float
    roster: Roster | None
    column: str | None
    say: Say
    grades: dict[str, Outgoing] = field(default_factory=dict)
    without_id: list[Outgoing] = field(default_factory=list)
    maximum: float | None = None  # What the platform's column is out of, once `use_column` knows.

    def points(self, grade: Outgoing) -> float:
        """The score, on the scale that the platform uses for this assignment."""
        return (grade.points or 0) * (self.maximum or self.total) / self.total

    def leave_out(self, student_id: str, reason: str) -> None:
        self.say(f"Left out: {self.grades.pop(student_id).name} {reason}")

    def chosen_column(self, roster: Roster, titles: dict[int, str]) -> int | None:
        """The column that --column names, by its whole heading or by the title in it."""
        if self.column is None:
            return None
        named = [place for place, title in titles.items() if title == self.column]
        place = named[0] if len(named) == 1 else roster.column(self.column)
        if place is None:
            close = difflib.get_close_matches(self.column, [*titles.values(), *roster.header], 1)
            advice = f" Did you mean {close[0]!r}?" if close else ""
            raise InputError(f"The roster has no column {self.column!r}.{advice}")
        return place

    def grade_column(
        self, roster: Roster, titles: dict[int, str], or_any: bool = False
    ) -> int | None:
        """Which of these columns is ours. One that is only likely must have no grades yet."""
        if (chosen := self.chosen_column(roster, titles)) is not None:
            return chosen
        wanted = comparable(self.title)
        exact = [place for place, title in titles.items() if comparable(title) == wanted]
        likely = [place for place, title in titles.items() if _holds(title, self.title)]
        fitting = exact or likely or (list(titles) if or_any else [])
        cells = (person.row[place] for person in roster.people for place in fitting)
        is_in_use = not exact and any(read_number(text) is not None for text in cells)
        if len(fitting) > 1 or is_in_use:
            choices = "; ".join(roster.header[place] for place in fitting)
            raise InputError(f"Choose the gradebook's column with --column: {choices}.")
        return fitting[0] if fitting else None

    def use_points_column(self, roster: Roster, heading: re.Pattern[str]) -> int:
        """Find and use our column, where each heading has the groups `title` and `points`."""
        fits = {
            at: fit for at, text in enumerate(roster.header) if (fit := heading.fullmatch(text))
        }
        column = self.grade_column(roster, {at: fit["title"] for at, fit in fits.items()}, True)
        if column is None:
            raise InputError("The gradebook has no column of points. Export it with that column.")
        if column not in fits:
            raise InputError(f"{roster.header[column]} is not a column of points.")
        self.use_column(roster, column, read_maximum(fits[column]["points"] or ""))
        return column

    def use_column(self, roster: Roster, column: int, maximum: float | None) -> None:
        """Leave out each student for whom a grade in this column would replace what must stay."""
        heading = roster.header[column].strip()
        if maximum == 0:
            raise InputError(
                f"{heading} is worth 0 points in the gradebook, so every score would be extra "
                f"credit. Set its points there, to {self.total:g} or any other number, and give "
                "a fresh gradebook as --roster."
            )
        self.say(f"The grades go in the column {heading}.")
        self.maximum = maximum
        if maximum and maximum != self.total:
            self.say(f"Scores out of {self.total:g} are scaled to the gradebook's {maximum:g}.")
        keys = {person.id: comparable(cell(person.row, column)) for person in roster.people}
        graded = {one.group for one in roster.people if keys[one.id] not in _NO_GRADE + _EXCUSED}
        for person in (person for person in roster.people if person.id in self.grades):
            if keys[person.id] in _EXCUSED:
                self.leave_out(person.id, "is excused, and a grade would end that.")
            elif self.grades[person.id].points is not None:
                continue
            elif keys[person.id] not in _NO_GRADE:
                present = cell(person.row, column)
                self.leave_out(person.id, f"handed in nothing, but already has {present}.")
            elif person.submitted or keys[person.id] == _AWAITS_GRADE:
                self.leave_out(person.id, "has work that is not in the download. Download again.")
            elif person.group and person.group in graded:
                self.leave_out(person.id, f"is in {person.group}, which already has a grade.")

    def pages(self, grades: Iterable[Outgoing]) -> Iterator[tuple[Outgoing, str]]:
        """A page for each feedback prefix. All of a group's members see the same file."""
        by_prefix = defaultdict(list)
        for grade in (grade for grade in grades if grade.feedback_prefix):
            by_prefix[grade.feedback_prefix].append(grade)
        for first, *others in by_prefix.values():
            if all(other.lines == first.lines for other in others):
                yield first, first.page(first.group if others else first.name)
            else:
                self.say(
                    f"No feedback is zipped for the group {first.group}: its members have "
                    "different points or comments, and would all see the same file. "
                    "Hand out their pages yourself."
                )

    def table(self, rows: Rows, upload_at: str) -> list[Output]:
        output = Output(GRADES, csv_bytes(rows), upload_at, len(self.grades))
        return [output] if self.grades else []

    def archive(self, files: Files, upload_at: str) -> list[Output]:
        return [Output(FEEDBACK, zip_bytes(files), upload_at)] if files else []

    def note_pageless(self, platform: str) -> None:
        """Say how many students have no uploaded file that their page could be attached to."""
        if lacking := sum(not grade.feedback_prefix for grade in self.grades.values()):
            self.say(
                f"No feedback is zipped for {counted(lacking, 'student')}: "
                f"{platform} attaches it only to a file that came in its own download."
            )


def _holds(heading: str, title: str) -> bool:
    """HW1 is in "HW 1: Bots", but not in "HW10"."""
    has_numbers = set(re.findall(r"\d+", title)) <= set(re.findall(r"\d+", heading))
    return has_numbers and comparable(title) in comparable(heading)
