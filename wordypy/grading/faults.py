"""Names the habits that cost a bot games, from its games alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import ne
from statistics import median
from typing import Any, NamedTuple

from wordypy.engine import Play
from wordypy.execution.player import Turns
from wordypy.games import AnyGame
from wordypy.grading.habits import disregarded, has_colours, is_ruled_out
from wordypy.grading.results import Cause, Fault, Result

# If this share of a bot's probes are good, it is taken to mean the rest too: it may see further.
_DELIBERATE_SHARE = 0.8
_RIVALS, _MOST_CANDIDATES = 3, 40
# These mean a slip in the line itself, whatever has become of the bot's words.
_ERRORS_OF_A_TYPO = ("NameError", "AttributeError", "TypeError")

_Move = tuple[Turns, Any]  # A history, and the guess that followed it.


class _Slip(NamedTuple):
    """One guess that shows a fault."""

    code: str
    turn: int
    detail: str


def diagnose(game: AnyGame, plays: Sequence[Play]) -> list[Fault]:
    """The faults that the games show, the one that comes with most losses first."""
    by_code: dict[str, list[tuple[Play, _Slip]]] = {}
    for play, slip in _first_slips(game, plays):
        by_code.setdefault(slip.code, []).append((play, slip))
    return _in_order([_summarise(games) for games in by_code.values()])


def with_causes(result: Result, causes: list[Cause]) -> Result:
    """Add the causes, and the one fault that only a cause can show."""
    games = list(_ran_out(result.plays, causes))
    faults = _in_order([*result.faults, _summarise(games)]) if games else result.faults
    return replace(result, causes=causes, faults=faults)


def faults_by_target(
    game: AnyGame, plays: Sequence[Play], causes: Sequence[Cause] = ()
) -> dict[Any, dict[str, int]]:
    """For each game that shows a fault, the first turn that shows each, counted from 1."""
    turns: dict[Any, dict[str, int]] = {}
    for play, slip in (*_first_slips(game, plays), *_ran_out(plays, causes)):
        turns.setdefault(play.target, {})[slip.code] = slip.turn
    return turns


def _first_slips(game: AnyGame, plays: Sequence[Play]) -> Iterator[tuple[Play, _Slip]]:
    """Where each fault first shows in each game."""
    # In order, so that games which begin alike are neighbours and share their candidates.
    plays = sorted((p for p in plays if p.outcome != "unplayed"), key=lambda play: play.guesses)
    histories = [tuple((g, game.feedback(g, play.target)) for g in play.guesses) for play in plays]
    slips: dict[_Move, list[_Slip]] = {}
    for play, history in zip(plays, histories, strict=True):
        for move in _moves(play, history):
            if move not in slips:
                # The target fits every clue, so a winning guess needs no second look.
                slips[move] = [] if move[1] == play.target else list(_slips(game, *move))
    excused = _probes(game, [move for move, found in slips.items() if found])

    for play, history in zip(plays, histories, strict=True):
        seen = [
            slip
            for move in _moves(play, history)
            if move not in excused or move[1] == play.rejected
            for slip in slips[move]
        ]
        seen += _walked_family(game, play, history)
        first_of_each = {slip.code: slip for slip in reversed(seen)}
        yield from ((play, slip) for slip in first_of_each.values())


def came_up_empty(play: Play, causes: Sequence[Cause]) -> bool:
    """Did the game end with no guess, from a bot that was seen to cross off its target?

    The game alone cannot tell: an IndexError may come of an empty list, or of a wrong index.
    """
    return (
        any(cause.code == "target_dropped" for cause in causes)
        and play.outcome in ("crash", "timeout", "illegal_guess")
        and bool(play.guesses)
        and play.rejected is None
        and play.error not in _ERRORS_OF_A_TYPO
    )


def _ran_out(plays: Sequence[Play], causes: Sequence[Cause]) -> Iterator[tuple[Play, _Slip]]:
    for play in plays:
        if came_up_empty(play, causes):
            detail = f"The bot found no guess, though {play.target} still fitted every clue."
            yield play, _Slip("ran_out_of_candidates", len(play.guesses) + 1, detail)


def _in_order(faults: list[Fault]) -> list[Fault]:
    return sorted(faults, key=lambda fault: (-fault.lost, -fault.count, fault.code))


def _moves(play: Play, history: Turns) -> Iterator[_Move]:
    """Each guess after the first, with the history before it."""
    guesses = play.guesses if play.rejected is None else [*play.guesses, play.rejected]
    return ((history[:turn], guesses[turn]) for turn in range(1, len(guesses)))


def _slips(game: AnyGame, history: Turns, guess: Any) -> Iterator[_Slip]:
    """The clues that this guess disregards."""
    turn = len(history) + 1
    if any(guess == earlier for earlier, _ in history):
        yield _Slip("repeated_guess", turn, f"{guess} was already guessed.")
    elif has_colours(game) and isinstance(guess, str) and len(guess) == len(history[0][0]):
        for code, detail in disregarded(game, history, guess):
            yield _Slip(code, turn, f"{guess} {detail}.")


def _walked_family(game: AnyGame, play: Play, history: Turns) -> Iterator[_Slip]:
    """A lost game's last guesses, if each could have won and all missed in the same one place."""
    if play.outcome != "out_of_attempts" or not has_colours(game):
        return
    last_missed = list(map(ne, play.guesses[-1], play.target))
    if sum(last_missed) != 1:
        return
    family: list[str] = []
    for turn, guess in reversed(list(enumerate(play.guesses))):
        missed = list(map(ne, guess, play.target))
        if missed != last_missed or is_ruled_out(game, history[:turn], guess):
            break
        family.insert(0, guess)
    if len(family) > 1:
        detail = f"{', '.join(family)} and the target {play.target} differ in one letter."
        yield _Slip("walked_family", len(play.guesses) - len(family) + 1, detail)


def _summarise(games: list[tuple[Play, _Slip]]) -> Fault:
    play, slip = min(games, key=lambda g: (g[0].won, len(g[0].guesses), g[1].turn, g[0].target))
    lost = sum(not play.won for play, _ in games)
    return Fault(slip.code, len(games), lost, play.target, slip.turn, slip.detail)


def _probes(game: AnyGame, moves: Sequence[_Move]) -> set[_Move]:
    """Of these guesses, which all disregard a clue, those that do so to learn more.

    One is good if it splits the candidates as finely as a typical candidate would.
    """
    informative, good = set(), set()
    for move in moves:
        history, guess = move
        if len(history) + 1 == game.attempts:
            continue  # Nothing learnt on the last attempt can be used.
        candidates = _spread(game.candidates(history), _MOST_CANDIDATES)
        groups = len(game.partition(guess, candidates))
        if groups > 1:
            informative.add(move)
            rivals = _spread(candidates, _RIVALS)
            if groups >= median(len(game.partition(rival, candidates)) for rival in rivals):
                good.add(move)
    return informative if len(good) >= _DELIBERATE_SHARE * len(moves) else good


def _spread(words: Sequence[Any], most: int) -> Sequence[Any]:
    return words[:: -(-len(words) // most)]
