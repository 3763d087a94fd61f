"""IPython's commands, turned into Python.

Each becomes a call of `get_ipython()`, as in a script that Jupyter exported. Those that only wrap
some code, such as `%%time`, are then replaced by that code, so that it can be read like the rest.
"""

import ast
import re
from collections.abc import Callable
from typing import Any

_LINE = re.compile(
    r"(?P<start>\s*(?:[\w.,()\[\] ]+=\s*(?=[%!]))?)"
    r"(?:%+\s*(?P<name>\w+)(?P<rest>.*)|[!?].*|[\w.]+\?+\s*)"
)
# IPython lets these go without their %.
_BARE = re.compile(r"(\s*)(?=(?:pip3?|conda|ls|cd|cat|run|time|timeit|matplotlib) +[^=\s])")
_CELL = re.compile(r"((?:[ \t]*(?:#.*)?\n)*)[ \t]*%%(\w+)(.*)\n?")
_COLAB = re.compile(r"^# Commented out IPython magic.*\n((?:[ \t]*#.*\n?)+)", re.MULTILINE)
_WRAPPERS = ("time", "capture", "prun")
_OPTIONS = re.compile(r"^\s*(?:(?:-[lsTD] \S+|-[qr]|--[\w-]+)(?:\s+|$))*")

Parse = Callable[[str], list[ast.stmt]]


def line_as_python(line: str) -> str | None:
    """The call that a line stands for, if it is one of IPython's commands."""
    if bare := _BARE.match(line):
        line = f"{bare[1]}%{line.lstrip()}"
    if not (found := _LINE.fullmatch(line)):
        return None
    name, rest = found["name"] or "system", (found["rest"] or "").strip()
    return f"{found['start']}get_ipython().run_line_magic({name!r}, {rest!r})"


def cell_as_python(text: str) -> str:
    """A cell without its `%%` line. Every line keeps its number."""
    if text.lstrip().startswith(">>> "):  # IPython takes code that was pasted with its prompts.
        text = re.sub(r"(?m)^(?:>>>|\.\.\.)(?: |$)", "", text)
    while found := _CELL.match(text):
        before, name, rest, body = found[1], found[2], found[3].strip(), text[found.end() :]
        if name not in _WRAPPERS:
            return f"{before}get_ipython().run_cell_magic({name!r}, {rest!r}, {body!r})"
        text = f"{before}\n{body}{_captured(name, rest)}"
    return text


def restore_colab_cells(text: str) -> str:
    """Colab's export turns each cell that starts with `%%time` into a comment."""

    def restore(found: re.Match[str]) -> str:
        cell = re.sub(r"(?m)^# ?", "", found[1])
        magic = _CELL.match(cell)
        return "\n" + cell[magic.end(3) :] if magic and magic[2] in _WRAPPERS else found[0]

    return _COLAB.sub(restore, text)


def magic_call(node: ast.AST) -> tuple[str, str, str] | None:
    """The name, the line and the cell, if this is `get_ipython().run_cell_magic(...)` or such."""
    match node:
        case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), arguments):
            texts = [getattr(argument, "value", None) for argument in arguments]
            match method, texts:
                case "run_cell_magic", [str(name), str(line), str(cell)]:
                    return name, line, cell
                case "run_line_magic", [str(name), str(line)]:
                    return name, line, ""
                case "magic", [str(command)]:
                    name, _, line = command.lstrip("%").partition(" ")
                    return name, line, ""
    return None


class Unwrapper(ast.NodeTransformer):
    """Puts the code that a call wraps in the call's place."""

    def __init__(self, parse: Parse) -> None:
        self._parse = parse

    def visit_Expr(self, node: ast.Expr) -> Any:
        return self._wrapped(node.value) or node

    def visit_Assign(self, node: ast.Assign) -> Any:
        *before, last = self._wrapped(node.value) or [node]
        if isinstance(last, ast.Expr):
            node.value = last.value
        return [*before, node]

    def _wrapped(self, call: ast.expr) -> list[ast.stmt]:
        name, line, cell = magic_call(call) or ("", "", "")
        if name not in _WRAPPERS:
            return []
        try:
            statements = self._parse(cell + _captured(name, line) if cell else _code_of(line))
        except SyntaxError as error:
            error.lineno = call.lineno
            raise
        for statement in statements:
            for node in ast.walk(statement):
                ast.copy_location(node, call)
        return statements


def _code_of(line: str) -> str:
    return _OPTIONS.sub("", line)


def _captured(name: str, line: str) -> str:
    """`%%capture out` also defines `out`."""
    variable = _code_of(line).strip()
    is_named = name == "capture" and variable.isidentifier()
    return f"\n{variable} = get_ipython().captured" if is_named else ""
