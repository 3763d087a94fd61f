"""Finds the line at which a bot misreads a picture of its feedback."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from types import FrameType
from typing import Any

from wordypy.diagnosis.follow import Follower, Sighting
from wordypy.diagnosis.program import Place
from wordypy.diagnosis.repairs import find_repair
from wordypy.diagnosis.trials import TimeIsUp, TrialGame, Trials
from wordypy.games.patterns import ABSENT, GREEN, YELLOW
from wordypy.interfaces.picture import USUAL_SPEC, draw, tile_colours
from wordypy.interfaces.picture_contract import rows


class Readings(Trials):
    """In each of these trials a bot only reads one picture. The target is its guess and pattern."""

    def take_turns(self, trial: TrialGame, feedback: Any) -> None:
        guess, pattern = trial.target
        letters = list(trial.bot._process_image(guess, draw(guess, pattern)))
        trial.guess = "".join(
            GREEN if each.is_in_correct_place() else YELLOW if each.is_in_word() else ABSENT
            for each in letters
        )
        if "".join(each.letter for each in letters).upper() != guess:
            trial.problem = "no_guess"
        elif trial.guess != pattern:
            trial.problem = "misread"


class _PixelFollower(Follower):
    """Also notes the colours that the bot takes from the picture, and the line that takes each."""

    def __init__(self, trials: Trials) -> None:
        super().__init__(trials, None)
        self.colours: dict[str, Place] = {}

    def __call__(self, trial: TrialGame, frame: FrameType, event: str, value: Any) -> None:
        # A helper's argument comes from the line that called it, which is still the last line.
        for each in frame.f_locals.values() if self.last else ():
            with suppress(TypeError, ValueError):
                if len(each) in (3, 4) and self.last:
                    self.colours.setdefault("#" + bytes(list(each[:3])).hex().upper(), self.last)
        super().__call__(trial, frame, event, value)


def misreading(trials: Readings) -> Iterator[Sighting]:
    """What to add to the account of a misread picture, and the line to name, if one is found."""
    answers = trials.game.answers
    pictures = rows("".join(sorted(set("".join(answers)))), len(answers[0]))
    readings = [TrialGame(row, 0) for row in pictures]
    if not (wrong := next((each for each in map(trials.again, readings) if each.problem), None)):
        return
    trials.again(wrong, follower := _PixelFollower(trials))
    trials.limit_steps()
    with suppress(TimeIsUp):
        if repair := find_repair(trials, [wrong, *readings], list(follower.ran)):
            yield Sighting("misread", repair.proof, repair.place, is_certain=True)
            return
    statements = trials.program.statements
    if wrong.problem != "misread":
        returns = [p for p in follower.ran if isinstance(statements.get(p), ast.Return)]
        if place := follower.raised_at or (returns[-1] if returns else None):
            yield Sighting("misread", f"The reading ended at line {place.number}.", place)
    elif follower.colours.keys() != {tile_colours(USUAL_SPEC)[mark] for mark in wrong.target[1]}:
        for place in list(follower.colours.values())[:1]:
            yield Sighting("misread", f"Line {place.number} takes the pixel.", place)
