"""The marks sheet: written for markers to fill in, and merged with what has changed since."""

from pathlib import Path

from wordypy.classroom import a_few
from wordypy.classroom.record.decisions import History, decision
from wordypy.classroom.record.gradebook import Gradebook
from wordypy.classroom.record.records import Decision, Value
from wordypy.classroom.record.sheets import VERSION, FilledCell, SheetReader
from wordypy.classroom.spreadsheet import comparable, text_csv, write_number
from wordypy.errors import InputError
from wordypy.text import counted

_MOST_LISTED = 20


def template(gradebook: Gradebook) -> bytes:
    """A row for each student or group, with the marks that they have so far."""
    manual, students = gradebook.assignment.rubric.manual, gradebook.register.students
    columns = [*manual, "adjustment", "extra_days", "comment"]
    helps = [
        column
        for column in ("section", "group")
        if any(getattr(student, column) for student in students)
        if column not in map(comparable, manual)
    ]
    version = f"v{len(gradebook.record.decisions)}"
    rows = {}
    for student in sorted(students, key=lambda one: (comparable(one.name), one.id)):
        if student.team in rows:
            continue
        members = gradebook.members(student)
        own = [_values(gradebook.histories[member.id], manual) for member in members]
        values = max(own, key=len)  # One who joined the group after it was marked has no marks.
        if len({each.get("extra_days") for each in own}) > 1:
            values.pop("extra_days", None)
        rows[student.team] = [
            student.id,
            "; ".join(member.name for member in members),
            *(getattr(student, column) for column in helps),
            *(_written(values.get(column)) for column in columns),
            f"{version} group" if members[1:] else version,
        ]
    return text_csv([["id", "name", *helps, *columns, VERSION], *rows.values()])


def apply_sheets(gradebook: Gradebook, paths: list[Path], reason: str) -> list[str]:
    """Take in all of these sheets, or none. Return what the instructor should be told."""
    reader = SheetReader(gradebook)
    for path in paths:
        reader.read(path)
    manual, problems, told = gradebook.assignment.rubric.manual, reader.problems, reader.notes
    edits: dict[tuple[str, str], FilledCell] = {}
    decisions = []
    for cell in reader.cells:
        history = gradebook.histories[cell.student.id]
        now = _values(history, manual).get(cell.column)
        seen = _seen(cell, history, manual)
        if cell.value in seen:
            if cell.value != now:
                told.append(f"{_about(cell)}, as before. The later {_shown(now)} stands.")
            continue
        first = edits.setdefault((cell.student.id, cell.column), cell)
        if first.value != cell.value:
            problems.append(f"{_about(cell)}, but {_shown(first.value)} in {first.place}.")
        elif cell.value == now or first is not cell:
            continue
        elif _is_conflict(cell, now, seen, history, manual):
            problems.append(
                f"{_about(cell)}, but it was set to {_shown(now)} after this sheet was written. "
                "Empty that cell, or give the mark in a new --template."
            )
        else:
            decisions.append(_mark(cell, now, manual, reason))
            if now is not None:
                told.append(f"{cell.student.name}: {decisions[-1].what}.")
    if problems:
        lines = list(dict.fromkeys(problems))
        if lines[_MOST_LISTED:]:
            lines[_MOST_LISTED:] = [f"And {len(lines) - _MOST_LISTED} more."]
        raise InputError("\n  ".join(["No mark was changed.", *lines]))

    gradebook.decide(decisions)
    changed = {each.student for each in decisions}
    told = [*dict.fromkeys(told), f"Changed the marks of {counted(len(changed), 'student')}."]
    return told + _cautions(gradebook, decisions)


def _seen(cell: FilledCell, history: History, manual: dict[str, float]) -> list[Value]:
    """What this cell held when its sheet was written, and when that sheet was last read."""
    seen = []
    if cell.version is not None:
        seen.append(_values(history.until(cell.version), manual).get(cell.column))
    from_it = {number: one for number, one in history.decisions.items() if one.sheet == cell.sheet}
    if last := History(from_it).cells(manual).get(cell.column):
        seen.append(last.value)
    return seen


def _is_conflict(
    cell: FilledCell, now: Value, seen: list[Value], history: History, manual: dict[str, float]
) -> bool:
    """Would this cell undo a change that its marker cannot have known of?"""
    if seen:
        return now not in seen
    # A sheet with no version cannot be dated, but a mark that was replaced gives an old one away.
    return cell.value is not None and any(
        (one.column, one.value, one.out_of) == (cell.column, cell.value, manual.get(cell.column))
        for one in history.decisions.values()
    )


def _mark(cell: FilledCell, old: Value, manual: dict[str, float], reason: str) -> Decision:
    return decision(
        "mark",
        cell.student,
        f"{cell.column} from {_written(old) or 'nothing'} to {_written(cell.value) or 'nothing'}",
        f"{reason} ({cell.place})" if reason else cell.place,
        column=cell.column,
        value=cell.value,
        out_of=manual.get(cell.column),
        sheet=cell.sheet,
    )


def _cautions(gradebook: Gradebook, marks: list[Decision]) -> list[str]:
    """A line for each change that may do less than its marker meant."""
    scored = {mark.student for mark in marks if mark.column != "comment"}
    extended = {mark.student for mark in marks if mark.column == "extra_days"}
    lines = []
    for student in gradebook.register.students:
        override = gradebook.histories[student.id].standing("override")
        if override and student.id in scored:
            lines.append(
                f"{student.name} has an override of {write_number(override.score)}, so these marks "
                "change no score. For them to count, take it back with `class override --undo`."
            )
        others = [one.name for one in gradebook.members(student) if one.id not in extended]
        if others and student.id in extended:
            lines.append(f"Only {student.name}'s deadline moves, and not that of {a_few(others)}.")
    return lines


def _values(history: History, manual: dict[str, float]) -> dict[str, Value]:
    return {column: mark.value for column, mark in history.cells(manual).items()}


def _about(cell: FilledCell) -> str:
    student = cell.student
    whose = student.id
    if student.group and cell.column != "extra_days":
        whose = f"the group {student.group}"
    return f"{cell.place}: {cell.column} of {whose} is {_shown(cell.value)}"


def _written(value: Value) -> str:
    return value if isinstance(value, str) else write_number(value, places=6)


def _shown(value: Value) -> str:
    return repr(_written(value) or "-")
