"""An entry under "Needs a look": the score at stake, and the commands that settle it."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

from wordypy.classroom.pages.concerns import Concerns, Cure
from wordypy.classroom.spreadsheet import write_number

# For each cure: when it is the one to use, its subcommand, and what follows the student's id.
_CURES: dict[Cure, tuple[str, list[str], list[str]]] = {
    "repair": ("To grade a mended FILE, or FILE:Class", ["repair"], ["FILE"]),
    "undo repair": ("To grade the new files", ["repair", "--undo"], []),
    "override": ("To set another score", ["override", "--reason", "TEXT"], ["SCORE"]),
    "undo override": ("To go back to the rubric", ["override", "--undo"], []),
}


def stake_text(found: Concerns, total: float) -> str:
    """Such as "12 of 100, with 88 at stake"."""
    points = found.grade.points
    score = "no score" if points is None else f"{write_number(points)} of {write_number(total)}"
    if found.at_stake > 0:
        return f"{score}, with {write_number(found.at_stake)} at stake"
    return f"{score}, which could only fall" if points else score


def settling_commands(found: Concerns, folder: Path) -> dict[str, list[str]]:
    """The arguments of each `wordypy` command that settles this entry, by when to use it."""
    who = _typed(found.grade.student.id)
    commands = {}
    for cure in (concern.cure for concern in found.all):
        if cure == "grade":
            commands["To try again"] = ["class", "grade", "--out", str(folder)]
        elif cure == "marks":
            commands["To enter marks or extra days"] = ["class", "marks", str(folder), "SHEET"]
        else:
            when, (subcommand, *options), rest = _CURES[cure]
            # After "--" even an option would be taken for an argument.
            before, after = (options, []) if who[0] == "--" else ([], options)
            commands[when] = ["class", subcommand, str(folder), *before, *who, *rest, *after]
    if not found.grade.is_ungraded:
        commands["If the grade is right"] = ["class", "checked", str(folder), *who]
    return commands


def command_text(arguments: list[str]) -> str:
    """The command as it is typed in this system's shell."""
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join(["wordypy", *arguments])


def _typed(who: str) -> list[str]:
    """An id as arguments. A student may have chosen it, by naming a file."""
    if sys.platform == "win32" and not re.fullmatch(r"\w[\w .@+-]*", who):
        return ["STUDENT"]  # No quoting is safe in both of Windows's shells.
    return ["--", who] if who.startswith("-") else [who]
