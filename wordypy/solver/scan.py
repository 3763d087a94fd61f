"""Which guesses to try first, from one look at how many groups each makes in a position."""

from itertools import chain

import numpy as np

from wordypy.solver.board import Board
from wordypy.solver.groups import count_groups, group_sizes
from wordypy.solver.position import NO_CUT_OFF, Position, least_cost
from wordypy.solver.table import Array, spell

# A search of limited width scans only a shortlist, unless there are so few candidates that a full
# scan is as cheap.
_FEW_CANDIDATES = 14
_SHORTLIST_PER_WIDTH = 100
# At least so many of the most promising guesses are put in a more careful order.
_CAREFUL = 100
# In that order, one more group makes up for leaving so many more candidates on average.
_CANDIDATES_PER_GROUP = 0.5
# So many of the openings that split best are also ranked by their danger.
_RANKED_BY_DANGER = 300
# Each green makes a group so many times as dangerous, up to a limit. Tuned on words.txt.
_DANGER_PER_GREEN = 6
_MOST_GREENS = 5


class Scan:
    """Making a scan raises the position's floor, and solves the position if that is enough.

    Its arrays have one column for each of `guesses`.
    """

    def __init__(self, board: Board, position: Position, width: int | None) -> None:
        self.position = position
        candidates, count = position.candidates, len(position.candidates)
        self.guesses = legal = board.legality.legal(position.demands)
        short = _SHORTLIST_PER_WIDTH * (width or len(legal))
        if count > _FEW_CANDIDATES and len(legal) > 2 * short and board.shortlist:
            self.guesses = board.shortlist.pick(candidates, legal, short)
        self.codes = board.codes(candidates, self.guesses)
        self.groups = count_groups(self.codes)
        self._own = own = self.guesses.searchsorted(candidates)  # The candidates' own columns.

        best_candidate = int(own[self.groups[own].argmax()])
        best_of_all = int(self.groups.argmax())
        most_groups = int(self.groups[best_of_all])
        # Later positions have fewer candidates and fewer legal guesses, so they split no better.
        self._branching = count
        if self.guesses is legal:
            position.most_groups = most_groups
            self.groups[own] -= 1  # A win leads nowhere.
            self._branching = int(self.groups.max())
            self.groups[own] += 1

        floor, column = min((self.floor(best), best) for best in (best_candidate, best_of_all))
        position.floor = max(position.floor, floor)
        position.is_scanned = True
        # If the guess leaves no choice to make later, its floor is its cost.
        if position.attempts == 2 or self.groups[column] >= count - 1:
            position.guess = self.guesses.item(column)

    def floor(self, column: int) -> int:
        """The least that the position can cost after the guess in this column."""
        candidates = self.position.candidates
        is_candidate = self.guesses.item(column) in candidates
        groups = self.groups.item(column)
        attempts = self.position.attempts
        return least_cost(len(candidates), attempts, groups, is_candidate, self._branching)

    def ideals(self) -> Array:
        """What each guess would cost if no group that it makes had any excess."""
        ideals = np.subtract(3 * len(self.position.candidates), self.groups, dtype=np.int64)
        ideals[self._own] -= 1
        return ideals

    def order(self, cut_off: int, width: int | None) -> Array:
        """The columns that might cost less than the cut-off, most promising first.

        Neither their order nor the choice of the first `width` depends on the cut-off.
        """
        ideals, count = self.ideals(), len(self.position.candidates)
        careful = max(_CAREFUL, 3 * (width or 0))
        is_wanted = self.groups > 1  # A guess that tells nothing is never the best.
        if not width:
            is_wanted &= ideals < cut_off
        elif len(ideals) > careful:
            is_wanted &= ideals <= np.partition(ideals, careful)[careful]
        columns = is_wanted.nonzero()[0]
        narrow = np.min_scalar_type(3 * count)  # Small integers sort in linear time.
        columns = columns[ideals[columns].astype(narrow).argsort(kind="stable")]
        if len(first := columns[:careful]) > 1:
            sizes = group_sizes(self.codes.take(first, axis=1))
            squares = np.square(sizes, dtype=np.int64).sum(axis=0)
            promise = squares + _CANDIDATES_PER_GROUP * count * ideals[first]
            first[:] = first[promise.argsort(kind="stable")]
        return columns[:width]


def rank_openings(board: Board, wanted: int | None) -> list[int]:
    """The `wanted` most promising openings; for None, all that could be the best."""
    if len(board.answers) == 1 or board.game.attempts == 1:
        return [0]  # Any answer wins one game, and no guess can win more.
    scan = Scan(board, Position(board.answers, board.game.attempts, demands=0, floor=0), wanted)
    if (guess := scan.position.guess) is not None:
        return [guess]  # The scan alone has found the best.

    def by_split(count: int | None) -> list[int]:
        return list(map(int, scan.guesses[scan.order(NO_CUT_OFF, count)]))

    if not board.legality.keeps_greens:
        return by_split(wanted)
    # The openings that split best tend to lock common letters in their usual places. On a short
    # list that is safe, and on a long one it loses games, so take turns with safer ones.
    splitters = by_split(wanted and max(wanted, _RANKED_BY_DANGER))
    safest = _by_danger(board, splitters[:_RANKED_BY_DANGER])
    in_turn = chain.from_iterable(zip(splitters, safest, strict=False))
    return list(dict.fromkeys(chain(in_turn, splitters)))[:wanted]


def _by_danger(board: Board, guesses: list[int]) -> list[int]:
    """A large group is dangerous, the more so if greens leave few places free to tell it apart."""
    guesses = sorted(guesses)
    letters = spell(board.words)
    answers = letters[:, : len(board.answers)]
    danger = {}
    for guess, codes in zip(guesses, board.codes(board.answers, np.array(guesses)).T, strict=True):
        _, member, sizes = np.unique(codes, return_index=True, return_counts=True)
        greens = (answers[:, member] == letters[:, [guess]]).sum(axis=0, dtype=np.int64)
        weights = _DANGER_PER_GREEN ** np.minimum(greens, _MOST_GREENS)
        danger[guess] = int((sizes**3 * weights).sum())
    return sorted(guesses, key=danger.__getitem__)
