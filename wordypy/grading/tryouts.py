"""The few games that each candidate plays, when a submission could give more than one bot.

They are on the public list, under seeds of their own, so the choice depends on neither `--seed`
nor a private list.
"""

from dataclasses import dataclass, field, replace
from itertools import pairwise

from wordypy.engine import Play
from wordypy.execution.launch import open_player
from wordypy.execution.messages import CutOff, LoadReport
from wordypy.execution.player import Player
from wordypy.grading.results import Result
from wordypy.grading.settings import Settings
from wordypy.grading.walk import Pace, Walk
from wordypy.submissions.submission import Submission

GAMES = 128
# The games are played in pieces, so that those of a bot too slow for them all are a fair sample.
PIECE_ENDS = (4, 16, 32, 64, 96, GAMES)
SECONDS_A_BOT = 15
# A bot that takes so many seconds for so many games plays the rest only if a rival differs.
SLOW_SECONDS, FEW_GAMES = 0.3, 32
MAX_LOADS = 3
SHARE_OF_DEADLINE = 0.3


@dataclass(eq=False)
class Tryout:
    """How one class, in one reading of one file, played. It has no plays if it did not start."""

    bot: Submission
    report: LoadReport
    plays: list[Play] = field(default_factory=list)
    cut_off: list[CutOff] = field(default_factory=list)
    why_not_started: str = ""

    @property
    def class_name(self) -> str:
        return self.bot.class_name or "".join(self.report.bots[-1:])

    @property
    def name(self) -> str:
        return f"{self.bot.entry}:{self.class_name}".removesuffix(":")

    @property
    def result(self) -> Result:
        return Result.of(self.name, "graded", self.plays)

    @property
    def rank(self) -> tuple[float, ...]:
        """The better sorts first. One that plays at all beats one that does not."""
        if not self.plays:
            return 1, -len(self.report.bots)
        return self.result.rank_key

    @property
    def standing(self) -> str:
        """Such as "won 120 of 128 games in 4.10 guesses"."""
        if not self.plays:
            return f"did not load ({self.why_not_started})"
        result = self.result
        mean = f" in {result.mean_guesses:.2f} guesses" if result.wins else ""
        return f"won {result.wins} of {result.games} games{mean}"

    def plays_as(self, other: "Tryout") -> bool:
        """Were all the games that both played the same?"""
        theirs = {play.target: (play.outcome, play.guesses) for play in other.plays}
        ours = {play.target: (play.outcome, play.guesses) for play in self.plays}
        if not (ours and theirs):
            return ours == theirs
        return all(ours[target] == theirs[target] for target in ours.keys() & theirs.keys())


def is_broken(plays: list[Play]) -> bool:
    """Did the bot crash, hang or guess illegally in half of its games, or play none?"""
    ended_badly = sum(play.outcome not in ("won", "out_of_attempts") for play in plays)
    return ended_badly >= len(plays) / 2


def doubts_after_play(report: LoadReport, plays: list[Play]) -> list[str]:
    """A doubt if the bot seems to miss something that its author had, and that loading lacked."""
    played = [play for play in plays if play.outcome != "unplayed"]
    reasons = {play.error: play.reason for play in played}
    if "ModuleNotFoundError" in reasons:
        return [f"The bot needs a package that the grader lacks:\n{reasons['ModuleNotFoundError']}"]
    misses_something = "NameError" in reasons or "FileNotFoundError" in reasons
    if report.undone and played and (misses_something or is_broken(played)):
        return [f"The bot fails, perhaps for this reason. {report.undone[0]}"]
    if "FileNotFoundError" in reasons:
        return [f"The bot opens a file that was not handed in:\n{reasons['FileNotFoundError']}"]
    if "NameError" in reasons and ".ipynb" in report.file:
        return [f"The bot may need a cell that the notebook no longer has:\n{reasons['NameError']}"]
    return []


class Tryouts:
    """Plays candidates, all within the total time of one bot."""

    def __init__(self, settings: Settings) -> None:
        limits = settings.limits
        self._limits = limits
        short = replace(limits, time=min(SECONDS_A_BOT, limits.time))
        self._settings = Settings(settings.public_game or settings.game, 0, GAMES, short)
        self._left = min(limits.time, (limits.deadline or float("inf")) * SHARE_OF_DEADLINE)

    @property
    def has_time(self) -> bool:
        return self._left > 0

    def play(self, bot: Submission, *, in_full: bool = False) -> Tryout:
        """A statement that has to be cut off is left out, and the bot is loaded again."""
        cut_off: list[CutOff] = []
        for _ in range(MAX_LOADS):
            with open_player(bot, self._settings.game, self._limits) as player:
                failure = player.move(0, (), 0).failure
                self._left -= player.opening_seconds
                report = player.loaded.report
                if not report.cut_off:
                    if failure and (player.loaded.failure or failure.kind == "timeout"):
                        return Tryout(bot, report, [], cut_off, failure.reason.partition("\n")[0])
                    return Tryout(bot, report, self._games(player, in_full), cut_off)
            cut_off += report.cut_off
            left_out = (*bot.reading.left_out, *(each.place for each in report.cut_off))
            bot = replace(bot, reading=bot.reading._replace(left_out=left_out))
        return Tryout(bot, report, [], cut_off, "too many statements ran on and on")

    def settle(self, tryouts: list[Tryout]) -> None:
        """If those that work differ, any that stopped after a few games plays them all."""
        working = [each for each in tryouts if not is_broken(each.plays)]
        if all(each.plays_as(working[0]) for each in working):
            return
        for each in working:
            if len(each.plays) == FEW_GAMES < len(self._settings.targets) and self.has_time:
                each.plays = self.play(each.bot, in_full=True).plays or each.plays

    def _games(self, player: Player, in_full: bool) -> list[Play]:
        targets = [target for lot in self._settings.lots.values() for target in lot]
        pace, plays = Pace(opening=player.opening_seconds), list[Play]()
        walk = Walk(player, self._settings, pace, self._settings.limits.time)
        for seed, (start, end) in enumerate(pairwise((0, *PIECE_ENDS))):
            if piece := targets[start:end]:
                # A new seed costs a new opening, and matters only to a bot that draws.
                is_worth_it = walk.walked.drew and player.opening_seconds < 1
                walk.play(seed if is_worth_it else 0, piece)
            if all(target in walk.walked.plays for target in piece) or not plays:
                plays = list(walk.walked.plays.values())
            if end == FEW_GAMES and walk.walked.seconds > SLOW_SECONDS and not in_full:
                break
        self._left -= walk.walked.seconds
        return plays
