"""What `review` shows, and `play` and `replay` after a game: a row for each turn, and notes."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from wordypy.engine import Play
from wordypy.games import AnyGame
from wordypy.report.blocks import Block, Grid, Paragraph
from wordypy.report.table_progress import prepare_table
from wordypy.text import counted, percent, printable

if TYPE_CHECKING:
    from rich.console import Console

    from wordypy.solver.review import Review, Turn

FORMAT = 1
_UNPROVEN = "~"
_TEXT_COLUMNS = ("Guess", "Feedback", "Best")


def review_of(play: Play, game: AnyGame) -> "Review | None":
    """The review under a replay. There is none if the bot failed: that is what to fix first."""
    if play.outcome not in ("won", "out_of_attempts"):
        return None
    try:
        from wordypy.solver.review import review_game
    except ImportError:  # Without NumPy, as in a bare Pyodide, the game is still shown.
        return None
    prepare_table(game)
    return review_game(game, play.target, play.guesses)


def review_json(review: "Review") -> dict[str, object]:
    def rounded(value: object) -> object:
        return round(value, 6) + 0.0 if isinstance(value, float) else value

    return {
        "format": FORMAT,
        "rules": review.game.rules,
        "target": review.target,
        "target_was_added": review.target_was_added,
        "won": review.won,
        "expected": rounded(review.expected),
        "turns": [
            {key: rounded(value) for key, value in asdict(turn).items()} for turn in review.turns
        ],
    }


def review_rows(review: "Review") -> tuple[list[str], list[list[str]]]:
    """The headings, and a row for each turn. A column with nothing to say is left out."""
    turns = [_cells(turn, review.game) for turn in review.turns]
    headings = [name for name in (turns[0] if turns else ()) if any(turn[name] for turn in turns)]
    return headings, [[turn[name] for name in headings] for turn in turns]


def _cells(turn: "Turn", game: AnyGame) -> dict[str, str]:
    cells = {"Guess": str(turn.guess), "Feedback": str(turn.pattern), "Left": f"{turn.left:,}"}
    if not game.listed_words:
        return cells | {"Middle": str(turn.best)}
    return cells | {
        "Best": turn.best + ("" if turn.proven else _UNPROVEN),
        "Cost": "" if turn.cost is None else f"{_hundredths(turn.cost):.2f}",
        "Risk": "" if not turn.risk else "<0.1%" if turn.risk < 0.001 else percent(turn.risk),
        "Luck": "" if turn.luck is None else f"{_hundredths(turn.luck):+.2f}",
    }


def _hundredths(value: float) -> float:
    return round(value, 2) + 0.0  # Adding zero turns -0.0 into 0.0.


def review_notes(review: "Review") -> list[str]:
    """The sentences that go under the table: how it adds up, and how to read it."""
    turns, game = review.turns, review.game
    notes = [f"{printable(review.refused)} The review stops there."] if review.refused else []
    if not turns:
        return notes
    if not (review.over or review.refused):  # Perhaps the first guess was taken for the target.
        notes.append(f"The target, which is given before the guesses, was {review.target}.")
    start = f"Left counts the answers that still fit, of {turns[0].before:,}."
    if not game.listed_words:  # Its answers are in order, and are best halved.
        middle = "Middle is the guess that would have halved them."
        return [*notes, _halving(game, review.target), f"{start} {middle}"]
    if review.target_was_added:
        notes.append(f"{review.target} is not among the answers, so it is counted as one more.")
    if review.expected is not None:
        notes.append(_sum(review, review.expected))
    key = [start]
    if any(turn.cost is not None for turn in turns):
        key.append("Cost is skill: the guesses that a choice adds on average, against the best.")
        if any(turn.risk for turn in turns):
            key.append("Risk is what it adds to the chance of losing.")
        key.append("Luck is the guesses that its feedback saved, against the average.")
    notes.append(" ".join(key))
    if any(not turn.proven for turn in turns):
        notes.append(f"{_UNPROVEN} Not proven: a longer search may change that row.")
    if any(turn.cost is None for turn in turns):
        notes.append("A row with no cost had too many words to search, and looks one move ahead.")
    return notes


def _halving(game: AnyGame, target: int) -> str:
    """The game of the `binary` bot, which hears only "too low" and "too high"."""
    low, high = game.answers[0], game.answers[-1]
    guesses = [(low + high) // 2]
    while (guess := guesses[-1]) != target:
        low, high = (guess + 1, high) if guess < target else (low, guess - 1)
        guesses.append((low + high) // 2)
    took = counted(len(guesses), "guess", "guesses")
    return f"Halving would have taken {took}: {', '.join(map(str, guesses))}."


def _sum(review: "Review", expected: float) -> str:
    cost = _hundredths(sum(turn.cost or 0 for turn in review.turns))
    luck = _hundredths(sum(turn.luck or 0 for turn in review.turns))
    played = len(review.turns)
    if review.won:
        ending = f"won in {counted(played, 'guess', 'guesses')}"
    else:
        ending = f"lost, which counts as {played + 1} guesses" if review.over else "not finished"
    return (
        f"Best play averages {expected:.2f} guesses. "
        f"The choices {'added' if cost >= 0 else 'saved'} {abs(cost):.2f}, "
        f"and luck {'saved' if luck >= 0 else 'added'} {abs(luck):.2f}: the game was {ending}."
    )


def review_report(review: "Review") -> list[Block]:
    """The table, if a turn was rated, and the notes. A narrow table leaves out the feedback."""
    headings, rows = review_rows(review)
    aligned = "".join("<" if name in _TEXT_COLUMNS else ">" for name in headings)
    blocks: list[Block] = [Grid(headings, rows, aligned, spare=["Feedback"])] if rows else []
    return blocks + [Paragraph(note) for note in review_notes(review)]


def show_review(console: "Console", review: "Review") -> None:
    from wordypy.report.console import show  # Rich is not there in a browser.

    show(console, review_report(review))
