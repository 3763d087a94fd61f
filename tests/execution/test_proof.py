"""The proof against sandboxes that are absent, too wide and too tight, in real processes."""

import os
import sys
import time
from importlib.util import cache_from_source
from types import SimpleNamespace

import pytest

from tests.submissions import bot_source, grade_briefly, reasons, settings_for, submission
from wordypy.classroom.record.saved_results import SavedResults
from wordypy.errors import GraderError
from wordypy.execution.backend import Limits, Sandbox
from wordypy.execution.process import child
from wordypy.execution.process.examination import examine_sandbox, examined_here, sandbox_for_class
from wordypy.execution.process.sandbox import landlock, seatbelt
from wordypy.files import PACKAGE_FOLDER
from wordypy.grading.figures import sum_up
from wordypy.grading.lots import Lots
from wordypy.submissions.reference import BOTS_FOLDER

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not landlock.version(), reason="this system has no Landlock"
)
slow = pytest.mark.slow

NO_LANDLOCK = "landlock.version = lambda: 0"
NO_NUMPY = "rules(lambda r, w, h: (r, w, [*h, *(p + '/numpy' for p in r if 'site-' in p)]))"
# The process takes itself for a Mac's, and then finds no Seatbelt.
BROKEN_SEATBELT = "confinement.sys = type('sys', (), {'platform': 'darwin'})"
PRELUDE = """
from wordypy.execution.process.sandbox import confinement, landlock, seccomp
def rules(change, make=landlock.Ruleset):
    landlock.Ruleset = lambda abi, *paths: make(abi, *change(*paths))
"""


@pytest.fixture
def spoil(monkeypatch):
    """Run a line in every new child, before it confines itself."""

    def spoil(line):
        boot = child.BOOT.replace("main()", f"exec({PRELUDE + line!r}); main()")
        monkeypatch.setattr(child, "BOOT", boot)
        examine_sandbox.cache_clear()

    yield spoil
    examine_sandbox.cache_clear()


def test_this_machine_is_proved():
    assert sandbox_for_class(unconfined=False).is_proved


@pytest.mark.parametrize(
    ("line", "danger"),
    [
        ("rules(lambda r, w, h: ([*r, '/'], w, h))", "your files"),
        pytest.param("rules(lambda r, w, h: (r, [*w, w[0] + '/..'], h))", "your files", marks=slow),
        pytest.param("landlock.Ruleset.enter = lambda self: None", "your files", marks=slow),
        pytest.param(f"{NO_LANDLOCK}; seccomp.install = dict", "network", marks=slow),
    ],
)
def test_a_sandbox_that_is_too_wide_is_refused(spoil, line, danger):
    spoil(line)
    with pytest.raises(GraderError, match=danger):
        sandbox_for_class(unconfined=False)


@pytest.mark.parametrize(
    ("line", "told"),
    [
        (NO_NUMPY, "imports NumPy"),
        pytest.param("rules(lambda r, w, h: (r, [], h))", "keeps a bot from", marks=slow),
        pytest.param(BROKEN_SEATBELT, "sandbox_init", marks=slow),
    ],
)
def test_a_sandbox_that_is_too_tight_is_refused_or_left_out_but_never_a_zero(spoil, line, told):
    spoil(line)
    with pytest.raises(GraderError, match=f"too tight.*{told}"):
        sandbox_for_class(unconfined=False)
    result = grade_briefly(
        bot_source(top="import numpy"), sandbox=sandbox_for_class(unconfined=True)
    )
    assert result.win_rate == 1
    assert "files" not in result.isolation


@slow
def test_a_machine_where_no_good_bot_can_play_is_refused_even_unconfined(spoil):
    spoil("sys.modules['numpy'] = None")
    with pytest.raises(GraderError, match="known-good bot"):
        sandbox_for_class(unconfined=True)


