"""Builds the zip that Gradescope makes an autograder from. `autograder` is what runs there."""

import json
import zipfile
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from wordypy.assignment.file import Assignment
from wordypy.assignment.wheel import WHEEL_NAME, build_wheel
from wordypy.assignment.writing import assignment_files, render_text
from wordypy.classroom.autograder import FORMAT, NO_GRADE, SETUP_FILE
from wordypy.errors import InputError
from wordypy.grading.scoring import play_references
from wordypy.interfaces.picture import PILLOW
from wordypy.submissions.archives import ZIP_ERRORS, zip_bytes

# What Gradescope gives an autograder unless the instructor asks for more.
USUAL_MINUTES = 10
USUAL_MEGABYTES = 768
MOST_MINUTES = 40
_SCRIPTS = ("setup.sh", "run_autograder")


def fit_memory(assignment: Assignment, megabytes: int) -> Assignment:
    """Leave the grader a third of the container, since filling it would end the whole run."""
    memory = min(assignment.limits.memory, megabytes * 2 // 3)
    return replace(assignment, limits=replace(assignment.limits, memory=memory))


def build_autograder(assignment: Assignment, seed: int, minutes: float) -> bytes:
    """The reference bots play here and now, so that no student's time is spent on them."""
    settings = assignment.settings(seed)
    _ = settings.targets  # Refuses a game too large to grade.
    played = play_references(assignment.rubric, settings)
    references = {name: asdict(result) for name, result in played.items()}
    setup = {"format": FORMAT, "seed": seed, "seconds": minutes * 60, "references": references}
    # With no `feedback`, any kind of bot may be handed in.
    is_open = settings.game.kind == "letter" and not assignment.limits.feedback
    extras = assignment.packages + [PILLOW] * is_open
    files = {
        name: render_text(name, wheel=WHEEL_NAME, no_grade=NO_GRADE, extras=extras)
        for name in _SCRIPTS
    }
    files |= assignment_files(assignment)
    files |= {SETUP_FILE: json.dumps(setup).encode(), WHEEL_NAME: build_wheel()}
    return zip_bytes(files, executable=_SCRIPTS)


def earlier_seed(path: Path) -> int | None:
    """The seed of the zip that is about to be replaced: an update must not move the grades."""
    if not path.exists():
        return None
    with suppress(*ZIP_ERRORS, KeyError), zipfile.ZipFile(path) as archive:
        return int(json.loads(archive.read(SETUP_FILE))["seed"])
    raise InputError(f"Will not overwrite {path}, which is not a WordyPy autograder.")
