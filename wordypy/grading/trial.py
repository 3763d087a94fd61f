"""Settles by play what one load cannot: which of several bots to grade, and how to load it.

The bots play the same few games on the public list, so the choice depends on neither `--seed`
nor a private list. A submission that loads without a doubt never comes here.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from wordypy.engine import Play
from wordypy.execution.backend import (
    ANY_BOT,
    AS_WRITTEN,
    WITH_SET_UP,
    WITHOUT_DEMOS,
)
from wordypy.execution.launch import Playable, open_player
from wordypy.execution.messages import Load, Loaded
from wordypy.grading.results import Result
from wordypy.grading.settings import Settings
from wordypy.grading.walk import Pace, Walk
from wordypy.submissions.submission import Choice, Submission

MAX_BOTS = 8
MAX_VARIANTS = 5
LUCK = 0.02  # Of the games. A smaller lead in wins shows nothing.
GAMES = 128
# The games are played in pieces, so that those of a bot too slow for them all are a fair sample.
PIECE_ENDS = (4, 16, 32, 64, 96, GAMES)
SECONDS_A_BOT = 15
MAX_LOADS_A_FILE = 3
SHARE_OF_DEADLINE = 0.3
_NOT_TRIED = "was not tried"


class _Candidate(NamedTuple):
    bot: Submission
    name: str  # As FILE:Class.
    lineage: list[str]  # Its class, and then the base classes.
    left_out: str = ""  # Why it does not play in the trial.
    variants: Sequence[str] = ()  # The ways to load it that are worth a try.


def choose_bot(bot: Playable, settings: Settings) -> Playable:
    """The very bot that an evaluation under these settings would grade."""
    if not isinstance(bot, Submission) or bot.choice:
        return bot
    return _Search(settings).choose(bot)


class _Search:
    """Finds the candidates and plays them, within the total time of one bot."""

    def __init__(self, settings: Settings) -> None:
        self._settings = Settings(settings.public_game or settings.game, 0, GAMES, settings.limits)
        limits = settings.limits
        self._left = min(limits.time, (limits.deadline or float("inf")) * SHARE_OF_DEADLINE)
        self._notes: list[str] = []
        self._doubts: list[str] = []

    def choose(self, bot: Submission) -> Submission:
        found = self._candidates(bot)
        found[-MAX_BOTS:] = map(self._best_variant, found[-MAX_BOTS:])
        if len(found) == 1:
            return replace(found[0].bot, choice=Choice(tuple(self._doubts), tuple(self._doubts)))
        results: dict[str, Result] = {}
        tried = [each for each in reversed(found) if not each.left_out][:MAX_BOTS]
        for index, each in enumerate(tried):
            results[each.name] = self._play(each.bot, self._left / (len(tried) - index))
        # Of equals, `min` takes the first, which here is the later one.
        best = min(tried, key=lambda each: _rank(results[each.name]), default=found[-1])

        def standing(each: _Candidate) -> str:
            if each.name not in results:
                return f"{each.name}, which {each.left_out or _NOT_TRIED}"
            if (result := results[each.name]).status != "graded":
                return f"{each.name}, which did not start"
            played = f"won {result.wins} of {result.games} games"
            mean = f" in {result.mean_guesses:.2f} guesses" if result.wins else ""
            return f"{each.name}, which {played}{mean}"

        others = [each for each in found if each is not best]
        told = (
            f"The submission holds {len(found)} bots, so they played a short trial. Graded "
            f"{standing(best)}. Passed over {'; '.join(map(standing, others[-MAX_BOTS:]))}."
        )
        advice = "To choose for yourself, hand in one bot, or end your file with grade(YourBot)."
        is_sure = all(each.lineage and each.lineage[0] in best.lineage[1:] for each in others)
        choice = Choice((told, advice, *self._notes), (*self._doubts, *[told] * (not is_sure)))
        return replace(best.bot, choice=choice)

    def _best_variant(self, found: _Candidate) -> _Candidate:
        """The way of loading it that plays best. Its doubts stay unless the games clear them."""
        if not found.variants:
            return found
        others = [each for each in found.variants if each not in (AS_WRITTEN, ANY_BOT)]
        others.sort(key=lambda variant: variant == WITHOUT_DEMOS)
        ways = [found._replace(bot=replace(found.bot, variant=AS_WRITTEN))]
        for variant in others[::-1][:MAX_VARIANTS]:
            ways += self._candidates(replace(found.bot, variant=variant), may_split=False)[-1:]
        rivals = (
            self._candidates(replace(found.bot, variant=ANY_BOT))
            if ANY_BOT in found.variants
            else []
        )
        rivals = [each for each in rivals if each.name != found.name and not each.left_out][
            -MAX_BOTS:
        ]
        results = self._play_alike([*ways, *rivals])
        written = best = results[0]
        way, is_in_doubt = ways[0], False
        for result, each in zip(results, ways, strict=False):
            is_in_doubt |= each.bot.variant == WITHOUT_DEMOS and result.plays != written.plays
            # Leaving out one line of real set-up could win a game or two by luck.
            is_clear = result.wins > written.wins + LUCK * written.games
            if _rank(result) < _rank(best) and (
                is_clear or each.bot.variant in (WITHOUT_DEMOS, WITH_SET_UP)
            ):
                best, way = result, each
        for result, rival in zip(results[len(ways) :], rivals, strict=True):
            if result.wins > best.wins + LUCK * best.games:
                self._doubts.append(
                    f"Graded {found.name}, which the submission's own call of grade or check "
                    f"names. It won {best.wins} of {best.games} trial games, but {rival.name} "
                    f"won {result.wins}."
                )
        broken = best.games - best.wins - best.losses.get("out_of_attempts", 0)
        is_in_doubt |= broken >= best.games / 2 and found.variants != [ANY_BOT]
        return found if is_in_doubt and best is written else way

    def _play_alike(self, bots: list[_Candidate]) -> list[Result]:
        """A slow bot gets further in one try than in another, so only the same games are kept."""
        played = [self._play(each.bot, self._left / len(bots)).plays for each in bots]
        shared = {play.target for play in min(filter(None, played), key=len, default=[])}
        played = [[play for play in each if play.target in shared] for each in played]
        return [Result.of("", "graded" if each else "not_loaded", each) for each in played]

    def _candidates(self, bot: Submission, *, may_split: bool = True) -> list[_Candidate]:
        bot, loaded = self._survey(bot)
        report = loaded.report
        files = [path for path in report.files if path in bot.files and may_split]
        if len(files) > 1 or len(report.classes) > 1:
            self._notes += report.passed_over
        found: list[_Candidate] = []
        if len(files) > 1:
            for number, path in enumerate(reversed(files)):
                one = replace(bot, entry=path)
                if number < MAX_BOTS and (self._left > 0 or not found):
                    found[:0] = self._candidates(one, may_split=False)
                else:
                    found.insert(0, _Candidate(one, path, [], _NOT_TRIED))
            return found
        entry = report.file if report.file in bot.files else bot.entry
        for name, *lineage in (each.split("\n") for each in report.classes or [""]):
            one, left_out = bot, ""
            if len(report.classes) > 1:
                one = replace(bot, entry=entry, class_name=name)
            elif loaded.failure and loaded.failure.reason:
                left_out = f"did not load ({loaded.failure.reason.splitlines()[0]})"
            label = f"{entry}:{name}".rstrip(":")
            found.append(_Candidate(one, label, lineage, left_out, report.variants))
        return found

    def _survey(self, bot: Submission) -> tuple[Submission, Loaded]:
        """Load it, and again if an endless statement used up all the time for loading."""
        game, limits = self._settings.game, self._settings.limits
        request = Load(min(limits.load_time, limits.time))
        for _ in range(MAX_LOADS_A_FILE):
            with open_player(bot, game, limits) as player:
                loaded = player.backend.load(request)
            self._left -= loaded.activity.seconds
            bot = replace(bot, endless=(*bot.endless, *loaded.report.endless))
            if loaded.report.classes or not loaded.report.endless or self._left <= 0:
                break
        return bot, loaded

    def _play(self, bot: Submission, seconds: float) -> Result:
        limits = self._settings.limits
        limits = replace(limits, time=max(seconds, min(SECONDS_A_BOT, limits.time)))
        settings = replace(self._settings, limits=limits)
        targets = [target for lot in settings.lots.values() for target in lot]
        plays: list[Play] = []
        with open_player(bot, settings.game, limits) as player:
            failure = player.move(0, (), 0).failure
            self._left -= player.opening_seconds
            if player.loaded.failure or (failure and failure.kind == "timeout"):
                return Result.of(bot.name, "not_loaded", [])
            walk = Walk(player, settings, Pace(opening=player.opening_seconds), SECONDS_A_BOT)
            for seed, (start, end) in enumerate(pairwise((0, *PIECE_ENDS))):
                if piece := targets[start:end]:
                    # A new seed costs a new opening, and matters only to a bot that draws.
                    is_worth_it = walk.walked.drew and player.opening_seconds < 1
                    walk.play(seed if is_worth_it else 0, piece)
                if all(target in walk.walked.plays for target in piece) or not plays:
                    plays = list(walk.walked.plays.values())
        self._left -= walk.walked.seconds
        return Result.of(bot.name, "graded", plays)


def _rank(result: Result) -> tuple[float, ...]:
    """The better bot sorts first. One that plays at all beats one that does not."""
    return *result.rank_key, result.status != "graded"
