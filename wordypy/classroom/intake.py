"""The first step of grading: copy the download, the assignment and the roster into the records."""

import secrets
from dataclasses import replace
from pathlib import Path
from typing import Any

from wordypy.assignment.file import Assignment, default_assignment, read_assignment
from wordypy.assignment.verifying import verify_tests
from wordypy.assignment.writing import assignment_files
from wordypy.classroom import Say
from wordypy.classroom.leaderboard import with_aliases
from wordypy.classroom.records import Adjustments, DamageError, Register, Student, digest
from wordypy.classroom.roster import read_roster
from wordypy.classroom.store import Store, write_if_changed
from wordypy.classroom.students import read_class
from wordypy.errors import InputError
from wordypy.grading.settings import Settings
from wordypy.text import counted


def draw_seed() -> int:
    """Too large to search for: with the seed, a bot could work out which targets it will meet."""
    return 2**64 + secrets.randbits(64)


def take_in(
    store: Store,
    sources: list[Path],
    assignment_file: Path | None,
    roster_file: Path | None,
    seed: int | None,
    say: Say,
) -> None:
    """Record a class's downloads. The seed, and settings that are not given again, are kept."""
    earlier, adjustments = _earlier_register(store, seed, say), store.adjustments()
    if earlier and seed not in (None, earlier.seed):
        raise InputError(f"{store.folder} was graded with another seed. Give --out a new folder.")
    last = earlier or Register(draw_seed() if seed is None else seed, [], [])
    losses = store.losses()
    if last.copies and not (losses or store.adjustments_file.exists()):
        losses.append(f"{store.adjustments_file} is missing: no repair, override or mark is left.")

    if assignment_file is None and (earlier or store.assignment_file.exists()):
        store.check_assignment(last)
        say("Using the assignment of the last run.")
        assignment_file = store.assignment_file
    assignment = _read_assignment(assignment_file, say)
    if assignment_file != store.assignment_file:
        verify_tests(assignment)
    if roster_file is None and (roster_file := store.checked_roster(last)):
        say("Using the roster of the last run.")
    roster = read_roster(roster_file) if roster_file else None

    uploads = [student.upload for student in last.students]
    uploads += [repair.upload for repair in adjustments.repairs.values()]
    lost = {loss: upload for upload in uploads if upload and (loss := store.loss_of(upload))}
    own_files = [path for path in (store.folder, assignment_file, roster_file) if path]
    students, left_out = read_class(sources, roster, store.keep, own_files, say)
    for loss, upload in lost.items():
        losses.append(f"{loss} It {'cannot be' if store.loss_of(upload) else 'was'} restored.")
    for loss in losses:
        say(loss)

    handed_in = {student.id for student in students if student.platform}
    if gone := [old.name for old in last.students if old.platform and old.id not in handed_in]:
        some = "; ".join(gone[:5])
        say(f"This download lacks {counted(len(gone), 'student')} of the last run: {some}.")
    if assignment.late and (untimed := _new_work_at_old_times(last.students, students)):
        say(
            f"There are new files but no new time from {counted(len(untimed), 'student')}: "
            f"{'; '.join(untimed[:5])}. For [late] to be right, give a fresh worksheet as --roster."
        )
    students += _carry_adjustments(adjustments, last.students, students)
    ids = [student.id for student in students]

    copies = assignment_files(assignment)
    if roster_file:
        copies[store.roster_file.name] = roster_file.read_bytes()
    for name, content in copies.items():
        write_if_changed(store.records / name, content)
    store.save_adjustments(adjustments)
    register = replace(
        last,
        students=students,
        left_out=left_out,
        aliases=with_aliases(last.aliases, ids),
        former=sorted({*last.former, *(old.id for old in last.students)} - set(ids)),
        copies={name: digest(content) for name, content in copies.items()},
    )
    store.save_register(register)


def _new_work_at_old_times(before: list[Student], now: list[Student]) -> list[str]:
    """Moodle's times are in its worksheet, which may be older than the download."""
    last = {old.id: old for old in before if old.submitted}
    pairs = ((last[new.id], new) for new in now if new.id in last)
    return [
        new.name
        for old, new in pairs
        if old.submitted == new.submitted and old.upload != new.upload
    ]


def _earlier_register(store: Store, seed: int | None, say: Say) -> Register | None:
    try:
        return store.register()
    except DamageError:
        if seed is None:
            raise
        say(f"{store.register_file} is lost. It is made again, with the seed that you gave.")
        return None


def _read_assignment(file: Path | None, say: Say) -> Assignment:
    assignment = read_assignment(file) if file else default_assignment()
    game, notes = assignment.options.load()
    _ = Settings(game, sample=assignment.sample).targets  # Refuses a game too large to grade.
    for note in notes:
        say(note)
    return assignment


def _carry_adjustments(
    adjustments: Adjustments, before: list[Student], now: list[Student]
) -> list[Student]:
    """Move changes by hand to a student's new id. Return those who have some, but have left."""
    present = {student.id for student in now}
    # A student who had handed in nothing went by the roster's id. Their file may give another.
    new_ids = {student.roster_id: student.id for student in now if student.roster_id}
    standing: list[dict[str, Any]] = [adjustments.repairs, adjustments.overrides, adjustments.marks]
    kept = []
    for old in (student for student in before if student.id not in present):
        if old.roster_id in new_ids:
            for by_id in (by_id for by_id in (*standing, adjustments.changes) if old.id in by_id):
                by_id[new_ids[old.roster_id]] = by_id.pop(old.id)
        elif any(old.id in by_id for by_id in standing):
            kept.append(replace(old, notes=["Not in the latest download, but adjusted."]))
    return kept
