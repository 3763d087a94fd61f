"""What `lint-imports` cannot see: names of classes, and circles through an `__init__.py`."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def modules():
    """The classes and imports of each module, those inside functions included."""
    found = {}
    for path in (ROOT / "wordypy").rglob("*.py"):
        name = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        nodes = ast.walk(ast.parse(path.read_bytes()))
        kinds = (ast.ClassDef, ast.Import, ast.ImportFrom)
        found[name] = [node for node in nodes if isinstance(node, kinds)]
    return found


def test_no_two_classes_have_one_name(modules):
    homes = defaultdict(list)
    for module, nodes in modules.items():
        for node in nodes:
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(module)
    assert homes["Bot"] == ["wordypy.bot"]
    assert {name: where for name, where in homes.items() if len(where) > 1} == {}


def test_no_modules_import_each_other_in_a_circle(modules):
    imports = defaultdict(set)
    for module, nodes in modules.items():
        for node in nodes:
            if isinstance(node, ast.Import):
                imports[module].update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                for alias in node.names:
                    inner = f"{node.module}.{alias.name}"
                    imports[module].add(inner if inner in modules else node.module)
    imports["wordypy"].remove("wordypy.api")  # That is only for type checkers.
    order = list(TopologicalSorter(imports).static_order())  # A CycleError names the circle.
    assert order.index("wordypy.games") < order.index("wordypy.engine")
