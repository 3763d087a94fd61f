"""Runs a submission in a child process, and says what that process may read."""

import os
import sys
import threading
import time
from typing import Any

from wordypy.errors import GraderError
from wordypy.execution.backend import Limits, Setup, held_in_both
from wordypy.execution.messages import (
    Back,
    Call,
    Load,
    Loaded,
    Moved,
    Open,
    Request,
    Returned,
    Tell,
)
from wordypy.execution.process.child import Child, Expected
from wordypy.execution.process.sandbox.confinement import unproved
from wordypy.files import PACKAGE_FOLDER
from wordypy.games import AnyGame
from wordypy.submissions.reference import (
    ANSWERS,
    BOTS_FOLDER,
    REFERENCE_BOTS,
    answer_paths,
    dropped_bots,
)
from wordypy.submissions.submission import Submission
from wordypy.words import SHIPPED_WORDS


class ProcessBackend:
    """A submission, limited and confined in a child process that starts on first use."""

    def __init__(self, setup: Setup) -> None:
        self.isolation: list[str] = []
        self._setup = setup
        seconds = setup.limits.deadline
        self._deadline = float("inf") if seconds is None else time.monotonic() + seconds
        self._child: Child | None = None
        self._reloads = False  # Can the process make a fresh bot without being replaced?
        self._only_seed: int | None = None  # The seed that it needs for that, if it needs one.
        self._stopped = False
        self._lock = threading.Lock()

    def load(self, request: Load) -> Loaded:
        if request.may_reuse and self._reloads and self._only_seed in (None, request.seed):
            loaded = self._ask(request, Loaded)
            if self._reloads and not loaded.failure:
                return loaded
        self._refresh()
        self._reloads = True
        loaded = self._ask(request, Loaded)
        self._reloads &= not loaded.failure
        self._only_seed = request.seed if loaded.copies.needs_same_seed else None
        return loaded

    def move(self, request: Open | Tell) -> Moved:
        return self._ask(request, Moved)

    def call(self, request: Call) -> Returned:
        return self._ask(request, Returned)

    def back(self) -> None:
        assert self._child
        self._child.post(Back())

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            if self._child:
                self._child.stop()

    def close(self) -> None:
        if self._child:
            self._child.close()

    def _ask(self, request: Request, expected: type[Expected]) -> Expected:
        assert self._child
        answer = self._child.ask(request, expected)
        self._reloads &= answer.copies.reloads and not answer.copies.stale
        return answer

    def _refresh(self) -> None:
        with self._lock:
            if self._stopped:
                raise GraderError("Grading was stopped.")
            if not (self._child and self._child.can_refresh):
                self.close()
                self._child = Child(self._setup, self._deadline)
        self._child.refresh()
        # Only what held every time counts, since an unconfined bot could tamper with the bait.
        held = self._child.isolation
        self.isolation = held_in_both(self.isolation, held)
        sandbox = self._setup.limits.sandbox
        if sandbox and sandbox.is_required and (problem := unproved(held)):
            raise GraderError(f"The bot was not run, because its sandbox did not hold. {problem}")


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
    forbidden: tuple[str, ...] = ()
    if not limits.borrow:
        forbidden = ("bots", *(f"wordypy.{name}" for name in ANSWERS))
        hidden += answer_paths()
    return Setup(
        game,
        submission.files | submission.beside_the_bot(limits.files),
        submission.entry,
        submission.class_name,
        limits,
        submission.reading,
        python_path=libraries,
        readable=(*libraries, *shared, PACKAGE_FOLDER, SHIPPED_WORDS, str(BOTS_FOLDER)),
        hidden=tuple(map(os.path.realpath, hidden)),
        forbidden_modules=forbidden,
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
