"""Finds the line at which a bot misreads a picture of its feedback."""

import ast
from contextlib import suppress
from types import FrameType
from typing import Any

from wordypy.diagnosis.colours import plain_feedbacks
from wordypy.diagnosis.follow import Follower, Lead, Sighting
from wordypy.diagnosis.oddities import oddity
from wordypy.diagnosis.program import Place, head_of
from wordypy.diagnosis.reactions import Reactions
from wordypy.diagnosis.repairs import find_repair
from wordypy.diagnosis.trials import READER, TimeIsUp, TrialGame, Trials
from wordypy.diagnosis.unused import unread_store
from wordypy.games.patterns import ABSENT, GREEN, YELLOW
from wordypy.interfaces.picture import USUAL_SPEC, draw, tile_colours
from wordypy.interfaces.picture_contract import colour_problem, rows


class Readings(Trials):
    """In each of these trials a bot only reads one picture. The target is its guess and pattern."""

    unwatched = ""
    hides_letters = False  # Are the tiles drawn without their letters?

    def take_turns(self, trial: TrialGame, feedback: Any) -> None:
        """Given `feedback`, the whole picture is of that one colour, with no letters or gaps."""
        guess, pattern = trial.target or (self.game.answers[0], feedback)
        picture = draw(" " * len(guess) if self.hides_letters else guess, pattern)
        if feedback:
            picture.paste(tile_colours(USUAL_SPEC)[pattern[0]], (0, 0, *picture.size))
        trial.method = READER
        trial.history.append((guess, pattern))
        letters = list(trial.bot._process_image(guess, picture))
        trial.method = "make_guess"  # What runs from here on stores nothing.
        trial.guess = "".join(
            GREEN if each.is_in_correct_place() else YELLOW if each.is_in_word() else ABSENT
            for each in letters
        )
        if "".join(each.letter for each in letters).upper() != guess:
            trial.problem = "no_guess"
        elif trial.guess != pattern:
            trial.problem = "misread"


def misreading(trials: Readings, hint: str) -> Sighting | None:
    """What to add to the account of a misread picture, with the line or the function to name."""
    answers = trials.game.answers
    pictures = rows("".join(sorted(set("".join(answers)))), len(answers[0]))
    readings = [TrialGame(row, 0) for row in pictures]
    if not (wrong := next((each for each in map(trials.again, readings) if each.problem), None)):
        return None
    sighting = Sighting("misread", "")
    if lead := oddity(trials, [wrong]):
        return sighting.at(lead)._replace(is_certain=True)
    trials.again(wrong, follower := _PixelFollower(trials))
    trials.limit_steps()
    lead = _lead(trials, wrong, follower, hint)
    with suppress(TimeIsUp):
        if repair := find_repair(trials, [wrong, *readings], list(follower.ran)):
            return Sighting("misread", f"{hint} {repair.proof}", repair.place, is_certain=True)
    return sighting.at(lead)


def _lead(trials: Readings, wrong: TrialGame, follower: "_PixelFollower", hint: str) -> Lead | None:
    program = trials.program
    if follower.raised_at and wrong.problem == "crash":
        return Lead(follower.raised_at, f"The reading ended at line {follower.raised_at.number}.")
    # If plain pictures are read rightly, the colours are understood and the place is wrong.
    plain = Reactions(trials, plain_feedbacks(trials.game))
    missed = [colour for colour, each in plain.to.items() if each.game.problem]
    if not missed:
        trials.hides_letters = True
        misses_the_tile = bool(trials.again(wrong).problem)
        trials.hides_letters = False
        if place := follower.where_pixel_is_chosen(misses_the_tile):
            return Lead(place, f"{hint} Line {place.number} chooses the pixel.")
    if lead := unread_store(program, plain, missed):
        return lead
    converter = program.start_of_method("_tuple_to_str")
    function = program.function_at(converter) if converter else None
    own_lines = [
        each for each in follower.ran if function and program.function_at(each) is function
    ]
    if own_lines and (problem := colour_problem(wrong)):
        return Lead(own_lines[0], problem, is_function=len(own_lines) > 1)
    reader = program.start_of_method(READER)
    return Lead(reader, hint, is_function=True) if reader else None


class _PixelFollower(Follower):
    """Also notes the lines that name the picture, or anything of a library's that comes of it."""

    def __init__(self, trials: Trials) -> None:
        super().__init__(trials, None)
        self._looks: dict[Place, None] = {}

    def __call__(self, trial: TrialGame, frame: FrameType, event: str, value: Any) -> None:
        super().__call__(trial, frame, event, value)
        if event == "line" and self.last:
            for name in self._trials.program.names_at(self.last):
                held = self.values.get(name)
                is_array = getattr(held, "ndim", 0) > 1
                if is_array or hasattr(held, "getpixel") or "PixelAccess" in type(held).__name__:
                    self._looks[self.last] = None

    def where_pixel_is_chosen(self, misses_the_tile: bool) -> Place | None:
        """The line that finds the tile, if that is missed, or else the last to move in it."""
        lines: list[Place] = []
        for place in reversed(self._looks):
            lines += [place, *self._origins(place)]
        operator = ast.Mult if misses_the_tile else ast.operator
        for place in lines:
            if self._uses(place, operator):
                return self._step_of(place) if misses_the_tile else place
        return next(iter(lines), None)

    def _step_of(self, place: Place) -> Place:
        """The line that sets what this one multiplies by, or else this one."""
        for node in ast.walk(self._trials.program.statements[place]):
            if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
                for factor in (node.left, node.right):
                    origin = self.set_at.get(ast.unparse(factor))
                    if origin and origin in self._origins(place):
                        return origin
        return place

    def _origins(self, place: Place) -> list[Place]:
        """The assignments that gave this line its numbers."""
        program = self._trials.program
        numbers = (
            n for n in program.names_at(place) if type(self.values.get(n)) in (int, float, tuple)
        )
        origins = {self.set_at[name] for name in numbers} - {place}
        return sorted(
            each
            for each in origins
            if isinstance(program.statements.get(each), ast.Assign | ast.AugAssign)
        )

    def _uses(self, place: Place, operator: type[ast.operator]) -> bool:
        statement = self._trials.program.statements.get(place) or ast.Pass()
        return any(isinstance(node, operator) for node in ast.walk(head_of(statement)))
