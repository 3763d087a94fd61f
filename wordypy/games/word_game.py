"""A game that is played on a word list, by built-in rules or by those of a file."""

import reprlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, reduce
from itertools import compress
from operator import and_
from typing import Any, ClassVar, TypeVar

from wordypy.errors import IllegalGuessError, InputError, RulesError
from wordypy.games.base import AnyGame, Feedback, Game, History, grouped
from wordypy.games.built_in import BUILT_IN
from wordypy.games.demands import Demand, demands_after
from wordypy.games.guarded_rules import guarded, rules_in
from wordypy.games.rules import Rules
from wordypy.text import counted

_MOST_LISTED = 10

SameGame = TypeVar("SameGame", bound="WordGame[Any]")


@dataclass(frozen=True, eq=False)
class WordGame(Game[str, Feedback]):
    """A game whose guesses are `words` and whose targets are `answers`, all in upper case."""

    kind = "letter"
    usual_rules = "wordypy"
    bot_prefix = ""
    noun = "word"
    solver_bots: ClassVar[tuple[str, ...]] = ("minimax", "entropy", "search")
    reference_bots = ("random", "first", "consistent", "frequency", *solver_bots)
    standard_bot = "consistent"

    answers: tuple[str, ...]
    words: tuple[str, ...]
    also_legal: tuple[str, ...] = field(default=(), kw_only=True)  # Though no bot is given them.
    is_private: bool = field(default=False, kw_only=True)
    # The turns that came before, if this is the rest of another game. See `after`.
    past: tuple[tuple[str, Feedback], ...] = field(default=(), kw_only=True)

    @property
    def book(self) -> Rules:
        """The rules themselves. `rules` is only their name."""
        return rules_in(self.file) if self.file else BUILT_IN[self.rules]

    @property
    def length(self) -> int:
        """The number of letters in every word."""
        return len(self.words[0])

    @property
    def listed_words(self) -> tuple[str, ...]:
        return self.words

    @property
    def accepted_words(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.words, *self.also_legal)))

    @property
    def letters(self) -> str:
        return self.alphabet.letters

    def with_words(
        self: SameGame,
        words: Sequence[str],
        answers: Sequence[str] | None = None,
        attempts: int | None = None,
    ) -> SameGame:
        """The same rules on another list. Answers can always be guessed."""
        answers = tuple(words if answers is None else answers)
        words = tuple(dict.fromkeys((*words, *answers)))
        attempts = attempts or self.attempts
        return replace(self, words=words, answers=answers, attempts=attempts, also_legal=())

    def as_private(self: SameGame, public: AnyGame) -> SameGame:
        return replace(self, also_legal=public.listed_words, is_private=True)

    def without_secrets(self: SameGame) -> SameGame:
        return replace(self, answers=self.words, is_private=False) if self.is_private else self

    def after(self: SameGame, history: History[str, Any]) -> SameGame:
        """The rest of this game, as a game of its own."""
        candidates, attempts = self.candidates(history), self.attempts - len(history)
        if self.may_ban_candidates:
            rest = self.with_words(self.words, candidates, attempts)
            return replace(rest, past=(*self.past, *history))
        return self.with_words(self.legal_guesses(history), candidates, attempts)

    # Feedback

    def feedback(self, guess: str, target: str) -> Feedback:
        answer: Feedback = self.book.feedback(guess, target)
        return answer

    def partition(self, guess: str, candidates: Iterable[str]) -> dict[Feedback, Sequence[str]]:
        return grouped(self.book.feedback, guess, candidates)

    def narrow(self, candidates: Sequence[str], guess: str, feedback: Feedback) -> Sequence[str]:
        group = _remembered_partition(self, guess, tuple(candidates)).get(feedback, ())
        if self.file and len(group) > 1 and guess in group:
            # Others share the winning feedback, and the game goes on only if the guess was wrong.
            return tuple(word for word in group if word != guess)
        return group

    @staticmethod
    def pattern(guess_results: Any) -> Any:
        """The feedback that a bot was told: the reverse of `results`."""
        return guess_results

    # Legality

    def read_guess(self, guess: object) -> str:
        if not isinstance(guess, str):
            raise IllegalGuessError(f"A guess must be a string, not {reprlib.repr(guess)}.")
        word = self.alphabet.normalise(guess) or self.alphabet.normalise(guess.strip())
        if len(word) == len(self.words[0]):
            return word
        if not (text := guess.strip()):
            raise IllegalGuessError(f"The guess is empty; it needs {self.length} letters.")
        if not word:
            allowed = "the letters A to Z" if self.alphabet.letters == "a-z" else "letters"
            raise IllegalGuessError(f"{reprlib.repr(text)} must have only {allowed}.")
        raise IllegalGuessError(f"{reprlib.repr(text)} must have {self.length} letters.")

    def judge(self, guess: object, history: History[str, Feedback], *, listed: bool = True) -> str:
        word = self.read_guess(guess)
        if listed and word not in _listed(self):
            raise IllegalGuessError(f"{word} is not in the word list.")
        if reason := self.why_illegal(word, history):
            self.require_a_legal_guess(history)
            raise IllegalGuessError(reason)
        return word

    def why_illegal(self, word: str, history: History[str, Feedback]) -> str | None:
        """Why the rules forbid this word now, if they do."""
        ask = self.book.why_illegal
        return ask(word, (*self.past, *history)) if ask else None

    def allowed(self, words: Iterable[str], history: History[str, Feedback]) -> Iterator[str]:
        """Those of these words that may be guessed now. The rules are asked as each is wanted."""
        if self.file and self.book.why_illegal:
            return guarded(self.file).allowed(words, (*self.past, *history))
        return (word for word in words if not self.why_illegal(word, history))

    @property
    def may_ban_candidates(self) -> bool:
        """Nothing is known of a file's `why_illegal`. Built-in rules allow every candidate."""
        return bool(self.file and self.book.why_illegal)

    def demands(self, history: History[str, Any]) -> list[Demand]:
        """What built-in rules now ask of a guess."""
        return [demand for turn in history for demand in demands_after(self.book.demands, *turn)]

    def legal_guesses(self, history: History[str, Feedback]) -> Sequence[str]:
        """Every word that may be guessed now."""
        if self.may_ban_candidates:
            if legal := _allowed_one_by_one(self, tuple(history)):
                return legal
            raise self.dead_end(history)
        allowed = -1
        for guess, pattern in history:
            allowed &= _allowed_after(self, guess, pattern)
        return self.words if allowed == -1 else _selected(self, allowed)

    def choices(self, candidates: Sequence[str], history: History[str, Feedback]) -> Sequence[str]:
        """The candidates that may be guessed now. If none may, every word that may."""
        if not self.may_ban_candidates:
            return candidates
        return list(self.allowed(candidates, history)) or self.legal_guesses(history)

    def dead_end(self, history: History[str, Feedback]) -> RulesError:
        assert self.file
        turns = " ".join(f"{guess}={self.label(told)}" for guess, told in (*self.past, *history))
        when = f"after {turns}" if turns else "as the first guess"
        return self.file.error(f"why_illegal allows no word {when}. It must always allow one.")

    def require_a_legal_guess(self, history: History[str, Feedback]) -> None:
        if self.may_ban_candidates and not any(self.allowed(self.words, history)):
            raise self.dead_end(history)

    def try_rules(self, history: History[str, Feedback]) -> None:
        if self.file:
            self.candidates(history)
            self.legal_guesses(history)

    # Showing and describing

    def could_be(self, candidates: Sequence[str]) -> str:
        some = ", ".join(candidates[:_MOST_LISTED]) + (", ..." if candidates[_MOST_LISTED:] else "")
        return f"{counted(len(candidates), 'word')} could be it: {some}"

    @property
    def description(self) -> str:
        return self.book.description

    @property
    def goal(self) -> str:
        return f"a hidden {self.length}-letter word"

    @property
    def told(self) -> str:
        return f"exactly what `feedback(guess, target)` returns in `{self.rules}`."

    @property
    def examples(self) -> list[tuple[str, str]]:
        if not self.file:
            return []
        target = self.answers[len(self.answers) // 2]
        tried = self.words[:: max(len(self.words) // 40, 1)]
        by_feedback = {self.feedback(guess, target): guess for guess in tried if guess != target}
        return [(guess, target) for guess in by_feedback.values()][:4]

    @property
    def starter(self) -> str:
        return "own_rules" if self.file else self.kind

    def size(self) -> list[str]:
        sizes = [counted(len(self.words), "word")]
        if len(self.answers) < len(self.words):
            sizes.append(counted(len(self.answers), "possible answer"))
        return sizes

    def facts(self) -> dict[str, Any]:
        facts = super().facts() | {
            "words_sha256": words_hash(self.words),
            "answers_sha256": words_hash(self.answers),
            "letters": self.letters,
        }
        if self.file:
            facts["rules_sha256"] = words_hash([self.file.source])
        return facts

    def read_feedback(self, guess: str, text: str) -> Feedback:
        """The feedback to this guess that a person means by this text, as `label` writes it."""
        possible = {self.label(answer): answer for answer in self.partition(guess, self.answers)}
        for simplify in (str, _simplified):
            fitting = [label for label in possible if simplify(label) == simplify(text)]
            if len(fitting) == 1:
                return possible[fitting[0]]
        some = "; ".join(sorted(possible)[:6])
        raise InputError(f"no answer gives {guess} that feedback. It can get, for example: {some}.")

    def why_impossible(self, guess: str, feedback: Feedback) -> str:
        """Why no word at all, listed or not, could give this feedback. Empty if one may."""
        return ""

    def other_rules_that_fit(self, history: History[str, Feedback]) -> str:
        """A sentence, if clues that fit no answer were probably meant for other rules."""
        return ""

    def __repr__(self) -> str:
        return f"<{self.rules} game: {len(self.words)} words, {self.attempts} attempts>"


def words_hash(words: Sequence[str]) -> str:
    """The SHA-256 of a cleaned list, which does not depend on how its file was saved."""
    import hashlib  # It loads OpenSSL, which would slow down every fork of a bot.

    return hashlib.sha256("".join(f"{word}\n" for word in words).encode()).hexdigest()


def _simplified(text: str) -> str:
    return "".join(character for character in text.upper() if character not in " ()")


# None of these is kept on the game, whose attributes are saved with each copy of a bot.
@lru_cache(maxsize=16)
def _listed(game: WordGame[Any]) -> frozenset[str]:
    return frozenset(game.accepted_words)


# The grader tries each feedback to one guess in turn, and they all need the same partition.
@lru_cache(maxsize=256)
def _remembered_partition(
    game: WordGame[Any], guess: str, candidates: tuple[str, ...]
) -> dict[Any, Sequence[str]]:
    return game.partition(guess, candidates)


@lru_cache(maxsize=64)
def _allowed_one_by_one(
    game: WordGame[Any], history: tuple[tuple[str, Any], ...]
) -> tuple[str, ...]:
    return tuple(game.allowed(game.words, history))


@lru_cache(maxsize=1024)
def _allowed_by(game: WordGame[Any], demand: Demand) -> int:
    """One byte for each word, packed in a number, so that `&` combines demands all at once."""
    return int.from_bytes(bytes(map(demand.allows, game.words)), "little")


@lru_cache(maxsize=64)
def _allowed_after(game: WordGame[Any], guess: str, pattern: str) -> int:
    demands = demands_after(game.book.demands, guess, pattern)
    return reduce(and_, (_allowed_by(game, demand) for demand in demands), -1)


@lru_cache(maxsize=64)
def _selected(game: WordGame[Any], allowed: int) -> tuple[str, ...]:
    return tuple(compress(game.words, allowed.to_bytes(len(game.words), "little")))
