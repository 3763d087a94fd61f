"""Repairs, overrides and checks by hand, and the command that reproduces a grade."""

from pathlib import Path, PurePosixPath

from wordypy.assignment.file import FILE_NAME
from wordypy.classroom import Say
from wordypy.classroom.record.decisions import decision
from wordypy.classroom.record.gradebook import UNPUBLISHED, Grade, Gradebook
from wordypy.classroom.record.records import Student, Work
from wordypy.classroom.running import grade_class
from wordypy.classroom.runs import refuse_mixed_releases
from wordypy.classroom.spreadsheet import write_number
from wordypy.errors import InputError
from wordypy.evaluation.workers import Workers
from wordypy.grading.results import Checks, Result
from wordypy.submissions.submission import gather, read_submission, split_class


def repair(
    gradebook: Gradebook, grade: Grade, location: str, reason: str, workers: Workers, say: Say
) -> None:
    """Grade these files in the place of a student's or a group's, if that changes anything."""
    work = _repaired(gradebook, grade, location)
    is_new_reason = grade.repair and reason.strip() not in ("", grade.repair.reason)
    if work == grade.work and grade.result and not is_new_reason:
        raise InputError(f"{location} is what was graded already, so there is nothing to repair.")
    refuse_mixed_releases(gradebook, work)
    if grade.upload and work.upload != grade.upload:
        say(f"Taking {split_class(location)[0].absolute()} as the repair.")
    say(f"The repaired submission holds {', '.join(work.upload.files)}.")
    gradebook.record.flags.put(UNPUBLISHED, True)  # The result may be one that others wait for.
    grade_class(gradebook, workers, say, only=work)
    after = gradebook.results.final(work)
    if after and after.checks and grade.result and grade.checks and work != grade.work:
        if work.class_name and after.result.status == "not_loaded":
            raise InputError(f"{location} did not load: {after.checks.checks[0].reason}")
        if _outcome(after.result, after.checks) == _outcome(grade.result, grade.checks):
            graded = f", and {grade.bot} is graded either way" if grade.bot else ""
            say(f"That changed nothing, so no repair is kept: the games are the same{graded}.")
            say("To have another bot graded, name it as FILE:Class.")
            return
    what, members = f"Repair with {location}", gradebook.members(grade.student)
    gradebook.decide([decision("repair", one, what, reason, **vars(work)) for one in members])


def override(gradebook: Gradebook, grade: Grade, score: float, reason: str) -> None:
    """Set one student's score. This is how a member of a group can differ from the others."""
    if not reason.strip():
        raise InputError("An override needs a --reason. The student will see it.")
    old, new = grade.override, (score, reason.strip(), grade.student.upload_key)
    if old and (old.score, old.reason, old.original) == new and not grade.swallowed:
        return  # It stands already.
    what = f"Override from {write_number(grade.points) or 'no score'} to {write_number(score)}"
    gradebook.decide([decision("override", grade.student, what, reason, score=score)])


def undo(gradebook: Gradebook, grade: Grade, kind: str, reason: str) -> None:
    """Take back a "repair", which a group shares, or an "override"."""
    if getattr(grade, kind) is None:
        raise InputError(f"{grade.student.name} has no {kind} to undo.")
    members = gradebook.members(grade.student) if kind == "repair" else [grade.student]
    what = f"{kind.title()} undone"
    gradebook.decide([decision(kind, one, what, reason, is_undo=True) for one in members])


def check(gradebook: Gradebook, grades: list[Grade], reason: str, is_undo: bool) -> list[Student]:
    """Record that these students' work was looked at. Return them, with their groups."""
    students: dict[str, Student] = {}
    for grade in grades:
        if is_undo and not grade.checked:
            raise InputError(f"{grade.student.name} is not marked as checked.")
        if not is_undo and grade.work and not (grade.score or grade.override):
            raise InputError(f"{grade.student.name} is not graded yet. Run `class grade` first.")
        members = gradebook.members(grade.student) if grade.student.platform else [grade.student]
        students |= {member.id: member for member in members}
    what = "Check undone" if is_undo else "Checked"
    gradebook.decide(
        [decision("checked", one, what, reason, is_undo=is_undo) for one in students.values()]
    )
    return list(students.values())


def reproducing_arguments(gradebook: Gradebook, work: Work) -> list[str]:
    """The arguments of `wordypy` that grade this work again, from the copies in the record."""
    path = gradebook.store.written_out(work.upload.key) / (work.entry or "")
    bot = str(path.absolute()) + (f":{work.class_name}" if work.class_name else "")
    assignment = (gradebook.assignment_folder / FILE_NAME).absolute()
    return ["grade", bot, "--assignment", str(assignment), "--seed", str(gradebook.register.seed)]


def _repaired(gradebook: Gradebook, grade: Grade, location: str) -> Work:
    """The work to grade. A file with the name of one of the student's own replaces just that."""
    path, class_name = split_class(location)
    own = grade.upload.files if grade.upload else []
    exact = [each for each in own if each == path.as_posix()]
    namesakes = exact or [each for each in own if PurePosixPath(each).name == path.name]
    if not path.exists() and grade.upload and (namesakes or class_name):
        if len(namesakes) != 1 or not (exact or path == Path(path.name)):
            raise InputError(f"{path} does not exist. The submission holds {', '.join(own)}.")
        return Work(grade.upload, namesakes[0], class_name)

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
    return Work(gradebook.store.keep(submission), entry, class_name)


def _outcome(result: Result, checks: Checks) -> object:
    verdicts = [(each.status, each.reason) for each in checks.checks]
    # Naming the bot that was graded anyway is a change: it settles the doubt of a choice.
    return result.distribution, result.losses, verdicts, result.doubts
