"""Writes similar.csv and similar.html, and each student's own code for MOSS, JPlag or Dolos."""

import csv
import textwrap
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from wordypy import __version__
from wordypy.classroom.pages.feedback import render_page
from wordypy.classroom.record.gradebook import Grade, Gradebook
from wordypy.classroom.record.records import Student, Team, Upload, Work, digest
from wordypy.classroom.record.store import file_name, make_folder, write_if_changed
from wordypy.classroom.similarity.fingerprints import fingerprint
from wordypy.classroom.similarity.own_code import Piece, own_code
from wordypy.classroom.similarity.ranking import Program, Ranking, read_program, starter_code
from wordypy.classroom.spreadsheet import from_text, text_csv
from wordypy.errors import InputError
from wordypy.files import write_whole
from wordypy.submissions.submission import Submission
from wordypy.text import printable

TABLE, PAGE = "similar.csv", "similar.html"
COLUMNS = ("first", "second", "similarity", "kind")
SHOWN_PAIRS, SHOWN_LINES = 50, 500
_FIRST_LINE = b"# Written by `wordypy class export`.\n"


def write_similar(
    folder: Path,
    students: list[Student],
    read: Callable[[Work], Submission],
    title: str,
    handed_out: tuple[str, ...] = (),
) -> None:
    """Compare what these students handed in, unless the reports there are of the same work.

    A student may be listed twice: with what they handed in, and with its repair.
    """
    work = [(one.id, one.name, one.group, one.section, one.upload) for one in students]
    key = digest(__version__, title, work, handed_out)
    with suppress(OSError):
        if (folder / TABLE).is_file() and key.encode() in (folder / PAGE).read_bytes():
            return

    programs, unread = [], []
    for upload, members in _authors(students):
        first, names = members[0], " & ".join(member.name for member in members)
        try:
            files = read(Work(upload)).files
        except InputError:
            unread.append(names)
            key = ""  # Try again next time.
        else:
            group = first.group and f"{first.group}\n{first.section}"
            programs.append(read_program(first.id, names, group, files, handed_out))
    ranking = Ranking(programs)
    rows = [
        (one.first.id, one.second.id, f"{one.similarity:.3f}", one.kind) for one in ranking.pairs
    ]
    write_whole(folder / TABLE, text_csv([COLUMNS, *rows]))
    text = render_page(
        PAGE,
        title=title,
        key=key,
        students=len({program.id for program in programs}),
        among=[pair for pair in ranking.pairs if pair.kind == "student"],
        like_ours=[pair for pair in ranking.pairs if pair.kind != "student"],
        shown=SHOWN_PAIRS,
        shared=ranking.shared,
        listing=_listing,
        unread=unread + [program.name for program in programs if program.is_broken],
    )
    write_whole(folder / PAGE, text)


def compared_work(grades: list[Grade]) -> list[Student]:
    """Each student with what they handed in, and once more with any repair of it."""
    students = [grade.student for grade in grades]
    for grade in grades:
        if grade.upload != grade.student.upload:
            name = f"{grade.student.name} (repaired)"
            students.append(replace(grade.student, name=name, upload=grade.upload))
    return students


def closest_pair(folder: Path) -> str:
    """A sentence on the top of the ranking that was written there, if it has two students."""
    with suppress(OSError, ValueError), open(folder / TABLE, encoding="utf-8", newline="") as file:
        for first, second, similarity, kind in csv.reader(file):
            if kind == "student":
                pair = f"{from_text(first)} and {from_text(second)}"
                return f"The closest pair, {pair}, is {float(similarity):.0%} alike."
    return ""


def _authors(students: list[Student]) -> list[tuple[Upload, list[Student]]]:
    """Each piece of work once, with all of a group's members."""
    found: dict[tuple[Team, str], tuple[Upload, list[Student]]] = {}
    for student in students:
        if student.upload:
            key = (student.team, student.upload.key)
            found.setdefault(key, (student.upload, []))[1].append(student)
    return list(found.values())


def _listing(program: Program, shared: frozenset[int]) -> list[tuple[str, str, bool]]:
    """Each line's number, its text and whether it is shared. A file's name has no number."""
    alike = {
        (statement.piece, number)
        for statement in program.statements
        if 2 * len(statement.marks & shared) >= len(statement.marks)
        for number in statement.lines
    }
    rows = []
    for piece, (name, lines) in enumerate(program.listing):
        rows.append(("", name, False))
        rows += [(str(number), text[:300], (piece, number) in alike) for number, text in lines]
    rest = [("", "The rest is not shown.", False)] if len(rows) > SHOWN_LINES else []
    return rows[:SHOWN_LINES] + rest


def write_sources(gradebook: Gradebook, folder: Path) -> tuple[int, list[str]]:
    """Return how many scripts were written, and a line for each student who is left out."""
    scripts, left_out = {}, []
    handed_out = gradebook.assignment.code_handed_out
    graded = [replace(grade.student, upload=grade.upload) for grade in gradebook.grades()]
    for upload, (student, *others) in _authors(graded):
        left_out += [f"{one.name} is in the group of {student.name}." for one in others]
        try:
            pieces = own_code(gradebook.store.submission(Work(upload)).files)
        except InputError as error:
            left_out.append(f"{student.name}: {error}")
            continue
        if text := _script(pieces, handed_out):
            scripts[file_name(student.id, ".py")] = _FIRST_LINE + text.encode(errors="replace")
        else:
            left_out.append(f"{student.name} handed in no code but the starter's.")
    make_folder(folder)
    for path in folder.glob("*.py"):
        with suppress(OSError):
            if path.name not in scripts and path.read_bytes().startswith(_FIRST_LINE):
                path.unlink()
    for name, script in scripts.items():
        write_if_changed(folder / name, script)
    return len(scripts), left_out


def _script(pieces: list[Piece], handed_out: tuple[str, ...]) -> str:
    """Leave out files that hold only the starter. The others stay whole, to be valid Python."""
    given, _ = starter_code(handed_out)
    places = [(piece, {each.place for each in fingerprint([piece])}) for piece in pieces]
    if not any(piece.is_broken or own - given for piece, own in places):
        return ""
    return "".join(_text(piece) for piece, own in places if own - given or not own)


def _text(piece: Piece) -> str:
    spans = dict.fromkeys(map(piece.numbers, piece.statements))
    parts = [textwrap.dedent("\n".join(piece.lines[n - 1] for n in span)) for span in spans]
    code = "\n".join(piece.lines) if piece.is_broken else "\n\n".join(parts)
    return f"\n# {' '.join(printable(piece.name).split())}\n{code}\n"
