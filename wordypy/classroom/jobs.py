"""A piece of grading that any process, on any machine, can do. It carries all that it needs."""

from dataclasses import dataclass
from typing import Literal

from wordypy import __version__
from wordypy.classroom.summary import Summary, summarise
from wordypy.errors import GraderError
from wordypy.grading.checks import check_bot
from wordypy.grading.grader import grade_bot
from wordypy.grading.results import Checks
from wordypy.grading.settings import Settings
from wordypy.submissions.submission import Submission


@dataclass(frozen=True)
class Job:
    """`key` is where its result will be filed."""

    key: str
    task: Literal["check", "play"]
    submission: Submission
    settings: Settings
    require_letter: bool = False
    version: str = __version__


def do_job(job: Job) -> Summary | Checks:
    if job.version != __version__:
        raise GraderError(f"A worker has WordyPy {__version__}, but the job needs {job.version}.")
    if job.task == "check":
        return check_bot(job.submission, job.settings, require_letter=job.require_letter)
    return summarise(grade_bot(job.submission, job.settings))
