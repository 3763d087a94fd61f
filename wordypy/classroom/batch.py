"""Does the grading that a class still lacks, and saves each result as it comes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from wordypy.classroom.gradebook import Gradebook
from wordypy.classroom.jobs import Job
from wordypy.classroom.students import Upload
from wordypy.classroom.workers import Workers, run_jobs
from wordypy.grading.scoring import play_reference


def play_references(gradebook: Gradebook, cores: int) -> None:
    """Let the bots that the rubric names set the standard, if they have not yet."""
    for name in gradebook.assignment.rubric.reference_bots:
        key = gradebook.reference_key(name)
        if gradebook.store.summary(key) is None:
            summary = play_reference(name, replace(gradebook.settings, jobs=cores))
            gradebook.store.save_result(key, summary)


def ungraded(gradebook: Gradebook) -> list[Upload]:
    """The uploads that lack a result. Students who handed in the same files share one."""
    uploads = (grade.upload for grade in gradebook.grades() if grade.upload and not grade.score)
    return list({upload.key: upload for upload in uploads}.values())


def grade_uploads(
    gradebook: Gradebook, uploads: list[Upload], workers: Workers, advance: Callable[[], None]
) -> list[str]:
    """Call `advance` as each upload is finished. Return how the grader failed, if it did.

    A failure is never saved: the upload stays ungraded, and the next run tries it again.
    """
    failures: dict[str, str] = {}
    owners = {key: upload for upload in uploads for key in _lacking(gradebook, upload)}
    # A worker that dies takes other jobs with it, so what failed is tried again by itself.
    for singly in (False, True):
        for key, outcome in run_jobs(workers, _jobs(gradebook, uploads), singly=singly):
            if isinstance(outcome, str):
                failures[key] = outcome
                continue
            failures.pop(key, None)
            gradebook.store.save_result(key, outcome)
            if not _lacking(gradebook, owners[key]):
                advance()
    return list(dict.fromkeys(failures.values()))


def _lacking(gradebook: Gradebook, upload: Upload) -> list[str]:
    check_key, play_key = gradebook.check_key(upload), gradebook.play_key(upload)
    saved = {
        check_key: gradebook.store.checks(check_key),
        play_key: gradebook.store.summary(play_key),
    }
    return [key for key, result in saved.items() if result is None]


def _jobs(gradebook: Gradebook, uploads: Iterable[Upload]) -> Iterator[Job]:
    for upload in uploads:
        for key in _lacking(gradebook, upload):
            submission = gradebook.store.submission(upload)
            if key == gradebook.play_key(upload):
                yield Job(key, "play", submission, gradebook.settings)
            else:
                require_letter = gradebook.assignment.require_letter
                yield Job(key, "check", submission, gradebook.check_settings, require_letter)
