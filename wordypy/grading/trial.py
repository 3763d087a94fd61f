"""Chooses what to grade in a submission: which file, which class, and which reading of the file.

Each class of each reading is a candidate. Those that play the same games are one, and play chooses
among the rest. An ordinary file has one candidate, so nothing is loaded for it here.
"""

import os
from dataclasses import replace
from typing import TypeVar

from wordypy.grading.settings import Settings
from wordypy.grading.tryouts import Tryout, Tryouts, doubts_after_play, is_broken
from wordypy.interfaces.choosing import set_other_kinds_aside
from wordypy.submissions.candidates import (
    bots_among,
    files_with_a_bot,
    has_a_broken_bot,
    ignores_feedback,
    named_bots,
)
from wordypy.submissions.explain import LoadError
from wordypy.submissions.own_set_up import set_up_line
from wordypy.submissions.readings import (
    AS_A_SCRIPT,
    IMPORTED,
    UP_TO_THE_BOT,
    Reading,
    first_difference,
    ways_to_read,
)
from wordypy.submissions.sources import Source, read_sources
from wordypy.submissions.starter import is_as_given
from wordypy.submissions.submission import Choice, Submission

MAX_BOTS = 8
MORE_THAN_LUCK = 0.15  # Of the games.
# Seconds for a statement below the bot. As a script it plays no demo, so it may well be set-up.
PATIENCE, PATIENCE_OF_A_SCRIPT = 2.0, 10.0
# What a bot raises when something that it counts on was never made.
_MISSING = ("NameError", "AttributeError", "KeyError", "FileNotFoundError")

AnyBot = TypeVar("AnyBot", bound=Submission | type)


def choose_bot(bot: AnyBot, settings: Settings) -> AnyBot:
    """The submission with its file, class and reading fixed, and with notes on that choice."""
    if not isinstance(bot, Submission) or bot.choice:
        return bot
    try:
        return _Trial(bot, settings).choose()  # type: ignore[return-value]
    except (LoadError, RecursionError):  # Loading it will say what is wrong.
        return replace(bot, choice=Choice())


