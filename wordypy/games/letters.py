"""The letter games: four rule sets, each a way to colour a guess and rules for the next one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import compress
from operator import and_
from typing import Any

from wordypy.errors import IllegalGuessError
from wordypy.games.base import History
from wordypy.games.demands import Demand, Rule, avoid_absent, hold_shown, keep_greens, never_repeat
from wordypy.games.patterns import ABSENT, GREEN, YELLOW, counted_pattern, membership_pattern
from wordypy.games.word_game import WordGame
from wordypy.letter import Letter


@dataclass(frozen=True)
class RuleSet:
    """How a guess is coloured, and what that demands of later guesses."""

    colour: Callable[[str, str], str]
    rules: tuple[Rule, ...]


RULE_SETS = {
    "wordypy": RuleSet(membership_pattern, (keep_greens,)),
    "course": RuleSet(membership_pattern, (keep_greens, never_repeat, avoid_absent)),
    "wordle": RuleSet(counted_pattern, ()),
    "hard": RuleSet(counted_pattern, (keep_greens, hold_shown)),
}


class LetterGame(WordGame[str]):
    """Guess a word, and learn a colour for each letter. Feedback is a pattern such as "G..Y."."""

    kind = "letter"

    def feedback(self, guess: str, target: str) -> str:
        return RULE_SETS[self.rules].colour(guess, target)

    def judge(self, guess: object, history: History[str, str], *, listed: bool = True) -> str:
        word = super().judge(guess, history, listed=listed)
        for demand in self.demands(history):
            if not demand.allows(word):
                raise IllegalGuessError(f"{word} {demand}.")
        return word

    def demands(self, history: History[str, str]) -> list[Demand]:
        """What the rules now ask of a guess."""
        return [demand for turn in history for demand in _demands(self.rules, *turn)]

    def legal_guesses(self, history: History[str, str]) -> Sequence[str]:
        allowed = -1
        for guess, pattern in history:
            allowed &= _allowed_after(self, guess, pattern)
        return self.words if allowed == -1 else _selected(self, allowed)

    def results(
        self, guess: str, feedback: str, make_letter: Callable[[str], Any] = Letter
    ) -> list[Letter]:
        letters = [make_letter(character) for character in guess]
        for letter, colour in zip(letters, feedback, strict=True):
            if colour != ABSENT:
                letter.in_word = True
            if colour == GREEN:
                letter.in_correct_place = True
        return letters

    @staticmethod
    def pattern(guess_results: Iterable[Letter]) -> str:
        """The pattern that these Letters spell: the reverse of `results`."""
        return "".join(
            GREEN if letter.in_correct_place else YELLOW if letter.in_word else ABSENT
            for letter in guess_results
        )


@lru_cache(maxsize=1024)
def _demands(rules: str, guess: str, pattern: str) -> list[Demand]:
    return [demand for rule in RULE_SETS[rules].rules for demand in rule(guess, pattern)]


@lru_cache(maxsize=1024)
def _allowed_by(game: LetterGame, demand: Demand) -> int:
    """One byte for each word, packed in a number, so that `&` combines demands all at once."""
    return int.from_bytes(bytes(map(demand.allows, game.words)), "little")


@lru_cache(maxsize=64)
def _allowed_after(game: LetterGame, guess: str, pattern: str) -> int:
    demands = _demands(game.rules, guess, pattern)
    return reduce(and_, (_allowed_by(game, demand) for demand in demands), -1)


@lru_cache(maxsize=64)
def _selected(game: LetterGame, allowed: int) -> tuple[str, ...]:
    return tuple(compress(game.words, allowed.to_bytes(len(game.words), "little")))
