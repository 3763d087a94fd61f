"""Moodle: its download, its grading worksheet, and its zip of feedback files."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from wordypy.classroom import a_few
from wordypy.classroom.platforms import moodle_columns
from wordypy.classroom.platforms.base import Handin, Platform, claim_by
from wordypy.classroom.platforms.export import Export, Output
from wordypy.classroom.platforms.listing import Entry
from wordypy.classroom.platforms.people import (
    Person,
    Roster,
    cell,
    could_be,
    numbered_id,
    read_people,
    split_heading,
)
from wordypy.classroom.platforms.times import read_time
from wordypy.classroom.spreadsheet import Rows, as_comment, as_text, comparable, read_number
from wordypy.errors import InputError
from wordypy.submissions.archives import Files
from wordypy.text import printable

# The number is a participant's id or a group's. The default group has none.
_PATH = re.compile(
    r"(?P<owner>(?P<name>[^/]*?)(?:_(?P<id>\d+))?)_assignsubmission_[a-z0-9]+(?:_?/|_|$)(?P<file>.*)"
)
_HEADER = "Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments"
_GROUP_WORK = (
    "This looks like group work, where the download's numbers are not students' ids. Run "
    "`class grade` again with the grading worksheet as --roster: its Group column has the members."
)


def _read_download(entries: list[Entry], roster: Roster | None) -> list[Handin]:
    handins: dict[str | None, Handin] = {}
    for entry in entries:
        if found := _PATH.fullmatch(entry.path):
            name = found["name"].replace("_", " ").replace("amp;", "")
            new = Handin(found["id"] or "", name)
            handins.setdefault(found["id"], new).add(entry, found["file"] or entry.path)
    are_groups = roster and _are_groups({one.id: one.name for one in handins.values()}, roster)
    for handin in (handin for handin in handins.values() if are_groups or not handin.id):
        handin.feedback_prefix = handin.id and _prefix(handin.name, handin.id)
        handin.id, handin.group = f"group-{handin.id or 'default'}", handin.name
    return list(handins.values())


def _are_groups(names: dict[str, str], roster: Roster) -> bool:
    """Is this group work? Then most names are groups', or do not fit the student with that id."""
    groups = {comparable(person.group) for person in roster.people if person.group}
    named = {person.id: person.name for person in roster.people if roster.platform == "moodle"}
    # Blind marking calls everyone "Participant": in the download, in the worksheet or in both.
    uses = Counter(names.values())
    strangers = {
        number
        for number, name in names.items()
        if number in named and uses[name] == 1 and name != "Participant"
        if not (named[number].endswith(number) or could_be(name, named[number]))
    }
    strangers |= {number for number, name in names.items() if comparable(name) in groups}
    return 2 * len(strangers) > len(strangers | (names.keys() & named.keys() or names.keys()))


def _look_like_groups(names: Collection[str]) -> bool:
    """Without a worksheet there are only the names to go by: Red, Team 3, Group B."""
    pattern = re.compile(r"(?!participant$)[a-z]+|.*(\d|\b(group|team)\b).*", re.IGNORECASE)
    return 2 * sum(bool(pattern.fullmatch(name)) for name in set(names)) > len(names)


def _prefix(name: str, number: str) -> str:
    """Moodle splits a feedback file's name at its underscores, and finds the id second."""
    words = re.sub(r"[\W_]+", " ", name).strip()[:60] or "Participant"
    return f"{words}_{number}_"


def _read_roster(table: Roster) -> list[Person] | None:
    if (id_column := moodle_columns.id_column(table)) is None:
        return None
    is_english = table.has("identifier")
    listed = list(read_people(table, id_column))
    status_column = table.column("status")
    time_column = moodle_columns.time_column(replace(table, people=listed))
    people = []
    for person in listed:
        number = numbered_id(re.sub(r"^\D+(?=\d)", "", person.id), "Moodle")
        person = replace(person, id=number, submitted=read_time(cell(person.row, time_column)))
        if is_english and status_column is not None:
            status = cell(person.row, status_column)  # "Submitted for grading - 2 hours late"
            person = replace(person, late=bool(re.search(r"\blate\b", status)))
            if "Draft" in status:
                draft = "Moodle has this work as a draft, not as submitted."
                person = replace(person, notes=(draft,))
        # In a translated worksheet the name is the second column. Under blind marking the status
        # stands there instead, which shows in that numbers follow it, and no more text.
        elif not is_english and any(map(str.isalpha, "".join(person.row[2:4]))):
            is_unnamed = person.name == cell(person.row, id_column)
            person = replace(person, name=cell(person.row, 1)) if is_unnamed else person
        people.append(person)
    if not is_english:
        has_times = any(person.submitted for person in people)
        table.warnings.append(
            "This worksheet is not in English, so it does not tell which work is only a draft"
            + ("" if has_times else ", or when work was handed in")
            + ". For that, set Moodle to English and download it again."
        )
    return people


def _export(export: Export) -> list[Output]:
    if not export.grades:
        return []
    _refuse_groups_taken_for_students(export)
    roster = export.roster or _english_worksheet(export)
    rows = _worksheet(export, roster)
    export.say("Upload the grades first: after feedback files, Moodle skips the worksheet's rows.")
    return [
        *export.table(rows, "Submissions > Upload grading worksheet"),
        *export.archive(
            _feedback_files(export, roster), "Submissions > Upload multiple feedback files in a zip"
        ),
    ]


