"""The reports of a class: grades.csv, the class page, the leaderboard, and each student's pages."""

from collections.abc import Collection

from wordypy.assignment.file import Assignment
from wordypy.classroom.pages.class_page import class_page
from wordypy.classroom.pages.concerns import Concerns, concerns
from wordypy.classroom.pages.feedback import feedback_page
from wordypy.classroom.pages.leaderboard import leaderboard_page
from wordypy.classroom.pages.marker_page import has_marker_pages, marker_file, write_marker_pages
from wordypy.classroom.pages.similar import compared_work, write_similar
from wordypy.classroom.record.gradebook import Grade, Gradebook
from wordypy.classroom.record.store import file_name, is_our_page, write_if_changed
from wordypy.classroom.spreadsheet import text_csv, write_number

COLUMNS = (
    *("id", "name", "score", "max_score", "win_rate", "mean_guesses", "status", "late"),
    *("doubts", "section", "group", "automatic", "adjustment", "late_penalty"),
)
CHECKED = "checked"  # The last column, after those of the marks by hand.


def publish(gradebook: Gradebook, shown: Collection[Grade] = ()) -> list[Grade]:
    """Write every report from the record, and return the grades that they show.

    `shown` are grades that their feedback pages show already. Drawing those takes most of the time.
    """
    store, assignment, grades = gradebook.store, gradebook.assignment, gradebook.grades()
    drawn = {
        grade.student.id: grade
        for grade in shown
        if (store.feedback / file_name(grade.student.id)).is_file()
    }
    _write_feedback(gradebook, [grade for grade in grades if drawn.get(grade.student.id) != grade])
    if assignment.rubric.manual or has_marker_pages(gradebook):
        write_marker_pages(gradebook, grades)
    for who in gradebook.register.former:  # Their scores are out of date.
        for path in (store.feedback / file_name(who), store.marking / marker_file(who)):
            if is_our_page(path):
                path.unlink()
    compared, handed_out = compared_work(grades), assignment.code_handed_out
    write_similar(store.folder, compared, store.submission, assignment.title, handed_out)
    publish_overview(gradebook, grades)
    return grades


def publish_overview(gradebook: Gradebook, grades: list[Grade]) -> None:
    """Write the reports on the whole class, which say so if the run is not finished."""
    store, assignment = gradebook.store, gradebook.assignment
    found = concerns(grades, assignment)
    if gradebook.run != "finished":  # "Needs a look" links to these. The others' can wait.
        _write_feedback(gradebook, [each.grade for each in found.values()])
    if is_our_page(store.leaderboard) or not store.leaderboard.exists():
        write_if_changed(store.leaderboard, leaderboard_page(gradebook, grades).encode())
    write_if_changed(store.class_page, class_page(gradebook, grades, found).encode())
    # Last, since a spreadsheet may hold it open.
    manual = [
        f"{name} (marks)" if name in (*COLUMNS, CHECKED) else name
        for name in assignment.rubric.manual
    ]
    rows = [_row(grade, assignment, found.get(grade.student.id)) for grade in grades]
    write_if_changed(store.grades_file, text_csv([[*COLUMNS, *manual, CHECKED], *rows]))


def _write_feedback(gradebook: Gradebook, grades: Collection[Grade]) -> None:
    for grade in grades:
        page = feedback_page(grade, gradebook.assignment, gradebook.settings.game)
        write_if_changed(gradebook.store.feedback / file_name(grade.student.id), page.encode())


def _row(grade: Grade, assignment: Assignment, found: Concerns | None) -> list[str]:
    student, result, marks = grade.student, grade.result, grade.marks
    doubts = " ".join(doubt.seen for doubt in found.doubts) if found else ""
    return [
        *(student.id, student.name),
        write_number(grade.points),
        write_number(assignment.rubric.total),
        write_number(result.win_rate if result else None, places=4),
        write_number(result.mean_guesses if result else None, places=4),
        grade.status,
        {True: "yes", False: "no", None: ""}[grade.late],
        " ".join(doubts.split()),
        *(student.section, student.group),
        write_number(grade.score.points if grade.score else None),
        write_number(marks.adjustment or None),
        write_number(grade.late_penalty or None),
        *(write_number(marks.lines.get(name)) for name in assignment.rubric.manual),
        "yes" if grade.checked else "",
    ]
