"""Whole games, each played by a fresh bot through the engine: no copy is ever made."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

from wordypy.engine import GameEngine, Play
from wordypy.errors import IllegalGuessError
from wordypy.execution.launch import Playable, bot_name, open_player
from wordypy.execution.messages import Moved
from wordypy.execution.player import Player
from wordypy.games import AnyGame
from wordypy.grading.rules_blame import blame_the_rules
from wordypy.grading.settings import Settings


@dataclass(frozen=True)
class Replay:
    """One game, with what the bot printed before each guess, and after the last."""

    name: str
    play: Play
    printed: list[str]
    notes: list[str]
    loaded: bool = True
    last_failure: str = ""  # How it failed on the feedback that ended the game, if it did.
    isolation: list[str] = field(default_factory=list)
    feedback: str = ""  # The name of the bot's interface.


def replay_game(
    bot: Playable,
    settings: Settings,
    target: object,
    player: Player | None = None,
) -> Replay:
    """The very game that a grade with these settings has. With no target, an adversary hosts."""
    engine, moves = GameEngine(), list[Moved]()
    engine.host(settings.game, target, adversary=target is None)
    seed = settings.lot_seed(0) if target is None else settings.seed_for(engine.target)
    with ExitStack() as opened:
        player = player or opened.enter_context(
            open_player(bot, settings.game, settings.limits, shows_output=True)
        )
        play, last = play_game(player, engine, seed, settings.limits.move_time, moves.append)
    chosen = bot.choice.notes if not isinstance(bot, type) and bot.choice else ()
    return Replay(
        bot_name(bot),
        play,
        [each.activity.printed for each in moves],
        list(dict.fromkeys([*chosen, *(note for each in moves for note in each.activity.notes)])),
        not player.loaded.failure,
        last.failure.reason if last.failure and engine.over else "",
        player.backend.isolation,
        player.loaded.report.interface,
    )


def play_game(
    player: Player,
    engine: GameEngine,
    seed: int,
    move_time: float,
    on_move: Callable[[Moved], None] = lambda moved: None,
) -> tuple[Play, Moved]:
    """Play the game that the engine hosts with a fresh bot, telling it even the last feedback.

    Returns the game and the bot's last answer, which may be a failure after the game was decided.
    """
    player.forget()
    while True:
        moved = player.move(seed, tuple(engine.history), move_time, ask=not engine.over)
        on_move(moved)
        if failure := moved.failure:
            blame_the_rules(engine.game, engine.history, failure, is_over=engine.over)
        if engine.over:
            return engine.result(), moved
        if failure:
            kind, guesses = failure.kind, engine.prev_guesses
            return Play(engine.target, kind, guesses, failure.reason, error=failure.error), moved
        try:
            engine.guess(moved.guess)
        except IllegalGuessError as error:
            engine.game.require_a_legal_guess(engine.history)
            guesses = engine.prev_guesses
            return Play(engine.target, "illegal_guess", guesses, str(error), moved.guess), moved


def play_games(
    player: Player,
    game: AnyGame,
    seeded: Iterable[tuple[int, Any]],
    move_time: float,
    seconds: float,
) -> Iterator[tuple[Play, Moved]]:
    """A game for each seed and target: the first, and then more for as long as `seconds` lasts."""
    engine, moves = GameEngine(), list[Moved]()
    for seed, target in seeded:
        engine.host(game, target)
        yield play_game(player, engine, seed, move_time, moves.append)
        spent = sum(each.activity.seconds for each in moves) + 2 * player.opening_seconds
        failure = moves[-1].failure
        if spent > seconds or (failure and failure.kind == "timeout"):
            return
