"""The rules of every game: feedback and legality. Each rule is written here, once."""

from collections.abc import Sequence
from typing import Any

from wordypy.alphabet import Alphabet
from wordypy.errors import InputError
from wordypy.games.base import AnyGame, Game, History, read_target
from wordypy.games.built_in import BUILT_IN
from wordypy.games.guarded_rules import rules_in
from wordypy.games.letters import LetterGame
from wordypy.games.match_game import MatchGame
from wordypy.games.number import Hint, NumberGame
from wordypy.games.rules_file import RulesFile
from wordypy.games.word_game import WordGame, words_hash

__all__ = [
    "FAMILIES",
    "RULES",
    "RULES_VERSION",
    "RULE_SETS",
    "USUAL_RANGE",
    "AnyGame",
    "Game",
    "Hint",
    "History",
    "LetterGame",
    "MatchGame",
    "NumberGame",
    "RulesFile",
    "WordGame",
    "number_game",
    "read_target",
    "word_game",
    "words_hash",
]

FAMILIES = {game.kind: game for game in (LetterGame, MatchGame, NumberGame)}
RULES = (*BUILT_IN, "number")
RULE_SETS = tuple(name for name in BUILT_IN if name != "match")  # Those that give colours.
# Raise this when a rule changes, so that results under the old rules can be told apart.
RULES_VERSION = 1

MAX_MATCH_LENGTH = 20
USUAL_RANGE = (1, 100)
MAX_RANGE = 10**18


def word_game(
    rules: str | RulesFile,
    words: Sequence[str],
    answers: Sequence[str] | None = None,
    attempts: int | None = None,
    alphabet: Alphabet | None = None,
) -> WordGame[Any]:
    """A game on normalised words of one length. Answers can always be guessed."""
    answers = tuple(words if answers is None else answers)
    words = tuple(dict.fromkeys((*words, *answers)))
    alphabet = alphabet or Alphabet.of(words)
    if isinstance(rules, RulesFile):
        from wordypy.games.rules_trial import tried  # A bot's process never needs this.

        file = tried(rules, words, answers)
        attempts = _attempts(attempts, rules_in(file).attempts)
        game_class = LetterGame if file.gives_patterns else WordGame
        return game_class(file.name, attempts, answers, words, alphabet=alphabet, file=file)
    if rules not in BUILT_IN:
        raise InputError(
            f"There are no rules called {rules!r}. Choose from {', '.join(RULES)}, "
            "or give a file whose name ends in .py."
        )
    attempts = _attempts(attempts, BUILT_IN[rules].attempts)
    if rules in RULE_SETS:
        return LetterGame(rules, attempts, answers, words, alphabet=alphabet)
    if len(words[0]) > MAX_MATCH_LENGTH:
        raise InputError(f"The match game takes words of at most {MAX_MATCH_LENGTH} letters.")
    return MatchGame(rules, attempts, answers, words, alphabet=alphabet)


def number_game(low: int, high: int, attempts: int | None = None) -> NumberGame:
    """A game on a range. By default it allows as many attempts as halving needs."""
    if low > high:
        raise InputError(f"The range {low} to {high} is empty: give the lower number first.")
    if max(abs(low), abs(high)) > MAX_RANGE:
        raise InputError(f"The range must lie within {-MAX_RANGE:,} to {MAX_RANGE:,}.")
    numbers = range(low, high + 1)
    return NumberGame("number", _attempts(attempts, len(numbers).bit_length()), numbers)


def _attempts(attempts: int | None, default: int) -> int:
    if attempts is not None and attempts < 1:
        raise InputError(f"A game needs at least 1 attempt, not {attempts}.")
    return attempts or default
