"""Results as plain text, for Python's prompt, and the sentences that other views share."""

import textwrap
from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from wordypy.engine import Play
from wordypy.evaluation.scoring import Score
from wordypy.games import AnyGame
from wordypy.grading.compare import Comparison, Difference, parting_turn
from wordypy.grading.replay import Replay
from wordypy.grading.results import Cause, Check, Checks, GradedBot, Result
from wordypy.report.review import review_notes, review_table
from wordypy.report.summary import loss_messages
from wordypy.report.wording import FAULTS, OUTCOMES, mean_text, win_rate_text
from wordypy.text import counted, printable

if TYPE_CHECKING:
    from wordypy.solver.review import Review

VERDICTS = {"passed": "pass", "failed": "FAIL", "skipped": "skip"}
GAMES_DRAWN = 3
CANDIDATES_NAMED = 6
WHOSE_COUNT = "The candidates are all the words that fit the clues, not the bot's own list."


def result_text(result: Result, game: AnyGame | None = None, score: Score | None = None) -> str:
    lines = [*map(cause_text, result.causes), headline(result)]
    if graded := graded_text(result.bot):
        lines.append(f"Graded: {graded}.")
    lines += notes(result)
    if out_of_attempts := [play for play in result.plays if play.outcome == "out_of_attempts"]:
        games = counted(result.losses["out_of_attempts"], "game")
        lines.append(f"Ran out of attempts in {games}, such as {out_of_attempts[0].target}.")
    lines += loss_messages(result)
    for fault in result.faults:
        games = counted(fault.count, "game")
        lines.append(f"{FAULTS[fault.code].title}: {games}, such as {fault.target}.")
    return printable("\n".join([*lines, *(score_lines(score) if score else ())]))


def results_text(results: Sequence[Result]) -> str:
    return printable("\n".join(map(headline, sorted(results, key=lambda each: each.rank_key))))


def headline(result: Result) -> str:
    if result.status == "not_loaded":
        return f"{result.name} did not load."
    return (
        f"{result.name} won {result.wins:,} of {counted(result.counted, 'game')} "
        f"({win_rate_text(result)}). Mean guesses: {mean_text(result)}."
    )


def notes(found: Result | Checks) -> list[str]:
    """The messages, and any doubt that they do not already tell of."""
    return list(dict.fromkeys([*found.messages, *found.doubts]))


def graded_text(bot: GradedBot | None) -> str:
    """Such as "class MyBot in my_bot.py"; nothing for a class that was given as such."""
    return f"class {bot['class']} in {bot['file']}" if bot and bot["file"] else ""


def cause_place(cause: Cause) -> str:
    cell = "" if cause.cell is None else f"cell {cause.cell}"
    return ", ".join(filter(None, [cause.file, cell, f"line {cause.line}"]))


def cause_text(cause: Cause) -> str:
    return f"{cause_place(cause)}: {cause.source.strip()}\n{textwrap.indent(cause.text, '  ')}"


def score_lines(score: Score) -> list[str]:
    return [score_total(score), *(f"{points:<9} {why}" for points, why in score_rows(score))]


def score_total(score: Score) -> str:
    return f"Score to expect: {score.points:g} of {score.max_points:g}"


def score_rows(score: Score) -> list[tuple[str, str]]:
    """The points of each line of the rubric, and why. Hidden tests and marks by hand come last."""
    rows = [(f"{e.points:g}/{e.max_points:g}", f"{e.title}: {e.detail}") for e in score.lines]
    if (unseen := round(score.max_points - sum(line.max_points for line in score.lines), 2)) > 0:
        rows.append((f"?/{unseen:g}", "Given by your instructor"))
    return rows


def checks_text(checks: Checks) -> str:
    lines = [*map(cause_text, checks.causes)]
    lines += [f"{verdict(each)}  {each.title}{check_detail(each)}" for each in checks.checks]
    return printable("\n".join([*lines, *checks_notes(checks), checks_verdict(checks)]))


def verdict(check: Check) -> str:
    """A check that is no requirement is never called a failure."""
    return VERDICTS[check.status] if check.required or check.status != "failed" else "note"


def check_detail(check: Check) -> str:
    """What stands under the title of a failed check, or beside that of another."""
    if check.status != "failed":
        return f" ({check.reason})" if check.reason else ""
    hint = f"\nHint: {check.hint}" if check.hint else ""
    beside = "" if check.required else ": not yet, and it is no requirement."
    return f"{beside}\n" + textwrap.indent(check.reason + hint, " " * 6)


def checks_notes(checks: Checks) -> list[str]:
    return [*(f"Note: {note}" for note in notes(checks)), *(f"Advice: {a}" for a in checks.advice)]


def checks_verdict(checks: Checks) -> str:
    meets = "meets every requirement" if checks.passed else "does not meet the requirements yet"
    which = f" ({graded})" if (graded := graded_text(checks.bot)) else ""
    return f"{checks.name}{which} {meets}."


