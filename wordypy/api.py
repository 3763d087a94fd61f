"""`grade`, `check`, `compare`, `replay` and `review`, for scripts and notebooks.

Each keyword is the option of that name of the command. A class plays in this process, and a path
in a confined child process.
"""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from wordypy.assignment.choosing import choose_settings
from wordypy.bot import kind_of
from wordypy.errors import InputError
from wordypy.execution.launch import Playable
from wordypy.files import FilePath
from wordypy.grading.compare import Comparison, compare_results
from wordypy.grading.evaluate import check_bot, evaluate
from wordypy.grading.replay import Replay, replay_game
from wordypy.grading.results import Checks
from wordypy.grading.scoring import expected_score
from wordypy.grading.settings import Settings
from wordypy.grading.trial import choose_bot
from wordypy.lookup import find_bot
from wordypy.options import GameOptions
from wordypy.pool import cores
from wordypy.report import notebook
from wordypy.text import printable

if TYPE_CHECKING:
    from wordypy.assignment.file import Assignment
    from wordypy.solver.review import Review

Given = type | FilePath
_GAME_OPTIONS = tuple(GameOptions.__dataclass_fields__)


def grade(
    bot: Given | Sequence[Given],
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
    is_many = isinstance(bot, list | tuple)
    given: Any = bot if is_many else [bot]
    bots, settings, task = _prepare(given, locals())
    shown = []
    for each in bots:
        found = evaluate(each, settings)
        score = expected_score(task.rubric, settings, found) if task else None
        shown.append(notebook.ShownResult.showing(found.result, game=settings.game, score=score))
    return notebook.ShownResults(shown) if is_many else shown[0]


def check(
    bot: Given,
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
    assignment: FilePath | None = None,
) -> Checks:
    """Run the requirement checks."""
    [playable], settings, _ = _prepare([bot], locals(), public=True)
    settings = replace(settings, require_letter=require_letter or settings.require_letter)
    return notebook.ShownChecks.showing(check_bot(playable, settings))


def compare(
    first: Given, second: Given, word_list_file: FilePath | None = None, **options: Any
) -> Comparison:
    """Play two bots on the same targets, and say which is better. The keywords are `grade`'s."""
    bots, settings, _ = _prepare([first, second], _known(options, word_list_file))
    settings = replace(settings, checks=False, diagnose=False)
    results = [evaluate(bot, settings).result for bot in bots]
    if results[0].name == results[1].name:  # As when a notebook's cell was edited and run again.
        sides = zip(results, ("first", "second"), strict=True)
        results = [replace(result, name=f"{result.name} ({side})") for result, side in sides]
    comparison = compare_results(results[0], results[1], settings)
    return notebook.ShownComparison.showing(comparison, game=settings.game)


def replay(
    bot: Given, target: str | int, word_list_file: FilePath | None = None, **options: Any
) -> Replay:
    """One game, with what the bot prints. With the keywords of `grade`, it is the graded one."""
    [playable], settings, _ = _prepare([bot], _known(options, word_list_file))
    game, replayed = settings.game, replay_game(choose_bot(playable, settings), settings, target)
    try:
        from wordypy.solver.review import review_game
    except ImportError:  # Without NumPy, as in a bare Pyodide, the game is still shown.
        return notebook.ShownReplay.showing(replayed, game=game)
    rated = review_game(game, replayed.play.target, replayed.play.guesses)
    return notebook.ShownReplay.showing(replayed, game=game, review=rated)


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
    from wordypy.solver.review import Review, judge_guesses, read_target, review_game

    class ShownReview(notebook.Shown, Review):
        view = "rating"

    options = GameOptions(rules, words, answers, length, range, attempts, letters or "a-z")
    game, notes = options.load()
    for note in notes:
        _say(note)
    played = guesses[0] if len(guesses) == 1 and isinstance(guesses[0], list | tuple) else guesses
    _, refused = judge_guesses(game, read_target(game, target), played)
    if refused or not played:
        raise InputError(refused or "Give the guesses after the target.")
    return ShownReview.showing(review_game(game, target, played))


def _known(options: dict[str, Any], word_list_file: FilePath | None) -> dict[str, Any]:
    keywords = grade.__kwdefaults__ or {}
    for name in options.keys() - keywords.keys():
        raise InputError(f"There is no keyword {name!r}. Choose from {', '.join(keywords)}.")
    return options | {"word_list_file": word_list_file}


def _prepare(
    bots: Sequence[Given], keywords: dict[str, Any], *, public: bool = False
) -> tuple[list[Playable], Settings, "Assignment | None"]:
    """`keywords` are a public function's own, where None stands for one that was left out."""
    given = {name: value for name, value in keywords.items() if value is not None}
    for name in given.keys() & {"sample", "move_time", "time", "jobs"}:
        if given[name] <= 0:
            raise InputError(f"{name} must be more than 0, not {given[name]}.")
    for bot in bots:
        if not isinstance(bot, type | str | os.PathLike):
            name = type(bot).__name__
            raise InputError(f"Give the class, not a bot made from it: {name}, not {name}(...).")
        if isinstance(bot, type) and (kind := kind_of(bot)) not in (None, "letter"):
            given.setdefault("rules", kind)
    if "word_list_file" in given:
        given["words"] = given["word_list_file"]

    game = {name: given[name] for name in _GAME_OPTIONS if name in given}
    settings, task = choose_settings(game, given.get("assignment"), bots, _say, public=public)
    limits = {name: given[name] for name in ("move_time", "time") if name in given}
    settings = replace(
        settings,
        seed=given.get("seed", 0),
        sample=given.get("sample", settings.sample),
        limits=replace(settings.limits, **limits),
        jobs=given.get("jobs") or cores(),
    )
    found = [b if isinstance(b, type) else find_bot(os.fspath(b), settings.game) for b in bots]
    return found, settings, task


def _say(text: str) -> None:
    print(printable(text), file=sys.stderr)
