"""The first step of grading: copy the download, the assignment and the roster into the records."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from wordypy.assignment.file import Assignment, default_assignment, read_assignment
from wordypy.assignment.writing import assignment_files
from wordypy.classroom.gradebook import GRADER
from wordypy.classroom.platforms.downloads import sort_by_student
from wordypy.classroom.platforms.listing import open_source
from wordypy.classroom.roster import read_roster
from wordypy.classroom.store import Register, Store, write_if_changed
from wordypy.classroom.students import Student, enrol, receive
from wordypy.errors import InputError
from wordypy.grading.settings import Settings
from wordypy.text import counted

Say = Callable[[str], None]


def draw_seed() -> int:
    """Too large to search for: with the seed, a bot could work out which targets it will meet."""
    return 2**64 + secrets.randbits(64)


def take_in(
    store: Store,
    source: Path,
    assignment_file: Path | None,
    roster_file: Path | None,
    seed: int | None,
    say: Say,
) -> None:
    """Record a download. The seed, and an assignment or roster not given again, are kept."""
    earlier = store.register()
    if earlier and seed not in (None, earlier.seed):
        raise InputError(f"{store.folder} was graded with another seed. Give --out a new folder.")
    seed = earlier.seed if earlier else draw_seed() if seed is None else seed
    assignment = _choose_assignment(store, assignment_file, say)
    if roster_file is None and store.roster_file.exists():
        say("Using the roster of the last run.")
        roster_file = store.roster_file
    roster = read_roster(roster_file) if roster_file else None

    own_files = [path for path in (store.folder, assignment_file, roster_file) if path]
    with open_source(source, own_files) as listing:
        known_ids = [person.id for person in roster.people] if roster else []
        handins, left_out = sort_by_student(listing, known_ids)
        if not handins:
            raise InputError(f"{source} holds no submissions. {' '.join(left_out[:1])}".strip())
        students = enrol([receive(handin, store.keep) for handin in handins], roster)
    if roster and not any(student.platform and student.roster_id for student in students):
        raise InputError(
            f"Nobody in {source} is on {roster_file}, whose ids look like {roster.people[0].id} "
            f"and not {handins[0].id}. Is it the roster of this class?"
        )
    if earlier:
        handed_in = {student.id for student in students if student.platform}
        if gone := [
            old.name for old in earlier.students if old.platform and old.id not in handed_in
        ]:
            some = "; ".join(gone[:5])
            say(f"This download lacks {counted(len(gone), 'student')} of the last run: {some}.")
        students += _carry_adjustments(store, earlier.students, students)

    for name, content in assignment_files(assignment).items():
        write_if_changed(store.records / name, content)
    if roster_file:
        write_if_changed(store.roster_file, roster_file.read_bytes())
    store.save_register(Register(seed, earlier.grader if earlier else GRADER, students, left_out))


def _choose_assignment(store: Store, file: Path | None, say: Say) -> Assignment:
    if file is None and store.assignment_file.exists():
        say("Using the assignment of the last run.")
        file = store.assignment_file
    assignment = read_assignment(file) if file else default_assignment()
    game, notes = assignment.options.load()
    _ = Settings(game, sample=assignment.sample).targets  # Refuses a game too large to grade.
    for note in notes:
        say(note)
    return assignment


def _carry_adjustments(store: Store, before: list[Student], now: list[Student]) -> list[Student]:
    """Let no repair or override be lost. Return the students who must be kept for one."""
    adjustments = store.adjustments()
    present = {student.id for student in now}
    # Someone who was missing went by the roster's id, which the file that they sent may not bear.
    new_ids = {student.roster_id: student.id for student in now if student.roster_id}
    kept = {}
    for old in (student for student in before if student.id not in present):
        for by_student in (adjustments.repairs, adjustments.overrides):
            if old.id in by_student and old.roster_id in new_ids:
                by_student[new_ids[old.roster_id]] = by_student.pop(old.id)
            elif old.id in by_student:
                kept[old.id] = replace(old, notes=["Not in the latest download, but adjusted."])
    store.save_adjustments(adjustments)
    return list(kept.values())
