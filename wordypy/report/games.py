"""The reports that show whole games: a replay, and the comparison of two bots."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from wordypy.engine import Play
from wordypy.games import AnyGame
from wordypy.grading.compare import Comparison, Difference, parting_turn
from wordypy.grading.replay import Replay
from wordypy.interfaces import is_drawn
from wordypy.report import parts
from wordypy.report.blocks import Block, Heading, Paragraph, Verbatim
from wordypy.report.grade import results_report
from wordypy.report.review import review_report
from wordypy.report.wording import OUTCOMES
from wordypy.text import counted

if TYPE_CHECKING:
    from wordypy.solver.review import Review

GAMES_DRAWN = 3
TARGETS_NAMED = 30
CANDIDATES_NAMED = 6
_WHOSE_COUNT = "The candidates are all that fit the clues, not the bot's own list."


def replay_report(
    replay: Replay,
    game: AnyGame,
    review: "Review | None" = None,
    *,
    about: str = "",
    against_adversary: bool = False,
) -> list[Block]:
    """Each turn with what the bot printed before it, how the game ended, and any review."""
    play = replay.play
    opponent = "the adversary" if against_adversary else play.target
    blocks: list[Block] = [Heading(f"{replay.name} against {opponent}", is_verdict=True)]
    if about:
        blocks.append(Paragraph(about, "small"))
    blocks += [Paragraph(_WHOSE_COUNT, "small"), *parts.colour_key(game)]
    blocks += [parts.message(f"Note: {note}") for note in replay.notes]
    pictures = parts.pictures(game, play) if is_drawn(replay.feedback) else []
    left = game.answers
    for index, (printed, guess) in enumerate(zip_longest(replay.printed, play.guesses)):
        if printed:
            blocks.append(Verbatim("\n".join(f"| {line}" for line in printed.splitlines())))
        if guess is not None:
            feedback = game.feedback(guess, play.target)
            left = game.unsolved(guess, left).get(feedback, ())
            note = "" if guess == play.target else _candidates(left)
            blocks.append(parts.guess_row(game, index + 1, guess, feedback, note))
            blocks += pictures[index : index + 1]
    blocks += _ending(replay)
    return [*blocks, Heading("Each guess, rated"), *review_report(review)] if review else blocks


def _candidates(left: Sequence[Any]) -> str:
    if isinstance(left, range) and len(left) > 1:
        named = f"{left[0]} to {left[-1]}"
    else:
        named = " ".join(map(str, left[:CANDIDATES_NAMED]))
        if len(left) > CANDIDATES_NAMED:
            named += " ..."
    return f"{counted(len(left), 'candidate')} left: {named}"


def _ending(replay: Replay) -> list[Block]:
    play = replay.play
    if not replay.loaded:
        title = "The bot did not load"
    elif play.won:
        title = f"Won in {counted(len(play.guesses), 'guess', 'guesses')}."
    else:
        title = f"{OUTCOMES[play.outcome]}. The target was {play.target}."
    blocks: list[Block] = [Heading(title)]
    if play.reason:
        blocks.append(parts.message(play.reason))
    elif replay.last_failure:
        blocks.append(parts.message(f"It then failed on the last feedback:\n{replay.last_failure}"))
    return blocks


def comparison_report(
    comparison: Comparison, game: AnyGame, *, about: str = "", every_game: bool = False
) -> list[Block]:
    """Both bots' figures, the games that only one of them won, and which is better."""
    bots = (comparison.first, comparison.second)
    blocks = results_report(bots, about=about)
    for side, bot in enumerate(bots):
        if pairs := [pair for pair in comparison.split if pair[side].won]:
            blocks.append(Heading(f"Only {bot.name} won {parts.games(len(pairs))}"))
            blocks.append(Paragraph(_targets(pairs)))
        for pair in pairs if every_game else pairs[:GAMES_DRAWN]:
            turn = parting_turn(*pair)
            blocks.append(Heading(f"Target {pair[0].target}: they part at guess {turn}."))
            for each, play in zip(bots, pair, strict=True):
                blocks += [Paragraph(each.name), *parts.game_rows(game, play, turn)]
    return blocks + comparison_verdict(comparison)


def comparison_verdict(comparison: Comparison) -> list[Block]:
    """Which bot is better, and the two differences that say so."""
    first, second = comparison.first.name, comparison.second.name
    verdicts = {
        "second": f"{second} is better than {first}.",
        "first": f"{second} is worse than {first}.",
        None: f"Too close to call: luck could explain any gap between {first} and {second}.",
    }
    wins, guesses = comparison.wins, comparison.guesses
    more_wins = f"{second} wins {abs(wins.gain):,} {'more' if wins.gain > 0 else 'fewer'}"
    saved = abs(guesses.gain) / (guesses.games or 1)
    sooner = f"{second} takes {saved:.3f} {'fewer' if guesses.gain > 0 else 'more'} a game"
    blocks: list[Block] = [
        Heading(verdicts[comparison.better], is_verdict=True),
        Paragraph(f"Wins, in {parts.games(wins.games)}: {_judged(wins, more_wins)}."),
    ]
    if guesses.games:
        both = f"the {guesses.games:,} that both won"
        blocks.append(Paragraph(f"Guesses, in {both}: {_judged(guesses, sooner)}."))
    return blocks


def _judged(difference: Difference, told: str) -> str:
    if not difference.gain:
        return "no difference"
    return f"{told}, which {'is more than' if difference.better else 'could be'} luck"


def _targets(pairs: Sequence[tuple[Play, Play]]) -> str:
    named = " ".join(str(first.target) for first, _ in pairs[:TARGETS_NAMED])
    unnamed = len(pairs) - TARGETS_NAMED
    return f"{named} and {unnamed:,} more" if unnamed > 0 else named
