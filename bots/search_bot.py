"""Rung 7: look ahead to the end of every game."""

from wordypy import Bot, Letter, LetterGame
from wordypy.solver import good_tree


class SearchBot(Bot):
    """Follows a tree that was planned in advance: a guess, and a branch for each pattern.

    The best split now can lead to a trap later, such as BILLS, FILLS, GILLS and HILLS with four
    greens locked. A search sees that coming, because it judges a guess by how the games end:

        cost(candidates) = len(candidates) + min over guesses of sum(cost(group) for its groups)

    The tree for words.txt takes a long search, so it is kept in search_tree.json, with the
    command that made it. Any other game gets a quick search.
    """

    def start(self, game: LetterGame) -> None:
        self.game = game
        self.tree = good_tree(game)

    def make_guess(self) -> str:
        return self.tree.guess

    def record_guess_results(self, guess: str, guess_results: list[Letter]) -> None:
        pattern = self.game.pattern(guess_results)
        if pattern in self.tree.branches:  # There is no branch once the game is over.
            self.tree = self.tree.branches[pattern]
