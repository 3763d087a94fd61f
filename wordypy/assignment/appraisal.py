"""Tells an instructor whether their own game is any good, and what their solution scores."""

from collections.abc import Iterator
from dataclasses import replace

from wordypy.assignment.file import Assignment
from wordypy.errors import InputError
from wordypy.evaluation.evaluate import evaluate
from wordypy.evaluation.ladder import QUICK_SAMPLE, Watch, measure
from wordypy.evaluation.scoring import Score, expected_score
from wordypy.games import AnyGame
from wordypy.grading.results import Result
from wordypy.pool import cores
from wordypy.submissions.reference import reference_class
from wordypy.submissions.submission import read_submission
from wordypy.text import counted, percent

# `search` is left out: it plans for every target before its first guess, whatever the sample.
_TRIED_BOTS = ("random", "consistent", "minimax", "entropy")
_NEARLY_FULL = 0.95
_LISTED_GROUPS, _LISTED_WORDS = 3, 6


def appraise_game(assignment: Assignment, watch: Watch | None = None) -> Iterator[str]:
    """Lines on how the game of a rules file plays. There are none for built-in rules."""
    game = assignment.settings().game
    if not game.file:
        return
    sample = min(assignment.sample or QUICK_SAMPLE, QUICK_SAMPLE, len(game.answers))
    targets = f"all {sample}" if sample == len(game.answers) else f"a sample of {sample}"
    yield f"{game.rules}, with {counted(game.attempts, 'attempt')}, on {targets} targets:"
    results = measure(_TRIED_BOTS, game, 0, sample, watch)
    yield f"{_standing(results[0])}, the best of the reference bots that were tried"
    yield from map(_standing, results[1:])
    yield _ordinary_bot(assignment, sample)
    yield _lookalikes(game)


def grade_solution(assignment: Assignment) -> Iterator[str]:
    """Lines on what the instructor's solution would get as a student's work, if there is one."""
    if not (path := assignment.own.solution):
        return
    try:
        bot = read_submission(str(path))
    except InputError as error:
        raise InputError(f"pack.solution cannot be graded. {error}") from None
    settings = assignment.settings(jobs=cores())
    found = evaluate(bot, settings)
    assert found.checks
    score = expected_score(assignment.rubric, settings, found)
    yield f"Your solution, {path.name}, gets {score.points:g} of {_most(score):g}."
    for line in score.lines:
        if line.points < line.max_points:
            yield f"  {line.points:g} of {line.max_points:g}  {line.title}: {line.detail}"
    for check in found.checks.checks:
        if check.status == "failed":
            yield f"It fails {check.code}. {check.reason}"


def _standing(result: Result) -> str:
    mean = f" in {result.mean_guesses:.2f} guesses" if result.wins else ""
    return f"  {result.name:<10} wins {percent(result.win_rate):>6}{mean}"


def _ordinary_bot(assignment: Assignment, sample: int) -> str:
    settings = assignment.settings()
    limits = replace(settings.limits, feedback=None)
    settings = replace(settings, sample=sample, limits=limits, tests=(), diagnose=False)
    found = evaluate(reference_class("ordinary", settings.game.kind), settings)
    score = expected_score(assignment.rubric, settings, found)
    points = f"{score.points:g} of {_most(score):g}"
    if score.points < _NEARLY_FULL * _most(score):
        return f"An ordinary Wordle bot wins {percent(found.result.win_rate)}, and gets {points}."
    nearly = "nearly " if score.points < _most(score) else ""
    return f"An ordinary Wordle bot already gets {nearly}full points: {points}."


def _most(score: Score) -> float:
    """Without the lines that are marked by hand."""
    return sum(line.max_points for line in score.lines)


def _lookalikes(game: AnyGame) -> str:
    groups = sorted(lookalikes(game), key=len, reverse=True)
    if not groups:
        return "Any two possible targets can be told apart by some guess."
    listed = [
        ", ".join(group[:_LISTED_WORDS]) + (", ..." if len(group) > _LISTED_WORDS else "")
        for group in groups[:_LISTED_GROUPS]
    ]
    return "\n  ".join(
        [
            f"{sum(map(len, groups)):,} words are in {counted(len(groups), 'group')} that no guess "
            "can tell apart, so a bot must try them one by one. The largest:",
            *listed,
        ]
    )


def lookalikes(game: AnyGame) -> list[list[str]]:
    """Each group of answers to which every guess gets one and the same feedback."""
    import numpy as np

    from wordypy.solver.pair_table import build_table

    assert game.file
    table = build_table(game.file, game.accepted_words, game.answers)
    answers = list(table.row_of)
    codes = table.codes(np.arange(len(answers)))
    # The table gives a win a code of its own, even where other targets get the same feedback.
    for word, row in table.row_of.items():
        column, winning = codes[:, table.column_of[word]], game.feedback(word, word)
        for other in np.unique(column, return_index=True)[1]:
            if other != row and game.feedback(word, answers[other]) == winning:
                column[row] = column[other]
    groups: dict[bytes, list[str]] = {}
    for word, row in table.row_of.items():
        groups.setdefault(codes[row].tobytes(), []).append(word)
    return [group for group in groups.values() if len(group) > 1]
