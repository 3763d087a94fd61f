"""The reports of a class: grades.csv, the class page, the leaderboard, and each student's pages."""

import statistics
from collections import Counter
from pathlib import Path

from wordypy.assignment.file import Assignment
from wordypy.classroom.pages.concerns import Concerns, concerns
from wordypy.classroom.pages.feedback import causes, feedback_page, render_page
from wordypy.classroom.pages.leaderboard import leaderboard_page, with_places
from wordypy.classroom.pages.marker_page import write_marker_page
from wordypy.classroom.platforms import platform_for
from wordypy.classroom.record.gradebook import Grade, Gradebook
from wordypy.classroom.record.store import file_name, make_folder, write_if_changed
from wordypy.classroom.similarity.report import closest_pair, compared_work, write_similar
from wordypy.classroom.spreadsheet import text_csv, write_number
from wordypy.diagnosis.causes import CAUSE_TITLES
from wordypy.report.wording import FAULTS
from wordypy.text import counted

_RELEASED = ("id", "name", "score", "max_score", "win_rate", "mean_guesses", "status", "late")
COLUMNS = (*_RELEASED, "doubts", "section", "group", "automatic", "adjustment", "late_penalty")
_BANDS = 10
Chart = list[tuple[str, int]]  # Each bar's label, and its number of students.
# In the head of every page that any release has written.
_OUR_HEAD = b"content=\"default-src 'none'; img-src data:;"


def publish(gradebook: Gradebook, *, marking: bool = False) -> list[Grade]:
    """Write every report from the records, and return the grades that they show."""
    store, assignment, grades = gradebook.store, gradebook.assignment, gradebook.grades()
    if marking := marking or bool(assignment.rubric.manual) or _has_marker_pages(gradebook):
        make_folder(store.marking)
    for grade in grades:
        name = file_name(grade.student.id)
        page = feedback_page(grade, assignment, gradebook.settings.game)
        write_if_changed(store.feedback / name, page.encode())
        if marking:
            write_marker_page(store.marking / name, gradebook, grade)
    for who in gradebook.register.former:  # Their scores are out of date.
        for path in (store.feedback / file_name(who), store.marking / file_name(who)):
            if _is_ours(path):
                path.unlink()
    if _is_ours(store.leaderboard) or not store.leaderboard.exists():
        write_if_changed(store.leaderboard, leaderboard_page(gradebook, grades).encode())
    write_similar(store.folder, compared_work(grades), store.submission, assignment.title)
    publish_overview(gradebook, grades)
    return grades


def publish_overview(gradebook: Gradebook, grades: list[Grade]) -> None:
    """The two reports that only instructors see, and so may show provisional results."""
    store, assignment = gradebook.store, gradebook.assignment
    found = concerns(grades, assignment)
    manual = [f"{name} (marks)" if name in COLUMNS else name for name in assignment.rubric.manual]
    rows = [_row(grade, assignment, found.get(grade.student.id)) for grade in grades]
    write_if_changed(store.grades_file, text_csv([[*COLUMNS, *manual], *rows]))
    write_if_changed(store.class_page, _class_page(gradebook, grades, found).encode())


def median_points(grades: list[Grade]) -> float | None:
    scores = [grade.points for grade in grades if grade.points is not None]
    return statistics.median(scores) if scores else None


def class_notes(grades: list[Grade], assignment: Assignment) -> list[str]:
    """What the class's scores leave out: marks not yet given, and late work that is not judged."""
    notes = []
    if unmarked := sum(bool(grade.unmarked) for grade in grades):
        notes.append(f"Marks by hand are lacking for {counted(unmarked, 'student')}.")
    for name, count in Counter(name for grade in grades for name in grade.set_aside).items():
        notes.append(
            f"The rubric's line {name} has been changed or removed since it was marked, which sets "
            f"aside {counted(count, 'mark')}. Enter the marks again, or restore that line."
        )
    unjudged = Counter(
        platform_for(grade.student.platform)
        for grade in grades
        if assignment.late and grade.student.platform and grade.days_late is None
    )
    for platform, count in unjudged.items():
        notes.append(
            f"{platform.title} applies its own late policy, so [late] takes nothing off work from "
            "there. Set the policy there."
            if platform.penalises_late_work
            else f"No time is known for {counted(count, 'student')} from {platform.title}, "
            "so [late] takes nothing off."
        )
    return notes


