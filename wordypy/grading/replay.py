"""One game, turn by turn, through the engine."""

from collections.abc import Callable

from wordypy.engine import GameEngine, Play
from wordypy.errors import IllegalGuessError
from wordypy.execution.backend import Reply
from wordypy.execution.player import Player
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
            return Play(engine.target, outcome, engine.prev_guesses, reply.reason), reply
        try:
            engine.guess(reply.guess)
        except IllegalGuessError as error:
            guesses = engine.prev_guesses
            return Play(engine.target, "illegal_guess", guesses, str(error), reply.guess), reply
        on_turn()
