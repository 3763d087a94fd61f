"""Three ways to run `wordypy class grade`, given the command and the number of students."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress

import psutil  # type: ignore[import-untyped]

KILLED_RUNS = 3


def start(command: list[str], cores: int) -> subprocess.Popen[bytes]:
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    return subprocess.Popen(
        command,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )


def kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def one_core(command: list[str], students: int) -> str:
    return f"exit status {start([*command, '--jobs', '1'], cores=1).wait()}"


def under_load(command: list[str], students: int) -> str:
    spin = f"import os\nwhile os.getppid() == {os.getpid()}: pass"
    busy = [start([sys.executable, "-c", spin], cores=2) for _ in range(4)]
    try:
        return f"exit status {start([*command, '--jobs', '2'], cores=2).wait()}"
    finally:
        for process in busy:
            process.kill()
            process.wait()


def with_kills(command: list[str], students: int) -> str:
    """In each run but the last, kill the newest processes, then the workers, then the grader."""
    command = [*command, "--jobs", "2"]
    pause = 0.5 + students / 20
    seen: list[psutil.Process] = []
    killed = 0
    try:
        for run in range(KILLED_RUNS):
            running = start(command, cores=2)
            grader = psutil.Process(running.pid)
            for step in ["newest", "newest", "workers", "grader"]:
                time.sleep(pause)
                if running.poll() is not None:
                    break
                family = grader.children(recursive=True)
                seen += [grader, *family]
                victims = {
                    "newest": sorted(family, key=lambda process: process.pid)[-2:],
                    "workers": grader.children(),
                    # By turns, the grader alone and all at once, as in a power cut.
                    "grader": [grader, *family] if run % 2 else [grader],
                }[step]
                kill(victims)
                killed += len(victims)
            running.wait()
        return f"{killed} processes killed, then exit status {start(command, cores=2).wait()}"
    finally:
        kill(seen)


WAYS: dict[str, Callable[[list[str], int], str]] = {
    "one-core": one_core,
    "load": under_load,
    "kills": with_kills,
}
