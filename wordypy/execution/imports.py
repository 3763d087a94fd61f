"""Import hooks: one for a submission's own files, and one that acts on a library as it loads."""

import ast
import importlib.util
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from wordypy.submissions.sources import Source

# Python has these before it looks in a script's folder.
_ALWAYS_PYTHONS = {*sys.builtin_module_names, "abc", "codecs", "io", "os", "site", "stat", "time"}
_ALWAYS_PYTHONS |= {"encodings", "math"}
# A helper named statistics.py is loaded under another name, so that libraries still get Python's.
_OWN = "own_"


class Siblings:
    """Lets the files beside the bot's import each other, as they did in the student's folder."""

    def __init__(self, sources: list[Source], run: Callable[[str, ModuleType], None]) -> None:
        """`run` is given the path of a file, and the module to run it in."""
        self._run = run
        self.sources: dict[str, Source] = {}
        # A browser saves a second download as `helpers (1).py`, and a script beats a notebook.
        for source in sources:
            self.sources[re.sub(r"(?: ?\(\d+\)|-\d+)$", "", source.stem)] = source
        for source in sorted(sources, key=lambda source: not source.is_notebook):
            self.sources[source.stem] = source
        for name in self.sources.keys() & sys.stdlib_module_names:
            source = self.sources.pop(name)
            if name not in _ALWAYS_PYTHONS:
                self.sources[_OWN + name] = source

    def redirect(self, source: Source) -> None:
        """Point a file's imports at the files beside it. One that imports itself gets Python's."""
        shadowed = {
            name.removeprefix(_OWN)
            for name, sibling in self.sources.items()
            if name.startswith(_OWN) and name != sibling.stem and sibling.path != source.path
        }
        for node in source.nodes() if shadowed else ():
            if isinstance(node, ast.ImportFrom) and node.module in shadowed:
                node.module = f"{_OWN}{node.module}"
            for alias in node.names if isinstance(node, ast.Import) else ():
                if alias.name in shadowed:
                    alias.name, alias.asname = _OWN + alias.name, alias.asname or alias.name

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self.sources else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        self._run(self.sources[module.__name__].path, module)


def plain_statements(statement: ast.stmt) -> list[ast.stmt]:
    """An import as absolute imports of one module each, so that a missing one takes no other.

    The bot's folder and those above it are all on the import path.
    """
    if isinstance(statement, ast.ImportFrom) and statement.level:
        module, names = statement.module, statement.names
        absolute = ast.ImportFrom(module, names, 0) if module else ast.Import(names)
        statement = ast.copy_location(absolute, statement)
    if isinstance(statement, ast.Import) and len(statement.names) > 1:
        return [ast.copy_location(ast.Import([name]), statement) for name in statement.names]
    return [statement]


class _AfterImport:
    def __init__(self, name: str, action: Callable[[Any], None]) -> None:
        self._name, self._action = name, action
        self._is_finding = False

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name != self._name or self._is_finding:
            return None
        self._is_finding = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._is_finding = False
        if spec:
            self._loader: Any = spec.loader
            spec.loader = self  # type: ignore[assignment]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        self._action(module)


@contextmanager
def after_import(name: str, action: Callable[[ModuleType], None]) -> Iterator[None]:
    """Call `action` with this module if a bot imports it, so that no other bot pays for that."""
    hook = _AfterImport(name, action)
    sys.meta_path.insert(0, hook)
    try:
        yield
    finally:
        if hook in sys.meta_path:
            sys.meta_path.remove(hook)
