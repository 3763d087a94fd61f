"""After a game: how each guess compared with the best one."""

from collections.abc import Sequence
from typing import Any

from rich.text import Text

from wordypy.engine import GameEngine
from wordypy.games import History, NumberGame, WordGame
from wordypy.submissions.reference import reference_class
from wordypy.text import counted


def review(engine: GameEngine) -> list[Text]:
    if isinstance(engine.game, WordGame):
        return _against_the_best(engine.game, engine.history)
    assert isinstance(engine.game, NumberGame)
    return _against_halving(engine.game, engine.target)


def _against_halving(game: NumberGame, target: int) -> list[Text]:
    host = GameEngine("number", range=(game.low, game.high))
    guesses = host.play(reference_class("binary", "number")(), target_word=target).guesses
    took = counted(len(guesses), "guess", "guesses")
    return [Text(f"Halving would have taken {took}: {', '.join(map(str, guesses))}.")]


def _against_the_best(game: WordGame[Any], history: History[str, Any]) -> list[Text]:
    from wordypy.solver import rank_guesses  # NumPy is slow to import, and the game needs none.

    rows = [("Guess", "Before", "After", "Expected", "Best guess", "Expected")]
    for turn, (guess, _) in enumerate(history):
        before = history[:turn]
        [yours] = rank_guesses(game, before, guesses=[guess])
        [best] = rank_guesses(game, before, limit=1)
        # Leaving as few is not enough if only the other guess could have won.
        is_last = turn + 1 == game.attempts
        if best.is_candidate and not yours.is_candidate:
            as_good = yours.expected_left < best.expected_left and not is_last
        else:
            as_good = yours.expected_left <= best.expected_left
        rows.append(
            (
                guess,
                f"{len(game.candidates(before)):,}",
                f"{len(game.candidates(history[: turn + 1])):,}",
                f"{yours.expected_left:,.1f}",
                "yours!" if as_good else best.guess,
                "" if as_good else f"{best.expected_left:,.1f}",
            )
        )
    title = Text("How many words were possible, and how many a guess leaves on average:", "bold")
    return [title, *_in_columns(rows, "<>>><>")]


def _in_columns(rows: Sequence[Sequence[str]], alignments: str) -> list[Text]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    layout = "  ".join(
        f"{{:{side}{width}}}" for side, width in zip(alignments, widths, strict=True)
    )
    return [Text(layout.format(*row)) for row in rows]