def test_each_process_proves_itself_whatever_was_proved_before(spoil):
    sandbox = sandbox_for_class(unconfined=False)
    spoil(NO_LANDLOCK)
    with pytest.raises(GraderError, match="sandbox did not hold"):
        grade_briefly(bot_source(), sandbox=sandbox)


def test_a_result_lists_only_what_held_in_every_process(spoil):
    lots = Lots(submission(bot_source()), settings_for(), time.monotonic())
    [batch] = lots.next_batches(1)
    with_landlock = batch.play()
    spoil(NO_LANDLOCK)
    lots.record([with_landlock, batch.play(), with_landlock])
    assert "files" in with_landlock.isolation
    assert sum_up(lots).isolation == ["process", "limits", "network"]


def test_how_a_bot_was_confined_is_no_part_of_its_results_key():
    def key(settings):
        return SavedResults(None, settings).key(SimpleNamespace(key="work"))

    unproved = Sandbox("another machine", "It is too tight.", is_too_tight=True)
    assert key(settings_for()) == key(settings_for(sandbox=unproved))
    assert key(settings_for()) != key(settings_for(memory=99))


@slow
def test_what_another_machine_proved_is_not_believed(spoil):
    spoil(NO_NUMPY)
    elsewhere = Sandbox("another machine", is_required=True)
    assert examined_here(Limits(sandbox=elsewhere._replace(is_required=False))).sandbox.is_too_tight
    with pytest.raises(GraderError, match="too tight"):
        grade_briefly(bot_source(), sandbox=elsewhere)


@slow
def test_rules_that_leave_the_answer_readable_are_not_proved(spoil):
    spoil("rules(lambda r, w, h: (r, w, []))")
    assert "files" not in grade_briefly(bot_source(), borrow=False).isolation


ANSWERS = [
    os.path.join(PACKAGE_FOLDER, "match.py"),
    os.path.join(PACKAGE_FOLDER, "solver", "choose.py"),
    cache_from_source(os.path.join(PACKAGE_FOLDER, "match.py")),
    cache_from_source(os.path.join(PACKAGE_FOLDER, "solver", "choose.py")),
    str(BOTS_FOLDER / "entropy_bot.py"),
    str(BOTS_FOLDER / "search_tree.json"),
]


@pytest.mark.parametrize(
    ("line", "can_read"),
    [
        # Past Python's own checks, straight to the kernel.
        ("", "ctypes.CDLL(None).open(path.encode(), 0) >= 0"),
        (NO_LANDLOCK, "open(path, 'rb')"),
    ],
)
def test_the_answer_cannot_be_read_unless_borrowing_is_allowed(spoil, line, can_read):
    import wordypy.match  # noqa: F401  It is compiled on import.

    spoil(line)
    count = f"""
        import contextlib, ctypes
        def readable():
            for path in {ANSWERS}:
                with contextlib.suppress(PermissionError):
                    if {can_read}:
                        yield path
    """
    bot = bot_source(top=count, guess="raise ValueError(len(list(readable())))")
    assert "ValueError: 0" in reasons(grade_briefly(bot, borrow=False))
    assert f"ValueError: {len(ANSWERS)}" in reasons(grade_briefly(bot))


def test_the_seatbelt_profile_denies_by_default_and_hides_last(tmp_path):
    (real := tmp_path / 'a "real" \\ folder').mkdir()
    (link := tmp_path / "link").symlink_to(real)
    rules = seatbelt.profile([str(link)], ["/work"], [str(link / "answer")]).splitlines()
    quoted = f'{tmp_path}/a \\"real\\" \\\\ folder'
    assert rules[:2] == ["(version 1)", "(deny default)"]
    assert rules[-3:] == [
        f'(allow file-read* file-map-executable (subpath "{quoted}"))',
        '(allow file-read* file-write* (subpath "/work"))',
        f'(deny file-read* file-map-executable (subpath "{quoted}/answer"))',
    ]
    for never in ("network", "mach-lookup", "process-exec", '"/System")', '(subpath "/")'):
        assert never not in "".join(rules)
