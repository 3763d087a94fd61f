"""The requirement checks. They ask for the written rules, and no more."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from wordypy.engine import GameEngine, Play
from wordypy.execution.backend import Limits, Reply
from wordypy.execution.launch import Playable, bot_name, open_player
from wordypy.games import AnyGame, LetterGame, WordGame
from wordypy.grading.diagnosis.faults import came_up_empty
from wordypy.grading.grader import grade_bot
from wordypy.grading.observer import Progress
from wordypy.grading.replay import play_game
from wordypy.grading.results import Check, Checks
from wordypy.grading.settings import Settings
from wordypy.grading.small_games import fair_game, small_game
from wordypy.grading.walk import OUT_OF_TIME
from wordypy.interfaces.letter_contract import NO_LETTER, letter_problem

TITLES = {
    "loads": "The bot loads and makes a first guess",
    "letter": "Its Letter class, if it has one, meets the contract",
    "word_list": "It guesses only from the list that it is given",
    "legal": "It plays every game by the rules",
    "adapts": "It adapts, and wins a fair share of a small list",
    "last_feedback": "It takes the feedback for a winning guess",
}
CHECK_CODES = tuple(TITLES)

SEED = 0
UNSEEN_WORDS = 30
UNSEEN_STEP = 3  # Every third of those words is a target.

_HINTS = {
    "crash": "Read the error, and the line of your code that it names.",
    "empty": "The bot has no word left. Print its list after each guess. Are the words in "
    "capitals, as Letters are? Is each getter called, with ()? Does a yellow letter stay allowed?",
    "shape": "make_guess must end with `return` and one guess.",
    "timeout": "Look for a loop that cannot end, such as drawing words until one fits.",
    "rules": "Remember each clue in record_guess_results, and let make_guess choose only from "
    "the words that fit them all.",
    "list": "Let your constructor take the path of the word file, read that file, and keep its "
    "words on `self`, not on the class. Even a favourite first guess must be in that list.",
    "range": "Take the range from `game.low` and `game.high` in start(self, game).",
}


class _Failure(NamedTuple):
    reason: str
    hint: str


def check_bot(
    bot: Playable,
    settings: Settings,
    progress: Progress | None = None,
    *,
    require_letter: bool = False,
) -> Checks:
    """Run the checks in order. One cause fails once: after it, a check passes or is skipped."""
    exam = _Exam(bot, replace(settings, seed=SEED), progress, require_letter)
    checks: list[Check] = []
    failed: Check | None = None
    for code, title in TITLES.items():
        stage: Callable[[], _Failure | None] = getattr(exam, code)
        cannot_run = failed is not None and failed.code == "loads"
        failure = None if cannot_run else stage()
        if failed and (cannot_run or failure):
            checks.append(Check(code, title, "skipped", f"First mend this: {failed.title}."))
        elif failure:
            checks.append(failed := Check(code, title, "failed", *failure))
        else:
            checks.append(Check(code, title, "passed"))
    return Checks(bot_name(bot), checks, exam.advice, exam.isolation, exam.messages)


class _Exam:
    """One method for each check, named by its code."""

    def __init__(
        self, bot: Playable, settings: Settings, progress: Progress | None, require_letter: bool
    ) -> None:
        self.advice: list[str] = []
        self.isolation: list[str] = []
        self.messages: list[str] = []
        self._bot = bot
        self._settings = settings
        self._game = settings.game
        self._progress = progress
        self._require_letter = require_letter
        self._began = time.monotonic()
        self._letter_test = Reply()
        self._fair_games: list[tuple[Play, Reply]] = []

    def loads(self) -> _Failure | None:
        with open_player(self._bot, self._game, self._limits(), copy=self._settings.copy) as player:
            opening = player.move(self._settings.lot_seed(0), (), self._limits().move_time)
            self.isolation, self.messages = player.backend.isolation, opening.notes
            if opening.failure == "not_loaded":
                return _Failure(opening.reason, "Mend that, and run the checks again.")
            if opening.failure in ("crash", "timeout"):
                return _Failure(opening.reason, _HINTS[opening.failure])
            if isinstance(self._game, LetterGame):
                problem, reply = player.call(letter_problem, limit=self._limits().move_time)
                self._letter_test = Reply(reason=reply.reason or problem)
        return None

    def letter(self) -> _Failure | None:
        problem = self._letter_test.reason
        if not problem or (problem == NO_LETTER and not self._require_letter):
            return None
        return _Failure(
            problem,
            "Letter(letter) keeps `letter`, and starts `in_word` and `in_correct_place` as False. "
            "is_in_word() and is_in_correct_place() return those two.",
        )

    def word_list(self) -> _Failure | None:
        game = small_game(self._game, UNSEEN_WORDS)
        words = game.words if isinstance(game, WordGame) else ()
        upper = [play for play, _ in self._play_small(game, words, UNSEEN_STEP)]
        for play in upper:
            # Going wrong in other ways, later in a game, is for the next check to report.
            if not play.guesses or (play.rejected and play.rejected not in game.answers):
                setting = "a made-up list" if words else f"the range from {game.answers[0]}"
                reason = f"Given {setting}:\n{play.reason}"
                is_shapeless = play.outcome == "illegal_guess" and play.rejected is None
                cause = "range" if not words else "shape" if is_shapeless else "list"
                return _Failure(reason, _HINTS[cause])
        if not words or any(play.reason for play in upper):
            return None
        lower_case = [word.lower() for word in words]
        lower = [play for play, _ in self._play_small(game, lower_case, UNSEEN_STEP)]
        broken = next((_tell_game(play) for play in lower if play.reason), "")
        if broken or _wins(lower) * 2 < _wins(upper):
            return _Failure(
                f"It plays a list in capitals, but not that list in lower case. {broken}".strip(),
                "Guesses and Letters come back in capitals, so call .upper() on each word.",
            )
        return None

    def legal(self) -> _Failure | None:
        settings = replace(self._settings, limits=self._limits())
        result = grade_bot(self._bot, settings, self._progress, for_checking=True)
        broken = [play for play in result.plays if play.reason not in ("", OUT_OF_TIME)]
        if not broken:
            self.advice = [
                f"It {_HABITS[fault.code]} in some games. The rules allow that, but it costs wins."
                for fault in result.faults
                if fault.code in _HABITS
            ]
            return None
        play = min(broken, key=lambda play: (play.outcome == "unplayed", len(play.guesses)))
        cause = {"illegal_guess": "rules", "crash": "crash"}.get(play.outcome, "timeout")
        return _Failure(_tell_game(play), _HINTS["empty" if came_up_empty(play) else cause])

    def adapts(self) -> _Failure | None:
        game = fair_game(self._game)
        self._fair_games = self._play_small(game, getattr(game, "words", ()))
        plays = [play for play, _ in self._fair_games]
        needed = (len(game.answers) + 1) // 2
        if _wins(plays) >= needed:
            return None
        return _Failure(
            f"With only {len(game.answers)} possible targets it won {_wins(plays)}, and needs "
            f"{needed}. {_tell_game(next(play for play in plays if not play.won))}",
            "Never make the same guess twice, and drop the words that the feedback rules out.",
        )

    def last_feedback(self) -> _Failure | None:
        if not any(play.won for play, _ in self._fair_games):
            return _Failure("It won no game.", "Mend the checks above first.")
        for play, last_reply in self._fair_games:
            if play.won and last_reply.failure:
                return _Failure(
                    f"Told that {play.target} was right:\n{last_reply.reason}",
                    "record_guess_results is called after the winning guess too, when no other "
                    "word may be left. Choose the next guess in make_guess, not there.",
                )
        return None

    def _play_small(
        self, game: AnyGame, handed: Sequence[str], step: int = 1
    ) -> list[tuple[Play, Reply]]:
        """A few whole games, each with a fresh bot. `words.txt` stays the usual list."""
        limits, engine = self._limits(), GameEngine()
        usual_words = getattr(self._game, "words", ())
        games = []
        with open_player(
            self._bot,
            game,
            limits,
            copy=self._settings.copy,
            handed=handed,
            usual_words=usual_words,
        ) as player:
            for index, target in enumerate(game.answers[::step]):
                engine.host(game, target)
                games.append(play_game(player, engine, SEED + index, limits.move_time))
                if games[-1][1].failure in ("timeout", "not_loaded"):
                    break
        return games

    def _limits(self) -> Limits:
        """A deadline covers all the checks together."""
        limits = self._settings.limits
        if limits.deadline is None:
            return limits
        return replace(limits, deadline=limits.deadline - (time.monotonic() - self._began))


_HABITS = {
    "dropped_green": "dropped a green",
    "reused_absent": "reused an absent letter",
    "ignored_yellow": "ignored a yellow",
    "retried_yellow": "retried a yellow in the same place",
    "repeated_guess": "repeated a guess",
}


def _wins(plays: Sequence[Play]) -> int:
    return sum(play.won for play in plays)


def _tell_game(play: Play) -> str:
    guesses = ", ".join(map(str, play.guesses)) or "nothing"
    then = f", and then:\n{play.reason}" if play.reason else "."
    return f"With the target {play.target} it guessed {guesses}{then}"