def _refuse_groups_taken_for_students(export: Export) -> None:
    """A class that was graded without the worksheet has each group's number as a student's id."""
    grades = export.grades.items()
    names = {number: one.name for number, one in grades if one.is_downloaded and not one.group}
    if export.roster is None:
        if _look_like_groups(names.values()):
            raise InputError(_GROUP_WORK)
        return
    # Up to version 3.9, each member has a folder of their own that starts with the group's name.
    if _are_groups(names, export.roster) or any(
        not comparable(names[person.id]).startswith(comparable(person.group))
        for person in export.roster.people
        if person.id in names
    ):
        raise InputError(_GROUP_WORK)


def _english_worksheet(export: Export) -> Roster:
    export.say(
        "Without --roster the worksheet is in English, which Moodle must then be too. "
        "Do not upload it for group work: that needs the worksheet as --roster."
    )
    people = []
    for participant, grade in export.grades.items():
        row = [f"Participant {participant}", printable(grade.name), "", f"{export.total:.2f}", "-"]
        people.append(Person(participant, grade.name, [*row, ""]))
    return Roster(_HEADER.split(","), [person.row for person in people], "moodle", people)


def _worksheet(export: Export, roster: Roster) -> Rows:
    """The worksheet as it was downloaded, with the grades and the comments filled in."""
    titles = {place: split_heading(heading)[0] for place, heading in enumerate(roster.header)}
    grade_column = moodle_columns.grade_column(roster, export.chosen_column(roster, titles))
    comment_column = moodle_columns.comment_column(roster, grade_column)
    maximum_cell = moodle_columns.maximum_cell(roster, grade_column)
    if not maximum_cell and roster.has("maximum grade"):
        raise InputError("Maximum Grade is not one number for all. Download the worksheet again.")
    maximum = read_number(maximum_cell) or export.total
    export.use_column(roster, grade_column, maximum)
    if comment_column is None:
        export.say("The worksheet has no column for comments, so feedback is in the zip alone.")
    else:
        export.say(f"The comments go in the column {roster.header[comment_column]}.")
    for person in moodle_columns.locked(roster, grade_column):
        if person.id in export.grades:
            export.leave_out(
                person.id,
                "has a grade that Moodle will not let the worksheet change. Unlock it, or take it "
                "back to marking, and give a fresh worksheet as --roster.",
            )
    _warn_of_moodles_rules(export, roster, grade_column)

    rows = [[as_text(heading) for heading in roster.header]]
    for person in roster.people:
        row = list(person.row)
        if grade := export.grades.get(person.id):
            points = f"{export.points(grade):.2f}"
            # Moodle reads a number in the style of the language that it wrote the worksheet in.
            row[grade_column] = points.replace(".", ",") if "," in maximum_cell else points
            if comment_column is not None:
                row[comment_column] = grade.html
        rows.append(
            [(as_comment if at == comment_column else as_text)(text) for at, text in enumerate(row)]
        )
    return rows


def _warn_of_moodles_rules(export: Export, roster: Roster, grade_column: int) -> None:
    """Name the students whose grades Moodle may skip or lower."""
    grades, maximum = export.grades.values(), export.maximum or export.total
    if over := [grade.name for grade in grades if round(export.points(grade), 2) > maximum]:
        export.say(f"Moodle will not accept a grade above the maximum: {'; '.join(over)}.")
    dated = moodle_columns.with_translated_date(roster, grade_column)
    if skipped := [person.name for person in dated if person.id in export.grades]:
        export.say(
            f"Moodle will skip {a_few(skipped)}, since it reads the date of an earlier grade only "
            'in English. When you upload, tick the box "Allow updating records that have been '
            'modified more recently in Moodle than in the spreadsheet". Or set Moodle to English, '
            "and give a fresh worksheet as --roster."
        )
    if late := [grade.name for grade in grades if grade.late_penalty]:
        export.say(
            f"The late penalty is already off the scores of {a_few(late)}. From version 5.0 "
            'Moodle can take one too: set "Grade penalties" to No in the assignment\'s settings '
            "before you upload, or else take [late] out of the assignment file."
        )
    if zeros := [grade.name for grade in grades if not export.points(grade)]:
        export.say(
            f"Some versions of Moodle skip a grade of 0. Look in its preview for {a_few(zeros)}."
        )


def _feedback_files(export: Export, roster: Roster) -> Files:
    """In group work, Moodle reads each number in this zip as a group's, and not a student's."""
    grades = list(export.grades.values())
    has_groups = any(person.group for person in roster.people)
    by_participant = any(grade.is_downloaded and not grade.feedback_prefix for grade in grades)
    if not any(grade.feedback_prefix for grade in grades) and (by_participant or not has_groups):
        numbered = export.grades.items()
        grades = [replace(one, feedback_prefix=_prefix(one.name, at)) for at, one in numbered]
    else:
        export.note_pageless("Moodle")
    return {
        f"{grade.feedback_prefix}assignsubmission_file_feedback.html": page.encode()
        for grade, page in export.pages(grades)
    }


PLATFORM = Platform(
    "Moodle",
    lambda entries, roster: claim_by(_PATH, entries),
    _read_download,
    _read_roster,
    _export,
    ids="own",
)
