"""The pytest plug-in that adds `--bot`.

Load it with `-p wordypy.pytest_option`. Until pytest knows the option, it takes the bot's file for
a test, and runs any conftest.py that lies beside it.
"""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--bot", action="append", metavar="BOT", help="check this bot, not those in bots/"
    )
