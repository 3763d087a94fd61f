"""Grades one bot: finds out how it behaves, walks its games, and sums them up."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import starmap
from typing import Any

from wordypy.engine import Play
from wordypy.execution.backend import Reply
from wordypy.execution.launch import Playable, bot_name, open_player
from wordypy.execution.player import Player
from wordypy.grading.budget import Budget
from wordypy.grading.diagnosis.faults import diagnose
from wordypy.grading.margins import margins
from wordypy.grading.observer import Observer, Progress
from wordypy.grading.results import Result
from wordypy.grading.settings import LOTS, Settings
from wordypy.grading.walk import OUT_OF_TIME, OUTCOME_OF_FAILURE, Position, Walk, side_by_side
from wordypy.submissions.reference import reference_name

TRIAL_GAMES = 6
TRIAL_MOVE_TIME = 0.3


def grade_bot(
    bot: Playable,
    settings: Settings,
    progress: Progress | None = None,
    *,
    find_faults: bool = True,
    for_checking: bool = False,
) -> Result:
    """Play the bot on every target. Whatever the bot does is a result, never an exception.

    A check needs no fair figures: `for_checking` deals no lots, and stops at the first timeout.
    """
    began = time.monotonic()
    targets = settings.targets()
    count = min(settings.jobs, LOTS)
    with ExitStack() as stack:
        players = [
            stack.enter_context(
                open_player(bot, settings.game, settings.limits, copy=settings.copy)
            )
            for _ in range(1 if isinstance(bot, type) else count)
        ]
        observer = Observer(players, len(targets), progress or Progress(), for_checking)
        try_twice = not (for_checking or reference_name(bot))
        opening, plays = _play(players, settings, targets, observer, try_twice=try_twice)
        isolation = players[0].backend.isolation

    loaded = opening.failure != "not_loaded"
    unplayed = OUT_OF_TIME if loaded else "The bot did not load."
    ordered = [plays.get(target) or Play(target, "unplayed", [], unplayed) for target in targets]
    result = Result(
        name=bot_name(bot),
        status="graded" if loaded else "not_loaded",
        plays=ordered,
        messages=observer.messages(ordered) if loaded else [opening.reason, *opening.notes],
        faults=diagnose(settings.game, ordered) if loaded and find_faults else [],
        isolation=isolation,
        seconds=time.monotonic() - began,
        uses_randomness=observer.uses_randomness,
    )
    return _with_margins(result, settings)


def _play(
    players: Sequence[Player],
    settings: Settings,
    targets: Sequence[Any],
    observer: Observer,
    *,
    try_twice: bool,
) -> tuple[Reply, dict[Any, Play]]:
    """One walk, or, from the moment that the bot turns out to use randomness, one for each lot."""
    budget = Budget(settings.limits)
    seed = settings.lot_seed(0)
    opening, *_ = side_by_side(players[:2], lambda player: player.move(seed, (), 0))
    observer.note(opening)
    if opening.failure == "not_loaded":
        return opening, {}
    if opening.failure == "timeout" or (opening.failure and not opening.random):
        outcome = OUTCOME_OF_FAILURE[opening.failure]
        return opening, {target: Play(target, outcome, [], opening.reason) for target in targets}
    if try_twice and not _is_repeatable(players, settings, targets):
        observer.repeatable = False

    if not observer.needs_lots:
        walk = _walk(players, [Position(seed, (), targets)], budget, settings, observer)
        if not observer.needs_lots:
            return opening, walk.plays
    observer.in_lots = True
    lots: dict[int, list[Any]] = {}
    for target in targets:
        lots.setdefault(settings.lot(target), []).append(target)
    positions = [Position(settings.lot_seed(lot), (), lots[lot]) for lot in sorted(lots)]
    return opening, _walk(players, positions, budget, settings, observer).plays


def _walk(
    players: Sequence[Player],
    positions: Sequence[Position],
    budget: Budget,
    settings: Settings,
    observer: Observer,
) -> Walk:
    walk = Walk(settings.game, budget, observer.observe)
    walk.play(players, positions)
    observer.announce_retries(walk, budget.left)
    walk.retry(players)
    observer.repeatable &= not walk.diverged
    return walk


def _is_repeatable(players: Sequence[Player], settings: Settings, targets: Sequence[Any]) -> bool:
    """Do two fresh bots, under one seed, play a few games alike?"""
    few = targets[:: len(targets) // TRIAL_GAMES or 1][:TRIAL_GAMES]
    limits = replace(settings.limits, move_time=min(settings.limits.move_time, TRIAL_MOVE_TIME))

    def trial(player: Player) -> list[list[Any]]:
        walk = Walk(settings.game, Budget(limits), lambda walk, reply: None)
        walk.play([player], [Position(settings.lot_seed(0), (), few)])
        return [walk.plays[target].guesses for target in few]

    trials = side_by_side(players[:2], trial)
    if len(players) == 1:
        players[0].forget()
        trials.append(trial(players[0]))
    return all(starmap(_agree, zip(*trials, strict=True)))


def _agree(guesses: list[Any], others: list[Any]) -> bool:
    """A trial may be cut short, so only the guesses that both made can differ."""
    shared = min(len(guesses), len(others))
    return guesses[:shared] == others[:shared]


def _with_margins(result: Result, settings: Settings) -> Result:
    groups: dict[Any, list[Play]] = {}
    if result.uses_randomness:
        for play in result.plays:
            groups.setdefault(settings.lot(play.target), []).append(play)
    elif result.games < len(settings.game.answers):
        groups = {play.target: [play] for play in result.plays}
    win_rate_margin, mean_guesses_margin = margins(list(groups.values()))
    return replace(result, win_rate_margin=win_rate_margin, mean_guesses_margin=mean_guesses_margin)
