"""Results as plain text, for Python's prompt."""

import textwrap

from wordypy.grading.results import Check, Checks, Result
from wordypy.report.summary import loss_messages
from wordypy.report.wording import FAULTS, mean_text, win_rate_text
from wordypy.text import counted, printable

VERDICTS = {"passed": "pass", "failed": "FAIL", "skipped": "skip"}


def result_text(result: Result) -> str:
    if result.status == "not_loaded":
        return printable("\n".join([f"{result.name} did not load.", *result.messages]))
    headline = (
        f"{result.name} won {result.wins:,} of {counted(result.games, 'game')} "
        f"({win_rate_text(result)}). Mean guesses: {mean_text(result)}."
    )
    faults = [f"{FAULTS[f.code].title}: {counted(f.count, 'game')}." for f in result.faults]
    return printable("\n".join([headline, *result.messages, *loss_messages(result), *faults]))


def checks_text(checks: Checks) -> str:
    lines = [f"{VERDICTS[each.status]}  {each.title}{check_detail(each)}" for each in checks.checks]
    return printable("\n".join([*lines, *checks_notes(checks), checks_verdict(checks)]))


def check_detail(check: Check) -> str:
    """What stands under the title of a failed check, or beside that of a skipped one."""
    if check.status != "failed":
        return " (see above)" if check.status == "skipped" else ""
    return "\n" + textwrap.indent(f"{check.reason}\nHint: {check.hint}", " " * 6)


def checks_notes(checks: Checks) -> list[str]:
    return [
        *(f"Note: {note}" for note in checks.messages),
        *(f"Advice: {a}" for a in checks.advice),
    ]


def checks_verdict(checks: Checks) -> str:
    verdict = "meets every requirement" if checks.passed else "does not meet the requirements yet"
    return f"{checks.name} {verdict}."
