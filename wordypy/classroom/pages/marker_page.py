"""A page for whoever marks by hand: one student's files, ready to read. Nothing in them is run."""

import base64
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from wordypy import __version__
from wordypy.classroom.pages.feedback import render_page
from wordypy.classroom.record.gradebook import Grade, Gradebook
from wordypy.classroom.record.records import DamageError, Work, digest
from wordypy.files import decode, write_whole
from wordypy.text import printable

# A longer file is cut short on the page, and can still be downloaded whole.
MAX_CHARACTERS = 100_000
MAX_OUTPUT = 2000
_PICTURES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg", b"GIF8": "gif"}


class Part(NamedTuple):
    kind: str  # "code", which is HTML; "text"; "output"; "picture"; or "download".
    content: str
    label: str = ""


def write_marker_page(path: Path, gradebook: Gradebook, grade: Grade) -> None:
    """It shows what was handed in, not a repair, and no score, which could sway the marker."""
    student, assignment = grade.student, gradebook.assignment
    members = [each.name for each in gradebook.members(student)] if student.group else []
    facts = (student.team, student.name, student.upload, student.refused, members, grade.bot)
    stamp = digest(__version__, assignment.title, assignment.rubric.manual, facts)
    if path.is_file() and stamp.encode() in path.read_bytes():
        return  # Highlighting is slow, and most pages of a second run are as they were.
    files, trouble = {}, student.refused or student.unread or "Nothing was handed in."
    try:
        files = gradebook.store.submission(Work(student.upload)).files if student.upload else {}
    except DamageError as error:
        trouble, stamp = str(error), ""
    graded = grade.result.bot["file"] if grade.result and grade.result.bot else None
    order = sorted(files, key=lambda name: (name != graded, not name.endswith((".py", ".ipynb"))))
    page = render_page(
        "marker.html",
        assignment=assignment,
        grade=grade,
        members=members,
        files={name: list(_parts(name, files[name], name == graded)) for name in order},
        trouble=trouble,
        stamp=stamp,
        light=HtmlFormatter(style="default").get_token_style_defs(".code"),
        dark=HtmlFormatter(style="github-dark").get_token_style_defs(".code"),
    )
    write_whole(path, page)


def _parts(name: str, content: bytes, is_bot: bool) -> Iterator[Part]:
    encoded, text = base64.b64encode(content).decode(), decode(content)
    if kind := next((kind for mark, kind in _PICTURES.items() if content.startswith(mark)), None):
        yield Part("picture", f"data:image/{kind};base64,{encoded}")
    elif "\0" in text or content.startswith((b"%PDF", b"PK\x03\x04")):
        yield Part("download", encoded)
    elif cells := _notebook(text):
        yield from cells
    else:
        is_code = is_bot or ".py" in Path(name.lower()).suffixes
        yield _code(text) if is_code else Part("text", text[:MAX_CHARACTERS])
        if len(text) > MAX_CHARACTERS:
            yield Part("download", encoded, "Only the start is shown.")


def _code(text: str, label: str = "") -> Part:
    lines = printable(text[:MAX_CHARACTERS].replace("\r\n", "\n").replace("\r", "\n"))
    formatter = HtmlFormatter(linenos="inline", cssclass="code")
    return Part("code", highlight(lines, PythonLexer(stripnl=False), formatter), label)


def _notebook(text: str) -> list[Part]:
    """Empty if this is no notebook."""
    try:
        cells = enumerate(json.loads(text)["cells"], 1)
        return [part for number, cell in cells for part in _cell(number, cell)]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return []


def _cell(number: int, cell: dict[str, Any]) -> Iterator[Part]:
    source, label = "".join(cell.get("source", "")), f"Cell {number}"
    yield _code(source, label) if cell["cell_type"] == "code" else Part("text", source, label)
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        if picture := "".join(data.get("image/png", "")):
            yield Part("picture", f"data:image/png;base64,{picture}")
        elif printed := "".join(output.get("text") or data.get("text/plain", "")):
            yield Part("output", printed[:MAX_OUTPUT] + "..." * (len(printed) > MAX_OUTPUT))
