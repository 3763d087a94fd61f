"""Causes that the source shows: a bot that cannot be read, or a method that is never found."""

import ast
import builtins
import re
import warnings
from collections.abc import Iterator, Sequence

from wordypy.submissions.explain import explain_syntax, nearest
from wordypy.submissions.sources import Cell

Row = tuple[str, int, str, str]  # The file or cell, the line, the code and the text.

_METHODS = ("__init__", "make_guess", "record_guess_results")


def syntax_errors(cells: Sequence[Cell]) -> Iterator[Row]:
    """Those in the cells that define a bot. Code for a newer Python is no mistake."""
    for cell in cells:
        if cell.needs_python or not re.search(r"def (make_guess|record_guess)", cell.text):
            continue
        # A notebook's commands are left out, and compiling finds errors that parsing does not.
        text = re.sub(r"(?m)^([ \t]*)[%!]+[a-zA-Z].*", r"\1pass", cell.text)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                code = text if cell.error else ast.Module(cell.statements, [])
                compile(code, cell.name, "exec", dont_inherit=True)
        except SyntaxError as error:
            told = explain_syntax(cell.name, error)
            if cell.error in ("", told):  # Otherwise the loader stopped at another line.
                seen = f"Python cannot read this line: {error.msg}. {told.splitlines()[-1]}"
                yield cell.name, error.lineno or 1, "syntax", seen


def lost_methods(cells: Sequence[Cell], class_name: str | None) -> Iterator[Row]:
    """Methods that the engine calls, which the student wrote under another name or elsewhere."""
    nodes = _nodes(cells)
    classes = {node.name: (name, node) for name, node in nodes if isinstance(node, ast.ClassDef)}
    called = {node.attr for _, node in nodes if isinstance(node, ast.Attribute)}
    in_classes = [member for _, cls in classes.values() for member in cls.body]
    for file, cls in classes.values():
        methods = {each.name: each for each in cls.body if isinstance(each, ast.FunctionDef)}
        inherits = any(getattr(base, "id", "") in classes.keys() - {cls.name} for base in cls.bases)
        is_a_bot = cls.name == class_name if class_name else "bot" in ast.unparse(cls).lower()
        unused = [name for name in methods if name not in called and name not in _METHODS]
        for wanted in _METHODS if is_a_bot and not inherits else ():
            if wanted in methods:
                continue
            if wrong := nearest(wanted, unused):
                text = f"Python looks for `{wanted}`, so `{wrong}` is never called. Fix its name."
                yield file, methods[wrong].lineno, "method_name", text
            for node in (node for name, node in nodes if name == file):
                if (
                    isinstance(node, ast.FunctionDef)
                    and node.name == wanted
                    and node not in in_classes
                ):
                    text = (
                        f"As it is indented, `{wanted}` is no method of {cls.name}, so it is never "
                        "called. Line up its `def` with those of the other methods."
                    )
                    yield file, node.lineno, "method_name", text


def missing_bases(cells: Sequence[Cell]) -> Iterator[Row]:
    """Bot classes that build on a name which nothing defines or imports."""
    nodes = _nodes(cells)
    known = set(dir(builtins))
    for _, node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            known.add(node.id)
        elif isinstance(node, ast.alias | ast.ClassDef):
            known.add(getattr(node, "asname", None) or node.name)
    for file, node in nodes:
        if (
            isinstance(node, ast.ClassDef)
            and "*" not in known
            and "make_guess" in ast.unparse(node)
        ):
            for base in node.bases:
                if isinstance(base, ast.Name) and base.id not in known:
                    near = nearest(base.id, sorted(known - {node.name, *dir(builtins)}))
                    text = f"Nothing defines `{base.id}`. Import it at the top."
                    text += f" It is not the same name as `{near}`." if near else ""
                    yield file, node.lineno, "missing_import", text


def _nodes(cells: Sequence[Cell]) -> list[tuple[str, ast.AST]]:
    statements = ((cell.name, statement) for cell in cells for statement in cell.statements)
    return [(name, node) for name, statement in statements for node in ast.walk(statement)]
