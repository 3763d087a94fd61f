"""The walk: plays a bot on many targets at once, by walking its decision tree.

Targets that have given the same feedback so far share one branch, so the bot thinks about it
once. The targets and the verdicts stay here; the bot hears only feedback.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from wordypy.engine import Outcome, Play
from wordypy.errors import IllegalGuessError
from wordypy.execution.messages import MAX_NOTES, Failure, Loaded, Moved
from wordypy.execution.player import DivergedError, Player, Turns
from wordypy.grading.rules_blame import blame_the_rules
from wordypy.grading.settings import Settings

# After so many hangs, moves get a short slice of time, so that hangs do not starve other games.
PATIENT_HANGS = 3
SHORTEST_SLICE, LONGEST_FIRST_SLICE = 0.02, 0.1
# A move that is stopped early counts as a hang once it has had this many times the bot's slowest.
HANG_FACTOR = 5
# A crash that takes this long, such as filling the memory, wastes time as a hang does.
SLOW_FAILURE = 0.5


class Branch(NamedTuple):
    """The targets that lead a bot, under this seed, to this history."""

    seed: int
    history: Turns
    targets: Sequence[Any]


@dataclass
class Pace:
    """What is known of a bot's speed. One walk hands it on to the next."""

    hangs: int = 0
    slowest: float = 0.0  # Of the moves that it finished.
    opening: float = 0.0  # This counts once against the total, however often it is repeated.
    # The moves under the first lot's seed that have been counted. They too count only once.
    paid: set[Turns] = field(default_factory=set)

    def copy(self) -> "Pace":
        return replace(self, paid=set(self.paid))

    def add(self, other: "Pace") -> None:
        self.hangs = max(self.hangs, other.hangs)
        self.slowest = max(self.slowest, other.slowest)
        self.opening = max(self.opening, other.opening)
        self.paid |= other.paid


@dataclass
class Walked:
    """The games of a walk, and what was seen on the way."""

    pace: Pace = field(default_factory=Pace)
    plays: dict[Any, Play] = field(default_factory=dict)
    seconds: float = 0.0
    loaded: Loaded | None = None  # The first load that gave a bot, or else the first.
    notes: dict[str, None] = field(default_factory=dict)
    doubts: dict[str, None] = field(default_factory=dict)
    lines_printed: int = 0
    stopped_early: int = 0  # Games that were lost to a hang without having had the full limit.
    drew: bool = False  # The bot drew random numbers.
    repeatable: bool = True

    @property
    def uses_randomness(self) -> bool:
        return self.drew or not self.repeatable

    def add(self, other: "Walked") -> None:
        self.pace.add(other.pace)
        self.plays |= other.plays
        self.notes |= other.notes
        self.doubts |= other.doubts
        self.seconds += other.seconds
        self.lines_printed += other.lines_printed
        self.stopped_early += other.stopped_early
        self.drew |= other.drew
        self.repeatable &= other.repeatable
        if other.loaded:
            self.note_load(other.loaded)

    def note_load(self, loaded: Loaded) -> None:
        if not self.loaded or self.loaded.failure:
            self.loaded = loaded


