"""A failure of the machine is never a grade, and a pause is never a timeout."""

import errno
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.execution.test_limits import (
    WORDS,
    assert_only_that_clue_is_lost,
    on_one_clue,
    processes_in,
    scratch_root,  # noqa: F401
)
from tests.helpers import ROOT
from tests.submissions import bot_source, grade_files, slow_after
from wordypy.errors import GraderError
from wordypy.execution.process import child, machine
from wordypy.submissions.scratch import Scratch

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc, and mounts")
slow = pytest.mark.slow

GRADE = """\
import sys
from tests.submissions import *
from wordypy.errors import GraderError
{before}
try:
    result = grade_files({files!r}, FEW_WORDS[:4], **{options!r})
    print(result.win_rate, result.doubts)
except GraderError as error:
    print("GraderError:", error)
"""
# It computes until the test lets it go, and uses little time meanwhile.
WAITING = bot_source(
    top="import os, time",
    init="open('waiting', 'w').close()\nwhile not os.path.exists('go'): time.sleep(0.005)",
)


def start_grader(folder, files, before="", wrapper=(), **options):
    code = GRADE.format(files=files, before=before, options=options)
    command = [*wrapper, sys.executable, "-c", code]
    environment = os.environ | {"TMPDIR": str(folder)}
    return subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True)


def waiting_bot(folder):
    """Its work folder, once it is there, and the ids of its supervisor and of itself."""
    while not (found := list(folder.glob("*/work/waiting"))):
        time.sleep(0.01)
    work = found[0].parent
    [bot] = processes_in(work)
    [supervisor] = set(processes_in(folder)) - {bot}
    return work, {"supervisor": supervisor, "bot": bot}


def finish(grader, folder):
    while grader.poll() is None:
        for waiting in folder.glob("*/work/waiting"):
            with suppress(OSError):
                waiting.with_name("go").touch()
        time.sleep(0.01)
    return grader.communicate()[0]


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "scratch"


def on_a_small_disk(folder, options):
    """A command's prefix, which gives it alone a real temporary folder of that size."""
    private = ["unshare", "--mount", *["--map-root-user"] * (os.geteuid() != 0)]
    wrapper = [*private, "sh", "-c", f'mount -t tmpfs -o {options} none "$0" && exec "$@"', folder]
    if subprocess.run([*wrapper, "true"], capture_output=True).returncode:
        pytest.skip("this user may not mount a tmpfs")
    return wrapper


WRITE = "with open('table', 'wb') as file: file.write(bytes(2**20))"
CAUGHT = f"try:\n    {WRITE}\nexcept OSError: self.words.reverse()"
FILL = "import os, tempfile; tempfile.gettempdir(); os.write(tempfile.mkstemp()[0], bytes(2**18))"
FULL = {
    "from the start": (bot_source(), FILL, "size=256k"),
    "as files are laid out": ({"my_bot.py": bot_source(), "data": "x" * 90_000}, "", "size=64k"),
    "as the bot loads": (bot_source(top=WRITE), "", "size=256k"),
    "as the bot plays": (bot_source(record=WRITE), "", "size=256k"),
    "and the bot catches the error": (bot_source(record=CAUGHT), "", "size=256k"),
    "of names": (bot_source(), "", "nr_inodes=5"),
}


@slow
@pytest.mark.parametrize(("files", "before", "disk"), FULL.values(), ids=FULL)
def test_a_full_disk_is_no_grade(files, before, disk, folder):
    grader = start_grader(folder, files, before, on_a_small_disk(folder, disk))
    told = grader.communicate()[0]
    assert told.startswith("GraderError")
    assert os.strerror(errno.ENOSPC) in told


@slow
def test_a_bot_that_passes_its_limit_is_to_blame_even_if_the_disk_fills(folder):
    flood = bot_source(record="for n in range(9): open(f'{n}', 'wb').write(bytes(2**19))")
    grader = start_grader(folder, flood, "", on_a_small_disk(folder, "size=2m"), file_size=1)
    assert grader.communicate()[0] == "0.25 []\n"


