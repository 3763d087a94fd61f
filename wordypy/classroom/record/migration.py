"""Moves a class of release 1.0 or 1.1 into a record: once, when it is first opened, and whole."""

import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from wordypy.assignment.file import FILE_NAME, read_assignment
from wordypy.assignment.writing import assignment_files
from wordypy.classroom import Say
from wordypy.classroom.record.decisions import log
from wordypy.classroom.record.gradebook import UNPUBLISHED, Gradebook
from wordypy.classroom.record.old_files import OldAdjustments, OldFiles, OldRegister
from wordypy.classroom.record.records import (
    DamageError,
    Decision,
    Download,
    Register,
    Student,
    Upload,
    Work,
)
from wordypy.classroom.record.store import Store
from wordypy.errors import InputError
from wordypy.grading.own_tests import Tested
from wordypy.grading.results import Findings

_WITHHELD = "Its message is not shown, since it may quote the private list."


def open_store(folder: Path, say: Say) -> Store:
    """The results folder, with any class of an earlier release moved into its record."""
    store = Store(folder)
    is_old = any(any(store.records.glob(each)) for each in ("*.json", "spare/*", "results/*"))
    if is_old and store.register() is None:
        with store.locked():
            if store.register() is None:  # Another command may have been quicker.
                _migrate(store, say)
    return store


def _migrate(store: Store, say: Say) -> None:
    old = OldFiles(store.records, say)
    settings = assignment_files(read_assignment(store.records / FILE_NAME))
    roster = store.records / "roster.csv"
    old.name_results(store.records / FILE_NAME)
    with store.record.transaction():
        copies = {"assignment": store.keep_files(settings)}
        if roster.is_file():
            copies["roster"] = store.keep_files({roster.name: roster.read_bytes()})
        register = old.register
        originals = {key.removeprefix("--"): path for key, path in register.originals.items()}
        students = register.students
        kept = (register.left_out, register.aliases, register.former, copies, originals)
        store.save_register(Register(register.seed, students, *kept))
        uploads = _keep_uploads(store, old)
        for code, download in _downloads(register, uploads).items():
            store.record.downloads.put(code, download)
        gradebook = Gradebook(store)
        log(store.record, _decisions(old.adjustments, students, gradebook.assignment.rubric.manual))
        store.record.flags.put(UNPUBLISHED, True)
        repairs = old.adjustments.repairs.values()
        works = [Work(upload) for upload in uploads.values()]
        works += [Work(one.upload, one.entry, one.class_name) for one in repairs]
        _keep_results(gradebook, old, works)

    for path in (*old.used, roster, *(store.records / name for name in settings)):
        path.unlink(missing_ok=True)
    shutil.rmtree(store.records / "provisional", ignore_errors=True)
    for name in ("submissions", "results", "spare"):
        with suppress(OSError):  # What could not be used stays.
            (store.records / name).rmdir()
    say(f"Moved the records of an earlier release into {store.record_file}.")


def _keep_uploads(store: Store, old: OldFiles) -> dict[str, Upload]:
    """Copy every submission that was ever kept, and return them by key."""
    uploads = {}
    for path in sorted((store.records / "submissions").glob("*.zip")):
        store.record.files.put(path.stem, path.read_bytes())
        try:
            uploads[path.stem] = store.keep(store.submission(Work(Upload(path.stem, "", []))))
        except DamageError:
            store.record.files.delete(path.stem)
        else:
            old.used.append(path)
    needed = [student.upload for student in old.register.students]
    needed += [repair.upload for repair in old.adjustments.repairs.values()]
    for upload in needed:
        if upload and upload != uploads.get(upload.key):
            path = store.records / "submissions" / f"{upload.key}.zip"
            raise InputError(
                f"{path} is missing or damaged. Restore it: the release that graded this class "
                "does so when it is given the download again."
            )
    return uploads


def _downloads(register: OldRegister, uploads: dict[str, Upload]) -> dict[str, Download]:
    """The work of the last run, and any newer work that an old download had put out of sight."""
    senders = {  # Canvas names one member of a group. The others only share that work.
        student.team: student
        for student in register.students
        if student.platform == "canvas" and f"_{student.id}_" in student.feedback_prefix
    }
    last, hidden = [], []
    for student in register.students:
        attempt = replace(student, notes=[], doubts=student.notes)
        if student.platform and senders.get(student.team, student) is student:
            last.append(attempt)
        own = register.attempts.get(student.person, {})
        key = next(reversed(own), None)
        if key in uploads and key != student.upload_key and not student.refused:
            who = Student(student.id, student.name, student.platform or "folder", student.roster_id)
            doubt = "This work is from an earlier run, and the download after it lacked it."
            hidden.append(replace(who, upload=uploads[key], submitted=own[key], doubts=[doubt]))
    downloads = {
        "last-run": Download("an earlier release's last run", (0, 0), last, register.left_out),
        "earlier": Download("an earlier release's other runs", (1, 0), hidden),
    }
    return {code: download for code, download in downloads.items() if download.attempts}


def _decisions(
    old: OldAdjustments, students: list[Student], manual: dict[str, float]
) -> list[Decision]:
    """What stands, and the history that was kept apart from it."""
    roster_ids = {student.id: student.roster_id for student in students}
    decisions = []

    def add(kind: Any, who: str, original: str | None = None, **details: Any) -> None:
        details = {"time": "", "what": "", "reason": ""} | details
        decisions.append(Decision(kind, who, roster_ids.get(who), original, **details))

    for who, changes in old.changes.items():
        for change in changes:
            add("remark", who, **change)
    for who, marks in old.marks.items():
        own = {name: getattr(marks, name) for name in ("adjustment", "extra_days", "comment")}
        cells = marks.lines | {name: value for name, value in own.items() if value}
        for column, value in cells.items():
            out_of = marks.out_of.get(column, manual.get(column))
            add("mark", who, marks.original, column=column, value=value, out_of=out_of)
    for who, repair in old.repairs.items():
        add("repair", who, **vars(repair))
    for who, override in old.overrides.items():
        add("override", who, **vars(override))
    return decisions


def _keep_results(gradebook: Gradebook, old: OldFiles, works: list[Work]) -> None:
    results = gradebook.results
    tests = [(file.name, file.source, file.hidden) for file in gradebook.settings.tests]
    for work in {work.key: work for work in works}.values():
        if saved := old.saved(work):
            results.save(work, Findings(saved.result, saved.checks), grader=saved.grader)
        if (plays := old.plays(work)) is not None:
            results.save_plays(work, plays)
        if tested := old.tested(work, tests):
            is_private = gradebook.assignment.is_private
            results.save_tested(work, _withheld(tested) if is_private else tested, None)
    for name in gradebook.assignment.rubric.reference_bots:
        for grader, result in old.reference(name).items():
            results.save_references({name: result}, grader)


def _withheld(tested: Tested) -> Tested:
    """Release 1.1 could let a private word into a test's message, so none goes to a student."""
    failed = [check for check in tested.checks if check.status == "failed"]
    withheld = {check.code: check.reason for check in failed} | tested.withheld
    checks = [
        replace(check, reason=_WITHHELD)
        if check in failed and check.code not in tested.withheld
        else check
        for check in tested.checks
    ]
    return replace(tested, checks=checks, withheld=withheld)
