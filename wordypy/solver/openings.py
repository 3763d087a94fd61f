"""Which openings are worth a search, most promising first."""

from itertools import chain

import numpy as np

from wordypy.solver.board import Board
from wordypy.solver.position import NO_CUT_OFF, Position
from wordypy.solver.scan import Scan
from wordypy.solver.table import spell

# So many of the openings that split best are also ranked by their danger.
_RANKED_BY_DANGER = 300
# Each green makes a group so many times as dangerous, up to a limit. Tuned on words.txt.
_DANGER_PER_GREEN = 6
_MOST_GREENS = 5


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
