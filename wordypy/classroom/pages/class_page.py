"""class.html: what needs a look, how the class did, and a row for each student."""

import statistics
from collections import Counter, defaultdict

from wordypy.assignment.file import Assignment
from wordypy.classroom.pages.concerns import Concerns
from wordypy.classroom.pages.feedback import causes, render_page
from wordypy.classroom.pages.leaderboard import with_places
from wordypy.classroom.pages.marker_page import marker_file
from wordypy.classroom.pages.similar import closest_pair
from wordypy.classroom.pages.to_do import command_text, settling_commands, stake_text
from wordypy.classroom.platforms import platform_for
from wordypy.classroom.record.gradebook import Grade, Gradebook
from wordypy.classroom.record.store import file_name
from wordypy.classroom.spreadsheet import write_number
from wordypy.diagnosis.causes import CAUSE_TITLES
from wordypy.report.wording import FAULTS
from wordypy.text import counted

_BANDS = 10
Chart = list[tuple[str, int]]  # Each bar's label, and its number of students.


def class_page(gradebook: Gradebook, grades: list[Grade], found: dict[str, Concerns]) -> str:
    """The whole class is one view of the page, and each section another."""
    assignment, folder = gradebook.assignment, gradebook.store.folder
    by_section = defaultdict(list)
    for grade in grades:
        for section in grade.sections:
            by_section[section or "No section"].append(grade)
    views = [("All sections", grades)]
    if len(by_section) > 1:
        views += sorted(by_section.items())

    pages = [*folder.glob("*.html"), *folder.glob("*/*.html")]

    def concerns_of(grades: list[Grade]) -> list[Concerns]:
        ids = {grade.student.id for grade in grades}
        return [each for who, each in found.items() if who in ids]

    return render_page(
        "class.html",
        assignment=assignment,
        game=gradebook.settings.game,
        views=views,
        run=gradebook.run,
        statuses=Counter(grade.status for grade in grades),
        notes=class_notes(grades, assignment),
        # An unfinished run has not written every page.
        written={path.relative_to(folder).as_posix() for path in pages},
        concerns=found,
        concerns_of=concerns_of,
        stake=lambda each: stake_text(each, assignment.rubric.total),
        commands=lambda each: settling_commands(each, folder),
        command_text=command_text,
        closest=closest_pair(gradebook.store.folder),
        left_out=gradebook.register.left_out,
        file_name=file_name,
        marker_file=marker_file,
        median=median_points,
        status=_status,
        ranked=_ranked,
        bands=_bands,
        faults=_commonest_faults,
        causes=_commonest_causes,
    )


def median_points(grades: list[Grade]) -> float | None:
    """None until every bot has played: those that do not load have their scores first."""
    scores = [grade.points for grade in grades if grade.points is not None]
    if not scores or any(grade.is_waiting for grade in grades):
        return None
    return statistics.median(scores)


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


def _status(grade: Grade) -> str:
    """Such as "graded" or "repaired, late, checked"."""
    words = [grade.status.replace("_", " ")]
    if grade.status == "partial" and grade.result and grade.result.estimated:
        words = ["estimated"]
    flags = {"late": grade.late, "unmarked": grade.unmarked, "checked": grade.checked}
    words += [word for word, is_so in flags.items() if is_so]
    if grade.swallowed:
        words.append("later marks do not count")
    return ", ".join(words).removeprefix("graded, ")


def _ranked(grades: list[Grade]) -> list[tuple[int | None, Grade]]:
    """The best first, each with its place. Those without a score have none, and come last."""

    def rank(grade: Grade) -> tuple[float, ...]:
        return (-(grade.points or 0), *(grade.result.rank_key if grade.result else (0.0, 0.0)))

    scored = with_places([grade for grade in grades if grade.points is not None], rank)
    unscored = sorted((grade for grade in grades if grade.points is None), key=rank)
    return [*scored, *((None, grade) for grade in unscored)]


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
