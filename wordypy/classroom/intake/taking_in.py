"""The first step of grading: add downloads, the assignment and the roster to the record."""

import secrets
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePath

from wordypy.assignment.file import Assignment, default_assignment, read_assignment
from wordypy.assignment.verifying import verify
from wordypy.assignment.writing import assignment_files
from wordypy.classroom import Say, a_few
from wordypy.classroom.intake.download import listed_in, read_download
from wordypy.classroom.intake.roster import read_roster
from wordypy.classroom.intake.students import as_sections, check_roster, class_of
from wordypy.classroom.pages.leaderboard import with_aliases
from wordypy.classroom.record.decisions import histories
from wordypy.classroom.record.gradebook import UNPUBLISHED, Gradebook
from wordypy.classroom.record.records import Download, Register, Student, digest
from wordypy.classroom.record.store import Store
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
    """Add these downloads, and work out the class from all of them. Other settings are kept."""
    with store.record.transaction():
        last = store.register() or Register(draw_seed() if seed is None else seed, [], [])
        if seed not in (None, last.seed):
            raise InputError(
                f"{store.folder} was graded with another seed. Give --out a new folder."
            )
        own_files = [path for path in (store.folder, assignment_file, roster_file) if path]
        copies, originals = dict(last.copies), dict(last.originals)
        assignment = _assignment(store, last, assignment_file, say)
        if assignment_file or "assignment" not in copies:
            copies["assignment"] = store.keep_files(assignment_files(assignment))
        if assignment_file:
            originals["assignment"] = str(assignment_file.absolute())
        if not roster_file and "roster" in copies:
            say("Using the saved copy of the last run's roster.")
        roster_path = roster_file or store.roster_file(last)
        roster = read_roster(roster_path) if roster_path else None
        if roster_file:
            copies["roster"] = store.keep_files({"roster.csv": roster_file.read_bytes()})
            originals["roster"] = str(roster_file.absolute())
        for warning in roster.warnings if roster else ():
            say(warning)

        new = as_sections([read_download(each, roster, store.keep, own_files) for each in sources])
        for download in new:
            _add(store, download, is_roster_new=roster_file is not None)
        known = dict(sorted(store.record.downloads.all().items(), key=_oldest_first))
        if not known:
            raise InputError("The class would have no download. Give one as SOURCE.")
        if roster and roster_file and not sources:  # It has the times of the newest download.
            code = next(reversed(known))
            known[code] = replace(known[code], listed=listed_in(roster))
            store.record.downloads.put(code, known[code])
        downloads = list(known.values())
        if roster:
            check_roster(new or downloads, roster, say)
        students = class_of(downloads, roster, store, assignment.late is not None)
        if new:
            _name_the_absent(new, downloads, students, say)
        students += _adjusted_leavers(store, last.students, students)
        ids = [student.id for student in students]
        newest = {download.path: download for download in downloads}.values()
        register = replace(
            last,
            students=students,
            left_out=list(dict.fromkeys(line for each in newest for line in each.left_out)),
            aliases=with_aliases(last.aliases, ids),
            former=sorted({*last.former, *(old.id for old in last.students)} - set(ids)),
            copies=copies,
            originals=originals,
        )
        store.save_register(register)
        store.record.flags.put(UNPUBLISHED, True)


def take_back(store: Store, name: str, say: Say) -> None:
    """Drop the download with this code, path or name. `take_in` must follow."""
    downloads = store.record.downloads.all()
    found = (
        [code for code in downloads if code == name]
        or [code for code, one in downloads.items() if one.path == str(Path(name).resolve())]
        or [code for code, one in downloads.items() if PurePath(one.path).name == name]
    )
    if len(found) != 1:
        trouble = f"{len(found)} downloads are" if found else "No download is"
        lines = [f"{trouble} called {name}. Give one of these codes:", *download_lines(store)]
        raise InputError("\n  ".join(lines))
    store.record.downloads.delete(found[0])
    say(f"Took back {downloads[found[0]].path}.")


def download_lines(store: Store) -> list[str]:
    """A line for each download, in the order in which they were first given."""
    return [
        f"{code}  {one.path}, with {counted(len({each.id for each in one.attempts}), 'student')}"
        for code, one in store.record.downloads.all().items()
    ]


def edited_originals(gradebook: Gradebook) -> Iterator[str]:
    """A line for each file of settings that differs from the copy that the grades come from."""
    register = gradebook.register
    for kind, path in register.originals.items():
        try:
            if kind == "roster":
                saved = gradebook.store.files(register.copies[kind])
                is_same = Path(path).read_bytes() in saved.values()
            else:
                now = read_assignment(path, replacing=gradebook.assignment)
                is_same = assignment_files(now) == assignment_files(gradebook.assignment)
        except (InputError, OSError):
            continue  # It has been moved or deleted, which is what the copy is for.
        if not is_same:
            yield (
                f"{path} has changed, but the grades still come from the saved copy. "
                f"To use the change, give it to `class grade` as --{kind}."
            )


def _assignment(store: Store, last: Register, file: Path | None, say: Say) -> Assignment:
    key = last.copies.get("assignment")
    saved = read_assignment(store.written_out(key)) if key else None
    if saved and not file:
        say("Using the saved copy of the last run's assignment.")
        return saved
    assignment = read_assignment(file, replacing=saved) if file else default_assignment()
    game, notes = assignment.options.load()
    _ = Settings(game, sample=assignment.sample).targets  # Refuses a game too large to grade.
    for note in notes:
        say(note)
    verify(assignment)
    return assignment


def _add(store: Store, download: Download, is_roster_new: bool) -> None:
    """Record a download. One with the same work as an earlier one is that one, given again."""
    code, known = digest(sorted(map(ascii, download.attempts)))[:8], store.record.downloads.all()
    if Path(download.path).is_dir():
        # A folder that has changed is newer than it was, whatever the dates of its files.
        for other_code, other in known.items():
            if other.path == download.path and other_code != code and other.made >= download.made:
                download = replace(download, made=(other.made[0] + 1, 0.0))
    if before := known.get(code):
        newer = max(download, before, key=lambda each: each.made)
        section = download.section or before.section
        download = replace(download, path=newer.path, made=newer.made, section=section)
        if not is_roster_new:  # The saved roster may have come with another download since.
            download = replace(download, listed=before.listed)
    store.record.downloads.put(code, download)


def _oldest_first(coded: tuple[str, Download]) -> tuple[tuple[float, float], str]:
    code, download = coded
    return download.made, code


def _name_the_absent(
    new: list[Download], downloads: list[Download], students: list[Student], say: Say
) -> None:
    """Say whose work stands although what was just given lacks it, in case it should not."""
    given = {attempt.id for download in new for attempt in download.attempts}
    known = {attempt.id for download in downloads for attempt in download.attempts}
    if names := [one.name for one in students if one.id in known and one.id not in given]:
        say(
            f"The work of {counted(len(names), 'student')} is only in other downloads, and still "
            f"counts: {a_few(names)}. To drop a download, use --take-back."
        )


def _adjusted_leavers(store: Store, before: list[Student], now: list[Student]) -> list[Student]:
    """Those who are no longer in the class, but whose score was set by hand."""
    present, by_id = {student.id for student in now}, histories(store.record, now)
    note = "Is in no download and not on the roster, but has an override."
    return [
        Student(old.id, old.name, roster_id=old.roster_id, notes=[note])
        for old in before
        if old.id not in present and by_id[old.id].standing("override")
    ]
