"""The pages for whoever marks by hand: an index, and each student's files, ready to read."""

from collections import defaultdict
from functools import cache

from pygments.formatters.html import HtmlFormatter

from wordypy import __version__
from wordypy.assignment.own_files import TAKEN_NAMES
from wordypy.classroom.pages.feedback import render_page
from wordypy.classroom.pages.shown_files import parts
from wordypy.classroom.record.gradebook import Grade, Gradebook
from wordypy.classroom.record.records import DamageError, Student, Team, Work, digest
from wordypy.classroom.record.store import file_name, is_our_page, make_folder, write_if_changed
from wordypy.files import write_whole

INDEX = "index.html"


def marker_file(who: str) -> str:
    """The name of a student's page, which is never that of the index."""
    return file_name(who + " ") if file_name(who) == INDEX else file_name(who)


def has_marker_pages(gradebook: Gradebook) -> bool:
    folder = gradebook.store.marking
    names = (marker_file(student.id) for student in gradebook.register.students)
    return folder.is_dir() and any(is_our_page(folder / name) for name in names)


def write_marker_pages(gradebook: Gradebook, grades: list[Grade]) -> None:
    """They show no score, which could sway the marker. A group is one stop on the way through."""
    make_folder(gradebook.store.marking)
    teams: dict[Team, list[Grade]] = defaultdict(list)
    for grade in sorted(grades, key=lambda grade: min(grade.sections, default="")):
        teams[grade.student.team].append(grade)
    by_section = defaultdict(list)
    for members in teams.values():
        for section in {section for grade in members for section in grade.sections}:
            by_section[section].append(members)
    index = render_page(
        "marker_index.html",
        assignment=gradebook.assignment,
        sections=sorted(by_section.items()),
        marker_file=marker_file,
    )
    if is_our_page(path := gradebook.store.marking / INDEX) or not path.exists():
        write_if_changed(path, index.encode())
    stops = [None, *(members[0].student for members in teams.values()), None]
    for place, members in enumerate(teams.values(), 1):
        for grade in members:
            _write_page(gradebook, grade, stops[place - 1], stops[place + 1])


def _write_page(
    gradebook: Gradebook, grade: Grade, previous: Student | None, following: Student | None
) -> None:
    """It shows what was handed in, and not a repair."""
    student, assignment = grade.student, gradebook.assignment
    path = gradebook.store.marking / marker_file(student.id)
    members = [each.name for each in gradebook.members(student)] if student.group else []
    links = {
        label: (marker_file(other.id), other.group or other.name)
        for label, other in (("Previous", previous), ("Next", following))
        if other
    }
    trouble = student.refused or student.unread or "Nothing was handed in."
    bot = (grade.bot, bool(grade.repair))
    facts = (student.team, student.name, student.upload, trouble, members, bot, links)
    stamp = digest(__version__, assignment.title, assignment.rubric.manual, facts)
    if path.is_file() and stamp.encode() in path.read_bytes():
        return  # Highlighting is slow, and most pages of a second run are as they were.
    files = {}
    try:
        files = gradebook.store.submission(Work(student.upload)).files if student.upload else {}
    except DamageError as error:
        trouble, stamp = str(error), ""
    graded = grade.result.bot["file"] if grade.result and grade.result.bot else None
    order = sorted(files, key=lambda name: (name != graded, not _may_be_own_code(name)))
    page = render_page(
        "marker.html",
        assignment=assignment,
        grade=grade,
        members=members,
        links=links,
        files={name: list(parts(name, files[name], name == graded)) for name in order},
        trouble=trouble,
        stamp=stamp,
        light=_colours("default"),
        dark=_colours("github-dark"),
    )
    write_whole(path, page)


def _may_be_own_code(name: str) -> bool:
    """Some students hand in the whole starter pack."""
    is_from_the_pack = name in TAKEN_NAMES and not name.startswith("my_bot.")
    return name.endswith((".py", ".ipynb")) and not is_from_the_pack


@cache
def _colours(style: str) -> str:
    return "\n".join(HtmlFormatter(style=style).get_token_style_defs(".code"))
