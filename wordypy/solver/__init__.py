"""Good guesses and best strategies, for the letter games and the match game."""

from wordypy.solver.choose import RatedGuess, best_guess, rank_guesses

__all__ = ["RatedGuess", "best_guess", "rank_guesses"]
