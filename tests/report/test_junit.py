from xml.etree import ElementTree

import pytest

from tests.report.samples import FLAWED, GAME, NASTY, NASTY_SHOWN, PERFECT, UNLOADED
from wordypy.grading.results import Check, Checks
from wordypy.report.junit import checks_junit_xml, junit_xml


def parse(text):
    return ElementTree.fromstring(text.encode("utf-8"))


def counts(element):
    return [int(element.get(key)) for key in ("tests", "failures", "errors", "skipped")]


def test_each_bot_is_a_suite_and_the_counts_add_up():
    root = parse(junit_xml([PERFECT, FLAWED, UNLOADED], GAME, 0.9))
    assert [counts(suite) for suite in root] == [[2, 0, 0, 0], [2, 1, 0, 0], [2, 0, 1, 1]]
    assert counts(root) == [6, 1, 1, 1]
    assert all({"name", "classname", "time"} <= set(case.attrib) for case in root.iter("testcase"))


@pytest.mark.parametrize(("threshold", "failures"), [(None, 0), (0, 0), (0.4, 0), (0.401, 1)])
def test_only_a_rate_below_the_threshold_fails(threshold, failures):
    assert len(parse(junit_xml([FLAWED], GAME, threshold)).findall(".//failure")) == failures


def test_a_failure_says_what_was_lost_and_why():
    failure = parse(junit_xml([FLAWED], GAME, 0.9)).find(".//failure")
    assert failure.get("message") == "Won 2 of 5 games (40.0%), below the 90% required."
    assert NASTY_SHOWN in failure.text
    assert "Ran out of attempts: 1 game\n  The target was THOSE." in failure.text
    assert "Repeated a guess: 1 game, 1 of them lost" in failure.text


def test_a_students_text_stays_text():
    suite = parse(junit_xml([UNLOADED], GAME, None)).find("testsuite")
    assert suite.get("name") == suite.find(".//error").text == NASTY_SHOWN


def test_each_check_is_a_case():
    verdicts = [
        Check("loads", "It loads", "passed"),
        Check("greens", "It keeps greens", "failed", NASTY, "Filter the list."),
        Check("adapts", "It adapts", "skipped", "Fix the greens first."),
    ]
    root = parse(checks_junit_xml(Checks("my_bot", verdicts, advice=["Use yellows."])))
    passed, failed, skipped = root.iter("testcase")
    assert counts(root) == [3, 1, 0, 1]
    assert (passed.get("name"), list(passed)) == ("It loads", [])
    assert failed.find("failure").text == f"{NASTY_SHOWN}\nFilter the list."
    assert skipped.find("skipped").get("message") == "Fix the greens first."
    assert root.find("testsuite/system-out").text == "Use yellows."


def test_a_check_that_is_no_requirement_never_fails_a_build():
    extra = Check("sizes", "It reads any size", "failed", "Not yet.", required=False)
    assert counts(parse(checks_junit_xml(Checks("my_bot", [extra])))) == [1, 0, 0, 1]