class Walk:
    """Plays one set of targets after another, for as long as `seconds` lasts.

    Whenever games end, `count` is told how many.
    """

    def __init__(
        self,
        player: Player,
        settings: Settings,
        pace: Pace,
        seconds: float,
        count: Callable[[int], None] | None = None,
    ) -> None:
        self._count = count
        self.walked = Walked(pace)
        self._player = player
        self._settings = settings
        self._limits = settings.limits
        self._seconds = seconds + pace.opening
        deadline = self._limits.deadline
        self._deadline = float("inf") if deadline is None else time.monotonic() + deadline
        self._must_not_draw = False
        settings.game.watch_rules()

    def play(self, seed: int, targets: Sequence[Any], *, must_not_draw: bool = False) -> None:
        """A game that is not finished is left out. With `must_not_draw`, a draw ends the walk."""
        self._must_not_draw = must_not_draw
        pace, began = self.walked.pace, self.walked.seconds
        # Half of these targets' share of the total may go on moves that seem to hang.
        spare = self._limits.time * len(targets) / len(self._settings.targets) / 2
        short = min(max(HANG_FACTOR * pace.slowest, SHORTEST_SLICE), LONGEST_FIRST_SLICE)
        stuck = self._pass([Branch(seed, (), targets)], short)
        while stuck and not self._is_over():
            short *= 10
            is_sure = all(self._is_a_hang(limit) for _, _, limit in stuck)
            cost = len(stuck) * min(short, self._limits.move_time)
            if is_sure and self.walked.seconds - began + cost > spare:
                break
            stuck = self._pass([branch for branch, _, _ in reversed(stuck)], short)
        for branch, failure, limit in stuck:
            if self._is_a_hang(limit):
                reason = f"It hung, and was stopped early.\n{failure.stuck_at}"
                self._finish(branch, "timeout", reason)
                self.walked.stopped_early += len(branch.targets)

    def fails_at_once(self, seed: int) -> bool:
        """Does the opening fail in a way that no other seed would fix, or too slowly to repeat?

        If so, that failure ends every game.
        """
        opening, limits = self._player.move(seed, (), 0), self._limits
        failure, seconds = opening.failure, opening.activity.seconds
        if not failure:
            return False
        is_slow = failure.kind == "timeout" or seconds >= min(limits.load_time, limits.time)
        is_costly = self._player.loaded.failure or seconds > SLOW_FAILURE
        if not (is_slow or (is_costly and not opening.activity.drew)):
            return False
        branch = Branch(seed, (), self._settings.targets)
        self._note(branch, opening)
        self._finish(branch, failure.kind, failure.reason, error=failure.error)
        return True

    def _pass(self, branches: list[Branch], short: float) -> list[tuple[Branch, Failure, float]]:
        """Play these branches and all that follow. Return the moves that need more time."""
        stuck = []
        stack = [(branch, True) for branch in branches]
        while stack and not self._is_over():
            branch, keep = stack.pop()
            limit = self._allowance(short)
            try:
                moved = self._player.move(branch.seed, branch.history, limit, keep=keep)
            except DivergedError:
                # Only whole games are fair to a bot that will not take the same way twice.
                self.walked.repeatable = False
                self._player.forget()
                stack += [(Branch(branch.seed, (), [each]), False) for each in branch.targets]
                continue
            self._note(branch, moved)
            failure = moved.failure
            is_cut_short = failure and failure.kind == "timeout" and branch.history
            if not failure:
                # The largest group goes last and needs no copy, so few copies wait at once.
                # The opening is always kept, for the next set of targets.
                following = enumerate(self._judge(branch, moved.guess))
                stack += [(each, index > 0 or not branch.history) for index, each in following]
            elif is_cut_short and self._left() <= 0:
                break  # The total ended this move, which says nothing about it.
            elif is_cut_short and limit < self._limits.move_time:
                stuck.append((branch, failure, limit))
            else:
                self._finish(branch, failure.kind, failure.reason, error=failure.error)
        return stuck

    def _allowance(self, short: float) -> float:
        limit = min(self._limits.move_time, self._left())
        if self._settings.stop_at_hang:
            return limit
        is_patient = self.walked.pace.hangs < PATIENT_HANGS
        return min(limit, max(self._limits.time / 10, short) if is_patient else short)

    def _is_a_hang(self, limit: float) -> bool:
        """Judged against the bot's own pace, so that a slower machine gives the same verdict."""
        slowest = self.walked.pace.slowest
        if slowest:
            return limit >= HANG_FACTOR * slowest
        return self._limits.time / 10 >= self._limits.move_time  # Its first hangs had it all.

    def _left(self) -> float:
        if time.monotonic() >= self._deadline:
            return 0.0
        return self._seconds - self.walked.pace.opening - self.walked.seconds

    def _is_over(self) -> bool:
        walked = self.walked
        if self._must_not_draw and walked.uses_randomness:
            return True
        return self._left() <= 0 or (self._settings.stop_at_hang and walked.pace.hangs > 0)

    def _note(self, branch: Branch, moved: Moved) -> None:
        walked, pace = self.walked, self.walked.pace
        failure, activity = moved.failure, moved.activity
        if failure:
            blame_the_rules(self._settings.game, branch.history, failure)
        walked.drew |= activity.drew
        if not branch.history:
            walked.note_load(self._player.loaded)
            if not failure:
                pace.opening = max(pace.opening, self._player.opening_seconds)
        for seen, new in ((walked.notes, activity.notes), (walked.doubts, activity.doubts)):
            if new and len(seen) < MAX_NOTES:
                seen.update(dict.fromkeys(new))
        has_first_seed = branch.seed == self._settings.first_seed
        if failure or not has_first_seed or branch.history not in pace.paid:
            walked.seconds += activity.seconds
            walked.lines_printed += activity.lines
        if not failure:
            pace.slowest = max(pace.slowest, activity.seconds if branch.history else 0)
            if has_first_seed and not self._player.obstacle:
                pace.paid.add(branch.history)
        elif failure.kind == "timeout":
            pace.hangs += self._left() > 0
        elif activity.seconds > SLOW_FAILURE and branch.history:
            pace.hangs += not self._settings.stop_at_hang

    def _judge(self, branch: Branch, guess: Any) -> list[Branch]:
        """Finish the games that this guess decides, and return the next branches."""
        game = self._settings.game
        try:
            guess = game.judge(guess, branch.history)
        except IllegalGuessError as error:
            game.require_a_legal_guess(branch.history)
            self._finish(branch, "illegal_guess", str(error), rejected=guess)
            return []
        if guess in branch.targets:
            won = (*branch.history, (guess, game.feedback(guess, guess)))
            self._finish(Branch(branch.seed, won, [guess]), "won")
        following = []
        for feedback, targets in game.unsolved(guess, branch.targets).items():
            after = Branch(branch.seed, (*branch.history, (guess, feedback)), targets)
            if len(after.history) == game.attempts:
                self._finish(after, "out_of_attempts")
            else:
                following.append(after)
        return sorted(following, key=lambda after: -len(after.targets))

    def _finish(self, branch: Branch, outcome: Outcome, reason: str = "", **more: Any) -> None:
        for target in branch.targets:
            guesses = [guess for guess, _ in branch.history]
            self.walked.plays[target] = Play(target, outcome, guesses, reason, **more)
        if self._count:
            self._count(len(branch.targets))
