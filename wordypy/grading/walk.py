"""The walk: plays a bot on many targets at once, by walking its decision tree.

Targets that have given the same feedback so far share one position, so the bot thinks about it
once. The targets and the verdicts stay here; the bot hears only feedback.
"""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import Any, NamedTuple, TypeVar

from wordypy.engine import Outcome, Play
from wordypy.errors import IllegalGuessError
from wordypy.execution.backend import Reply
from wordypy.execution.player import DivergedError, Player, Turns
from wordypy.games import AnyGame
from wordypy.grading.budget import Budget

Done = TypeVar("Done")
OUT_OF_TIME = "The bot's total time ran out first."
OUTCOME_OF_FAILURE: dict[str, Outcome] = {
    "not_loaded": "crash",
    "crash": "crash",
    "timeout": "timeout",
    "illegal_guess": "illegal_guess",
}


class Position(NamedTuple):
    """The targets that lead a bot, under this seed, to this history."""

    seed: int
    history: Turns
    targets: Sequence[Any]


class Walk:
    """Collects a Play for every target. `observe` sees each reply, and may call `abandon`."""

    def __init__(
        self, game: AnyGame, budget: Budget, observe: Callable[["Walk", Reply], None]
    ) -> None:
        self.plays: dict[Any, Play] = {}
        self.abandoned = False
        self.diverged = False
        self.timed_out = False
        # Positions where the bot ran over a short slice of time, each with where it was stuck.
        self.put_off: list[tuple[Position, str]] = []
        self._game = game
        self._budget = budget
        self._observe = observe

    def abandon(self) -> None:
        self.abandoned = True

    def play(self, players: Sequence[Player], positions: Sequence[Position]) -> None:
        """One pass over these positions and all that follow from them."""
        if len(positions) == 1 and not positions[0].history:
            # Split a single tree at its opening, so that the players have something to share.
            positions = self._step(players[0], positions[0], keep=True)
        queue = deque(positions)
        busy = players[: max(len(queue), 1)]
        side_by_side(busy, lambda player: self._work(player, queue), self.abandon)

    def retry(self, players: Sequence[Player]) -> None:
        """Give what was put off more time, for as long as the total lasts."""
        while self.put_off and self._budget.left > 0 and not self.abandoned:
            self._budget.begin_next_pass()
            # In order, so that neighbours share the moves that lead to them.
            positions = sorted((position for position, _ in self.put_off), key=_order)
            self.put_off = []
            self.play(players, positions)

    def _work(self, player: Player, queue: deque[Position]) -> None:
        while True:
            try:
                stack = [(queue.popleft(), True)]
            except IndexError:
                return
            while stack and not self.abandoned:
                following = self._step(player, *stack.pop())
                # The largest group goes last and needs no copy, so few copies wait at once.
                stack += [(position, index > 0) for index, position in enumerate(following)]

    def _step(self, player: Player, position: Position, keep: bool) -> list[Position]:
        """Ask for one guess. Finish the games that it decides, and return the next positions."""
        limit = self._budget.allowance()
        if limit <= 0:
            self._leave_unplayed(position)
            return []
        try:
            reply = player.move(position.seed, position.history, limit, keep=keep)
        except DivergedError:
            # Only whole games are fair to a bot that will not take the same way twice.
            self.diverged = True
            player.forget()
            return [Position(position.seed, (), [target]) for target in position.targets]
        self._budget.spend(reply, player.opening_seconds)
        self._observe(self, reply)

        was_cut_short = limit < self._budget.limits.move_time or self._budget.left <= 0
        if reply.failure == "timeout" and position.history and was_cut_short:
            self._put_off(position, stuck_at=reply.reason.partition("\n")[2])
        elif reply.failure:
            self.timed_out |= reply.failure == "timeout"
            self._finish(position, OUTCOME_OF_FAILURE[reply.failure], reply.reason)
        else:
            return self._judge(position, reply.guess)
        return []

    def _put_off(self, position: Position, stuck_at: str) -> None:
        if self._budget.left <= 0:  # The total ended this move, which says nothing about it.
            self._leave_unplayed(position)
            return
        self._finish(position, "unplayed", f"{OUT_OF_TIME} It was slow or stuck at:\n{stuck_at}")
        self.put_off.append((position, stuck_at))

    def _leave_unplayed(self, position: Position) -> None:
        if position.targets[0] not in self.plays:  # Or it keeps the line of an earlier pass.
            self._finish(position, "unplayed", OUT_OF_TIME)

    def _judge(self, position: Position, guess: Any) -> list[Position]:
        try:
            guess = self._game.judge(guess, position.history)
        except IllegalGuessError as error:
            self._finish(position, "illegal_guess", str(error), guess)
            return []
        following = []
        for feedback, targets in self._game.partition(guess, position.targets).items():
            after = Position(position.seed, (*position.history, (guess, feedback)), targets)
            if targets[0] == guess:
                self._finish(after, "won")
            elif len(after.history) == self._game.attempts:
                self._finish(after, "out_of_attempts")
            else:
                following.append(after)
        if len(following) > 1:
            following.sort(key=lambda after: -len(after.targets))
        return following

    def _finish(
        self, position: Position, outcome: Outcome, reason: str = "", rejected: Any = None
    ) -> None:
        for target in position.targets:
            guesses = [guess for guess, _ in position.history]
            self.plays[target] = Play(target, outcome, guesses, reason, rejected)


def _order(position: Position) -> tuple[int, str]:
    return position.seed, repr(position.history)


def side_by_side(
    players: Sequence[Player],
    work: Callable[[Player], Done],
    on_failure: Callable[[], None] = lambda: None,
) -> list[Done]:
    """Work with each player in a thread. An error in one, or Ctrl-C, stops them all."""
    if len(players) == 1:
        return [work(players[0])]
    with ThreadPoolExecutor(len(players)) as pool:
        try:
            jobs = [pool.submit(work, player) for player in players]
            # In short waits, since on Windows Ctrl-C cannot interrupt one.
            while (state := wait(jobs, 0.2, FIRST_EXCEPTION)).not_done:
                for job in state.done:
                    job.result()
            return [job.result() for job in jobs]
        except BaseException:
            on_failure()
            for player in players:
                player.backend.stop()
            raise
