"""Does the grading that a class still lacks, and saves each result as it comes."""

from collections.abc import Callable

from wordypy.classroom.gradebook import Gradebook
from wordypy.classroom.students import Upload
from wordypy.classroom.workers import Job, Workers, run_jobs
from wordypy.grading.scoring import play_references


def save_references(gradebook: Gradebook) -> None:
    """Let the bots that the rubric names set the standard, if they have not yet."""
    rubric, store = gradebook.assignment.rubric, gradebook.store
    if not all(store.result(gradebook.reference_key(name)) for name in rubric.reference_bots):
        for name, result in play_references(rubric, gradebook.settings).items():
            store.save_result(gradebook.reference_key(name), result)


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
    waiting = {upload.key: upload for upload in uploads}
    # A worker that dies takes other jobs with it, so what failed is tried again by itself.
    for singly in (False, True):
        jobs = (
            Job(upload.key, gradebook.store.submission(upload), gradebook.settings)
            for upload in list(waiting.values())
        )
        for key, outcome in run_jobs(workers, jobs, singly=singly):
            if isinstance(outcome, str):
                failures[key] = outcome
                continue
            failures.pop(key, None)
            upload = waiting.pop(key)
            assert outcome.checks
            gradebook.store.save_result(gradebook.play_key(upload), outcome.result)
            gradebook.store.save_result(gradebook.check_key(upload), outcome.checks)
            advance()
    return list(dict.fromkeys(failures.values()))
