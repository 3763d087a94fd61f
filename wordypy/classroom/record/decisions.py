"""The log of what was done by hand, and what of it stands for each student."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from wordypy.classroom.record.database import Record
from wordypy.classroom.record.records import Decision, Student

_OWN_COLUMNS = ("adjustment", "extra_days", "comment")


@dataclass(frozen=True)
class Marks:
    """One student's cells of the marks sheet."""

    original: str | None = None  # The key of the upload that was marked.
    lines: dict[str, float] = field(default_factory=dict)
    adjustment: float = 0.0
    extra_days: float = 0.0
    comment: str = ""


@dataclass
class History:
    """One student's decisions, oldest first, by their number in the class's log."""

    decisions: dict[int, Decision] = field(default_factory=dict)

    def standing(self, kind: str) -> Decision | None:
        """The last repair, override or check, unless it was undone."""
        last = next((one for one in reversed(self.decisions.values()) if one.kind == kind), None)
        return None if last is None or last.is_undo else last

    def until(self, count: int) -> "History":
        """This history as it was when the class's log had so many decisions."""
        return History({number: one for number, one in self.decisions.items() if number < count})

    def cells(self, manual: dict[str, float]) -> dict[str, Decision]:
        """The last mark in each column, unless the rubric has changed that line since."""
        return {column: one for column, one in self._last_marks().items() if _fits(one, manual)}

    def set_aside(self, manual: dict[str, float]) -> list[str]:
        """The lines that were marked under another rubric."""
        marks = (one for one in self._last_marks().values() if one.value is not None)
        return [one.column for one in marks if not _fits(one, manual)]

    def marks(self, manual: dict[str, float]) -> Marks:
        values: dict[str, Any] = {
            column: one.value for column, one in self.cells(manual).items() if one.value is not None
        }
        own = {column: values.pop(column) for column in _OWN_COLUMNS if column in values}
        original = None
        for one in self.decisions.values():
            # An extension or a comment does not show that the marker has seen the files.
            if one.kind == "mark" and one.column not in ("extra_days", "comment"):
                original = one.original
        return Marks(original, values, **own)

    def swallowed(self) -> list[str]:
        """The columns that were marked after the standing override, and so change no score."""
        columns: dict[str, None] = {}
        for one in self.decisions.values():
            if one.kind in ("override", "checked") and not one.is_undo:
                columns.clear()
            elif one.kind == "mark" and one.column != "comment":
                columns[one.column] = None
        return list(columns) if self.standing("override") else []

    def _last_marks(self) -> dict[str, Decision]:
        return {one.column: one for one in self.decisions.values() if one.kind == "mark"}


def _fits(mark: Decision, manual: dict[str, float]) -> bool:
    return mark.column in _OWN_COLUMNS or manual.get(mark.column) == mark.out_of


def histories(record: Record, students: list[Student]) -> dict[str, History]:
    """Everyone's history, by id."""
    # A student who has handed in nothing goes by the roster's id. Their file may give another.
    by_roster = {student.roster_id: student.id for student in students if student.roster_id}
    found: dict[str, History] = defaultdict(History)
    for number, decision in enumerate(record.decisions.all().values()):
        who = decision.student
        if decision.roster_id in by_roster:
            who = by_roster[decision.roster_id]
        found[who].decisions[number] = decision
    return found


def decision(kind: Any, student: Student, what: str, reason: str, **details: Any) -> Decision:
    """A decision that is made now, about this student's present work."""
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    original = student.attempt_key if kind == "checked" else student.upload_key
    return Decision(
        kind, student.id, student.roster_id, original, now, what, reason.strip(), **details
    )


def log(record: Record, decisions: list[Decision]) -> None:
    """Add these to the end of the log. Nothing is ever taken out of it."""
    with record.transaction():
        for number, each in enumerate(decisions, len(record.decisions)):
            record.decisions.put(str(number), each)
