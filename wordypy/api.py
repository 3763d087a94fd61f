"""`grade`, `check`, `compare`, `replay` and `review`, for scripts and notebooks.

Each keyword means what the command's option of that name means. A class plays in this process,
and a path in a confined child process.
"""

import os
import sys
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from wordypy.bot import kind_of
from wordypy.errors import InputError
from wordypy.evaluation.evaluate import check_bot, evaluate
from wordypy.execution.launch import Playable
from wordypy.files import FilePath
from wordypy.grading.compare import Comparison, compare_results
from wordypy.grading.replay import Replay, replay_game
from wordypy.grading.results import Checks, Findings
from wordypy.grading.set_order import with_luck_of_sets
from wordypy.grading.settings import Settings
from wordypy.grading.trial import choose_bot
from wordypy.lookup import BotOrName, Job, Notices, prepare
from wordypy.options import GameOptions, check_positive
from wordypy.report import notebook
from wordypy.report.review import review_of
from wordypy.submissions.explain import own_lines

if TYPE_CHECKING:
    from wordypy.solver.review import Review

Found = TypeVar("Found")


def grade(
    bot: BotOrName | Sequence[BotOrName],
    word_list_file: FilePath | None = None,
    *,
    rules: str | None = None,
    words: FilePath | None = None,
    answers: FilePath | None = None,
    length: int | None = None,
    letters: str | None = None,
    range: tuple[int, int] | None = None,
    attempts: int | None = None,
    seed: int = 0,
    sample: int | None = None,
    move_time: float | None = None,
    time: float | None = None,
    jobs: int | None = None,
    assignment: FilePath | None = None,
) -> Any:
    """Play a bot on every word, and return its Result. A list of bots gives a list of them."""
    keywords = locals()
    bots: Any = bot if isinstance(bot, list | tuple) else [bot]
    job = _prepare(bots, keywords)
    found = _each(_evaluate, job)
    shown = [
        notebook.ShownResult.showing(result, game=job.settings.game, score=score)
        for result, score in zip(job.results(found), job.scores(found), strict=True)
    ]
    return notebook.returned(notebook.ShownResults(shown) if bots is bot else shown[0])


def check(
    bot: BotOrName,
    word_list_file: FilePath | None = None,
    *,
    rules: str | None = None,
    words: FilePath | None = None,
    answers: FilePath | None = None,
    length: int | None = None,
    letters: str | None = None,
    range: tuple[int, int] | None = None,
    attempts: int | None = None,
    require_letter: bool = False,
    sample: int | None = None,
    assignment: FilePath | None = None,
) -> Checks:
    """Run the requirement checks."""
    # False must not switch off what an assignment requires.
    job = _prepare([bot], locals() | {"require_letter": require_letter or None}, public=True)
    return notebook.returned(notebook.ShownChecks.showing(_each(check_bot, job)[0]))


def compare(
    first: BotOrName, second: BotOrName, word_list_file: FilePath | None = None, **options: Any
) -> Comparison:
    """Play two bots on the same targets, and say which is better. The keywords are `grade`'s."""
    job = _prepare(
        [first, second], locals() | _known(options) | {"diagnose": False, "checks": False}
    )
    results = job.results(_each(_evaluate, job))
    comparison = compare_results(results[0], results[1], job.settings)
    return notebook.returned(notebook.ShownComparison.showing(comparison, game=job.settings.game))


def replay(
    bot: BotOrName, target: str | int, word_list_file: FilePath | None = None, **options: Any
) -> Replay:
    """One game, with what the bot prints. With the keywords of `grade`, it is the graded one."""
    if isinstance(target, type):
        raise InputError(f"Give the bot first: replay({target.__name__}, {bot!r}).")
    job = _prepare([bot], locals() | _known(options))
    game, chosen = job.settings.game, choose_bot(job.bots[0], job.settings)
    replayed = replay_game(chosen, job.settings, target)
    return notebook.returned(
        notebook.ShownReplay.showing(replayed, game=game, review=review_of(replayed.play, game))
    )


def review(target: str | int, *guesses: Any, **options: Any) -> "Review":
    """Rate a game that was played anywhere. Give the guesses one by one, or as a list.

    The keywords are those of `grade` that choose a game, and the rules are "wordle" by default.
    """
    from wordypy.solver.review import Review, review_given_game

    class ShownReview(notebook.Shown, Review):
        view = "rating"

    game = replace(GameOptions("wordle"), **_known(options, GameOptions.__annotations__)).game()
    played = guesses[0] if len(guesses) == 1 and isinstance(guesses[0], list | tuple) else guesses
    return notebook.returned(ShownReview.showing(review_given_game(game, target, played)))


def _evaluate(bot: Playable, settings: Settings, progress: Notices) -> Findings:
    found = evaluate(bot, settings, progress)
    return found._replace(result=with_luck_of_sets(bot, settings, found.result))


def _each(run: Callable[..., Found], job: Job) -> list[Found]:
    try:
        return [run(bot, job.settings, Notices()) for bot in job.bots]
    except KeyboardInterrupt as stop:  # A new one, since the long traceback would hide the bot.
        where = own_lines((stop.__context__ or stop).__traceback__)
        raise KeyboardInterrupt(
            "\n".join(["For a quicker look, add sample=200.", *where])
        ) from None


def _known(options: dict[str, Any], keywords: Collection[str] = ()) -> dict[str, Any]:
    """The options that are not None. Each must be among `keywords`, or else those of `grade`."""
    keywords = keywords or grade.__kwdefaults__ or ()
    for name in options.keys() - keywords:
        raise InputError(f"There is no keyword {name!r}. Choose from {', '.join(keywords)}.")
    return {name: value for name, value in options.items() if value is not None}


def _prepare(bots: Sequence[BotOrName], keywords: dict[str, Any], *, public: bool = False) -> Job:
    """`keywords` are a public function's own, where None stands for one that was left out."""
    given = {name: value for name, value in keywords.items() if value is not None}
    for name in ("sample", "jobs", "move_time", "time"):
        check_positive(name, given.get(name), whole="time" not in name)
    if not bots:
        raise InputError("The list of bots is empty.")
    for bot in bots:
        if not isinstance(bot, type | str | os.PathLike):
            name = type(bot).__name__
            raise InputError(f"Give the class, not a bot made from it: {name}, not {name}(...).")
        named = getattr(sys.modules["__main__"], str(bot), None)
        if isinstance(named, type) and not os.path.exists(str(bot)):
            raise InputError(f"Give the class without quotes: {bot}, not {bot!r}.")
        if isinstance(bot, type) and (kind := kind_of(bot)) not in (None, "letter"):
            given.setdefault("rules", kind)
    if "word_list_file" in given:
        given["words"] = given["word_list_file"]
    return prepare(bots, given, public=public)
