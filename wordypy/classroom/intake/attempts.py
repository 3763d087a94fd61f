"""Which of a student's attempts is graded. The order in which downloads came plays no part."""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import PurePath
from typing import Any

from wordypy.classroom import a_few
from wordypy.classroom.record.records import Download, Student, Work
from wordypy.classroom.record.store import Store
from wordypy.files import decode
from wordypy.submissions.archives import Files
from wordypy.submissions.submission import Submission

_AN_HOUR = 3600


@dataclass(frozen=True)
class Attempt:
    """`student` has the roster's facts added. `time` is the one that the download itself gives."""

    student: Student
    download: Download
    time: str | None

    @property
    def source(self) -> str:
        return PurePath(self.download.path).name


def meant(attempts: list[Attempt], store: Store, counts_late_days: bool) -> Student:
    """The student with their last attempt, and with any doubt that it is what they meant."""
    stamps = _times([each.time for each in attempts]) or _canvas_numbers(attempts)

    def place(at: int) -> tuple[Any, ...]:
        if not stamps:
            return (attempts[at].download.made,)
        # Of two copies of one attempt, the one that could be read counts.
        return stamps[at], not attempts[at].student.unread, attempts[at].download.made

    *earlier, last = sorted(range(len(attempts)), key=place)
    chosen, student = attempts[last], attempts[last].student
    for at in reversed(earlier):
        other = attempts[at]
        if other.download is chosen.download or other.student.upload == student.upload:
            continue
        if not (other.student.upload and student.upload):
            continue
        if stamps and stamps[at] < stamps[last]:
            # Canvas lets a student hand in an old file again, under its old number.
            is_sure = chosen.time or other.download.made[0] < chosen.download.made[0] + _AN_HOUR
        else:
            listed = _times([other.student.submitted, student.submitted])
            is_sure = other.download.path == chosen.download.path or listed[:1] < listed[1:]
        if not is_sure:
            student = student.doubted(
                f"Has other work in {other.source}, and it is not certain which is later. "
                f"Graded that in {chosen.source}."
            )
        has_old_time = student.submitted and student.submitted == other.student.submitted
        if counts_late_days and has_old_time and not chosen.time:
            student = student.noted(
                "Handed in new files, but has the time of the old ones. "
                "For [late] to be right, give a fresh worksheet as --roster."
            )
    student = _completed(student, [attempts[at].student for at in reversed(earlier)], store)
    notes, doubts = dict.fromkeys(student.notes), dict.fromkeys(student.doubts)
    return replace(student, notes=list(notes), doubts=list(doubts))


def _times(written: list[str | None]) -> list[Any]:
    """These times, ready to compare. Empty unless all are known."""
    times = [datetime.fromisoformat(each) for each in written if each]
    if not all(time.tzinfo for time in times):
        times = [time.replace(tzinfo=None) for time in times]
    return times if len(times) == len(written) else []


def _canvas_numbers(attempts: list[Attempt]) -> list[Any]:
    """Canvas gives no times, but numbers files as they arrive. Empty unless all have a number."""
    numbers = []
    for student in (attempt.student for attempt in attempts):
        found = re.search(r"_(\d+)_$", student.feedback_prefix)
        if student.platform != "canvas" or not found:
            return []
        numbers.append(int(found[1]))
    return numbers


def _completed(student: Student, earlier: list[Student], store: Store) -> Student:
    """The student with the files of `earlier` attempts, newest first, that their last one needs.

    A second upload may hold only a report, or only the one file that was fixed.
    """
    uploads = {one.upload.key: one.upload for one in earlier if one.upload}
    uploads.pop(student.upload_key or "", None)
    if not uploads or student.unread:
        return student
    last = store.submission(Work(student.upload)).files if student.upload else {}
    files, older = dict(last), Files()
    for upload in uploads.values():
        own = store.submission(Work(upload)).files
        older = own | older
        if not _holds_a_bot(files) and _holds_a_bot(own):
            files = own | older | files
    while needed := [name for name in older if name not in files and _names(files, name)]:
        files |= {name: older[name] for name in needed}
    added = sorted(files.keys() - last.keys())
    if not added:
        return student
    upload = store.keep(Submission("submission", dict(sorted(files.items()))))
    trouble = f"cannot be used. {student.refused}" if student.refused else "is not whole by itself."
    return replace(student, upload=upload, refused="").doubted(
        f"The last upload {trouble} Graded with {a_few(added)} from an earlier one."
    )


def _holds_a_bot(files: Files) -> bool:
    return any("def make_guess" in text for text in _programs(files))


def _names(files: Files, path: str) -> bool:
    """Does a program among these files import this file, or name it in quotes?"""
    module = re.escape(path.partition("/")[0].removesuffix(".py"))
    uses = [rf"""["'/]{re.escape(PurePath(path).name)}\\?["']"""]
    if path.endswith(".py"):
        uses.append(rf"(from|import|%run) ([\w., ]{{0,200}}[., ])?{module}\b")
    return any(re.search("|".join(uses), text) for text in _programs(files))


def _programs(files: Files) -> list[str]:
    """The text of each script and notebook, also under a name such as bot.py.txt."""
    names = [name for name in files if {".py", ".ipynb"} & {*PurePath(name.lower()).suffixes}]
    return [decode(files[name]) for name in names]
