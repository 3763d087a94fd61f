"""Registers `pytest --bot`, which pytest accepts only from the top folder."""


def pytest_addoption(parser):
    parser.addoption(
        "--bot",
        action="append",
        metavar="BOT",
        help="run tests/test_requirements.py on this bot, not on those in bots/",
    )
