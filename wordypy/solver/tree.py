"""A strategy, written out in full: a guess, and what to do after each feedback to it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from wordypy.errors import InputError
from wordypy.games import History, WordGame


@dataclass(frozen=True)
class Tree:
    """A winning feedback has no branch, and nor has any feedback to the last attempt."""

    guess: str
    branches: Mapping[Any, "Tree"] = field(default_factory=dict)

    def next_guess(self, history: History[str, Any]) -> str:
        """What this strategy guesses after those turns."""
        tree = self
        for guess, feedback in history:
            if guess != tree.guess or feedback not in tree.branches:
                raise InputError(f"This strategy has no move after {guess}={feedback}.")
            tree = tree.branches[feedback]
        return tree.guess

    def __deepcopy__(self, memo: object) -> "Tree":
        return self  # A tree never changes, so copies of a bot can share it.

    def __repr__(self) -> str:
        return f"<Tree: {self.guess}, then {len(self.branches)} branches>"


def count_wins(tree: Tree, game: WordGame[Any]) -> Counter[int]:
    """How many games the tree wins at each attempt, by the plain rules."""
    wins: Counter[int] = Counter()
    positions = [(tree, game.candidates([]), 1)]
    while positions:
        tree, candidates, attempt = positions.pop()
        for feedback, group in game.partition(tree.guess, candidates).items():
            if group[0] == tree.guess:
                wins[attempt] += 1
            elif attempt < game.attempts:
                positions.append((tree.branches[feedback], group, attempt + 1))
    return wins
