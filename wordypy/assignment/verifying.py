"""Tries the instructor's rules and tests, so that a fault in them is found before any grade."""

from dataclasses import replace

from wordypy.assignment.file import Assignment
from wordypy.assignment.schema import suggest
from wordypy.errors import InputError
from wordypy.evaluation.evaluate import evaluate
from wordypy.grading.own_tests import run_tests
from wordypy.report.table_progress import prepare_table
from wordypy.submissions.reference import reference_path
from wordypy.submissions.submission import read_submission

_GAMES = 40


def verify(assignment: Assignment) -> list[str]:
    """Raise InputError if they are broken. Return what else the instructor should know."""
    settings = assignment.settings()
    if settings.public_game:
        prepare_table(settings.public_game)
    prepare_table(settings.game)
    if not (assignment.tests or assignment.rubric.tests):
        return []
    standard = assignment.interface.reference_bot or settings.game.standard_bot
    checks, doubts = [], []
    if assignment.tests:
        limits = replace(settings.limits, borrow=True, helpers=True)
        settings = replace(settings, sample=_GAMES, limits=limits, checks=False, diagnose=False)
        bot = read_submission(str(reference_path(standard, settings.game.kind)))
        outcome = run_tests(bot, settings, evaluate(bot, settings).result.plays)
        checks, doubts = outcome.checks, outcome.doubts
    names = [check.code for check in checks]
    for name in (name for name in assignment.rubric.tests if name not in names):
        advice = suggest(name, names) if names else "Name your test files under [tests]."
        raise InputError(f"The rubric gives points to {name}, but there is no such test. {advice}")
    notes = [f"With the reference bot {standard}, {doubt}" for doubt in doubts]
    if failed := [check.code for check in checks if check.status == "failed"]:
        notes.append(f"The reference bot {standard} fails {', '.join(failed)}. Is that meant?")
    if unpaid := [name for name in names if name not in assignment.rubric.tests]:
        notes.append(f"[rubric.tests] gives no points to {', '.join(unpaid)}.")
    return notes
