"""`grade`, `check`, `compare`, `replay` and `review`, for scripts and notebooks.

Each keyword means what the command's option of that name means. A class plays in this process,
and a path in a confined child process.
"""

import os
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from wordypy.bot import kind_of
from wordypy.errors import InputError
from wordypy.files import FilePath
from wordypy.grading.compare import Comparison, compare_results
from wordypy.grading.evaluate import check_bot, evaluate
from wordypy.grading.replay import Replay, replay_game
from wordypy.grading.results import Checks
from wordypy.grading.trial import choose_bot
from wordypy.lookup import BotOrName, Job, Notices, prepare
from wordypy.options import GameOptions, check_positive
from wordypy.report import notebook
from wordypy.report.review import review_of

if TYPE_CHECKING:
    from wordypy.solver.review import Review

Found = TypeVar("Found")
_GAMES_ONLY = {"checks": False, "diagnose": False}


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
    found = _each(evaluate, job)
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
    job = _prepare([first, second], _known(options, word_list_file) | _GAMES_ONLY)
    results = job.results(_each(evaluate, job))
    comparison = compare_results(results[0], results[1], job.settings)
    return notebook.returned(notebook.ShownComparison.showing(comparison, game=job.settings.game))


def replay(
    bot: BotOrName, target: str | int, word_list_file: FilePath | None = None, **options: Any
) -> Replay:
    """One game, with what the bot prints. With the keywords of `grade`, it is the graded one."""
    if isinstance(target, type):
        raise InputError(f"Give the bot first: replay({target.__name__}, {bot!r}).")
    job = _prepare([bot], _known(options, word_list_file))
    game, chosen = job.settings.game, choose_bot(job.bots[0], job.settings)
    replayed = replay_game(chosen, job.settings, target)
    return notebook.returned(
        notebook.ShownReplay.showing(replayed, game=game, review=review_of(replayed.play, game))
    )


def review(
    target: str | int,
    *guesses: Any,
    rules: str = "wordle",
    words: FilePath | None = None,
    answers: FilePath | None = None,
    length: int | None = None,
    letters: str | None = None,
    range: tuple[int, int] | None = None,
    attempts: int | None = None,
) -> "Review":
    """Rate a game that was played anywhere. Give the guesses one by one, or as a list."""
    from wordypy.solver.review import Review, review_given_game

    class ShownReview(notebook.Shown, Review):
        view = "rating"

    game = GameOptions(rules, words, answers, length, range, attempts, letters or "a-z").game()
    played = guesses[0] if len(guesses) == 1 and isinstance(guesses[0], list | tuple) else guesses
    return notebook.returned(ShownReview.showing(review_given_game(game, target, played)))


def _each(run: Callable[..., Found], job: Job) -> list[Found]:
    try:
        return [run(bot, job.settings, Notices()) for bot in job.bots]
    except KeyboardInterrupt:  # A new one, since its long traceback would look like our crash.
        raise KeyboardInterrupt("For a quicker look, play fewer games: add sample=200.") from None


def _known(options: dict[str, Any], word_list_file: FilePath | None) -> dict[str, Any]:
    keywords = grade.__kwdefaults__ or {}
    for name in options.keys() - keywords.keys():
        raise InputError(f"There is no keyword {name!r}. Choose from {', '.join(keywords)}.")
    return options | {"word_list_file": word_list_file}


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
        named = vars(sys.modules["__main__"]).get(bot) if isinstance(bot, str) else None
        if (
            isinstance(named, type)
            and hasattr(named, "make_guess")
            and not os.path.exists(str(bot))
        ):
            raise InputError(f"Give the class without quotes: {bot}, not {bot!r}.")
        if isinstance(bot, type) and (kind := kind_of(bot)) not in (None, "letter"):
            given.setdefault("rules", kind)
    if "word_list_file" in given:
        given["words"] = given["word_list_file"]
    return prepare(bots, given, public=public)
