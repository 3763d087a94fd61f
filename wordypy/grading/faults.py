"""Names the habits that cost a bot games, from its games alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import ne
from statistics import median
from typing import Any, NamedTuple

from wordypy.engine import Play
from wordypy.execution.player import Turns
from wordypy.games import AnyGame, LetterGame
from wordypy.games.demands import avoid_absent, keep_greens
from wordypy.games.patterns import ABSENT, GREEN, YELLOW
from wordypy.grading.results import Cause, Fault, Result

# The habits that disregard a clue, and the colour of that clue.
COLOUR_OF_HABIT = {
    "dropped_green": GREEN,
    "reused_absent": ABSENT,
    "ignored_yellow": YELLOW,
    "retried_yellow": YELLOW,
}
# If this share of a bot's probes are good, it is taken to mean the rest too: it may see further.
_DELIBERATE_SHARE = 0.8
_RIVALS, _MOST_CANDIDATES = 3, 40
# These mean a slip in the line itself, whatever has become of the bot's words.
_ERRORS_OF_A_TYPO = ("NameError", "AttributeError", "TypeError")

_Move = tuple[Turns, Any]  # A history, and the guess that followed it.


class _Sighting(NamedTuple):
    code: str
    turn: int
    detail: str


def diagnose(game: AnyGame, plays: Sequence[Play]) -> list[Fault]:
    """The faults that the games show, the one that comes with most losses first."""
    sightings: dict[str, list[tuple[Play, _Sighting]]] = {}
    for play, sighting in _sightings(game, plays):
        sightings.setdefault(sighting.code, []).append((play, sighting))
    return _in_order([_summarise(games) for games in sightings.values()])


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
    for play, sighting in (*_sightings(game, plays), *_ran_out(plays, causes)):
        turns.setdefault(play.target, {})[sighting.code] = sighting.turn
    return turns


def _sightings(game: AnyGame, plays: Sequence[Play]) -> Iterator[tuple[Play, _Sighting]]:
    """Where each fault first shows in each game."""
    # In order, so that games which begin alike are neighbours and share their candidates.
    plays = sorted((p for p in plays if p.outcome != "unplayed"), key=lambda play: play.guesses)
    histories = [tuple((g, game.feedback(g, play.target)) for g in play.guesses) for play in plays]
    slips: dict[_Move, list[_Sighting]] = {}
    for play, history in zip(plays, histories, strict=True):
        for move in _moves(play, history):
            if move not in slips:
                # The target fits every clue, so a winning guess needs no second look.
                slips[move] = [] if move[1] == play.target else list(_slips(game, *move))
    excused = _probes(game, [move for move, found in slips.items() if found])

    for play, history in zip(plays, histories, strict=True):
        seen = [
            sighting
            for move in _moves(play, history)
            if move not in excused or move[1] == play.rejected
            for sighting in slips[move]
        ]
        first_of_each = {s.code: s for s in reversed([*seen, *_walked_family(game, play)])}
        yield from ((play, sighting) for sighting in first_of_each.values())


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


def _ran_out(plays: Sequence[Play], causes: Sequence[Cause]) -> Iterator[tuple[Play, _Sighting]]:
    for play in plays:
        if came_up_empty(play, causes):
            detail = f"The bot found no guess, though {play.target} still fitted every clue."
            yield play, _Sighting("ran_out_of_candidates", len(play.guesses) + 1, detail)


def _in_order(faults: list[Fault]) -> list[Fault]:
    return sorted(faults, key=lambda fault: (-fault.lost, -fault.count, fault.code))


def _moves(play: Play, history: Turns) -> Iterator[_Move]:
    """Each guess after the first, with the history before it."""
    guesses = play.guesses if play.rejected is None else [*play.guesses, play.rejected]
    return ((history[:turn], guesses[turn]) for turn in range(1, len(guesses)))


def _slips(game: AnyGame, history: Turns, guess: Any) -> Iterator[_Sighting]:
    """The clues that this guess disregards."""
    turn = len(history) + 1
    if any(guess == earlier for earlier, _ in history):
        yield _Sighting("repeated_guess", turn, f"{guess} was already guessed.")
    elif isinstance(game, LetterGame) and isinstance(guess, str) and len(guess) == game.length:
        for earlier, pattern in history:
            if game.feedback(earlier, guess) != pattern:
                for code, detail in disregarded(earlier, pattern, guess):
                    yield _Sighting(code, turn, f"{guess} {detail}.")


def habits_of(game: AnyGame, history: Sequence[tuple[Any, Any]], guess: Any) -> set[str]:
    """The kinds of clue that a guess disregards. Only the letter games have kinds."""
    if not isinstance(game, LetterGame):
        return set()
    broken = (clue for clue in history if game.feedback(clue[0], guess) != clue[1])
    return {code for clue in broken for code, _ in disregarded(clue[0], clue[1], guess)}


def disregarded(earlier: str, pattern: str, guess: str) -> Iterator[tuple[str, str]]:
    for green in keep_greens(earlier, pattern):
        if not green.allows(guess):
            yield "dropped_green", f"drops the green {green.letter} of {earlier}"
    for absent in avoid_absent(earlier, pattern):
        if not absent.allows(guess):
            yield "reused_absent", f"uses {absent.letter}, which {earlier} showed to be absent"
    for place, letter in enumerate(earlier):
        if pattern[place] != YELLOW:
            continue
        if letter not in guess:
            yield "ignored_yellow", f"lacks {letter}, which was yellow in {earlier}"
        elif guess[place] == letter:
            yield "retried_yellow", f"puts {letter} in place {place + 1}, as {earlier} did"


def _walked_family(game: AnyGame, play: Play) -> Iterator[_Sighting]:
    """Did a lost game end with different guesses that all miss the target in the same one place?"""
    if play.outcome != "out_of_attempts" or not isinstance(game, LetterGame):
        return
    family: list[str] = []
    last_missed = list(map(ne, play.guesses[-1], play.target))
    for guess in reversed(play.guesses) if sum(last_missed) == 1 else ():
        if guess in family or list(map(ne, guess, play.target)) != last_missed:
            break
        family.insert(0, guess)
    if len(family) > 1:
        detail = f"{', '.join(family)} and the target {play.target} differ in one letter."
        yield _Sighting("walked_family", len(play.guesses) - len(family) + 1, detail)


def _summarise(games: list[tuple[Play, _Sighting]]) -> Fault:
    play, sighting = min(games, key=lambda g: (g[0].won, len(g[0].guesses), g[1].turn, g[0].target))
    lost = sum(not play.won for play, _ in games)
    return Fault(sighting.code, len(games), lost, play.target, sighting.turn, sighting.detail)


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
