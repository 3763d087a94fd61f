"""A good tree for any game, without a long wait: the shipped one, or a quick search."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from wordypy.errors import InputError
from wordypy.games import WordGame, word_game
from wordypy.solver.solving import solve
from wordypy.solver.strategy import read_tree
from wordypy.solver.tree import Tree
from wordypy.words import SHIPPED_WORDS

SHIPPED_TREE = Path(SHIPPED_WORDS).parent / "bots" / "search_tree.json"
QUICK_WIDTH = 5
QUICK_OPENINGS = 2


@lru_cache(maxsize=1)
def shipped_tree(game: WordGame[Any]) -> Tree | None:
    """The tree of a long search that comes with WordyPy, if it was made for this very game."""
    try:
        return read_tree(SHIPPED_TREE, game)
    except InputError:
        return None


def good_tree(game: WordGame[Any]) -> Tree:
    """The shipped tree if it was made for this very game, and otherwise that of a quick search."""
    return _good_tree(game.rules, game.words, game.answers, game.attempts)


# Remembered by content, because the engine makes a new Game for every game that it plays.
@lru_cache(maxsize=4)
def _good_tree(rules: str, words: tuple[str, ...], answers: tuple[str, ...], attempts: int) -> Tree:
    game = word_game(rules, words, answers, attempts)
    if tree := shipped_tree(game):
        return tree
    solution = solve(game, width=QUICK_WIDTH, openings=QUICK_OPENINGS)
    if solution.stopped_early:  # The search took a Ctrl-C for itself, but it was meant for us all.
        raise KeyboardInterrupt
    return solution.tree
