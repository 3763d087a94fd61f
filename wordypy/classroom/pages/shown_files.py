"""A student's file as parts of a page: code, text, pictures, errors. Nothing in it is run."""

import base64
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from wordypy.files import decode
from wordypy.text import printable

# A longer file is cut short on the page, and can still be downloaded whole.
MAX_CHARACTERS = 100_000
MAX_OUTPUT = 2000
_PICTURE_MARKS = {b"\x89PNG": "image/png", b"\xff\xd8\xff": "image/jpeg", b"GIF8": "image/gif"}
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


class Part(NamedTuple):
    """`content` is HTML for code, a data address for a picture, and base64 for a download."""

    kind: Literal["code", "text", "output", "error", "picture", "download"]
    content: str
    label: str = ""


def parts(name: str, content: bytes, is_bot: bool) -> Iterator[Part]:
    encoded, text = base64.b64encode(content).decode(), decode(content)
    kinds = (kind for mark, kind in _PICTURE_MARKS.items() if content.startswith(mark))
    if kind := next(kinds, None):
        yield Part("picture", f"data:{kind};base64,{encoded}")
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
    for pasted in (cell.get("attachments") or {}).values():
        if picture := _picture(pasted):
            yield picture
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        if output.get("output_type") == "error":
            yield _error(output)
        elif picture := _picture(data):
            yield picture
        elif printed := "".join(output.get("text") or data.get("text/plain", "")):
            # Saved HTML could run a script, so only the plain text beside it is shown.
            printed = _COLOUR_CODE.sub("", printed)
            is_long = len(printed) > MAX_OUTPUT
            yield Part("output", printed[:MAX_OUTPUT] + "..." if is_long else printed)


def _picture(data: dict[str, Any]) -> Part | None:
    """The picture among the forms in which a notebook saved one thing."""
    for kind in _PICTURE_MARKS.values():
        if encoded := "".join(data.get(kind, "")):
            return Part("picture", f"data:{kind};base64,{encoded}")
    if drawing := "".join(data.get("image/svg+xml", "")):
        # A browser runs no script in a drawing that is the source of an <img>.
        encoded = base64.b64encode(drawing.encode(errors="replace")).decode()
        return Part("picture", f"data:image/svg+xml;base64,{encoded}")
    return None


def _error(output: dict[str, Any]) -> Part:
    """The end of the traceback, which has the line and the message."""
    summary = f"{output.get('ename', 'Error')}: {output.get('evalue', '')}"
    text = _COLOUR_CODE.sub("", "\n".join(output.get("traceback") or [summary]))
    shown = "..." + text[-MAX_OUTPUT:] if len(text) > MAX_OUTPUT else text
    return Part("error", shown, f"It was saved with an error. {summary:.200}")
