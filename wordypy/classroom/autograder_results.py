"""The results.json that Gradescope reads, and which parts of it a student sees when."""

from typing import Any

from wordypy.assignment.file import Assignment
from wordypy.classroom.pages.feedback import advice_text, remarks
from wordypy.classroom.record.gradebook import Grade
from wordypy.evaluation.scoring import Line

Json = dict[str, Any]

_UNFINISHED = "The autograder did not finish. This is not your grade: tell your instructor."
# Gradescope needs a score in every result, so this one says that its 0 is not a grade.
NO_GRADE = {
    "score": 0,
    "output": _UNFINISHED,
    "output_format": "text",
    "extra_data": {"status": "not_graded"},
}


def open_results(grade: Grade, assignment: Assignment) -> Json:
    """Results that the student sees whole, at once."""
    return {
        "score": grade.points,
        "output": _feedback(grade, assignment),
        "output_format": "text",  # Otherwise a student's error message would be read as HTML.
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "tests": [_scored(line, "visible") for line in _lines(grade)],
        "leaderboard": _leaderboard(grade),
        "extra_data": _for_the_instructor(grade),
    }


def held_back_results(public: Grade, graded: Grade | None, assignment: Assignment) -> Json:
    """All that is shown at once comes from `public`, so nothing in it tells how `graded` went.

    `graded` is None until the private list and the hidden tests have been tried.
    """
    results, later = open_results(public, assignment.public()), assignment.gradescope_hidden
    held = _lines(graded) if graded else []
    if assignment.is_private:
        about = "These are your results on the public list. Your grade comes from a private one."
        tests = [_unscored(line) for line in _lines(public)]
    else:
        about = "These results leave out the hidden tests."
        tests = results["tests"]
        held = [line for line in held if line not in _lines(public)]
    tests += [_scored(line, later) for line in held]
    feedback = _feedback(graded, assignment) if graded else _UNFINISHED
    tests.append(_test("Feedback on your grade", feedback, later))
    if later == "hidden":
        # Gradescope withholds the total while a test is still to be shown, but not for one that
        # never will be.
        tests.append(_test("Your total", "It includes tests that stay hidden.", "after_published"))
    return results | {
        "score": graded.points if graded else 0,
        "output": f"{about}\n\n{results['output']}".strip(),
        "tests": tests,
        "extra_data": _for_the_instructor(graded) if graded else NO_GRADE["extra_data"],
    }


def _feedback(grade: Grade, assignment: Assignment) -> str:
    return "\n\n".join([*remarks(grade), advice_text(grade, assignment)])


def _lines(grade: Grade) -> list[Line]:
    return grade.score.lines if grade.score else []


def _leaderboard(grade: Grade) -> list[Json]:
    if not (grade.result and grade.result.mean_guesses):
        return []
    return [
        {"name": "Win rate (%)", "value": round(100 * grade.result.win_rate, 2), "order": "desc"},
        {"name": "Mean guesses", "value": round(grade.result.mean_guesses, 3), "order": "asc"},
    ]


def _for_the_instructor(grade: Grade) -> Json:
    return {
        "status": grade.status,
        "doubts": grade.doubts,
        "isolation": grade.result.isolation if grade.result else [],
    }


def _scored(line: Line, visibility: str) -> Json:
    points = {"score": line.points, "max_score": line.max_points, "status": _status(line)}
    return _test(line.title, line.detail, visibility) | points


def _unscored(line: Line) -> Json:
    """A line that earns nothing, since the same line is scored on the private list."""
    output = f"It would earn {line.points:g} of {line.max_points:g}: {line.detail}"
    return _test(f"{line.title} (public list)", output, "visible") | {"status": _status(line)}


def _status(line: Line) -> str:
    return "passed" if line.points >= round(line.max_points, 2) else "failed"


def _test(name: str, output: str, visibility: str) -> Json:
    return {"name": name, "output": output, "output_format": "text", "visibility": visibility}
