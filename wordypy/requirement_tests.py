"""The requirement checks as pytest tests. A test file needs only to import these names."""

import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import pytest

from wordypy.assignment.file import FILE_NAME, read_assignment
from wordypy.assignment.starters import own_bots
from wordypy.errors import InputError
from wordypy.evaluation.evaluate import check_bot
from wordypy.games import AnyGame
from wordypy.grading.checks import CHECK_CODES, check_codes
from wordypy.grading.results import Checks
from wordypy.grading.settings import Settings
from wordypy.interfaces.choosing import written_bots
from wordypy.lookup import every_bot, find_bot
from wordypy.options import USUAL_RULES, GameOptions
from wordypy.pool import cores
from wordypy.pytest_option import pytest_addoption
from wordypy.report.advice import to_fix
from wordypy.report.as_text import plain_text
from wordypy.report.parts import cause_blocks, check_blocks
from wordypy.submissions.explain import LoadError
from wordypy.submissions.reference import REFERENCE_BOTS
from wordypy.submissions.sources import read_sources
from wordypy.submissions.submission import read_submission, split_class
from wordypy.text import printable

__all__ = ["pytest_addoption", "pytest_generate_tests", "test_requirement"]

# Enough for our own bots, which other tests play on every word. Any other bot plays them all.
_REFERENCE_SAMPLE = 100


def pytest_generate_tests(metafunc: Any) -> None:
    """One test for each check of each bot."""
    config, cases = metafunc.config, []
    for bot, rules in _bots(config.getoption("bot"), config.rootpath):
        label = "-".join(filter(None, [rules, Path(bot).name]))
        # With pytest-xdist, one worker takes all of a bot's checks, so they run only once.
        group = [pytest.mark.xdist_group(label)] if hasattr(config, "workerinput") else []
        for code in _codes(bot, _assignment_file(rules, config)):
            cases.append(pytest.param(bot, rules, code, id=f"{label}-{code}", marks=group))
    metafunc.parametrize(("bot", "rules", "code"), cases)


def test_requirement(bot: str, rules: str | None, code: str, pytestconfig: pytest.Config) -> None:
    found = _checks(bot, rules, _assignment_file(rules, pytestconfig))
    if isinstance(found, InputError):
        if code != CHECK_CODES[0]:
            pytest.skip("The bot could not be found.")
        pytest.fail(printable(str(found)), pytrace=False)
    checks, game = found
    check = next((each for each in checks.checks if each.code == code), None)
    if check is None:
        pytest.skip(
            "This is not among the checks of this bot, or pytest does not take it for a test."
        )
    if check in to_fix(checks):
        cause = cause_blocks(checks.causes[0], game) if checks.causes else []
        pytest.fail(plain_text([*cause, *check_blocks(check)]), pytrace=False)
    if check.status != "passed":
        pytest.skip(check.reason)


def _bots(named: list[str] | None, root: Path) -> list[tuple[str, str | None]]:
    """Each bot with its rules. A student's bot has None, and follows the assignment if any."""
    if named:
        return [(bot, None) for bot in named]
    own = own_bots(root)
    bots: list[tuple[str, str | None]] = [(str(path), None) for path in own]
    if not (own and (root / FILE_NAME).exists()):  # Outside a pack, all of bots/ is tested too.
        for rules in (USUAL_RULES, "match", "number"):
            bots += [(bot, rules) for bot in every_bot(GameOptions(rules).load()[0])]
    return bots


def _assignment_file(rules: str | None, config: pytest.Config) -> Path | None:
    """The one in pytest's top folder, whose conftest.py has the user's full rights already."""
    file = config.rootpath / FILE_NAME
    return file if rules is None and file.exists() else None


def _codes(bot: str, assignment_file: Path | None) -> list[str]:
    """The checks and public tests that this bot may have, as far as reading can tell.

    A file that cannot be read is passed over here, since the first check reports it.
    """
    kinds: list[str | None] = [None, bot]  # A reference bot with an interface is named after it.
    tests: list[str] = []
    with suppress(InputError, LoadError):
        if os.path.exists(split_class(bot)[0]):
            given = read_submission(bot)
            sources = read_sources(given.files, given.entry)
            kinds += [each.interface.name for each in written_bots(sources)]
    with suppress(InputError):
        if assignment_file:
            public = read_assignment(assignment_file).public()
            kinds.append(public.limits.feedback)
            tests = re.findall(r"def (test\w*)", "\n".join(file.source for file in public.tests))
    return list(dict.fromkeys([*(code for kind in kinds for code in check_codes(kind)), *tests]))


@cache
def _checks(
    bot: str, rules: str | None, assignment_file: Path | None
) -> tuple[Checks, AnyGame] | InputError:
    try:
        if assignment_file:
            assignment = read_assignment(assignment_file).public()
            settings = assignment.settings(jobs=cores())
            checks = check_bot(find_bot(bot, settings.game), settings)
            return assignment.rubric.staged(checks), settings.game
        game = GameOptions(rules or USUAL_RULES).load()[0]
        sample = _REFERENCE_SAMPLE if bot in REFERENCE_BOTS[game.kind] else None
        return check_bot(find_bot(bot, game), Settings(game, sample=sample, jobs=cores())), game
    except InputError as error:
        return error
