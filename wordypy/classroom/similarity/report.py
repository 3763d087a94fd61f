"""Writes similar.csv and similar.html into the results folder."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from wordypy import __version__
from wordypy.classroom.feedback import pages
from wordypy.classroom.gradebook import team
from wordypy.classroom.records import Work, digest
from wordypy.classroom.similarity.ranking import Program, Ranking, read_program
from wordypy.classroom.spreadsheet import as_text, csv_bytes
from wordypy.classroom.students import Student, Upload
from wordypy.errors import InputError
from wordypy.files import write_whole
from wordypy.submissions.submission import Submission
from wordypy.text import printable

TABLE, PAGE = "similar.csv", "similar.html"
COLUMNS = ("first", "second", "similarity", "kind")
SHOWN_PAIRS, SHOWN_LINES = 50, 500


def write_similar(
    folder: Path, students: list[Student], read: Callable[[Work], Submission], title: str
) -> None:
    """Compare what these students handed in, unless the reports there are of the same work."""
    work = [(one.id, one.name, one.group, one.section, one.upload) for one in students]
    key = digest(__version__, title, work)
    with suppress(OSError):
        if (folder / TABLE).is_file() and key.encode() in (folder / PAGE).read_bytes():
            return

    programs, unread = [], []
    for upload, members in authors(students):
        first, names = members[0], " & ".join(member.name for member in members)
        try:
            files = read(Work(upload)).files
        except InputError:
            unread.append(names)
            key = ""  # Try again next time.
        else:
            group = first.group and f"{first.group}\n{first.section}"
            programs.append(read_program(first.id, names, group, files))
    ranking = Ranking(programs)
    rows = [
        (one.first.id, one.second.id, f"{one.similarity:.3f}", one.kind) for one in ranking.pairs
    ]
    table = ([as_text(printable(cell)) for cell in row] for row in [COLUMNS, *rows])
    write_whole(folder / TABLE, csv_bytes(table))
    page = pages().get_template(PAGE)
    text = page.render(
        title=title,
        key=key,
        students=len(programs),
        among=[pair for pair in ranking.pairs if pair.kind == "student"],
        like_ours=[pair for pair in ranking.pairs if pair.kind != "student"],
        shown=SHOWN_PAIRS,
        shared=ranking.shared,
        listing=_listing,
        unread=unread + [program.name for program in programs if program.is_broken],
    )
    write_whole(folder / PAGE, text)


def authors(students: list[Student]) -> list[tuple[Upload, list[Student]]]:
    """Each piece of work once, with all of a group's members."""
    found: dict[tuple[str, str], tuple[Upload, list[Student]]] = {}
    for student in students:
        if student.upload:
            found.setdefault(team(student), (student.upload, []))[1].append(student)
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
