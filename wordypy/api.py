"""`grade` and `check`, for scripts and notebooks."""

import os
import sys
from dataclasses import replace

from wordypy.bot import kind_of
from wordypy.errors import InputError
from wordypy.execution.backend import Limits
from wordypy.execution.launch import Playable
from wordypy.files import FilePath
from wordypy.grading.evaluate import check_bot, evaluate
from wordypy.grading.results import Checks, Result
from wordypy.grading.settings import Settings
from wordypy.lookup import find_bot
from wordypy.options import GameOptions
from wordypy.pool import cores
from wordypy.report.plain import checks_text, result_text
from wordypy.text import printable


class _ShownResult(Result):
    def __repr__(self) -> str:
        return result_text(self)

    def _repr_html_(self) -> str:
        from wordypy.report.html import notebook_table  # Only a notebook pays for Jinja.

        return notebook_table(self)


class _ShownChecks(Checks):
    def __repr__(self) -> str:
        return checks_text(self)


def grade(
    bot: type | FilePath,
    word_list_file: FilePath | None = None,
    *,
    rules: str | None = None,
    words: FilePath | None = None,
    answers: FilePath | None = None,
    length: int | None = None,
    range: tuple[int, int] | None = None,
    attempts: int | None = None,
    seed: int = 0,
    sample: int | None = None,
    move_time: float = Limits.move_time,
    time: float = Limits.time,
    jobs: int | None = None,
) -> Result:
    """Play a bot on every word. Each keyword is the option of `wordypy grade` of that name.

    A class plays in this process. A path is loaded in a confined child process.
    """
    for name, value in {
        "sample": sample,
        "move_time": move_time,
        "time": time,
        "jobs": jobs,
    }.items():
        if value is not None and value <= 0:
            raise InputError(f"{name} must be more than 0, not {value}.")
    words = word_list_file or words
    options = GameOptions(rules or _usual_rules(bot), words, answers, length, range, attempts)
    playable, settings = _prepare(bot, options)
    limits = Limits(move_time=move_time, time=time)
    settings = replace(
        settings, seed=seed, sample=sample, limits=limits, jobs=jobs or settings.jobs
    )
    return _ShownResult(**vars(evaluate(playable, settings).result))


def check(
    bot: type | FilePath,
    word_list_file: FilePath | None = None,
    *,
    rules: str | None = None,
    words: FilePath | None = None,
    answers: FilePath | None = None,
    length: int | None = None,
    range: tuple[int, int] | None = None,
    attempts: int | None = None,
    require_letter: bool = False,
) -> Checks:
    """Run the requirement checks, as `wordypy check` does."""
    words = word_list_file or words
    options = GameOptions(rules or _usual_rules(bot), words, answers, length, range, attempts)
    playable, settings = _prepare(bot, options)
    settings = replace(settings, require_letter=require_letter)
    return _ShownChecks(**vars(check_bot(playable, settings)))


def _usual_rules(bot: object) -> str:
    kind = kind_of(bot) if isinstance(bot, type) else None
    return GameOptions.rules if kind in (None, "letter") else str(kind)


def _prepare(bot: type | FilePath, options: GameOptions) -> tuple[Playable, Settings]:
    if not isinstance(bot, type | str | os.PathLike):
        name = type(bot).__name__
        raise InputError(f"Give the class, not a bot made from it: {name}, not {name}(...).")
    game, notes = options.load()
    for note in notes:
        print(printable(note), file=sys.stderr)
    playable = bot if isinstance(bot, type) else find_bot(os.fspath(bot), game)
    return playable, Settings(game, jobs=cores())