class _Trial:
    def __init__(self, bot: Submission, settings: Settings) -> None:
        self._notes: list[str] = []
        self._doubts: list[str] = []
        self._tryouts = Tryouts(settings)
        self._given, self._starter = settings.limits.files, settings.starter
        self._untried: list[str] = []
        self._scripts: dict[str, Tryout] = {}  # How each file played as a script.
        sources = read_sources(bot.files, bot.entry)
        given = [each for each in sources if bot.entry in (None, each.path)]
        feedback = settings.limits.feedback
        left_out = set_other_kinds_aside(given, feedback, bot.class_name, self._notes, self._doubts)
        self._bot = replace(bot, reading=Reading(left_out=left_out))
        self._sources = {each.path: each.without_places(left_out) for each in sources}

    def choose(self) -> Submission:
        bot, sources = self._bot, list(self._sources.values())
        files = files_with_a_bot(sources, bot.entry, bot.class_name, self._notes)
        files = self._without_the_starter(files)
        names = [bot.class_name] if bot.class_name else self._bots_of(files[0])
        if len(files) == 1 and len(names) <= 1 and ways_to_read(files[0]) == [IMPORTED]:
            chosen, class_name = replace(bot, entry=files[0].path), "".join(names)
        else:
            best = self._best_bot(files)
            class_name = best.class_name
            reading = best.bot.reading._replace(patience=None)
            chosen = replace(best.bot, class_name=class_name or None, reading=reading)
        if line := set_up_line(self._sources[str(chosen.entry)], class_name):
            self._doubt(
                f"This line sets a bot up in a way that the grader does not:\n{line}\n"
                "The grader makes its own bots. Whatever they need belongs in `__init__`."
            )
        for path, content in chosen.beside_the_bot(self._given).items():
            if bot.files.get(path, content).split() != content.split():
                self._doubt(f"{path} differs from the assignment's own, which took its place.")
        return replace(chosen, choice=Choice(tuple(self._notes), tuple(self._doubts)))

    def _without_the_starter(self, files: list[Source]) -> list[Source]:
        """The instructor's own, that is. Ours has been passed over already."""
        untouched = [each for each in files if self._starter and is_as_given(each, self._starter)]
        if len(untouched) == len(files):
            return files
        for each in untouched:
            self._notes.append(f"Passed over {each.path}: it is the untouched starter.")
        return [each for each in files if each not in untouched]

    def _bots_of(self, source: Source) -> dict[str, bool]:
        """The name of each of its bots, and whether that ignores its feedback."""
        bots = bots_among(source, list(self._sources.values()))
        return {bot.name: ignores_feedback(bot) for bot in bots}

    def _doubt(self, told: str) -> None:
        self._notes.append(told)
        self._doubts.append(told)

    def _best_bot(self, files: list[Source]) -> Tryout:
        """The later files and classes play first, and so win a tie."""
        bots: list[list[Tryout]] = []  # For each class, its readings.
        for source in reversed(files):
            if bots and (len(bots) >= MAX_BOTS or not self._tryouts.has_time):
                self._untried.append(source.path)
            else:
                bots += self._try_file(source, MAX_BOTS - len(bots))
        self._tryouts.settle([each for readings in bots for each in readings])
        bests = [min(readings, key=lambda each: each.rank) for readings in bots]
        best = min(bests, key=lambda each: each.rank)
        self._tell_of_rivals(best, [each for each in bests if each is not best])
        self._tell_of_readings(best, bots[bests.index(best)])
        if script := self._scripts.get(str(best.bot.entry)):
            self._tell_of_script(best, script)
        return best

    def _try_file(self, source: Source, room: int) -> list[list[Tryout]]:
        """For each of its classes, the readings that have it."""
        found: dict[str, list[Tryout]] = {}
        for way in ways_to_read(source):
            if found and not self._tryouts.has_time:
                self._untried.append(f"{source.path} {way}")
                continue
            patience = PATIENCE_OF_A_SCRIPT if way == AS_A_SCRIPT else PATIENCE
            reading = self._bot.reading._replace(way=way, patience=patience)
            last = self._tryouts.play(replace(self._bot, entry=source.path, reading=reading))
            if way == AS_A_SCRIPT and last.cut_off and is_broken(last.plays):
                patient = replace(last.bot, reading=reading._replace(patience=None))
                last = min(last, self._tryouts.play(patient), key=lambda each: each.rank)
            if way == AS_A_SCRIPT:
                self._scripts[source.path] = last
            found.setdefault(last.class_name, []).append(last)
            for name in reversed(last.report.bots[:-1]):
                if (name in found or len(found) < room) and self._tryouts.has_time:
                    other = self._tryouts.play(replace(last.bot, class_name=name))
                    found.setdefault(name, []).append(replace(other, cut_off=last.cut_off))
                elif name not in found:
                    self._untried.append(f"{source.path}:{name}")
        if len(found) > 1:
            found.pop("", None)  # The readings that gave no bot at all.
        return [self._comparable(readings) for readings in found.values()]

    def _comparable(self, readings: list[Tryout]) -> list[Tryout]:
        """Those that play can choose between. Of equals, the first is graded, so it is whole."""
        readings.sort(key=lambda each: (each.bot.reading.way == UP_TO_THE_BOT, bool(each.cut_off)))
        first, *others = readings
        others = [each for each in others if not (first.plays and each.plays_as(first))]
        if is_broken(first.plays) or all(is_broken(each.plays) for each in others):
            return [first, *others]
        if first.plays_as(self._tryouts.play(first.bot)):
            return [first, *others]
        # It draws from the clock, and so differs even from itself. Only a long lead says anything.
        lead = first.result.win_rate + MORE_THAN_LUCK
        return [first, *(each for each in others if each.plays and each.result.win_rate > lead)]

    def _tell_of_readings(self, best: Tryout, readings: list[Tryout]) -> None:
        reading, path = best.bot.reading, str(best.bot.entry)
        # Nobody would grade a reading in which the bot breaks, or one that lacks part of the file.
        rivals = [
            each
            for each in readings
            if not (each.plays_as(best) or is_broken(each.plays) or each.cut_off)
            and each.bot.reading.way != UP_TO_THE_BOT
        ]
        told = f"Graded {path} {reading.way}. So read, its bot {best.standing}, in a short trial."
        if not rivals and reading.way != UP_TO_THE_BOT:
            if reading.way != IMPORTED and best.plays:
                self._notes.append(told)
            return
        other = self._bot.reading
        if rivals:
            other = rivals[0].bot.reading
            told += f" Read {other.way}, it {rivals[0].standing}."
        line = first_difference(self._sources[path], reading, other)
        if line := line or self._scripts.get(path, best).report.first_demo:
            told += f" The difference begins here:\n{line}"
        self._doubt(told)

    def _tell_of_script(self, best: Tryout, script: Tryout) -> None:
        """What a script could not finish may be set-up, whichever reading is graded."""
        for cut in script.cut_off:
            self._doubt(f"This statement ran on and on, and was cut off:\n{cut.line}")
        for told in script.report.unfilled:
            if told not in best.report.unfilled:
                self._doubt(told)
        if is_broken(best.plays) and not doubts_after_play(best.report, best.plays):
            for told in doubts_after_play(script.report, script.plays):
                self._doubt(told)
        misses = sum(play.error in _MISSING for play in best.plays)
        if (line := script.report.first_demo) and misses > len(best.plays) / 2:
            self._doubt(
                "The bot misses something in most of its games. The grader makes its own bots, "
                f"so it ended this statement where that makes one:\n{line}"
            )

    def _tell_of_rivals(self, best: Tryout, others: list[Tryout]) -> None:
        others = [each for each in others if each.class_name or self._is_a_failed_bot(each)]
        standings = [
            f"{each.name}, which {'plays the same' if each.plays_as(best) else each.standing}"
            for each in others
        ]
        standings += [f"{name}, which was not tried" for name in dict.fromkeys(self._untried)]
        if not standings:
            return
        told = (
            f"The submission holds several bots, so they played a short trial. Graded {best.name}, "
            f"which {best.standing}. Passed over {'; '.join(standings[: 2 * MAX_BOTS])}."
        )
        self._notes.append(told)
        names = set().union(*map(named_bots, self._sources.values()))
        named = [each for each in (best, *others) if _is_named(each, names)]
        rivals = named if best in named else others
        rivals = [each for each in rivals if each in named or not self._is_no_rival(each, best)]
        if self._untried or any(not each.plays_as(best) for each in rivals):
            self._doubts.append(told)

    def _is_a_failed_bot(self, tryout: Tryout) -> bool:
        """Did an error keep its file from giving a bot? If not, it holds only a part of one."""
        source = self._sources[str(tryout.bot.entry)]
        return has_a_broken_bot(source) or bool(tryout.report.undone)

    def _is_no_rival(self, other: Tryout, best: Tryout) -> bool:
        """Is it a base class of the best, or a stub for tests?"""
        if other.class_name in best.report.bases:
            return True
        bots = self._bots_of(self._sources[str(other.bot.entry)])
        is_far_worse = not other.plays or other.result.wins < best.result.wins / 2
        return bots.get(other.class_name, False) and is_far_worse and not other.report.bases


def _is_named(tryout: Tryout, names: set[str]) -> bool:
    return tryout.class_name in names or os.path.basename(str(tryout.bot.entry)) in names
