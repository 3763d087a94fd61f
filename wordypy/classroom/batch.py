"""Does the grading that a class still lacks, and saves each result as it comes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from wordypy.classroom.course import Course
from wordypy.classroom.jobs import Job
from wordypy.classroom.rubric import play_reference
from wordypy.classroom.students import Upload
from wordypy.classroom.workers import Workers, run_jobs


def play_references(course: Course, cores: int) -> None:
    """Let the bots that the rubric names set the standard, if they have not yet."""
    for name in course.assignment.rubric.reference_bots:
        key = course.reference_key(name)
        if course.store.summary(key) is None:
            summary = play_reference(name, replace(course.settings, jobs=cores))
            course.store.save_result(key, summary)


def ungraded(course: Course) -> list[Upload]:
    """The uploads that lack a result. Students who handed in the same files share one."""
    uploads = (grade.upload for grade in course.grades() if grade.upload and not grade.score)
    return list({upload.key: upload for upload in uploads}.values())


def grade_uploads(
    course: Course, uploads: list[Upload], workers: Workers, advance: Callable[[], None]
) -> list[str]:
    """Call `advance` as each upload is finished. Return how the grader failed, if it did.

    A failure is never saved: the upload stays ungraded, and the next run tries it again.
    """
    failures: dict[str, str] = {}
    owners = {key: upload for upload in uploads for key in _lacking(course, upload)}
    # A worker that dies takes other jobs with it, so what failed is tried again by itself.
    for singly in (False, True):
        for key, outcome in run_jobs(workers, _jobs(course, uploads), singly=singly):
            if isinstance(outcome, str):
                failures[key] = outcome
                continue
            failures.pop(key, None)
            course.store.save_result(key, outcome)
            if not _lacking(course, owners[key]):
                advance()
    return list(dict.fromkeys(failures.values()))


def _lacking(course: Course, upload: Upload) -> list[str]:
    check_key, play_key = course.check_key(upload), course.play_key(upload)
    saved = {check_key: course.store.checks(check_key), play_key: course.store.summary(play_key)}
    return [key for key, result in saved.items() if result is None]


def _jobs(course: Course, uploads: Iterable[Upload]) -> Iterator[Job]:
    for upload in uploads:
        for key in _lacking(course, upload):
            submission = course.store.submission(upload)
            if key == course.play_key(upload):
                yield Job(key, "play", submission, course.settings)
            else:
                require_letter = course.assignment.require_letter
                yield Job(key, "check", submission, course.check_settings, require_letter)