def comparison_text(comparison: Comparison, game: AnyGame) -> str:
    lines = comparison_lines(comparison)
    for name, pairs in won_alone(comparison):
        lines.append(f"Only {name} won {counted(len(pairs), 'game')}: {some_targets(pairs)}")
        for first, second in pairs[:GAMES_DRAWN]:
            lines.append(f"  {first.target}: they part at guess {parting_turn(first, second)}.")
            lines += [f"    {_row(game, play)}" for play in (first, second)]
    return printable("\n".join(lines))


def comparison_lines(comparison: Comparison) -> list[str]:
    """The verdict, and then the two differences behind it."""
    first, second = comparison.first.name, comparison.second.name
    verdicts = {
        "second": f"{second} is better than {first}.",
        "first": f"{second} is worse than {first}.",
        None: f"Too close to call: luck could explain any gap between {first} and {second}.",
    }

    def gap(difference: Difference, amount: str, words: tuple[str, str]) -> str:
        if not difference.gain:
            return "no difference."
        luck = "more than luck" if difference.better else "which could be luck"
        chance = "< 0.001" if difference.chance < 0.001 else f"= {difference.chance:.3f}"
        return f"{second} {words[difference.gain < 0].format(amount)}, {luck} (p {chance})."

    wins, guesses = comparison.wins, comparison.guesses
    saved = f"{abs(guesses.gain) / (guesses.games or 1):.3f}"
    return [
        verdicts[comparison.better],
        f"Wins, in {counted(wins.games, 'game')}: "
        + gap(wins, f"{abs(wins.gain):,}", ("wins {} more", "wins {} fewer")),
        f"Guesses, in the {guesses.games:,} that both won: "
        + gap(guesses, saved, ("takes {} fewer a game", "takes {} more a game")),
    ]


def won_alone(comparison: Comparison) -> list[tuple[str, list[tuple[Play, Play]]]]:
    """Each bot's name, with the games that only it won, if there are any."""
    sides = enumerate((comparison.first, comparison.second))
    found = [(bot.name, [pair for pair in comparison.split if pair[at].won]) for at, bot in sides]
    return [(name, pairs) for name, pairs in found if pairs]


def some_targets(pairs: Sequence[tuple[Play, Play]], most: int = 30) -> str:
    more = f" and {len(pairs) - most:,} more" if len(pairs) > most else ""
    return " ".join(str(first.target) for first, _ in pairs[:most]) + more


def replay_text(replay: Replay, game: AnyGame, review: "Review | None" = None) -> str:
    lines = [f"{replay.name} against {replay.play.target}. {WHOSE_COUNT}"]
    lines += [f"Note: {note}" for note in replay.notes]
    for turn, (printed, row) in enumerate(replay_rows(replay, game), start=1):
        lines += [f"    | {line}" for line in printed.splitlines()]
        lines += [f"{turn:>2}. {row[0]}  {row[1]}   {row[2]}".rstrip()] if row else []
    lines += [*ending_lines(replay), *(["", rating_text(review)] if review else ())]
    return printable("\n".join(lines))


def rating_text(review: "Review") -> str:
    return printable("\n".join([*review_table(review), *review_notes(review)]))


def replay_rows(replay: Replay, game: AnyGame) -> list[tuple[str, tuple[Any, Any, str] | None]]:
    """What was printed before each guess, then the guess, its feedback and what it leaves."""
    rows: list[tuple[Any, Any, str]] = []
    left, target = game.answers, replay.play.target
    for guess in replay.play.guesses:
        left = game.narrow(left, guess, feedback := game.feedback(guess, target))
        rows.append((guess, feedback, "" if guess == target else candidates_text(left)))
    return list(zip_longest(replay.printed, rows))


def candidates_text(left: Sequence[Any]) -> str:
    if isinstance(left, range) and len(left) > 1:
        return f"{counted(len(left), 'candidate')} left: {left[0]} to {left[-1]}"
    named = " ".join(map(str, left[:CANDIDATES_NAMED])) + " ..." * (len(left) > CANDIDATES_NAMED)
    return f"{counted(len(left), 'candidate')} left: {named}"


def ending_lines(replay: Replay) -> list[str]:
    """How the game ended, and then why, if the bot failed."""
    play = replay.play
    if not replay.loaded:
        return ["The bot did not load", play.reason]
    ending = f"{OUTCOMES[play.outcome]}. The target was {play.target}."
    if play.won:
        ending = f"Won in {counted(len(play.guesses), 'guess', 'guesses')}."
    late = replay.last_failure and f"It then failed on the last feedback:\n{replay.last_failure}"
    return list(filter(None, [ending, play.reason or late]))


def _row(game: AnyGame, play: Play) -> str:
    turns = [f"{guess} {game.feedback(guess, play.target)}" for guess in play.guesses]
    return ", ".join([*turns, OUTCOMES[play.outcome].lower()])
