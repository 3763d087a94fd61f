"""IPython's commands, turned into Python by IPython itself. Every line keeps its number."""

import re

_CELL_MAGIC = re.compile(r"\A((?:[ \t]*(?:#.*)?\n)*)[ \t]*%%(\w+)(.*)")
_CONTINUED = re.compile(r"^[ \t]*[!%](?:.*\\\n)+.*", re.MULTILINE)
_COMMAND = re.compile(r"^[ \t]*(?:[!%?]|>>> )|= *[!%]|^[^#\n]*\?$", re.MULTILINE)
# These only wrap the code of their cell.
_WRAPPERS = ("time", "capture", "prun")


def without_wrappers(text: str) -> str:
    """A cell without its `%%time` line, under which IPython would run it as one nameless string."""
    while (found := _CELL_MAGIC.match(text)) and found[2] in _WRAPPERS:
        text = found[1] + text[found.end() :]
    return text


def may_have_commands(text: str) -> bool:
    return bool(_COMMAND.search(text))


def as_python(text: str) -> str:
    """A cell with each command as a call of `get_ipython()`, as Jupyter would export it."""
    from IPython.core.inputtransformer2 import TransformerManager  # Plain Python never pays for it.

    def on_one_line(command: re.Match[str]) -> str:
        return command[0].replace("\\\n", " ") + "\n" * command[0].count("\n")

    # IPython drops blank lines at the top, and joins the lines of a long command.
    if magic := _CELL_MAGIC.match(text):
        top, code = magic[1], text[magic.end(1) :]
    else:
        code = _CONTINUED.sub(on_one_line, re.sub(r"\A\s*\n", "", text))
        top = "\n" * (text.count("\n") - code.count("\n"))
    transformer = TransformerManager()  # type: ignore[no-untyped-call, unused-ignore]
    return top + str(transformer.transform_cell(code))


def written_file(text: str) -> tuple[str, str] | None:
    """The path and the text, if this is a `%%writefile` cell."""
    found = _CELL_MAGIC.match(text)
    if not (found and found[2] in ("writefile", "file") and found[3].split()):
        return None
    return found[3].split()[-1].strip("'\""), text[found.end() + 1 :]
