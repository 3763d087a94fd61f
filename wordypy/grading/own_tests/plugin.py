"""The fixtures `games`, `play` and `student`, and the record of how each test went."""

import io
import os
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import redirect_stdout
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import pytest

from wordypy.engine import Play
from wordypy.errors import GraderError, InputError
from wordypy.execution.launch import open_player
from wordypy.games import WordGame
from wordypy.grading.own_tests.outcome import Outcome, Tested, TestRun
from wordypy.grading.own_tests.remote import Caller, Remote, is_from_student
from wordypy.grading.replay import play_games, replay_game
from wordypy.grading.results import Check
from wordypy.grading.settings import TestFile

HIDDEN_REASON = "This test is hidden."
MAX_MESSAGE = 1500
# No behaviour of a student's can raise these in the test's own code.
_MISTAKES_OF_THE_TEST = (NameError, ImportError, SyntaxError, InputError, GraderError)
_FEW_GAMES, _SECONDS_FOR_A_FEW = 64, 10


class _Plugin:
    def __init__(self, job: TestRun) -> None:
        self.checks: dict[str, Check] = {}
        self.doubts: list[str] = []
        self.broken: list[str] = []
        self.withheld: dict[str, str] = {}
        self._job = job
        self._files = {file.name: file for file in job.settings.tests}
        self._owners: dict[str, TestFile] = {}

    @pytest.fixture
    def games(self) -> list[Play]:
        if not self._games:  # Or a test that says "in every game" would pass.
            pytest.fail("The bot played no games.")
        return deepcopy(self._games)

    @cached_property
    def _games(self) -> list[Play]:
        if self._job.games is not None:
            return self._job.games
        settings = replace(self._job.settings, sample=_FEW_GAMES)
        game, limits = settings.game, settings.limits
        seeded = [(settings.seed_for(target), target) for target in settings.targets]
        with open_player(self._job.bot, game, limits) as player:
            played = play_games(player, game, seeded, limits.move_time, _SECONDS_FOR_A_FEW)
            return [play for play, _ in played if play.outcome != "unplayed"]

    @pytest.fixture
    def play(self) -> Callable[..., Play]:
        settings = self._job.settings

        def play(target: object, words: Sequence[str] | None = None) -> Play:
            game = settings.public_game or settings.game
            if words is not None and isinstance(game, WordGame):
                listed = [game.alphabet.capitals(word.strip()) for word in words]
                game = game.with_words(listed)
            replay = replay_game(self._job.bot, replace(settings, game=game, seed=0), target)
            if not replay.loaded:
                pytest.fail("The bot did not load.")
            print(*replay.printed, sep="", end="")  # For `capsys`.
            return replay.play

        return play

    @pytest.fixture
    def student(self) -> Iterator[Remote]:
        settings = self._job.settings
        game = settings.public_game or settings.game
        with open_player(self._job.bot, game, settings.limits) as player:
            yield Caller(player, settings.limits).submission()

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            lines = [
                line[1:].strip() for line in report.longreprtext.splitlines() if line[:1] == "E"
            ]
            self.broken.append(f"{Path(report.nodeid).name}: {' '.join(lines)[-MAX_MESSAGE:]}")

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Function, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        file, name = self._files[item.path.name], item.originalname
        if self._owners.setdefault(name, file) is not file:
            self.broken.append(f"Both test files have a test called {name}.")
        check = self.checks.setdefault(name, Check(name, name, "passed"))
        if call.excinfo and check.status == "passed":  # Its first case to fail speaks for it.
            self.checks[name] = Check(name, name, "failed", self._reason(item, file, call.excinfo))
        return report

    def _reason(
        self, item: pytest.Function, file: TestFile, raised: pytest.ExceptionInfo[BaseException]
    ) -> str:
        error, name = raised.value, item.originalname
        is_verdict = isinstance(error, AssertionError | pytest.fail.Exception)
        if isinstance(error, pytest.FixtureLookupError):
            self.broken.append(
                f"{file.name}: {name} asks for {error.argname}, which is no fixture."
            )
        elif not (is_verdict or is_from_student(error)):
            lines = [each.lineno + 1 for each in raised.traceback if each.path == item.path]
            where = f"{file.name}, line {lines[-1]}" if lines else file.name
            if isinstance(error, _MISTAKES_OF_THE_TEST):
                self.broken.append(f"{where}: {raised.typename}: {error}")
            # The test may have tripped over what the student gave it, or over itself.
            self.doubts.append(
                f"{name} earned nothing: it ended with {raised.typename} at {where}."
            )
        message = (str(error) if is_verdict else f"{raised.typename}: {error}")[:MAX_MESSAGE]
        if file.hidden:
            self.withheld[name] = f"{item.name}: {message}"
            return HIDDEN_REASON
        return message


def run_pytest(job: TestRun, folder: Path) -> Outcome:
    """Run the tests in this empty folder, untouched by any settings of this machine's."""
    # Under a new name each time, so that Python takes no file for one that it has imported.
    (package := folder / folder.name).mkdir()
    for file in job.settings.tests:
        (package / file.name).write_text(file.source, encoding="utf-8")
    plugin, files = _Plugin(job), [str(package / file.name) for file in job.settings.tests]
    options = ["-c", os.devnull, f"--rootdir={folder}", f"--basetemp={folder / 'tmp'}"]
    options += ["--noconftest", "--import-mode=importlib", "--capture=sys", "--tb=short"]
    options += ["-p", "no:cacheprovider", "-p", "no:faulthandler"]
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(io.StringIO()):
        patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        patch.delenv("PYTEST_ADDOPTS", raising=False)
        patch.delenv("PYTEST_PLUGINS", raising=False)
        status = pytest.main([*options, *files], [plugin])
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED) and not plugin.broken:
        if status == pytest.ExitCode.INTERRUPTED:
            raise KeyboardInterrupt
        if status != pytest.ExitCode.NO_TESTS_COLLECTED:
            raise GraderError(f"pytest itself failed, with the status {int(status)}.")
        plugin.broken.append("pytest found no test to run. A test's name starts with test_.")
    tested = Tested(list(plugin.checks.values()), plugin.doubts, plugin.withheld)
    return tested, list(dict.fromkeys(plugin.broken))
