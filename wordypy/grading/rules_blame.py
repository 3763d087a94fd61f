"""Tells a fault of the game's rules file from a fault of the bot."""

from typing import Any

from wordypy.errors import RulesError
from wordypy.execution.messages import Failure
from wordypy.games import AnyGame, History


def blame_the_rules(
    game: AnyGame, history: History[Any, Any], failure: Failure, *, is_over: bool = False
) -> None:
    """Raise RulesError if it was because of the rules that the bot failed in this position."""
    if not game.file:
        return
    if failure.error == RulesError.__name__:  # In one of the game's helpers.
        raise RulesError(failure.reason.removeprefix(f"{failure.error}: "))
    if is_over:  # No guess is wanted, so none need be legal.
        return
    if failure.kind == "timeout" or game.file.name in failure.reason:  # A bot may import the file.
        game.try_rules(history)
    game.require_a_legal_guess(history)
