"""The word game whose feedback is a count of the letters in place."""

from wordypy.errors import InputError
from wordypy.games.word_game import WordGame


class MatchGame(WordGame[int]):
    """Guess a word, and learn how many letters are in the right place."""

    kind = usual_rules = "match"
    bot_prefix = "match_"
    solver_bots = ("minimax", "entropy")
    reference_bots = ("first", *solver_bots)
    standard_bot = "first"

    @property
    def told(self) -> str:
        return "a whole number: how many letters of that guess are in the right place."

    def show(self, feedback: int) -> str:
        return f"{feedback} of {self.length} in place"

    def read_feedback(self, guess: str, text: str) -> int:
        if text not in map(str, range(self.length + 1)):
            raise InputError(f"the count must be from 0 to {self.length}.")
        return int(text)
