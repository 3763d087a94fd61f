"""Answers the page's requests, in Pyodide. `page/messages.ts` lists both.

Nothing is remembered between requests, since the page starts another Python after each bot.
"""

import base64
import json
import pickle
import signal
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from wordypy.engine import GameEngine
from wordypy.errors import IllegalGuessError, InputError
from wordypy.evaluation.evaluate import check_bot, evaluate
from wordypy.evaluation.ladder import ladder_for
from wordypy.evaluation.scoring import Rubric, expected_score, staged
from wordypy.execution import launch
from wordypy.execution.clock import WatchingClock, on_tick
from wordypy.grading.compare import compare_results
from wordypy.grading.replay import replay_game
from wordypy.grading.results import Findings, Result
from wordypy.grading.settings import Settings
from wordypy.grading.trial import choose_bot
from wordypy.report import advice, parts
from wordypy.report.as_html import as_html
from wordypy.report.blocks import Block, Paragraph
from wordypy.report.checks import checks_report
from wordypy.report.games import replay_report
from wordypy.report.grade import grade_report
from wordypy.report.summary import what_was_played
from wordypy.report.watching import Watcher
from wordypy.report.wording import win_rate_text
from wordypy.submissions.submission import Submission
from wordypy.text import counted
from wordypy.web import ASSIGNMENT_FILE, BOT_FILE
from wordypy.web.differences import Version, order_of_sets, too_new
from wordypy.web.lacking import lacking_report, noting_lacks

Message = dict[str, Any]
_SECONDS_BETWEEN_COUNTS = 0.1


def open_desk(send: Callable[[str], None]) -> Callable[[str], None]:
    """A function that takes each request. It and `send` speak JSON."""
    signal.signal(signal.SIGALRM, on_tick)  # The worker raises it every few hundredths of a second.
    launch.make_clock = WatchingClock
    settings, rubric, version = pickle.loads(ASSIGNMENT_FILE.read_bytes())
    desk = Desk(settings, rubric, version, lambda message: send(json.dumps(message)))
    return lambda request: desk.send(desk.answer(json.loads(request)))


@dataclass
class Desk:
    settings: Settings
    rubric: Rubric
    version: Version  # Of the Python that made the page, which is likely to grade the class.
    send: Callable[[Message], None]

    def answer(self, request: Message) -> Message:
        with noting_lacks() as lacking:
            try:
                blocks, facts = self._do(request)
            except InputError as error:
                blocks, facts = [parts.message(str(error))], {}
        if lacking:
            blocks, facts = [*lacking_report(lacking), *blocks], {}
        blocks = [*too_new(request.get("code", ""), self.version), *blocks]
        return {"kind": "done", "html": as_html(blocks), **facts}

    def _do(self, request: Message) -> tuple[list[Block], Message]:
        if request["kind"] == "play":
            return self._play(request["seed"], request["guesses"])
        code = request["code"].encode(errors="replace")
        bot = Submission(BOT_FILE.removesuffix(".py"), {BOT_FILE: code}, BOT_FILE)
        game = self.settings.game
        if request["kind"] == "check":
            checks = check_bot(bot, self.settings, _PageWatcher(self))
            return checks_report(self.rubric.staged(checks), game), {}
        if request["kind"] == "replay":
            replay = replay_game(choose_bot(bot, self.settings), self.settings, request["target"])
            return replay_report(replay, game), {}
        return self._grade(bot, request["lastGrade"])

    def _grade(self, bot: Submission, last_grade: str) -> tuple[list[Block], Message]:
        found = staged(evaluate(bot, self.settings, _PageWatcher(self)), self.rubric)
        result, checks = found
        blocks = grade_report(
            result,
            self.settings.game,
            checks,
            expected_score(self.rubric, self.settings, found),
            ladder=ladder_for(self.settings) if result.status == "graded" else None,
            about=what_was_played(self.settings),
        )
        if result.status != "graded":
            return blocks, {}
        if not result.win_rate_margin:
            blocks[1:1] = order_of_sets(bot.files[BOT_FILE].decode())
        if last_grade:
            last = pickle.loads(base64.b64decode(last_grade))
            blocks.insert(1, self._whether_it_helped(last, result))
        facts = {"lastGrade": base64.b64encode(pickle.dumps(result)).decode()}
        if lost := advice.telling_loss(result):
            facts["target"] = str(lost.target)
        return blocks, facts

    def _whether_it_helped(self, last: Result, result: Result) -> Paragraph:
        comparison = compare_results(last, result, self.settings)
        before = f"At the last grade, it won {win_rate_text(last)}."
        if [play.guesses for play in last.plays] == [play.guesses for play in result.plays]:
            return Paragraph("No change: it played the same games as at the last grade.", "boxed")
        if not comparison.better:
            return Paragraph(f"Too close to call: luck could explain the change. {before}", "boxed")
        has_helped = comparison.better == "second"
        verdict = "The change helped" if has_helped else "The change made it worse"
        if not comparison.wins.better:
            verdict += f": its wins take {'fewer' if has_helped else 'more'} guesses"
        return Paragraph(f"{verdict}. {before}", "boxed")

    def _play(self, seed: int, typed: Sequence[str]) -> tuple[list[Block], Message]:
        """A person's game, from its start. Only the last of their guesses can be illegal."""
        game, engine, complaint = self.settings.game, GameEngine(seed=seed), ""
        engine.host(game)
        try:
            for guess in typed:
                engine.guess(game.parse(guess))
        except IllegalGuessError as error:
            complaint = f"{error} Try again."
        blocks: list[Block] = [*parts.board(game, engine.prev_guesses, engine.target)]
        if engine.won:
            told = f"You won in {counted(len(engine.history), 'guess', 'guesses')}."
        elif engine.over:
            told = f"You ran out of guesses. It was {engine.target}."
        else:
            left = counted(game.attempts - len(engine.history), "guess", "guesses")
            told = complaint or f"Find {game.goal}. You have {left} left."
        blocks += [Paragraph(told, "boxed" if complaint else "plain"), *parts.colour_key(game)]
        return blocks, {"guesses": list(map(str, engine.prev_guesses)), "isOver": engine.over}


class _PageWatcher(Watcher):
    wants_first_look = True

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk.settings.game, desk.rubric)
        self._desk = desk
        self._counted_at = 0.0

    def games_done(self, index: int, count: int) -> None:
        if time.monotonic() - self._counted_at > _SECONDS_BETWEEN_COUNTS:
            self._counted_at = time.monotonic()
            self._desk.send({"kind": "progress", "share": count / len(self._desk.settings.targets)})

    def notice(self, text: str) -> None:
        """Its advice is about options, and the page has none. The bar shows the wait."""

    def so_far(self, index: int, found: Findings) -> None:
        super().so_far(index, found)
        if found.result.estimated:
            self._desk.send({"kind": "soFar", "html": as_html(self.report)})
