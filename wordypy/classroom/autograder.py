"""Gradescope's autograder: how its zip is built here, and how it grades one submission there."""

import json
import sys
import time
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from wordypy.assignment.file import Assignment, read_assignment
from wordypy.assignment.wheel import WHEEL_NAME, build_wheel
from wordypy.assignment.writing import assignment_files, render_text
from wordypy.classroom.autograder_results import NO_GRADE, Json, held_back_results, open_results
from wordypy.classroom.intake.download import unpack
from wordypy.classroom.record.gradebook import Grade
from wordypy.classroom.record.records import Student, from_json
from wordypy.errors import GraderError, InputError
from wordypy.evaluation.evaluate import evaluate
from wordypy.evaluation.scoring import play_references, score
from wordypy.files import write_whole
from wordypy.grading.own_tests import run_tests
from wordypy.grading.results import Findings, Result
from wordypy.grading.trial import choose_bot
from wordypy.interfaces.picture import PILLOW
from wordypy.submissions.archives import ZIP_ERRORS, read_folder, zip_bytes
from wordypy.submissions.submission import Submission
from wordypy.text import printable

# What Gradescope gives an autograder unless the instructor asks for more, and the most time.
USUAL_MINUTES, USUAL_MEGABYTES, MOST_MINUTES = 10, 768, 40
_SCRIPTS = ("setup.sh", "run_autograder")
_FORMAT = 2
_SETUP_FILE = "autograder.json"
# Shares of Gradescope's time, by the clock: when grading must end, and when the look at the public
# list must, if the grade comes from a private one.
_SHARE_OF_TIME, _SHARE_FOR_PUBLIC = 0.92, 0.25
_STUDENT = Student("student", "Student", "gradescope")


def fit_memory(assignment: Assignment, megabytes: int) -> Assignment:
    """Leave the grader a third of the container, since filling it would end the whole run."""
    memory = min(assignment.limits.memory, megabytes * 2 // 3)
    return replace(assignment, limits=replace(assignment.limits, memory=memory))


def build_autograder(assignment: Assignment, seed: int, minutes: float) -> bytes:
    """The reference bots play here and now, so that no student's time is spent on them."""
    settings = assignment.settings(seed)
    _ = settings.targets  # Refuses a game too large to grade.
    setup = {"format": _FORMAT, "seed": seed, "seconds": minutes * 60}
    references = {"references": _references(assignment, seed)}
    if assignment.is_private:
        references["public_references"] = _references(assignment.public(), 0)
    # With no `feedback`, any kind of bot may be handed in.
    is_open = settings.game.shows_tiles and not assignment.limits.feedback
    extras = [PILLOW] if is_open else assignment.packages
    files = {
        name: render_text(name, wheel=WHEEL_NAME, no_grade=NO_GRADE, extras=extras)
        for name in _SCRIPTS
    }
    files |= assignment_files(assignment)
    files[_SETUP_FILE] = json.dumps(setup | references).encode()
    files[WHEEL_NAME] = build_wheel(with_answers=assignment.limits.borrow)
    return zip_bytes(files, executable=_SCRIPTS)


def _references(assignment: Assignment, seed: int) -> Json:
    played = play_references(assignment.rubric, assignment.settings(seed))
    return {name: asdict(result) for name, result in played.items()}


def earlier_seed(path: Path) -> int | None:
    """The seed of the zip that is about to be replaced: an update must not move the grades."""
    if not path.exists():
        return None
    with suppress(*ZIP_ERRORS, KeyError), zipfile.ZipFile(path) as archive:
        return int(json.loads(archive.read(_SETUP_FILE))["seed"])
    raise InputError(f"Will not overwrite {path}, which is not a WordyPy autograder.")


def main(root: Path) -> None:
    """`run_autograder` calls this with the /autograder folder."""
    for results in _Autograder(root).results():
        write_whole(root / "results" / "results.json", json.dumps(results, indent=1))
    for doubt in results["extra_data"]["doubts"]:
        print(f"Needs a look: {printable(doubt)}")  # Gradescope shows this to the instructor alone.


class _Autograder:
    def __init__(self, root: Path) -> None:
        self._root, self._started = root, time.monotonic()
        self._assignment = read_assignment(root / "source")
        self._setup = json.loads((root / "source" / _SETUP_FILE).read_bytes())
        if self._setup["format"] != _FORMAT:
            raise GraderError(f"{_SETUP_FILE} has format {self._setup['format']}, not {_FORMAT}.")

    def results(self) -> Iterator[Json]:
        """Each replaces the last. So even a failure on the private list changes nothing visible."""
        assignment, seed = self._assignment, self._setup["seed"]
        try:
            bot = unpack(read_folder(self._root / "submission"))
        except InputError as error:
            yield open_results(Grade(replace(_STUDENT, refused=str(error))), assignment)
            return
        if assignment.gradescope_hidden == "visible" or assignment == assignment.public():
            yield open_results(self._grade(self._evaluate(bot, assignment, seed)), assignment)
        elif assignment.is_private:
            # The seed is that of a student's own run. Games left for lack of time cost nothing.
            limits = replace(assignment.limits, unplayed="estimated")
            at_home = replace(assignment.public(), limits=limits)
            found = self._evaluate(bot, at_home, 0, _SHARE_FOR_PUBLIC)
            public = self._grade(found, "public_references")
            yield held_back_results(public, None, assignment)
            graded = self._grade(self._evaluate(bot, assignment, seed))
            yield held_back_results(public, graded, assignment)
        else:
            found = self._evaluate(bot, assignment.public(), seed)
            public = self._grade(found)
            yield held_back_results(public, None, assignment)
            graded = self._grade(self._with_hidden_tests(bot, found))
            yield held_back_results(public, graded, assignment)

    def _evaluate(
        self, bot: Submission, assignment: Assignment, seed: int, share: float = _SHARE_OF_TIME
    ) -> Findings:
        return evaluate(bot, assignment.settings(seed).with_deadline(self._seconds_until(share)))

    def _with_hidden_tests(self, bot: Submission, found: Findings) -> Findings:
        assert found.checks
        hidden = tuple(file for file in self._assignment.tests if file.hidden)
        settings = replace(self._assignment.settings(self._setup["seed"]), tests=hidden)
        settings = settings.with_deadline(self._seconds_until(_SHARE_OF_TIME))
        tested = run_tests(choose_bot(bot, settings), settings, found.result.plays)
        return Findings(*tested.added_to(found.result, found.checks))

    def _grade(self, found: Findings, references: str = "references") -> Grade:
        assert found.checks
        standard = from_json(dict[str, Result], self._setup[references])
        rubric = self._assignment.rubric
        points = score(rubric, found.result, found.checks, standard)
        checks = rubric.staged(found.checks)
        return Grade(_STUDENT, result=found.result.abridged(), checks=checks, score=points)

    def _seconds_until(self, share: float) -> float:
        spent = time.monotonic() - self._started
        return max(float(self._setup["seconds"]) * share - spent, 1)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
