"""Repairs and overrides, their history, and the command that reproduces a grade."""

from dataclasses import replace
from pathlib import Path, PurePosixPath

from wordypy.classroom import Say
from wordypy.classroom.record.gradebook import Grade, Gradebook
from wordypy.classroom.record.records import Adjustment, Student, Work
from wordypy.classroom.record.store import make_folder, write_if_changed
from wordypy.classroom.running import grade_class
from wordypy.classroom.spreadsheet import write_number
from wordypy.errors import InputError
from wordypy.grading.results import Checks, Result
from wordypy.submissions.submission import gather, read_submission, split_class


def repair(
    gradebook: Gradebook, grade: Grade, location: str, reason: str, cores: int, say: Say
) -> None:
    """Grade these files in the place of a student's or a group's, if that changes anything."""
    work = _repaired(gradebook, grade, location)
    is_new_reason = grade.repair and reason.strip() not in ("", grade.repair.reason)
    if work == grade.work and grade.result and not is_new_reason:
        raise InputError(f"{location} is what was graded already, so there is nothing to repair.")
    if grade.upload and work.upload != grade.upload:
        say(f"Taking {split_class(location)[0].absolute()} as the repair.")
    say(f"The repaired submission holds {', '.join(work.upload.files)}.")
    grade_class(gradebook, cores, say, only=work)
    after = gradebook.results.final(work)
    if after and after.checks and grade.result and grade.checks and work != grade.work:
        if work.class_name and after.result.status == "not_loaded":
            raise InputError(f"{location} did not load: {after.checks.checks[0].reason}")
        if _outcome(after.result, after.checks) == _outcome(grade.result, grade.checks):
            graded = f", and {grade.bot} is graded either way" if grade.bot else ""
            say(f"That changed nothing, so no repair is kept: the games are the same{graded}.")
            say("To have another bot graded, name it as FILE:Class.")
            return
    adjustment = Adjustment(reason.strip(), None, work.upload, None, work.entry, work.class_name)
    _adjust(gradebook, grade.student, "repair", adjustment, f"Repair with {location}")


def override(gradebook: Gradebook, grade: Grade, score: float, reason: str) -> None:
    if not reason.strip():
        raise InputError("An override needs a --reason. The student will see it.")
    adjustment = Adjustment(reason.strip(), None, score=score)
    what = f"Override from {write_number(grade.points) or 'no score'} to {write_number(score)}"
    _adjust(gradebook, grade.student, "override", adjustment, what)


def undo(gradebook: Gradebook, grade: Grade, kind: str, reason: str) -> None:
    """Take back a "repair" or an "override"."""
    if getattr(grade, kind) is None:
        raise InputError(f"{grade.student.name} has no {kind} to undo.")
    _adjust(gradebook, grade.student, kind, None, f"{kind.title()} undone", reason.strip())


def reproducing_arguments(gradebook: Gradebook, work: Work) -> list[str]:
    """The arguments of `wordypy` that grade this work again, from the copies in the records."""
    store = gradebook.store
    path = _unpacked(gradebook, work) / work.entry if work.entry else store.upload_file(work.upload)
    bot = str(path.absolute()) + (f":{work.class_name}" if work.class_name else "")
    seed = str(gradebook.register.seed)
    return ["grade", bot, "--assignment", str(store.assignment_file.absolute()), "--seed", seed]


def _repaired(gradebook: Gradebook, grade: Grade, location: str) -> Work:
    """A file with the name of one of the student's own replaces that one, and the others stay."""
    if grade.repair and grade.upload and gradebook.store.loss_of(grade.upload):
        grade = replace(grade, repair=None)  # Its files are lost, so start from the student's.
    path, class_name = split_class(location)
    own = grade.upload.files if grade.upload else []
    is_theirs = not path.exists()
    exact = [each for each in own if each == path.as_posix()]
    namesakes = exact or [each for each in own if PurePosixPath(each).name == path.name]
    if is_theirs and grade.upload and (namesakes or class_name):
        if len(namesakes) != 1 or not (exact or path == Path(path.name)):
            raise InputError(f"{path} does not exist. The submission holds {', '.join(own)}.")
        work = Work(grade.upload, namesakes[0], class_name)
    else:
        given = read_submission(location)
        files, entry = given.files, given.entry
        if entry and grade.work and len(namesakes) == 1:
            files = gradebook.store.submission(grade.work).files | {namesakes[0]: files[entry]}
            entry = namesakes[0]
            if not class_name and grade.work.entry:  # A bot that was named before stays named.
                entry, class_name = grade.work.entry, grade.work.class_name
        submission = gather(grade.student.id, files)
        if not submission.files:
            raise InputError(f"{location} holds no files.")
        is_named = class_name or (grade.work and grade.work.entry == entry)
        entry = entry if is_named and entry in submission.files else None
        work = Work(gradebook.store.keep(submission), entry, class_name)
    if work.entry:  # `wordypy grade` cannot name a file inside a zip.
        for name, content in gradebook.store.submission(work).files.items():
            make_folder((_unpacked(gradebook, work) / name).parent)
            write_if_changed(_unpacked(gradebook, work) / name, content)
    return work


def _unpacked(gradebook: Gradebook, work: Work) -> Path:
    return gradebook.store.upload_file(work.upload).with_suffix("")


def _outcome(result: Result, checks: Checks) -> object:
    verdicts = [(check.status, check.reason) for check in checks.checks]
    # Naming the bot that was graded anyway is a change: it settles the doubt of a choice.
    return result.distribution, result.losses, verdicts, result.doubts


def _adjust(
    gradebook: Gradebook,
    student: Student,
    kind: str,
    adjustment: Adjustment | None,
    what: str,
    reason: str = "",
) -> None:
    """A group shares its files, and so a repair. An override is how one member can differ."""
    adjustments = gradebook.store.adjustments()
    by_id = adjustments.repairs if kind == "repair" else adjustments.overrides
    for member in gradebook.members(student) if kind == "repair" else [student]:
        by_id.pop(member.id, None)
        if adjustment:
            original = member.upload.key if member.upload else None
            by_id[member.id] = replace(adjustment, original=original)
        adjustments.note_change(member, what, adjustment.reason if adjustment else reason)
    gradebook.store.save_adjustments(adjustments)
