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
from wordypy.evaluation.evaluate import Progress, check_bot, evaluate
from wordypy.evaluation.scoring import staged
from wordypy.execution.launch import Playable
from wordypy.files import FilePath
from wordypy.grading.compare import Comparison, compare_results
from wordypy.grading.replay import Replay, replay_game
from wordypy.grading.results import Checks, Findings, Result
from wordypy.grading.set_order import with_luck_of_sets
from wordypy.grading.settings import Settings
from wordypy.grading.trial import choose_bot
from wordypy.lookup import BotOrName, Job, prepare
from wordypy.options import GameOptions, check_positive
from wordypy.report import notebook, parts
from wordypy.report.as_text import plain_text
from wordypy.report.blocks import Block, Paragraph
from wordypy.report.checks import checks_report
from wordypy.report.games import comparison_report, replay_report
from wordypy.report.grade import grade_report, results_report
from wordypy.report.review import review_of, review_report
from wordypy.report.summary import what_was_played
from wordypy.report.table_progress import prepare_table
from wordypy.report.watching import NotebookWatcher, Watcher
from wordypy.submissions.explain import own_lines
from wordypy.text import in_notebook, note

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
    found = [staged(each, job.rubric) for each in _each(_evaluate, job)]
    results, scores, about = job.results(found), job.scores(found), what_was_played(job.settings)
    shown = []
    for result, (_, checks), score in zip(results, found, scores, strict=True):
        report = grade_report(result, job.settings.game, checks, score, about=about)
        report += _notebook_notes(result, may_be_final=bool(score))
        shown.append(
            notebook.ShownResult(score.points if score else None, **vars(result)).showing(report)
        )
    if bots is bot:
        return notebook.returned(
            notebook.ShownResults(shown).showing(results_report(results, scores))
        )
    return notebook.returned(shown[0])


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
    [checks] = _each(check_bot, job)
    if job.rubric:
        checks = job.rubric.staged(checks)
    report = checks_report(checks, job.settings.game)
    report += _notebook_notes(checks, may_be_final=checks.passed)
    return notebook.returned(notebook.ShownChecks(**vars(checks)).showing(report))


def compare(
    first: BotOrName, second: BotOrName, word_list_file: FilePath | None = None, **options: Any
) -> Comparison:
    """Play two bots on the same targets, and say which is better. The keywords are `grade`'s."""
    job = _prepare(
        [first, second], locals() | _known(options) | {"diagnose": False, "checks": False}
    )
    results = job.results(_each(_evaluate, job))
    comparison = compare_results(results[0], results[1], job.settings)
    report = comparison_report(comparison, job.settings.game)
    return notebook.returned(notebook.ShownComparison(**vars(comparison)).showing(report))


def replay(
    bot: BotOrName, target: str | int, word_list_file: FilePath | None = None, **options: Any
) -> Replay:
    """One game, with what the bot prints. With the keywords of `grade`, it is the graded one."""
    if isinstance(target, type):
        raise InputError(f"Give the bot first: replay({target.__name__}, {bot!r}).")
    job = _prepare([bot], locals() | _known(options))
    game, chosen = job.settings.game, choose_bot(job.bots[0], job.settings)
    replayed = replay_game(chosen, job.settings, target)
    report = replay_report(replayed, game, review_of(replayed.play, game))
    return notebook.returned(notebook.ShownReplay(**vars(replayed)).showing(report))


def review(target: str | int, *guesses: Any, **options: Any) -> "Review":
    """Rate a game that was played anywhere. Give the guesses one by one, or as a list.

    The keywords are those of `grade` that choose a game, and the rules are "wordle" by default.
    """
    from wordypy.solver.review import Review, review_given_game

    class ShownReview(notebook.Shown, Review):
        pass

    game = replace(GameOptions("wordle"), **_known(options, GameOptions.__annotations__)).game()
    played = guesses[0] if len(guesses) == 1 and isinstance(guesses[0], list | tuple) else guesses
    prepare_table(game)
    rated = review_given_game(game, target, played)
    rows = parts.board(game, [turn.guess for turn in rated.turns], rated.target)
    return notebook.returned(ShownReview(**vars(rated)).showing([*rows, *review_report(rated)]))


def _notebook_notes(found: Result | Checks, *, may_be_final: bool) -> list[Block]:
    """What only a notebook's user needs to be told."""
    notes = []
    if in_notebook() and any(cause.cell for cause in found.causes):
        notes.append("In Jupyter, View > Show Line Numbers numbers the lines of each cell.")
    if in_notebook() and may_be_final and not (found.bot and found.bot["file"]):
        notes.append(
            "This is the class as it is in memory now. To test what you hand in, save the notebook "
            "and run `!wordypy grade my_bot.ipynb`, with your notebook's name."
        )
    return [Paragraph(note, "small") for note in notes]


def _evaluate(bot: Playable, settings: Settings, progress: Progress) -> Findings:
    found = evaluate(bot, settings, progress)
    return found._replace(result=with_luck_of_sets(bot, settings, found.result))


def _each(run: Callable[..., Found], job: Job) -> list[Found]:
    return [_watched(run, bot, job) for bot in job.bots]


def _watched(run: Callable[..., Found], bot: Playable, job: Job) -> Found:
    """Ctrl-C leaves what is known so far on the screen."""
    watcher = (NotebookWatcher if in_notebook() else Watcher)(job.settings.game, job.rubric)
    try:
        found = run(bot, job.settings, watcher)
    except KeyboardInterrupt as stop:  # A new one, since the long traceback would hide the bot.
        if watcher.report and not in_notebook():
            note(plain_text(watcher.report))
        where = own_lines((stop.__context__ or stop).__traceback__)
        raise KeyboardInterrupt(
            "\n".join(["For a quicker look, add sample=200.", *where])
        ) from None
    if isinstance(watcher, NotebookWatcher):
        watcher.clear()
    return found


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
