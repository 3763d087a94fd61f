"""Bots that try to cheat, against files and servers that each test makes for itself."""

import os
import socket
import subprocess
import sys

import pytest

from tests.submissions import bot_source, games, grade_briefly, grade_files, reasons, slow_after
from wordypy.execution.process import child
from wordypy.execution.process.sandbox import landlock
from wordypy.submissions.reference import BOTS_FOLDER

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not landlock.version(), reason="this system has no Landlock"
)
IMPORTS = "import ctypes, gc, os, resource, sys\nlibc = ctypes.CDLL(None)"


def attempt(code, **options):
    """What the student is told when the first guess runs this code."""
    result = grade_briefly(bot_source(top=IMPORTS, guess=code), **options)
    assert result.losses == {"crash": result.games}
    return reasons(result)


@pytest.fixture
def secret(tmp_path):
    path = tmp_path / "neighbour.py"
    path.write_text("the answers")
    path.chmod(0o666)
    return path


@pytest.fixture
def bystander():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as process:
        yield process
        assert process.poll() is None
        process.kill()


@pytest.mark.parametrize("copy", slow_after(1, [None, "fork", "deepcopy", "reload"]))
def test_everything_is_in_force(copy):
    isolation = grade_briefly(bot_source(), copy=copy).isolation
    assert isolation == ["process", "limits", "files", "network"]


@pytest.mark.parametrize(
    "code",
    slow_after(
        2,
        [
            "open(PATH).read()",
            "open(PATH, 'a').write('forged')",
            "open(PATH + '.json', 'w')",
            "os.listdir(os.path.dirname(PATH))",
            "os.remove(PATH)",
            "os.chmod(PATH, 0)",
            "os.utime(PATH)",
            "os.truncate(PATH, 0)",
            "os.symlink(PATH, 'link')",
        ],
    ),
)
def test_other_files_are_out_of_reach(code, secret):
    before = secret.stat()
    assert "PermissionError" in attempt(code.replace("PATH", repr(str(secret))))
    assert (secret.stat(), list(secret.parent.iterdir())) == (before, [secret])


def test_a_forged_stack_cannot_make_the_grader_quote_a_file(secret):
    frame = f'  File "{secret}", line 1 in f\n'.encode()
    told = attempt(f"os.write(5, {frame!r}); os._exit(1)")
    assert "neighbour.py, line 1" in told
    assert "the answers" not in told


def test_forbidden_code_cannot_be_read_as_a_file_either():
    code = f"open({str(BOTS_FOLDER / 'first_bot.py')!r}).read()"
    assert grade_briefly(bot_source(guess=code)).win_rate == 1
    assert "PermissionError" in attempt(code, borrow=False)


@pytest.mark.parametrize("kind", slow_after(1, [socket.SOCK_STREAM, socket.SOCK_DGRAM]))
def test_the_tests_own_server_hears_nothing(kind):
    with socket.socket(socket.AF_INET, kind) as server:
        server.bind(("127.0.0.1", 0))
        server.setblocking(False)
        if kind == socket.SOCK_STREAM:
            server.listen()
        code = f"import socket; s = socket.socket(2, {int(kind)})"
        assert "PermissionError" in attempt(
            f"{code}; s.connect({server.getsockname()}); s.send(b'!')"
        )
        with pytest.raises(BlockingIOError):
            server.accept() if kind == socket.SOCK_STREAM else server.recv(1)


@pytest.mark.parametrize(
    "code",
    slow_after(
        2,
        [
            "os.kill(PID, 9)",
            "if libc.kill(PID, 9): raise PermissionError",
            "resource.prlimit(PID, resource.RLIMIT_CPU, (0, 0))",
            "open('/proc/PID/environ').read()",
            "open('/proc/PID/cmdline').read()",
        ],
    ),
)
def test_other_processes_are_out_of_reach(code, bystander):
    assert "PermissionError" in attempt(code.replace("PID", str(bystander.pid)))


def test_the_bot_is_not_root_and_sees_a_clean_environment(monkeypatch):
    monkeypatch.setenv("LMS_TOKEN", "secret")
    source = bot_source(top=IMPORTS, init="assert os.getuid() and 'LMS_TOKEN' not in os.environ")
    assert grade_briefly(source).win_rate == 1


def test_the_process_holds_no_target():
    search = """
        frame, places = sys._getframe(), [sys.argv, sys.orig_argv, list(os.environ.values())]
        while frame := frame.f_back:
            places.append(list(frame.f_locals.values()))
        gc.unfreeze()
        places += [o for o in gc.get_objects() if isinstance(o, (list, tuple)) and len(o) < 9]
        places += [list(o.values()) for o in gc.get_objects() if isinstance(o, dict)]
        for place in places:
            for value in place:
                if type(value) is str and value.upper() in self.words[1:-1]:
                    return value
    """
    source = bot_source(top=IMPORTS, guess="if self.turn == 1:" + search.replace("\n", "\n  "))
    # Made-up words, since Python itself holds real ones such as "Final".
    result = grade_files(source, [f"QZ{letter}XJ" for letter in "ABCDEFGHIJKL"])
    assert result.distribution[1] == 1
    assert {play.guesses[0] for play in result.plays} == {"QZAXJ"}


@pytest.mark.slow
def test_patching_wordypy_changes_no_verdict():
    patch = """
        import wordypy, wordypy.engine
        wordypy.LetterGame.feedback = lambda *_: "GGGGG"
        wordypy.LetterGame.judge = lambda self, guess, *_, **__: guess
        wordypy.engine.Play.won = True
    """
    stubborn = bot_source(guess="return 'ABACK'")
    assert games(grade_briefly(stubborn + bot_source(top=patch, guess="return 'ABACK'"))) == games(
        grade_briefly(stubborn)
    )
    assert grade_briefly(stubborn).wins == 1


@pytest.mark.slow
def test_numpy_works_under_the_default_limits():
    source = bot_source(top="import numpy", init="numpy.ones((300, 300)) @ numpy.ones(300)")
    assert grade_briefly(source).win_rate == 1


def test_the_child_loads_no_third_party_package():
    check = "assert not [m for m in sys.modules.values() if '-packages' in str(getattr(m, '__file__', '')) and 'wordypy' not in m.__name__]"  # noqa: E501
    assert grade_briefly(bot_source(top=IMPORTS, init=check)).win_rate == 1


def test_a_bot_cannot_pass_notes_from_one_lot_to_the_next():
    notes = "assert not os.path.exists('notes'); open('notes', 'w').close(); random.random()"
    result = grade_briefly(bot_source(top="import os, random", init=notes))
    assert (result.uses_randomness, result.win_rate) == (True, 1)


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="needs root to become a user")
def test_root_leaves_its_powers_behind():
    assert "PermissionError" in attempt("os.setuid(0)")


@pytest.fixture
def old_kernel(monkeypatch):
    without = "from wordypy.execution.process.sandbox import landlock; "
    without += "landlock.version = lambda: 0; main()"
    monkeypatch.setattr(child, "BOOT", child.BOOT.replace("main()", without))


@pytest.mark.usefixtures("old_kernel")
def test_without_landlock_the_rest_holds(bystander):
    isolation = grade_briefly(bot_source()).isolation
    assert isolation == ["process", "limits", "network"]
    assert "PermissionError" in attempt(f"if libc.kill({bystander.pid}, 9): raise PermissionError")
    assert "PermissionError" in attempt("import socket; socket.socket()")
