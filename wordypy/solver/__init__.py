"""Good guesses and best strategies, for any game that is played on a word list."""

from wordypy.solver.advice import good_tree
from wordypy.solver.choose import RatedGuess, best_guess, rank_guesses
from wordypy.solver.solving import Solution, solve
from wordypy.solver.strategy import Tree

__all__ = ["RatedGuess", "Solution", "Tree", "best_guess", "good_tree", "rank_guesses", "solve"]
