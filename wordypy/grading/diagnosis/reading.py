"""Causes that the source shows: a bot that cannot be read, or a method that is never found."""

import ast
import builtins
import re
import warnings
from collections.abc import Iterator, Mapping

from wordypy.submissions.explain import explain_syntax, nearest

Row = tuple[str, int, str, str]  # The file or cell, the line, the code and the text.

_METHODS = ("__init__", "make_guess", "record_guess_results")


def syntax_errors(cells: Mapping[str, str]) -> Iterator[Row]:
    """Those in the cells that define a bot."""
    for name, text in cells.items():
        error = _parse(text, name)
        if isinstance(error, SyntaxError) and re.search(r"def (make_guess|record_guess)", text):
            cure = explain_syntax(name, error).splitlines()[-1]
            seen = f"Python cannot read this line: {error.msg}."
            yield name, error.lineno or 1, "syntax", f"{seen} {cure}"


def lost_methods(cells: Mapping[str, str], class_name: str | None) -> Iterator[Row]:
    """Methods that the engine calls, which the student wrote under another name or elsewhere."""
    trees = _trees(cells)
    nodes = [(name, node) for name, tree in trees.items() for node in ast.walk(tree)]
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
                text = f"Python looks for `{wanted}`, so `{wrong}` is never called. Mend its name."
                yield file, methods[wrong].lineno, "method_name", text
            for node in ast.walk(trees[file]):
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


def missing_bases(cells: Mapping[str, str]) -> Iterator[Row]:
    """Bot classes that build on a name which nothing defines or imports."""
    nodes = [(name, node) for name, tree in _trees(cells).items() for node in ast.walk(tree)]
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
                    text = f"Nothing defines `{base.id}`. Import it at the top."
                    yield file, node.lineno, "missing_import", text


def _trees(cells: Mapping[str, str]) -> dict[str, ast.Module]:
    parsed = {name: _parse(text, name) for name, text in cells.items()}
    return {name: tree for name, tree in parsed.items() if isinstance(tree, ast.Module)}


def _parse(text: str, name: str) -> ast.Module | SyntaxError:
    """A notebook's commands are left out. Compiling finds what parsing does not."""
    text = re.sub(r"(?m)^([ \t]*)[%!]+[a-zA-Z].*", r"\1pass", text)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(text, name)
            compile(tree, name, "exec", dont_inherit=True)
    except SyntaxError as error:
        return error
    return tree
