"""The report of the requirement checks."""

from collections import Counter

from wordypy.games import AnyGame
from wordypy.grading.results import Check, Checks
from wordypy.report import advice, parts
from wordypy.report.blocks import Block, CheckRow, Heading, Paragraph

MOST_ROWS = 10


def checks_report(checks: Checks, game: AnyGame) -> list[Block]:
    """Each check's verdict, what to look at first and the next step, and then the details."""
    rows = check_rows(checks)
    rest: list[Block] = []
    if len(rows) > MOST_ROWS:  # An instructor may add any number of tests.
        rest += [Heading("Every check"), *rows]
        rows = _few(rows)
    meets = "meets every requirement" if checks.passed else "does not meet the requirements yet"
    top: list[Block] = [*rows, Heading(f"{checks.name} {meets}.", is_verdict=True)]
    top += parts.graded_line(checks.bot)

    lead = advice.lead_of_checks(checks, checks.causes, game)
    if not lead and checks.causes and checks.has_bot:
        lead = advice.lead_of_cause(checks.causes[0], game)
        top.append(Paragraph("What follows is no requirement, but it can win more games."))
    notes = parts.notes(checks, said=[check.reason for check in checks.checks])
    extras = [lead.extra if lead else [], parts.note_blocks(notes)]
    if checks.advice:
        tips: list[Block] = [Heading("Advice"), *map(Paragraph, checks.advice)]
        if lead:
            rest += tips
        else:
            extras.append(tips)

    rest += parts.other_causes([c for c in checks.causes if not lead or c is not lead.cause], game)
    for check in checks.checks:
        if lead and check is lead.check:
            continue
        if check.status == "failed":
            rest += parts.check_blocks(check)
        elif check.reason:
            rest += [Heading(f"{check.status.title()}: {check.title}"), Paragraph(check.reason)]
    rest += parts.search_failure(checks.search_error)
    if not lead:
        return parts.fitted(top, extras, [], rest)
    return parts.fitted([*top, *lead.blocks], extras, advice.next_step(lead), rest)


def check_rows(checks: Checks) -> list[CheckRow]:
    return [_row(check) for check in checks.checks]


def _row(check: Check) -> CheckRow:
    if check.status == "passed":
        return CheckRow("pass", check.title)
    title = check.title if check.required else f"{check.title} (not required)"
    if check.status == "skipped":
        return CheckRow("skip", title)
    return CheckRow("FAIL" if check.required else "note", title)


def _few(rows: list[CheckRow]) -> list[CheckRow]:
    """The first rows, and for the others a count of each verdict."""
    kept = rows[: MOST_ROWS - 3]
    for verdict, count in Counter(row.verdict for row in rows[len(kept) :]).items():
        kept.append(CheckRow(verdict, f"{count:,} more"))
    return kept
