"""How often `compare` calls two equal random bots different: `python -m benchmarks.compare`."""

import argparse
import random
from collections.abc import Sequence

from wordypy import Bot, Letter, LetterGame
from wordypy.evaluation.evaluate import evaluate
from wordypy.games import word_game
from wordypy.grading.compare import compare_results
from wordypy.grading.results import Result
from wordypy.grading.settings import Settings
from wordypy.words import read_words


class Forwards(Bot):
    """Guesses any word that fits."""

    def start(self, game: LetterGame) -> None:
        self.game = game
        self.candidates: Sequence[str] = game.answers

    def make_guess(self) -> str:
        return random.choice(self.candidates)

    def record_guess_results(self, guess: str, guess_results: list[Letter]) -> None:
        pattern = self.game.pattern(guess_results)
        self.candidates = self.game.narrow(self.candidates, guess, pattern)


class Backwards(Forwards):
    """Exactly as good, but with other luck under the same seed."""

    def make_guess(self) -> str:
        return self.candidates[-1 - random.randrange(len(self.candidates))]


def false_calls(runs: int, words: Sequence[str], attempts: int) -> int:
    game, calls = word_game("wordypy", words, attempts=attempts), 0
    for seed in range(runs):
        settings = Settings(game, seed, diagnose=False)
        results: list[Result] = [evaluate(bot, settings).result for bot in (Forwards, Backwards)]
        calls += compare_results(results[0], results[1], settings).better is not None
    return calls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=400)
    runs = parser.parse_args().runs
    # With three attempts, a short list loses enough games to try the test of wins too.
    calls = false_calls(runs, read_words().words[::30], attempts=3)
    print(f"Called different in {calls} of {runs} runs: {calls / runs:.1%}. The target is 5%.")


if __name__ == "__main__":
    main()
