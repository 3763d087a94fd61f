"""Lets grader.py and run_tests.py work on a fresh machine, by making a .venv where need be."""

import configparser
import os
import re
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
VENV_PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 10)


def ensure_packages(extra: str = "") -> None:
    """Return if this Python has what is needed. If not, run the script again in the .venv."""
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"WordyPy needs Python 3.10 or later. This is Python {sys.version.split()[0]}.")
    has_toml = find_spec("tomllib") or find_spec("tomli")
    if has_toml and all(map(_is_installed, _needed(extra))):
        return
    if Path(sys.prefix).resolve() == VENV.resolve():
        _install(extra and f"[{extra}]")
    elif not VENV_PYTHON.exists():
        _say(f"Making a virtual environment in {VENV}")
        # Debian's Python cannot put pip into one until python3-venv is installed.
        without_pip = [] if find_spec("ensurepip") else ["--without-pip"]
        _run([sys.executable, "-m", "venv", "--clear", *without_pip, str(VENV)])
    _run_again()


def _needed(extra: str) -> "list[str]":
    """The names of the packages that setup.cfg asks for on every system."""
    setup = configparser.ConfigParser(interpolation=None)
    setup.read(ROOT / "setup.cfg", encoding="utf-8")
    lines = setup["options"]["install_requires"].splitlines()
    lines += setup["options.extras_require"].get(extra, "").splitlines()
    return [re.split(r"[^\w.-]", line)[0] for line in lines if line and ";" not in line]


def _is_installed(package: str) -> bool:
    from importlib import metadata  # A Python that is too old has none, and must be told so.

    return any(metadata.distributions(name=package))


def _install(extra: str) -> None:
    if os.environ.get("WORDYPY_INSTALLED") == str(VENV) + extra:
        sys.exit(f"The packages were installed, but cannot be found. Delete {VENV}, and try again.")
    _say("Installing the packages that WordyPy needs. This happens only once.")
    outer_python = getattr(sys, "_base_executable", sys.executable)
    pip = [sys.executable, "-m", "pip"]
    if not find_spec("pip"):
        pip = [outer_python, "-m", "pip", "--python", sys.executable]
    _run([*pip, "install", "--quiet", "--disable-pip-version-check", "-e", f"{ROOT}{extra}"])
    os.environ["WORDYPY_INSTALLED"] = str(VENV) + extra


def _run(command: "list[str]") -> None:
    if subprocess.call(command, stdout=sys.stderr):
        _say("Set-up failed. It needs a network, and on Debian or Ubuntu the package python3-venv.")
        sys.exit(3)


def _run_again() -> None:
    arguments = [str(VENV_PYTHON), *sys.argv]
    if os.name != "nt":
        os.execv(VENV_PYTHON, arguments)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the process below.
    sys.exit(subprocess.call(arguments))


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
