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
from wordypy.classroom.summary import summarise, summary_from_json
from wordypy.errors import GraderError, InputError
from wordypy.files import write_whole
from wordypy.grading.checks import check_bot
from wordypy.grading.grader import grade_bot
from wordypy.grading.scoring import Line, score
from wordypy.grading.settings import Settings
from wordypy.options import GameOptions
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
# Shares of Gradescope's time, by the clock: the checks end by the first, the games by the second.
_CHECKS_END = 0.45
_GAMES_END = 0.9
# The share that one check may spend as CPU time, of which Gradescope gives half a core. So a slow
# bot's run through the dictionary is cut short, and the checks after that one still get their turn.
_ONE_CHECK = 0.12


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

    def until(share: float, options: GameOptions, cpu_seconds: float) -> Settings:
        left = max(setup["seconds"] * share - (time.monotonic() - started), 1)
        limits = replace(assignment.limits, time=cpu_seconds, deadline=left)
        return Settings(options.load()[0], setup["seed"], assignment.sample, limits)

    # The checks come first, while the bot has had no chance to see a private list.
    check_time = min(assignment.limits.time, setup["seconds"] * _ONE_CHECK)
    settings = until(_CHECKS_END, assignment.public_options, check_time)
    checks = check_bot(submission, settings, require_letter=assignment.require_letter)
    settings = until(_GAMES_END, assignment.options, assignment.limits.time)
    summary = summarise(grade_bot(submission, settings))
    references = {name: summary_from_json(data) for name, data in setup["references"].items()}
    points = score(assignment.rubric, summary, checks, references)
    return Grade(student, summary=summary, checks=checks, score=points)


def _results(grade: Grade, assignment: Assignment) -> dict[str, Any]:
    leaderboard = []
    if grade.summary and grade.summary.mean_guesses:
        wins, guesses = 100 * grade.summary.win_rate, grade.summary.mean_guesses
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
