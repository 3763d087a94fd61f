"""What a function's code can reach, read from its bytecode."""

import dis
from functools import cache
from types import CodeType
from typing import NamedTuple

# With these, code reaches state that it does not name, or that no snapshot holds.
_INDIRECT_GLOBALS = {"globals", "eval", "exec", "__import__", "__builtins__"}
_INDIRECT_ATTRIBUTES = {
    *("modules", "_getframe", "__globals__", "__subclasses__", "cache_info", "resize", "spawn"),
    *("chdir", "putenv", "umask", "getcontext", "seterr", "set_option", "setrecursionlimit"),
}


class Uses(NamedTuple):
    """What a piece of code names, with the code nested in it."""

    reads: frozenset[str]  # Global variables.
    writes: frozenset[str]
    attributes: frozenset[str]  # With strings that could be given to `getattr`.
    sets_attributes: frozenset[str]
    imports: frozenset[str]  # A relative import has the empty name.
    indirect: str  # A name by which it may reach anything at all, if there is one.


@cache
def uses(code: CodeType) -> Uses:
    steps = _instructions(code)

    def named(*operations: str) -> frozenset[str]:
        return frozenset(name for operation, name in steps if operation in operations)

    reads = named("LOAD_GLOBAL", "LOAD_NAME")
    stored = named("STORE_ATTR", "DELETE_ATTR")
    loaded = named("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM")
    strings = named("LOAD_CONST") if reads & {"getattr", "setattr", "hasattr", "vars"} else ()
    indirect = reads & _INDIRECT_GLOBALS | (reads | loaded) & _INDIRECT_ATTRIBUTES
    return Uses(
        reads,
        named("STORE_GLOBAL", "DELETE_GLOBAL"),
        frozenset(name for name in (*stored, *loaded, *strings) if not name.startswith("__")),
        stored,
        named("IMPORT_NAME"),
        min(indirect | {name for name in stored if name.endswith("__")}, default=""),
    )


def _instructions(code: CodeType) -> set[tuple[str, str]]:
    steps = dis.get_instructions(code)
    found = {(step.opname, step.argval) for step in steps if isinstance(step.argval, str)}
    return found.union(*(_instructions(c) for c in code.co_consts if isinstance(c, CodeType)))