def _is_ours(path: Path) -> bool:
    return path.is_file() and _OUR_HEAD in path.read_bytes()[:1000]


def _has_marker_pages(gradebook: Gradebook) -> bool:
    names = (file_name(student.id) for student in gradebook.register.students)
    return any(_is_ours(gradebook.store.marking / name) for name in names)


def _row(grade: Grade, assignment: Assignment, found: Concerns | None) -> list[str]:
    student, result, marks = grade.student, grade.result, grade.marks
    doubts = " ".join(" ".join(found.doubts).split()) if found else ""
    return [
        *(student.id, student.name),
        write_number(grade.points),
        write_number(assignment.rubric.total),
        write_number(result.win_rate if result else None, places=4),
        write_number(result.mean_guesses if result else None, places=4),
        grade.status,
        {True: "yes", False: "no", None: ""}[grade.late],
        *(doubts, student.section, student.group),
        write_number(grade.score.points if grade.score else None),
        write_number(marks.adjustment or None),
        write_number(grade.late_penalty or None),
        *(write_number(marks.lines.get(name)) for name in assignment.rubric.manual),
    ]


def _class_page(gradebook: Gradebook, grades: list[Grade], found: dict[str, Concerns]) -> str:
    """The whole class is one view of the page, and each section another."""
    assignment, sections = gradebook.assignment, {grade.student.section for grade in grades}
    views = {"All sections": grades}
    for section in sorted(sections) if len(sections) > 1 else ():
        views[section or "No section"] = [
            each for each in grades if each.student.section == section
        ]
    return render_page(
        "class.html",
        assignment=assignment,
        game=gradebook.settings.game,
        views=views,
        provisional=sum(grade.provisional for grade in grades),
        notes=class_notes(grades, assignment),
        marking=_has_marker_pages(gradebook),
        concerns=found,
        closest=closest_pair(gradebook.store.folder),
        left_out=gradebook.register.left_out,
        file_name=file_name,
        median=median_points,
        ranked=_ranked,
        bands=_bands,
        faults=_commonest_faults,
        causes=_commonest_causes,
    )


def _ranked(grades: list[Grade]) -> list[tuple[int, Grade]]:
    def rank(grade: Grade) -> tuple[float, ...]:
        return (-(grade.points or 0), *(grade.result.rank_key if grade.result else (0.0, 0.0)))

    return with_places([one for one in grades if one.points is not None or one.result], rank)


def _bands(grades: list[Grade], total: float) -> Chart:
    scores = [grade.points for grade in grades if grade.points is not None]
    counts = Counter(min(int(points * _BANDS / total), _BANDS - 1) for points in scores)
    edges = [write_number(total * band / _BANDS) for band in range(_BANDS + 1)]
    return [(f"{edges[n]} to {edges[n + 1]}", counts[n]) for n in reversed(range(_BANDS))]


def _commonest_faults(grades: list[Grade]) -> Chart:
    counts: Counter[str] = Counter()
    for grade in grades:
        faults = grade.result.faults if grade.result else []
        counts.update(FAULTS[fault.code].title for fault in faults)
        counts.update(f'Failed the check "{check.title}"' for check in grade.failed_checks)
    return counts.most_common()


def _commonest_causes(grades: list[Grade], assignment: Assignment) -> Chart:
    codes = (sorted({cause.code for cause in causes(grade, assignment)}) for grade in grades)
    return Counter(CAUSE_TITLES.get(code, "Other") for own in codes for code in own).most_common()
