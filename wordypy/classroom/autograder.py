"""Grades one submission on Gradescope. `run_autograder` gives it the /autograder folder."""

import json
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from wordypy.assignment.file import Assignment, read_assignment
from wordypy.classroom.feedback import advice_text, remarks
from wordypy.classroom.grades import Grade
from wordypy.classroom.students import Student
from wordypy.errors import GraderError, InputError
from wordypy.files import write_whole
from wordypy.grading.evaluate import evaluate
from wordypy.grading.results import Result
from wordypy.grading.scoring import Line, score
from wordypy.submissions.archives import read_folder
from wordypy.submissions.submission import gather

FORMAT = 1
SETUP_FILE = "autograder.json"
# Gradescope needs a score in every result, so this one says that its 0 is not a grade.
NO_GRADE = {
    "score": 0,
    "output": "The autograder did not finish. This is not your grade: tell your instructor.",
    "output_format": "text",
    "extra_data": {"status": "not_graded"},
}
# The share of Gradescope's time, by the clock, by which the evaluation must end.
_SHARE_OF_TIME = 0.92


def main(root: Path) -> None:
    started = time.monotonic()
    assignment = read_assignment(root / "source")
    results = _results(_grade(root, assignment, started), assignment)
    results["execution_time"] = round(time.monotonic() - started)
    write_whole(root / "results" / "results.json", json.dumps(results, indent=1))


def _grade(root: Path, assignment: Assignment, started: float) -> Grade:
    setup = json.loads((root / "source" / SETUP_FILE).read_bytes())
    if setup["format"] != FORMAT:
        raise GraderError(f"{SETUP_FILE} has format {setup['format']}, not {FORMAT}.")
    student = Student("student", "Student", "gradescope")
    try:
        submission = gather("submission", read_folder(root / "submission"))
    except InputError as error:
        return Grade(replace(student, refused=str(error)))
    if not submission.files:
        return Grade(replace(student, refused="The submission holds no files."))

    left = max(setup["seconds"] * _SHARE_OF_TIME - (time.monotonic() - started), 1)
    result, checks = evaluate(submission, assignment.settings(setup["seed"]).with_deadline(left))
    assert checks
    references = {name: Result.from_json(data) for name, data in setup["references"].items()}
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
        "extra_data": {"status": grade.status},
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
