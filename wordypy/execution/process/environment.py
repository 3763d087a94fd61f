"""What a bot's process is given of this machine: its environment, and what it may read."""

import os
import sys
from typing import Any

from wordypy.errors import GraderError
from wordypy.execution.backend import Limits, Setup
from wordypy.files import PACKAGE_FOLDER
from wordypy.games import AnyGame
from wordypy.submissions.reference import BOTS_FOLDER, REFERENCE_BOTS, dropped_bots
from wordypy.submissions.submission import Submission
from wordypy.words import SHIPPED_WORDS

PACKAGE_PARENT = os.path.dirname(PACKAGE_FOLDER)
HASH_SEED = "0"

# Some installations of Python or NumPy cannot start without these.
_PASSED_ON = ("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "OPENBLAS_CORETYPE")


def clean_environment(home: str) -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), home),
        # A process with threads cannot be forked, and each would reserve memory of its own.
        **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MALLOC_ARENA_MAX"), "1"),
        "PYTHONHASHSEED": HASH_SEED,
        "PYTHONUTF8": "1",
        "PYTHONBREAKPOINT": "0",
        "MPLBACKEND": "Agg",
        "USER": "bot",
    }


def prepare(submission: Submission, game: AnyGame, limits: Limits, **options: Any) -> Setup:
    """What a worker needs to load this submission. The `options` are further fields of Setup."""
    libraries = _library_folders()
    # Conda keeps the C libraries of its packages beside Python's own.
    shared = [os.path.join(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)]
    try:
        hidden = [path for kind in REFERENCE_BOTS for path in dropped_bots(kind)]
    except OSError as error:
        raise GraderError(f"Cannot read {error.filename}: {error.strerror}.") from None
    hidden.append(BOTS_FOLDER / "__pycache__")
    forbidden = () if limits.borrow else (str(BOTS_FOLDER), os.path.join(PACKAGE_FOLDER, "solver"))
    return Setup(
        game,
        submission.files,
        submission.entry,
        submission.class_name,
        limits,
        submission.endless,
        submission.variant,
        python_path=libraries,
        readable=(*libraries, *shared, PACKAGE_FOLDER, SHIPPED_WORDS, str(BOTS_FOLDER)),
        hidden=(*map(str, hidden), *forbidden),
        bots_folder=str(BOTS_FOLDER),
        **options,
    )


def _library_folders() -> tuple[str, ...]:
    """The import path, less the folders of whoever is grading."""
    standard = os.path.dirname(os.__file__)
    return tuple(
        folder
        for folder in sys.path
        if folder == standard
        or os.path.basename(folder) in ("site-packages", "dist-packages", "lib-dynload", "DLLs")
    )
