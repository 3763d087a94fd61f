"""Whole games, each played by a fresh bot through the engine: no copy is ever made."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from wordypy.engine import GameEngine, Play
from wordypy.errors import IllegalGuessError
from wordypy.execution.backend import Reply
from wordypy.execution.player import Player
from wordypy.games import AnyGame
from wordypy.grading.walk import OUTCOME_OF_FAILURE


def play_game(
    player: Player,
    engine: GameEngine,
    seed: int,
    move_time: float,
    on_reply: Callable[[Reply], None] = lambda reply: None,
    on_turn: Callable[[], None] = lambda: None,
) -> tuple[Play, Reply]:
    """Play the game that the engine hosts with a fresh bot, telling it even the last feedback.

    Returns the game and the bot's last reply, which may be a failure after the game was decided.
    """
    player.forget()
    while True:
        reply = player.move(seed, tuple(engine.history), move_time, ask=not engine.over)
        on_reply(reply)
        if engine.over:
            return engine.result(), reply
        if reply.failure:
            outcome = OUTCOME_OF_FAILURE[reply.failure]
            guesses = engine.prev_guesses
            return Play(engine.target, outcome, guesses, reply.reason, error=reply.error), reply
        try:
            engine.guess(reply.guess)
        except IllegalGuessError as error:
            guesses = engine.prev_guesses
            return Play(engine.target, "illegal_guess", guesses, str(error), reply.guess), reply
        on_turn()


def play_games(
    player: Player,
    game: AnyGame,
    seeded: Iterable[tuple[int, Any]],
    move_time: float,
    seconds: float,
) -> Iterator[tuple[Play, Reply]]:
    """A game for each seed and target: the first, and then more for as long as `seconds` lasts."""
    engine, replies = GameEngine(), list[Reply]()
    for seed, target in seeded:
        engine.host(game, target)
        yield play_game(player, engine, seed, move_time, replies.append)
        spent = sum(reply.seconds for reply in replies) + 2 * player.opening_seconds
        if spent > seconds or replies[-1].failure == "timeout":
            return
