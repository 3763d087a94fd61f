"""The reports of a class: grades.csv, the class page, and a feedback page for each student."""

import re
import statistics
from collections import Counter
from dataclasses import dataclass

from wordypy.classroom.feedback import feedback_page, pages
from wordypy.classroom.gradebook import Gradebook
from wordypy.classroom.grades import Grade, concerns
from wordypy.classroom.spreadsheet import as_text, csv_bytes, write_number
from wordypy.classroom.store import digest, write_if_changed
from wordypy.classroom.students import Student
from wordypy.report.wording import FAULTS
from wordypy.text import printable

COLUMNS = ("id", "name", "score", "max_score", "win_rate", "mean_guesses", "status", "late")
_BANDS = 10
_PLAIN_NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))[a-z0-9][a-z0-9_.-]{0,59}")


@dataclass(frozen=True)
class Tally:
    """One row of a bar chart. `width` is a percentage of the longest row."""

    label: str
    students: int
    width: float


def publish(gradebook: Gradebook) -> list[Grade]:
    """Write every report from the records, and return the grades that they show."""
    store, grades = gradebook.store, gradebook.grades()
    store.feedback.mkdir(exist_ok=True)
    for grade in grades:
        page = feedback_page(grade, gradebook.assignment, gradebook.settings.game)
        write_if_changed(store.feedback / page_name(grade.student), page.encode())
    current = {page_name(grade.student) for grade in grades}
    for path in store.feedback.glob("*.html"):
        if path.name not in current:
            path.unlink()  # Its student has left the class, and its score is out of date.
    write_if_changed(store.class_page, _class_page(gradebook, grades).encode())
    rows = [_row(grade, gradebook.assignment.rubric.total) for grade in grades]
    write_if_changed(store.grades_file, csv_bytes([COLUMNS, *rows]))
    return grades


def page_name(student: Student) -> str:
    """A name that is this student's alone and is legal on every system, whatever the id."""
    if _PLAIN_NAME.fullmatch(student.id):
        return f"{student.id}.html"
    return f"{re.sub(r'[^A-Za-z0-9]+', '_', student.id):.50}-{digest(student.id):.8}.html"


def median_points(grades: list[Grade]) -> float | None:
    scores = [grade.points for grade in grades if grade.points is not None]
    return statistics.median(scores) if scores else None


def _row(grade: Grade, total: float) -> list[str]:
    student, result = grade.student, grade.result
    return [
        as_text(printable(student.id)),
        as_text(printable(student.name)),
        write_number(grade.points),
        write_number(total),
        write_number(result.win_rate if result else None, places=4),
        write_number(result.mean_guesses if result else None, places=4),
        grade.status,
        {True: "yes", False: "no", None: ""}[student.late],
    ]


def _class_page(gradebook: Gradebook, grades: list[Grade]) -> str:
    scored = [grade for grade in grades if grade.points is not None]
    return (
        pages()
        .get_template("class.html")
        .render(
            assignment=gradebook.assignment,
            game=gradebook.settings.game,
            grades=grades,
            median=median_points(grades),
            ranked=_ranked(scored),
            missing=[grade.student for grade in grades if grade.status == "missing"],
            bands=_bands(scored, gradebook.assignment.rubric.total),
            faults=_commonest_faults(grades),
            concerns=concerns(grades),
            left_out=gradebook.register.left_out,
            page_name=page_name,
        )
    )


def _ranked(grades: list[Grade]) -> list[tuple[int, Grade]]:
    """Best first, each with its place. Equal results share one."""
    places: dict[tuple[float, float, float], int] = {}
    in_order = enumerate(sorted(grades, key=_rank), 1)
    return [(places.setdefault(_rank(grade), place), grade) for place, grade in in_order]


def _rank(grade: Grade) -> tuple[float, float, float]:
    result = grade.result
    play = (-result.win_rate, result.mean_guesses or 0.0) if result else (0.0, 0.0)
    return (-(grade.points or 0), *play)


def _bands(grades: list[Grade], total: float) -> list[Tally]:
    counts = Counter(min(int((grade.points or 0) * _BANDS / total), _BANDS - 1) for grade in grades)
    edges = [write_number(total * band / _BANDS) for band in range(_BANDS + 1)]
    labels = [f"{edges[band]} to {edges[band + 1]}" for band in range(_BANDS)]
    return _tallies([(labels[band], counts[band]) for band in reversed(range(_BANDS))])


def _commonest_faults(grades: list[Grade]) -> list[Tally]:
    counts: Counter[str] = Counter()
    for grade in grades:
        faults = grade.result.faults if grade.result else []
        counts.update(FAULTS[fault.code].title for fault in faults)
        counts.update(f"Failed the check: {check.title}" for check in grade.failed_checks)
    return _tallies(counts.most_common())


def _tallies(counts: list[tuple[str, int]]) -> list[Tally]:
    longest = max((count for _, count in counts), default=0) or 1
    return [Tally(label, count, round(100 * count / longest, 1)) for label, count in counts]
