"""A game that was played, rated turn by turn: what each choice cost, and what was luck.

Everything is measured in guesses, and a lost game counts as one more than the attempts. So the
guesses that a game took are what best play averages, plus every cost, less all the luck.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from wordypy.errors import IllegalGuessError, InputError
from wordypy.games import AnyGame, History, WordGame, read_target
from wordypy.solver.advice import compare_guess, search_position
from wordypy.solver.choose import rank_guesses
from wordypy.solver.solving import Solution


@dataclass(frozen=True)
class Turn:
    """One guess. It has no cost, risk or luck in the number game, or with too many words."""

    guess: Any
    pattern: Any  # The feedback. A hint is given in words.
    before: int  # The number of candidates before the guess, and after it.
    left: int
    best: Any
    cost: float | None = None  # The guesses that it adds to the mean, compared with `best`.
    risk: float | None = None  # What it adds to the chance of losing, from 0 to 1.
    luck: float | None = None  # The guesses that this feedback saved, compared with the mean.
    proven: bool = False  # Every search was exact, so no guess beats `best`.


@dataclass(frozen=True)
class Review:
    """`expected` is the mean number of guesses that best play takes, from the start."""

    game: AnyGame
    target: Any
    turns: Sequence[Turn]
    expected: float | None = None
    target_was_added: bool = False  # It was not among the answers, so it is counted as one more.
    refused: str = ""  # Why the next guess could not be played, if it could not.

    @property
    def won(self) -> bool:
        return bool(self.turns) and self.turns[-1].guess == self.target

    @property
    def over(self) -> bool:
        return self.won or len(self.turns) == self.game.attempts


def review_given_game(game: AnyGame, target: object, guesses: Sequence[object]) -> Review:
    """For guesses that a user types in: one that could not have been played is an InputError."""
    _, refused = _judge_guesses(game, read_target(game, target), guesses)
    if refused or not guesses:
        raise InputError(refused or "Give the guesses after the target.")
    return review_game(game, target, guesses)


def review_game(game: AnyGame, target: object, guesses: Iterable[object]) -> Review:
    """Rate the guesses up to the first that the rules refuse. They need not be in the word list."""
    target = read_target(game, target)
    history, refused = _judge_guesses(game, target, guesses)
    if not isinstance(game, WordGame):
        return Review(game, target, _against_halving(game, history), refused=refused)
    assert isinstance(target, str)
    if is_new := target not in game.answers:
        game = game.with_words(game.words, (*game.answers, target))
    turns, expected = _against_the_search(game, target, history)
    return Review(game, target, turns, expected, is_new, refused)


def _judge_guesses(
    game: AnyGame, target: Any, guesses: Iterable[object]
) -> tuple[History[Any, Any], str]:
    """The turns that could be played, and why the next could not, if any guess is left over."""
    history: list[tuple[Any, Any]] = []
    for number, given in enumerate(guesses, 1):
        if history and history[-1][0] == target:
            return history, f"Guess {number} comes after the game was won."
        if number > game.attempts:
            return history, f"Guess {number} is one too many; --attempts allows more."
        try:
            guess = game.judge(game.parse(given), history, listed=False)
        except IllegalGuessError as error:
            return history, f"Guess {number} is not allowed under the {game.rules} rules. {error}"
        history.append((guess, game.feedback(guess, target)))
    return history, ""


def _against_halving(game: AnyGame, history: History[int, Any]) -> list[Turn]:
    turns = []
    for number, (guess, hint) in enumerate(history):
        before, after = game.candidates(history[:number]), game.candidates(history[: number + 1])
        turns.append(Turn(guess, str(hint), len(before), len(after), (before[0] + before[-1]) // 2))
    return turns


def _against_the_search(
    game: WordGame[Any], target: str, history: History[str, Any]
) -> tuple[list[Turn], float | None]:
    """The turns, and what best play averages. Luck depends on what follows, so go backwards."""
    if not history:
        return [], None
    counts = [len(game.candidates(history[:number])) for number in range(len(history) + 1)]
    if history[-1][0] == target:
        counts[-1] = 1  # Whichever other words would have got the same feedback.

    def mean(solution: Solution, played: int) -> float:
        """The guesses still to come, on average."""
        return (solution.total + solution.losses * (game.attempts - played + 1)) / counts[played]

    to_come: float | None
    if history[-1][0] == target or len(history) == game.attempts:
        to_come = float(history[-1][0] != target)
    else:
        rest = search_position(game, history)
        to_come = mean(rest, len(history)) if rest else None

    turns = []
    for played, (guess, feedback) in reversed(list(enumerate(history))):
        turn = Turn(guess, feedback, counts[played], counts[played + 1], best=guess)
        if to_come is None or not (searched := compare_guess(game, history[:played], guess)):
            [splits_best] = rank_guesses(game, history[:played], limit=1)
            turn, to_come = replace(turn, best=splits_best.guess), None
        else:
            found, own = searched
            best = min(own, found, key=lambda solution: (solution.losses, solution.total))
            turn = replace(
                turn,
                best=best.first,
                cost=mean(own, played) - mean(best, played),
                risk=(own.losses - best.losses) / turn.before,
                luck=mean(own, played) - 1 - to_come,
                proven=bool(found.proven and own.proven),
            )
            to_come = mean(best, played)
        turns.append(turn)
    return turns[::-1], to_come
