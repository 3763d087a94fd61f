"""What the record says of a run, so that its reports are true whenever it is stopped."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from wordypy.classroom import a_few
from wordypy.classroom.pages.reports import publish, publish_overview
from wordypy.classroom.record.gradebook import UNFINISHED, UNPUBLISHED, Grade, Gradebook
from wordypy.classroom.record.records import Work
from wordypy.classroom.record.saved_results import GRADER
from wordypy.errors import GraderError, InputError

# Another release may score the same games differently, so its pages are all drawn again.
_PUBLISHED_BY_US = f"Reports were written by {GRADER}"


def begin_run(gradebook: Gradebook, *, regrade: bool, keep_results: bool) -> None:
    """Record that a run begins. Call this in the transaction that takes its downloads in."""
    if regrade:  # All at once, so that a regrade which is stopped leaves no old result standing.
        gradebook.results.drop_all()
    if regrade or keep_results:
        mixes_with = GRADER if keep_results else ""
        gradebook.register = replace(gradebook.register, mixes_with=mixes_with)
        gradebook.store.save_register(gradebook.register)
    refuse_mixed_releases(gradebook)
    gradebook.record.flags.put(UNFINISHED, True)


def withdraw_changed(gradebook: Gradebook, before: list[Grade]) -> list[Grade]:
    """Take down the reports of the grades that are no longer as before, and return the others."""
    old = {grade.student.id: grade for grade in before}
    new = {grade.student.id: grade for grade in gradebook.grades()}
    if changed := {who for who in old | new if old.get(who) != new.get(who)}:
        gradebook.store.withdraw_reports(changed)
    return [grade for who, grade in new.items() if who not in changed]


def refuse_mixed_releases(gradebook: Gradebook, new: Work | None = None) -> None:
    """One file may score differently in two releases, so the instructor must allow both at once."""
    if gradebook.register.mixes_with == GRADER:
        return
    graders = set()
    for work in filter(None, [new, *gradebook.works()]):
        saved = gradebook.results.final(work)
        graders.add(saved.grader if saved else GRADER)
    if GRADER in graders and len(graders) > 1:
        earlier = a_few(sorted({each.partition(",")[0] for each in graders - {GRADER}}))
        raise InputError(
            f"New results would stand beside those of {earlier}, which may score the same file "
            f"differently. Run `wordypy class grade --out {gradebook.store.folder}` with --regrade "
            "to play every game again, or with --keep-results to leave the old results as they are."
        )


@contextmanager
def under_way(gradebook: Gradebook) -> Iterator[None]:
    """Show the run as under way while inside this, and as stopped unless it gets to the end."""
    gradebook.run = "running"
    try:
        yield
    except BaseException:
        gradebook.run = "stopped"
        with suppress(InputError, GraderError):
            publish_overview(gradebook, gradebook.grades())
        raise
    gradebook.record.flags.put(UNFINISHED, False)
    gradebook.run = "finished"


def show_waiting(gradebook: Gradebook) -> None:
    """Before the first game, say who is waiting."""
    with suppress(InputError):  # The end of the run names a file that cannot be written.
        publish_overview(gradebook, gradebook.grades())


def write_reports(gradebook: Gradebook, shown: Collection[Grade] = ()) -> list[Grade]:
    """Write grades.csv and the pages from the record, and return the grades that they show."""
    if not gradebook.record.flags.get(_PUBLISHED_BY_US):
        shown = ()
    try:
        grades = publish(gradebook, shown)
    except InputError as error:
        raise InputError(
            f"{error} Every change was kept. If a spreadsheet has that file open, close it. "
            f"Then write it again with `wordypy class show {gradebook.store.folder}`."
        ) from None
    with gradebook.record.transaction():
        gradebook.record.flags.put(UNPUBLISHED, False)
        gradebook.record.flags.put(_PUBLISHED_BY_US, True)
    return grades
