"""Repairs and overrides, and the command that reproduces a grade."""

from dataclasses import replace
from pathlib import PurePosixPath

from wordypy.classroom.gradebook import Gradebook
from wordypy.classroom.grades import Grade
from wordypy.classroom.store import Adjustment
from wordypy.classroom.students import Student, Upload
from wordypy.errors import InputError
from wordypy.submissions.submission import gather, read_submission


def repair(gradebook: Gradebook, grade: Grade, location: str, reason: str) -> Upload:
    """Grade these files in the student's place.

    A file with the name of one of the student's own replaces that one, and the others stay.
    """
    given = read_submission(location)
    if given.class_name:
        raise InputError("A repair is a file, a folder or a zip, without :Class after it.")
    files = given.files
    if given.entry and grade.upload:
        namesakes = [path for path in grade.upload.files if PurePosixPath(path).name == given.entry]
        if len(namesakes) == 1:
            own = gradebook.store.submission(grade.upload).files
            files = own | {namesakes[0]: given.files[given.entry]}
    submission = gather(grade.student.id, files)
    if not submission.files:
        raise InputError(f"{location} holds no files.")
    upload = gradebook.store.keep(submission)
    _adjust(gradebook, "repairs", grade.student, replace(_adjustment(grade, reason), upload=upload))
    return upload


def override(gradebook: Gradebook, grade: Grade, score: float, reason: str) -> None:
    if not reason.strip():
        raise InputError("An override needs a --reason. The student will see it.")
    _adjust(gradebook, "overrides", grade.student, replace(_adjustment(grade, reason), score=score))


def undo(gradebook: Gradebook, grade: Grade, kind: str) -> None:
    """Take back a "repair" or an "override"."""
    if getattr(grade, kind) is None:
        raise InputError(f"{grade.student.name} has no {kind} to undo.")
    _adjust(gradebook, f"{kind}s", grade.student, None)


def reproducing_arguments(gradebook: Gradebook, upload: Upload) -> list[str]:
    """They name only the copies in the records, which outlast the download and the originals."""
    bot, assignment = gradebook.store.upload_file(upload), gradebook.store.assignment_file
    settings = ["--assignment", str(assignment.absolute()), "--seed", str(gradebook.register.seed)]
    return ["grade", str(bot.absolute()), *settings]


def _adjustment(grade: Grade, reason: str) -> Adjustment:
    own = grade.student.upload
    return Adjustment(reason.strip(), own.key if own else None)


def _adjust(
    gradebook: Gradebook, kind: str, student: Student, adjustment: Adjustment | None
) -> None:
    adjustments = gradebook.store.adjustments()
    by_student: dict[str, Adjustment] = getattr(adjustments, kind)
    by_student.pop(student.id, None)
    if adjustment:
        by_student[student.id] = adjustment
    gradebook.store.save_adjustments(adjustments)
