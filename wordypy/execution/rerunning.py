"""Runs a submission where no process can be started, as in a browser."""

import os
import random
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

import wordypy
from wordypy.execution.backend import Setup
from wordypy.execution.clock import Clock
from wordypy.execution.copies.stack import CopyStack
from wordypy.execution.in_process import InProcessBackend
from wordypy.execution.loader import load_class
from wordypy.execution.messages import Load, Loaded
from wordypy.execution.streams import Streams
from wordypy.submissions.readings import GRADING_CALLS
from wordypy.submissions.scratch import Scratch
from wordypy.words.for_bots import USUAL_FILE


class RerunningBackend(InProcessBackend):
    """Each fresh bot comes from running the files again, as it would in a new process."""

    def __init__(self, setup: Setup, clock: Clock) -> None:
        scratch = Scratch.temporary()
        self._lay_out = partial(scratch.lay_out, setup.files, setup.handed)
        self._load_class = partial(load_class, setup, scratch, clock)
        self._scratch_folder = scratch.folder
        self._last_load = ExitStack()
        streams = Streams(setup.limits.output if setup.shows_output else 0)
        super().__init__(
            setup.game, self._load_class, setup.handed, clock, streams=streams, scratch=scratch
        )
        self._cleanup.push(self._last_load)

    def load(self, request: Load) -> Loaded:
        self._last_load.close()
        self._last_load.enter_context(_undoing_a_load(self._scratch_folder))
        self._lay_out()
        self._copies = CopyStack(self._copies.host, self._load_class, reloads=False)
        return super().load(request)


@contextmanager
def _undoing_a_load(scratch_folder: str) -> Iterator[None]:
    """Afterwards, forget the student's modules, and put back what the loader changed."""
    modules, path, finders = dict(sys.modules), sys.path[:], sys.meta_path[:]
    folder, usual_file, depth = os.getcwd(), USUAL_FILE.get(), sys.getrecursionlimit()
    calls = {name: getattr(wordypy, name) for name in GRADING_CALLS if name in vars(wordypy)}
    engine_defaults = dict(wordypy.GameEngine.__init__.__kwdefaults__ or {})
    random_names = dict(vars(random))  # `random.seed = 42` is a usual slip, and we need it too.
    try:
        yield
    finally:
        for name, module in list(sys.modules.items()):
            if str(getattr(module, "__dict__", {}).get("__file__")).startswith(scratch_folder):
                del sys.modules[name]
        sys.modules.update(modules)
        vars(sys.modules["__main__"]).pop("__getattr__", None)
        sys.path[:], sys.meta_path[:] = path, finders
        vars(random).update(random_names)
        os.chdir(folder)
        USUAL_FILE.set(usual_file)
        sys.setrecursionlimit(depth)
        for name in GRADING_CALLS:
            vars(wordypy).pop(name, None)
        vars(wordypy).update(calls)
        wordypy.GameEngine.__init__.__kwdefaults__ = engine_defaults
