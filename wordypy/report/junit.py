"""Results and checks as JUnit XML, which CI systems display."""

from collections.abc import Collection, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from wordypy.games import AnyGame
from wordypy.grading.results import Checks, Result
from wordypy.report.advice import to_fix
from wordypy.report.as_text import plain_text
from wordypy.report.blocks import unfolded
from wordypy.report.grade import grade_report
from wordypy.text import counted, percent, printable

_COUNTED_TAGS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def junit_xml(
    results: Sequence[Result],
    game: AnyGame,
    min_win_rate: float | None,
    need_no_bot: Collection[str] = (),
) -> str:
    """A suite for each bot. It fails when `grade` does: not loaded, or below the threshold.

    `need_no_bot` names the results that meet every requirement of an early stage without one.
    """
    root = Element("testsuites", name="wordypy grade")
    for result in results:
        suite = _add(root, "testsuite", name=result.name, time=f"{result.seconds:.3f}")
        loads = _add_case(suite, "loads")
        wins = _add_case(suite, "win rate", result.seconds)
        if result.status == "not_loaded":
            tag = "skipped" if result.name in need_no_bot else "error"
            _add(loads, tag, "\n".join(result.messages), message="The bot did not load.")
            _add(wins, "skipped", message="The bot did not load.")
            continue
        report = plain_text(unfolded(grade_report(result, game)))
        if min_win_rate is not None and result.win_rate < min_win_rate:
            message = (
                f"Won {result.wins:,} of {counted(result.counted, 'game')} "
                f"({percent(result.win_rate)}), below the {100 * min_win_rate:g}% required."
            )
            _add(wins, "failure", report, message=message)
        _add(wins, "system-out", report)
    return _document(root)


def checks_junit_xml(checks: Checks) -> str:
    """One suite, with a case for each requirement."""
    root = Element("testsuites", name="wordypy check")
    suite = _add(root, "testsuite", name=checks.name, time="0.000")
    for check in checks.checks:
        case = _add_case(suite, check.title)
        if check in to_fix(checks):
            _add(case, "failure", f"{check.reason}\n{check.hint}".strip(), message=check.reason)
        elif check.status != "passed":
            _add(case, "skipped", message=check.reason)
    if checks.advice:
        _add(suite, "system-out", "\n".join(checks.advice))
    return _document(root)


def _add_case(suite: Element, name: str, seconds: float = 0) -> Element:
    return _add(suite, "testcase", name=name, classname=suite.attrib["name"], time=f"{seconds:.3f}")


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    """All text enters here. ElementTree escapes markup, but not what XML forbids outright."""
    element = SubElement(parent, tag, {key: printable(value) for key, value in attributes.items()})
    element.text = printable(text)
    return element


def _document(root: Element) -> str:
    for group in (root, *root):
        group.set("tests", str(len(group.findall(".//testcase"))))
        for attribute, tag in _COUNTED_TAGS.items():
            group.set(attribute, str(len(group.findall(f".//{tag}"))))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'
