"""What a check may go by, and what it gives."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple

from wordypy.engine import Play
from wordypy.errors import RulesError
from wordypy.execution.backend import Limits
from wordypy.execution.launch import Playable, open_player
from wordypy.execution.messages import Moved
from wordypy.games import AnyGame
from wordypy.games.small_games import fair_game, small_game
from wordypy.grading.replay import play_games
from wordypy.grading.results import CheckStatus, Misread, Result
from wordypy.grading.settings import Settings

UNSEEN_WORDS = 30
# A check plays its first game whatever that takes, and more only within this time.
CHECK_SECONDS = 10
MADE_UP_LOAD_SECONDS = 3
QUICK_SECONDS = 0.25


class Verdict(NamedTuple):
    status: CheckStatus = "passed"
    reason: str = ""
    hint: str = ""
    failed_share: float | None = None
    misread: Misread | None = None


class HasHungError(Exception):
    """A check would run a bot that has hung already. It is skipped, so that nobody waits again."""


@dataclass(frozen=True)
class Evidence:
    """What a check may go by. Only `graded` can hold private words: take counts from it alone."""

    playable: Playable
    settings: Settings  # With the public game.
    graded: Result
    public: Result  # The same, unless the list is private.
    played: list[Play]  # The public games, with any that an estimate leaves out.
    # Did it start only on the public list? Then `graded` is the public result too.
    fails_in_private: bool = False

    @property
    def bot(self) -> Playable:
        """For a check that runs it."""
        if self.has_hung:
            raise HasHungError
        return self.playable

    def play(
        self,
        game: AnyGame,
        seeded: Sequence[tuple[int, Any]],
        handed: Sequence[str] | None = None,
    ) -> list[tuple[Play, Moved]]:
        """A few whole games with fresh bots. `words.txt` stays the usual list."""
        limits, usual = self.settings.limits, self.settings.game.listed_words
        if usual and game.answers == small_game(self.settings.game, UNSEEN_WORDS).answers:
            limits = _impatient(limits)

        def games(limits: Limits, copy: str | None) -> Generator[tuple[Play, Moved], None, None]:
            with open_player(
                self.bot, game, limits, copy=copy, handed=handed, usual_words=usual
            ) as player:
                left = iter(seeded)
                while True:
                    try:
                        yield from play_games(player, game, left, limits.move_time, CHECK_SECONDS)
                        return
                    except RulesError:
                        # A list of our own may leave no legal word. That game is then left out.
                        if game is self.settings.game:
                            raise

        # A process for each game is most of what a quick bot costs. So one process tries them
        # all first, and is believed only if it finds nothing wrong.
        if self.settings.copy is None and not isinstance(self.bot, type):
            with closing(games(_hurried(limits), "deepcopy")) as tried:
                won = list(takewhile(_is_flawless, tried))
            if len(won) == len(seeded):
                return won
        return list(games(limits, self.settings.copy))

    @cached_property
    def fair_games(self) -> list[tuple[Play, Moved]]:
        game = fair_game(self.settings.game)
        return self.play(game, list(enumerate(game.answers))) if game else []

    @property
    def has_hung(self) -> bool:
        return self.settings.stop_at_hang and any(p.outcome == "timeout" for p in self.played)


def _is_flawless(game: tuple[Play, Moved]) -> bool:
    play, last_move = game
    return play.won and not last_move.failure


def _hurried(limits: Limits) -> Limits:
    return replace(
        limits,
        load_time=min(limits.load_time, QUICK_SECONDS),
        move_time=min(limits.move_time, QUICK_SECONDS),
    )


def _impatient(limits: Limits) -> Limits:
    """A bot may search a made-up list for ever. It is then tried on the real one, in full time."""
    return replace(limits, load_time=min(limits.load_time, MADE_UP_LOAD_SECONDS))


def call_beside(
    bot: Playable,
    settings: Settings,
    function: Callable[..., Any],
    *arguments: Any,
    more_time: float = 0,
    can_start: bool = True,
) -> tuple[Any, str]:
    """Run one of our functions beside a fresh bot, in the time of a move and `more_time`.

    Returns its value, and the reason if it failed. Nobody waits long for a bot that cannot start.
    """
    # On a short list, since a bot may be slow to load with the real one.
    for game in (small_game(settings.game, UNSEEN_WORDS), settings.game):
        limits = settings.limits if game is settings.game else _impatient(settings.limits)
        with open_player(bot, game, limits, copy=settings.copy) as player:
            failure = player.move(0, (), 0).failure
            is_last_try = game is settings.game or not can_start
            if not failure or failure.kind == "illegal_guess" or is_last_try:
                limit = settings.limits.move_time + more_time
                value, returned = player.call(function, *arguments, limit=limit)
                break
    return value, returned.failure.reason if returned.failure else ""
