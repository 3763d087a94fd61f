"""Puts an assignment, an editor and the grader into one HTML file."""

import base64
import gzip
import hashlib
import json
from pathlib import Path

from wordypy.assignment.file import Assignment
from wordypy.assignment.pack import handout_html, starter_for
from wordypy.evaluation.ladder import Watch
from wordypy.files import decode
from wordypy.report.html import environment
from wordypy.web import BOT_FILE, contents
from wordypy.web.bundling import SOURCES, bundled_folder
from wordypy.web.notices import notices

_PYODIDE_FILES = ("pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
_MOST_SHOWN = 200_000  # Characters of a file that the student may read in the page.


def build_page(assignment: Assignment, folder: Path | None, watch: Watch | None = None) -> str:
    """A handout.md in the assignment's `folder` is used in place of ours."""
    public = assignment.public()
    bundled = bundled_folder()
    wheel, packages = contents.own_wheel(public, watch), contents.other_packages(public)
    files = {
        name: (bundled / "node_modules/pyodide" / name).read_bytes() for name in _PYODIDE_FILES
    }
    files |= {"wordypy.zip": wheel, "packages.zip": contents.zipped(packages)}
    script = (bundled / "main.js").read_text("utf-8")
    return (
        environment(SOURCES)
        .get_template("page.html")
        .render(
            title=public.title,
            handout=handout_html(assignment, folder, in_page=True),
            readable=_readable_files(public),
            game=public.options.load()[0],
            facts=_facts(public) | {"worker": _base64((bundled / "worker.js").read_bytes())},
            script=script,
            script_hash=_base64(hashlib.sha256(script.encode()).digest()),
            files={name: _base64(gzip.compress(data, mtime=0)) for name, data in files.items()},
            notices=notices(bundled, wheel, packages),
        )
    )


def _facts(public: Assignment) -> dict[str, object]:
    """`Facts` in page/messages.ts. A new rubric or handout is the same edition."""
    game, starter = public.options.load()[0], starter_for(public).code
    edition = hashlib.sha256(json.dumps([game.facts(), starter]).encode()).hexdigest()[:12]
    return {
        "title": public.title,
        "edition": edition,
        "starter": starter,
        "botFile": BOT_FILE,
        "megabytes": public.limits.memory,
    }


def _readable_files(public: Assignment) -> dict[str, str]:
    """What a student would find in the starter pack's folder, as far as it is text."""
    texts = {name: decode(content) for name, content in public.files_beside_the_bot.items()}
    texts |= {file.name: file.source for file in public.tests}
    if words := public.options.load()[0].listed_words:
        texts["words.txt"] = " ".join(words)
    return {
        name: text if len(text) <= _MOST_SHOWN else f"{text[:_MOST_SHOWN]}\n[and more]"
        for name, text in texts.items()
        if "\0" not in text
    }


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
