"""Choosing a guess by looking one step ahead: at the groups into which it splits the candidates."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import log2
from typing import Any

import numpy as np

from wordypy.errors import InputError
from wordypy.games import History, WordGame
from wordypy.solver.board import AnyTable, require_words, table_for
from wordypy.solver.groups import group_sizes
from wordypy.solver.legality import Legality
from wordypy.solver.table import Array, blocks

Cost = Callable[[int], float]
Combine = Callable[[Iterable[float]], float]

# Sums of logarithms differ in their last bits from one machine to the next. Closer is a tie.
_NOISE = 1e-12
# Guesses are rated so many cells at a time, which bounds the memory on any list.
CELLS_AT_ONCE = 2**21
_FLOATS_AT_ONCE = 2**15


@dataclass(frozen=True)
class RatedGuess:
    """What a guess would leave. The winning feedback leaves one candidate: the guess itself."""

    guess: str
    expected_left: float  # The mean number of candidates left, over all the candidates.
    worst_left: int
    bits: float  # The entropy of its feedback.
    is_candidate: bool


def best_guess(
    game: WordGame[Any],
    history: History[str, Any],
    cost: Cost,
    combine: Combine = sum,
    *,
    probe: bool = True,
) -> str:
    """The legal guess with the least `combine(cost(len(group)) for group in its groups)`.

    `combine` is `sum` or `max`, and `cost` must grow with the size. A tie goes to a candidate,
    and then to the first in alphabetical order. A probe is a guess that is not a candidate: none
    is made if `probe` is false, or on the last attempt, unless the rules allow no candidate.
    """
    if combine not in (sum, max):
        raise InputError("combine must be sum or max.")
    candidates = _candidates(game, history)
    if len(candidates) <= 2 and not game.why_illegal(min(candidates), history):
        return min(candidates)
    costs = (0, *(float(cost(size)) for size in range(1, len(candidates) + 1)))
    return (_choose if history else _choose_opening)(game, tuple(history), costs, combine, probe)


def _choose(
    game: WordGame[Any],
    history: tuple[tuple[str, Any], ...],
    costs: tuple[float, ...],
    combine: Combine,
    probe: bool,
) -> str:
    index, candidates = _index(game), _fitting(game, history)
    targets = np.array([index.target_numbers[word] for word in candidates])
    if not probe or len(history) + 1 >= game.attempts:
        guesses = index.numbers(game.choices(candidates, history))
    elif game.may_ban_candidates:
        totals = _totals(index.table, targets, np.arange(len(game.words)), costs, combine)
        return _cheapest_allowed(game, history, totals)
    else:
        demands = 0
        for guess, _ in history:
            demands |= index.legality.demands(guess, candidates[0])
        guesses = index.legality.legal(demands)
    numbers: list[int] = cheapest(index.table, targets, guesses, costs, combine).tolist()
    tied = [game.words[number] for number in numbers]
    return min(set(tied).intersection(candidates) or tied)


def _cheapest_allowed(
    game: WordGame[Any], history: tuple[tuple[str, Any], ...], totals: Array
) -> str:
    """Rating a word is far quicker than asking a rules file about it, so ask best first."""
    index, candidates = _index(game), _fitting(game, history)
    choices = index.numbers(game.choices(candidates, history))
    least = totals[choices].min()
    cheaper = np.flatnonzero(totals < least - _NOISE * abs(least))
    cheapest_first = index.words[cheaper[totals[cheaper].argsort()]]
    if probe := next(game.allowed(cheapest_first, history), None):
        least, choices = totals[index.guess_numbers[probe]], cheaper
    tied = choices[abs(totals[choices] - least) <= _NOISE * abs(least)]
    return next(game.allowed(sorted(index.words[tied]), history))


# The opening is by far the slowest move, and every new bot asks for the same one.
_choose_opening = lru_cache(maxsize=8)(_choose)


def cheapest(
    table: AnyTable, targets: Array, guesses: Array, costs: Sequence[float], combine: Combine
) -> Array:
    """The guesses that tie for the least combined cost. A group of `size` costs `costs[size]`."""
    totals = _totals(table, targets, guesses, costs, combine)
    least = totals.min()
    return guesses.compress(totals <= least + _NOISE * abs(least))


def _totals(
    table: AnyTable, targets: Array, guesses: Array, costs: Sequence[float], combine: Combine
) -> Array:
    by_size = np.array(costs, float)
    return np.concatenate(
        [
            by_size.take(sizes.max(axis=0)) if combine is max else _add_up(by_size, sizes)
            for sizes in _sizes_by_block(table, targets, guesses)
        ]
    )


def rank_guesses(
    game: WordGame[Any],
    history: History[str, Any],
    guesses: Iterable[str] | None = None,
    limit: int | None = None,
) -> list[RatedGuess]:
    """Every legal guess, or the first `limit`, by the mean number of candidates that it leaves.

    A tie goes to a candidate, then to the smaller worst case, then to alphabetical order. On the
    last attempt all candidates come first, as nothing else can win. With `guesses`, only those
    words are rated; they need be neither listed nor legal.
    """
    if limit is not None and limit < 0:
        raise InputError(f"The limit cannot be negative, but it is {limit}.")
    candidates = _candidates(game, history)
    words = game.legal_guesses(history) if guesses is None else [*map(game.read_guess, guesses)]
    words = sorted(set(words))
    if not words:
        return []
    count = len(candidates)
    table = table_for(game, words, candidates)
    information = np.array([0, *(size * log2(count / size) for size in range(1, count + 1))])
    measures = [
        (np.square(sizes, dtype=np.int64).sum(0), sizes.max(0), _add_up(information, sizes))
        for sizes in _sizes_by_block(table, np.arange(count), np.arange(len(words)))
    ]
    squares, worst, bits = map(np.concatenate, zip(*measures, strict=True))
    possible = set(candidates)
    is_probe = np.array([word not in possible for word in words])
    cannot_win = is_probe & (len(history) + 1 >= game.attempts)
    return [
        RatedGuess(
            words[n],
            int(squares[n]) / count,
            int(worst[n]),
            float(bits[n]) / count,
            not is_probe[n],
        )
        for n in np.lexsort((worst, is_probe, squares, cannot_win))[:limit]
    ]


def _add_up(by_size: Array, sizes: Array) -> Array:
    """For each guess, the sum of a value for each group. Size 0 is padding, and has value 0."""
    total = np.zeros(sizes.shape[1])
    rows = sizes[sizes.any(axis=1)]
    for block in blocks(len(rows), len(total), _FLOATS_AT_ONCE):
        total += by_size.take(rows[block]).sum(axis=0)
    return total


def _sizes_by_block(table: AnyTable, targets: Array, guesses: Array) -> Iterator[Array]:
    for block in blocks(len(guesses), len(targets), CELLS_AT_ONCE):
        yield group_sizes(table.codes(targets, guesses[block]))


def _candidates(game: WordGame[Any], history: History[str, Any]) -> Sequence[str]:
    if candidates := _fitting(require_words(game), tuple(history)):
        return candidates
    raise InputError("No answer fits all of that feedback.")


# The grader asks about every position in turn, and each is one step from a recent one.
@lru_cache(maxsize=64)
def _fitting(game: WordGame[Any], history: tuple[tuple[str, Any], ...]) -> Sequence[str]:
    return game.narrow(_fitting(game, history[:-1]), *history[-1]) if history else game.answers


class _Index:
    """What is worth keeping between the moves of a game."""

    def __init__(self, game: WordGame[Any]) -> None:
        self.table = table_for(game, game.words, game.answers)
        self.legality = Legality(game)
        self.words = np.array(game.words, object)
        self.guess_numbers = {word: number for number, word in enumerate(game.words)}
        self.target_numbers = {word: number for number, word in enumerate(game.answers)}

    def numbers(self, guesses: Iterable[str]) -> Array:
        return np.sort([self.guess_numbers[word] for word in guesses])


_index = lru_cache(maxsize=2)(_Index)
