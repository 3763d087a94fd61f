"""Fetches Pyodide and CodeMirror with Deno, and bundles the page's scripts. The work is cached."""

import hashlib
import os
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock

from wordypy.errors import GraderError, InputError
from wordypy.files import cache_folder

SOURCES = Path(__file__).with_name("page")
_SCRIPTS = ("main", "worker")
_FINISHED = "finished"


def bundled_folder() -> Path:
    """A copy of `page/`, with node_modules, main.js and worker.js. Making one needs a network."""
    sources = sorted(path for path in SOURCES.iterdir() if path.is_file())
    content = b"".join(path.name.encode() + path.read_bytes() for path in sources)
    folder = cache_folder() / f"page-{hashlib.sha256(content).hexdigest()[:16]}"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / _FINISHED).exists():
            for path in sources:
                shutil.copyfile(path, folder / path.name)
            run_deno(folder, "install", "--frozen")
            for name in _SCRIPTS:
                options = ["--platform=browser", "--minify", "--external=node:*", "--external=ws"]
                run_deno(folder, "bundle", *options, f"--output={name}.js", f"{name}.ts")
            (folder / _FINISHED).touch()
    return folder


def run_deno(folder: Path, *arguments: str) -> None:
    try:
        from deno import find_deno_bin
    except ImportError:
        raise InputError(
            "Making a page needs WordyPy's web extra. In WordyPy's own folder, run: "
            'python -m pip install ".[web]"'
        ) from None
    # A campus network often has a certificate of its own, which only the system knows.
    settings = {"DENO_TLS_CA_STORE": "system,mozilla", "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
    done = subprocess.run(
        [find_deno_bin(), *arguments],
        cwd=folder,
        env=settings | dict(os.environ),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise GraderError(
            f"`deno {arguments[0]}` failed. The first page needs a network, to fetch Pyodide and "
            f"CodeMirror from npm.\n{done.stderr.strip()}"
        )
