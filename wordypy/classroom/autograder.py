"""Gradescope's autograder: how its zip is built here, and how it grades one submission there."""

import json
import sys
import time
import zipfile
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from wordypy.assignment.file import Assignment, read_assignment
from wordypy.assignment.wheel import WHEEL_NAME, build_wheel
from wordypy.assignment.writing import assignment_files, render_text
from wordypy.classroom.intake.students import unpack
from wordypy.classroom.pages.feedback import advice_text, remarks
from wordypy.classroom.record.gradebook import Grade
from wordypy.classroom.record.records import Student, from_json
from wordypy.errors import GraderError, InputError
from wordypy.evaluation.evaluate import evaluate
from wordypy.evaluation.scoring import Line, play_references, score
from wordypy.files import write_whole
from wordypy.grading.results import Result
from wordypy.interfaces.picture import PILLOW
from wordypy.submissions.archives import ZIP_ERRORS, read_folder, zip_bytes
from wordypy.text import printable

# What Gradescope gives an autograder unless the instructor asks for more, and the most time.
USUAL_MINUTES, USUAL_MEGABYTES, MOST_MINUTES = 10, 768, 40
_SCRIPTS = ("setup.sh", "run_autograder")
_FORMAT = 1
_SETUP_FILE = "autograder.json"
# Gradescope needs a score in every result, so this one says that its 0 is not a grade.
_NO_GRADE = {
    "score": 0,
    "output": "The autograder did not finish. This is not your grade: tell your instructor.",
    "output_format": "text",
    "extra_data": {"status": "not_graded"},
}
# The share of Gradescope's time, by the clock, by which the evaluation must end.
_SHARE_OF_TIME = 0.92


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
    setup = {"format": _FORMAT, "seed": seed, "seconds": minutes * 60, "references": references}
    # With no `feedback`, any kind of bot may be handed in.
    is_open = settings.game.kind == "letter" and not assignment.limits.feedback
    extras = assignment.packages + [PILLOW] * is_open
    files = {
        name: render_text(name, wheel=WHEEL_NAME, no_grade=_NO_GRADE, extras=extras)
        for name in _SCRIPTS
    }
    files |= assignment_files(assignment)
    files |= {_SETUP_FILE: json.dumps(setup).encode(), WHEEL_NAME: build_wheel()}
    return zip_bytes(files, executable=_SCRIPTS)


def earlier_seed(path: Path) -> int | None:
    """The seed of the zip that is about to be replaced: an update must not move the grades."""
    if not path.exists():
        return None
    with suppress(*ZIP_ERRORS, KeyError), zipfile.ZipFile(path) as archive:
        return int(json.loads(archive.read(_SETUP_FILE))["seed"])
    raise InputError(f"Will not overwrite {path}, which is not a WordyPy autograder.")


def main(root: Path) -> None:
    """`run_autograder` calls this with the /autograder folder."""
    started = time.monotonic()
    assignment = read_assignment(root / "source")
    results = _results(_grade(root, assignment, started), assignment)
    for doubt in results["extra_data"]["doubts"]:
        print(f"Needs a look: {printable(doubt)}")  # Gradescope shows this to the instructor alone.
    results["execution_time"] = round(time.monotonic() - started)
    write_whole(root / "results" / "results.json", json.dumps(results, indent=1))


def _grade(root: Path, assignment: Assignment, started: float) -> Grade:
    setup = json.loads((root / "source" / _SETUP_FILE).read_bytes())
    if setup["format"] != _FORMAT:
        raise GraderError(f"{_SETUP_FILE} has format {setup['format']}, not {_FORMAT}.")
    student = Student("student", "Student", "gradescope")
    try:
        submission = unpack(read_folder(root / "submission"))
    except InputError as error:
        return Grade(replace(student, refused=str(error)))

    left = max(setup["seconds"] * _SHARE_OF_TIME - (time.monotonic() - started), 1)
    result, checks = evaluate(submission, assignment.settings(setup["seed"]).with_deadline(left))
    assert checks
    references = from_json(dict[str, Result], setup["references"])
    points = score(assignment.rubric, result, checks, references)
    return Grade(student, result=result.abridged(), checks=checks, score=points)


def _results(grade: Grade, assignment: Assignment) -> dict[str, Any]:
    leaderboard = []
    if grade.result and grade.result.mean_guesses:
        wins, guesses = 100 * grade.result.win_rate, grade.result.mean_guesses
        leaderboard = [
            {"name": "Win rate (%)", "value": round(wins, 2), "order": "desc"},
            {"name": "Mean guesses", "value": round(guesses, 3), "order": "asc"},
        ]
    return {
        "score": grade.points,
        "output": "\n\n".join(remarks(grade) + advice_text(grade, assignment)),
        "output_format": "text",  # Otherwise a student's error message would be read as HTML.
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "tests": [_test(line) for line in grade.score.lines] if grade.score else [],
        "leaderboard": leaderboard,
        "extra_data": {
            "status": grade.status,
            "doubts": grade.result.doubts if grade.result else [],
        },
    }


def _test(line: Line) -> dict[str, Any]:
    return {
        "name": line.title,
        "score": line.points,
        "max_score": line.max_points,
        "status": "passed" if line.points >= round(line.max_points, 2) else "failed",
        "output": line.detail,
        "output_format": "text",
        "visibility": "visible",
    }


if __name__ == "__main__":
    main(Path(sys.argv[1]))