def test_a_temporary_folder_that_is_gone_is_no_grade(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    with pytest.raises(GraderError, match="temporary folder"):
        grade_files(bot_source())


@pytest.mark.parametrize("spare", [1, *(pytest.param(n, marks=slow) for n in (0, 2, 4, 7))])
def test_a_lack_of_descriptors_is_no_grade(spare, folder):
    before = f"""
import os, resource
grade_files(bot_source(), FEW_WORDS[:1])
resource.setrlimit(resource.RLIMIT_NOFILE, (3 + {spare},) * 2)"""
    assert start_grader(folder, bot_source(), before).communicate()[0].startswith("GraderError")
    for empty in folder.iterdir():  # Without a descriptor, not even its contents can be listed.
        assert spare < 2
        Scratch(str(empty)).remove()


@slow
def test_a_lack_of_memory_is_no_grade(folder):
    before = "import resource; resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))"
    grader = start_grader(folder, bot_source(init="self.table = bytes(2**29)"), before)
    assert grader.communicate()[0].startswith("GraderError")


def with_a_changed_child(monkeypatch, change):
    monkeypatch.setattr(child, "BOOT", child.BOOT.replace("main()", f"exec({change!r}); main()"))


@pytest.mark.parametrize("allowed", [0, 1, 2], ids=["for a worker", "to start", "to copy"])
def test_a_lack_of_processes_is_no_grade(allowed, monkeypatch):
    change = f"""
import os
def fork(real=os.fork, left=[1] * {allowed}):
    if not left: raise BlockingIOError(11, os.strerror(11))
    return left.pop() and real()
os.fork = fork"""
    with_a_changed_child(monkeypatch, change)
    with pytest.raises(GraderError, match=os.strerror(errno.EAGAIN)):
        grade_files(bot_source(), copy="fork")


@pytest.mark.parametrize(
    ("victim", "name"),
    slow_after(1, [("bot", "SIGKILL"), ("bot", "SIGTERM"), ("supervisor", "SIGKILL")]),
)
def test_a_kill_from_outside_is_no_grade(victim, name, folder):
    grader = start_grader(folder, WAITING)
    os.kill(waiting_bot(folder)[1][victim], signal.Signals[name])
    assert grader.communicate()[0].startswith("GraderError")
    while processes_in(folder):  # The suite's timeout fails this if one stays.
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("code", "told"),
    slow_after(
        1,
        [
            ("os.kill(os.getpid(), 9)", "sent itself signal 9"),
            ("import signal; signal.raise_signal(signal.SIGSTOP)", "sent itself signal"),
            ("raise OSError(28, 'No space left on device')", "No space left"),
        ],
    ),
)
def test_a_bot_that_only_acts_like_a_failed_machine_is_graded(code, told):
    assert_only_that_clue_is_lost(grade_files(on_one_clue(code), WORDS), "crash", told)


@slow
@pytest.mark.parametrize("who", ["grader", "bot", "grader supervisor bot"])
@pytest.mark.parametrize("system", ["fork", "no fork"])
def test_a_pause_is_not_charged(who, system, folder):
    # The pause outlasts both the bot's limit and the grader's backstop.
    before = (
        "from wordypy.execution.process import child; child.WALL_FACTOR, child.WALL_GRACE = 1, 0"
    )
    before += "; import os; del os.fork" * (system == "no fork")
    grader = start_grader(folder, WAITING, before, load_time=2)
    while not (found := list(folder.glob("*/work/waiting"))):
        time.sleep(0.01)
    bot = processes_in(found[0].parent)
    ids = {"grader": [grader.pid], "bot": bot, "supervisor": processes_in(folder)}
    paused = [pid for name in who.split() for pid in ids[name]]
    for pid in paused:
        os.kill(pid, signal.SIGSTOP)
    found[0].with_name("go").touch()
    time.sleep(2.3)
    for pid in paused:
        os.kill(pid, signal.SIGCONT)
    assert finish(grader, folder) == "1.0 []\n"


def test_the_next_run_clears_what_a_kill_left_and_nothing_else(folder):
    live = Scratch.temporary()
    (other := folder / "wordypy-mine1234").mkdir()
    grader = start_grader(folder, WAITING)
    work, ids = waiting_bot(folder)
    os.kill(grader.pid, signal.SIGSTOP)  # So that none of the three can clean up.
    for pid in (*ids.values(), grader.pid):
        os.kill(pid, signal.SIGKILL)
    grader.communicate()
    assert work.exists()
    grade_files(bot_source(), WORDS[:2])
    assert set(folder.iterdir()) == {Path(live.folder), other}
    live.remove()
    other.rmdir()


@slow
@pytest.mark.parametrize("has_proc", [True, False], ids=["by /proc", "by psutil"])
@pytest.mark.parametrize(
    "hog",
    [
        "self.all = []\nfor _ in range(300): self.all.append(b'x' * 2**20)\ntime.sleep(1000)",
        "self.all = b'x' * 150 * 2**20",
    ],
    ids=["growing", "at once"],
)
def test_memory_is_watched_where_the_kernel_sets_no_limit(hog, has_proc, monkeypatch):
    change = "from wordypy.execution.process.sandbox.confinement import Confinement\n"
    with_a_changed_child(monkeypatch, change + "Confinement._set_limits = lambda *a, **k: False")
    monkeypatch.setattr(machine, "HAS_PROC", has_proc)
    result = grade_files(on_one_clue(hog), WORDS, memory=100)
    assert "limits" not in result.isolation
    assert_only_that_clue_is_lost(result, "crash", "more memory than the limit")


@slow
@pytest.mark.parametrize(("library", "forks"), [("numpy", False), ("string", True)])
def test_macos_forks_only_until_numpy_is_imported(library, forks, monkeypatch):
    change = "from wordypy.execution.process import server; server.NUMPY_SURVIVES_FORK = False"
    with_a_changed_child(monkeypatch, change)
    source = bot_source(
        top=f"import os, {library}",
        init="self.pid, self.ticks = os.getpid(), iter(range(9))",
        guess="assert self.pid == os.getpid(), 'forked'; assert next(self.ticks) < self.turn",
    )
    result = grade_files(source, WORDS[:4])
    assert (result.win_rate, result.audit.differed > 0) == (1, forks)
