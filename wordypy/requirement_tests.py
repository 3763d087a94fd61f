"""The requirement checks as pytest tests. A test file needs only to import these names."""

import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import pytest

from wordypy.assignment.file import FILE_NAME, read_assignment
from wordypy.assignment.starters import is_untouched
from wordypy.errors import InputError
from wordypy.grading.checks import CHECK_CODES, check_codes
from wordypy.grading.evaluate import check_bot
from wordypy.grading.results import Checks
from wordypy.grading.settings import Settings
from wordypy.interfaces.choosing import written_bots
from wordypy.lookup import every_bot, find_bot
from wordypy.options import GameOptions
from wordypy.pool import cores
from wordypy.report.plain import cause_text, check_detail
from wordypy.submissions.explain import LoadError
from wordypy.submissions.reference import REFERENCE_BOTS
from wordypy.submissions.sources import read_sources
from wordypy.submissions.submission import read_submission, split_class
from wordypy.text import printable

__all__ = ["pytest_addoption", "pytest_generate_tests", "test_requirement"]

_OWN_BOTS = ("my_bot.py", "my_bot.ipynb")
# Enough for our own bots, which other tests play on every word. Any other bot plays them all.
_REFERENCE_SAMPLE = 300


def pytest_addoption(parser: pytest.Parser) -> None:
    """For the conftest.py of the top folder, the only place where pytest accepts new options."""
    parser.addoption(
        "--bot", action="append", metavar="BOT", help="check this bot, not those in bots/"
    )


def pytest_generate_tests(metafunc: Any) -> None:
    root: Path = metafunc.config.rootpath
    named = metafunc.config.getoption("bot")
    own = [root / name for name in _OWN_BOTS if (root / name).exists()]
    bots: list[tuple[str, str | None]] = [(str(bot), None) for bot in named or _worked_on(own)]
    others: list[tuple[str, str | None]] = []
    if not named and not (bots and (root / FILE_NAME).exists()):
        for rules in (GameOptions.rules, "match", "number"):
            others += [(bot, rules) for bot in every_bot(GameOptions(rules).load()[0])]
    cases = []
    for bot, rules_of_bot in [*bots, *others]:
        label = "-".join(filter(None, [rules_of_bot, Path(bot).name]))
        # With pytest-xdist, one worker takes all of a bot's checks, so they run only once.
        group = [pytest.mark.xdist_group(label)] if hasattr(metafunc.config, "workerinput") else []
        cases += [
            pytest.param(bot, rules_of_bot, code, id=f"{label}-{code}", marks=group)
            for code in (
                *_codes(bot, rules_of_bot, root / FILE_NAME),
                *(() if rules_of_bot else _public_tests(root / FILE_NAME)),
            )
        ]
    metafunc.parametrize(("bot", "rules", "code"), cases)


def test_requirement(bot: str, rules: str | None, code: str, pytestconfig: pytest.Config) -> None:
    checks = _checks(bot, rules, pytestconfig.rootpath / FILE_NAME)
    if isinstance(checks, InputError):
        if code != CHECK_CODES[0]:
            pytest.skip("The bot could not be found.")
        pytest.fail(printable(str(checks)), pytrace=False)
    check = next((each for each in checks.checks if each.code == code), None)
    if check is None:
        pytest.skip(
            "This is not among the checks of this bot, or pytest does not take it for a test."
        )
    if check.status == "skipped" or (check.status == "failed" and not check.required):
        pytest.skip(check.reason)
    if check.status == "failed":
        causes = "".join(f"{cause_text(cause)}\n" for cause in checks.causes[:1])
        pytest.fail(printable(f"{causes}{check.title}: no.{check_detail(check)}"), False)


def _worked_on(starters: list[Path]) -> list[Path]:
    """A pack has a script and a notebook, and most students fill in just one."""
    return [path for path in starters if not is_untouched(path)] or starters[:1]


def _codes(bot: str, rules: str | None, assignment_file: Path) -> list[str]:
    """The checks that this bot may have, as far as can be told without running it."""
    kinds: list[str | None] = [None, bot]  # A reference bot with an interface is named after it.
    with suppress(InputError, LoadError):  # The first check reports that.
        if os.path.exists(split_class(bot)[0]):
            given = read_submission(bot)
            kinds += [
                each.interface.name for each in written_bots(read_sources(given.files, given.entry))
            ]
        if rules is None and assignment_file.exists():
            kinds.append(read_assignment(assignment_file).limits.feedback)
    return list(dict.fromkeys(code for kind in kinds for code in check_codes(kind)))


def _public_tests(assignment_file: Path) -> list[str]:
    with suppress(InputError):  # The first check reports that.
        files = read_assignment(assignment_file).public().tests
        return [name for file in files for name in re.findall(r"def (test\w*)", file.source)]
    return []


@cache
def _checks(bot: str, rules: str | None, assignment_file: Path) -> Checks | InputError:
    try:
        if rules is None and assignment_file.exists():
            settings = read_assignment(assignment_file).public().settings(jobs=cores())
        else:
            game = GameOptions(rules or GameOptions.rules).load()[0]
            sample = _REFERENCE_SAMPLE if bot in REFERENCE_BOTS[game.kind] else None
            settings = Settings(game, sample=sample, jobs=cores())
        return check_bot(find_bot(bot, settings.game), settings)
    except InputError as error:
        return error
