"""The first step of grading: copy the download, the assignment and the roster into the records."""

import secrets
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from wordypy.assignment.file import Assignment, default_assignment, read_assignment
from wordypy.assignment.verifying import verify_tests
from wordypy.assignment.writing import assignment_files
from wordypy.classroom import Say, a_few
from wordypy.classroom.intake.roster import read_roster
from wordypy.classroom.intake.students import read_class
from wordypy.classroom.pages.leaderboard import with_aliases
from wordypy.classroom.record.records import Adjustments, DamageError, Register, Student, digest
from wordypy.classroom.record.store import Store, write_if_changed
from wordypy.errors import InputError
from wordypy.grading.settings import Settings
from wordypy.text import counted

_WHOLE_CLASS = "Each run needs the whole class, in one download or in several."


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

    given = {"--assignment": assignment_file, "--roster": roster_file}
    originals = {option: str(path.absolute()) for option, path in given.items() if path}
    if assignment_file is None and (earlier or store.assignment_file.exists()):
        store.check_assignment(last)
        say("Using the saved copy of the last run's assignment.")
        assignment_file = store.assignment_file
    assignment = _read_assignment(assignment_file, say)
    if assignment_file != store.assignment_file:
        verify_tests(assignment)
    if roster_file is None and (roster_file := store.checked_roster(last)):
        say("Using the saved copy of the last run's roster.")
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
        lacks = f"This download lacks {counted(len(gone), 'student')} of the last run"
        say(f"{lacks}: {a_few(gone)}. {_WHOLE_CLASS}")
    attempts = {who: dict(own) for who, own in last.attempts.items()}
    for old in (old for old in last.students if old.person not in attempts):
        _record_attempt(old, attempts, assignment)  # Release 1.0 kept only the latest.
    students = [_record_attempt(student, attempts, assignment) for student in students]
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
        originals=last.originals | originals,
        attempts=attempts,
    )
    store.save_register(register)


def edited_originals(store: Store, register: Register) -> Iterator[str]:
    """A line for each file of settings that differs from the copy that the grades come from."""
    for option, path in register.originals.items():
        try:
            if option == "--roster":
                is_same = Path(path).read_bytes() == store.roster_file.read_bytes()
            else:
                now, saved = read_assignment(path), read_assignment(store.assignment_file)
                is_same = assignment_files(now) == assignment_files(saved)
        except (InputError, OSError):
            continue  # It has been moved or deleted, which is what the copy is for.
        if not is_same:
            yield (
                f"{path} has changed, but the grades still come from the saved copy. "
                f"To use the change, give it to `class grade` as {option}."
            )


def _record_attempt(
    student: Student, attempts: dict[str, dict[str, str | None]], assignment: Assignment
) -> Student:
    """Add the student's upload to their attempts, with a note if it does not follow from them."""
    own, time = attempts.get(student.person, {}), student.submitted
    if not student.upload:
        lacking = f"Handed in work before, which this download lacks. {_WHOLE_CLASS}"
        return student.noted(lacking) if own and not student.platform else student
    key, latest = student.upload.key, next(reversed(own), "")
    if key in own and key != latest and (time or "") <= max(each or "" for each in own.values()):
        return student.noted("These files are older than some graded before. Is the download old?")
    others = {other: at for other, at in own.items() if other != key}
    attempts[student.person] = others | {key: time}
    # Moodle's times are in its worksheet, which may be older than the download.
    if assignment.late and time and time in others.values():
        return student.noted(
            "Handed in new files, but has the time of the old ones. "
            "For [late] to be right, give a fresh worksheet as --roster."
        )
    return student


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
