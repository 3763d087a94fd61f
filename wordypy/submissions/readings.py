"""The four readings of a file. Each is a plain run of some of its statements, in some order.

Nothing in a file says which reading its author had in mind, so `grading.trial` plays them.
"""

import ast
import builtins
import re
from dataclasses import replace
from typing import NamedTuple

from wordypy.submissions.candidates import bot_definitions, looks_finished
from wordypy.submissions.names import DEFINITIONS, IMPORTS, global_names
from wordypy.submissions.sources import Source

IMPORTED = "as it is imported"
AS_A_SCRIPT = "as a script, without its demos"
UP_TO_THE_BOT = "without the code below its bot"
AS_IT_WAS_RUN = "in the order in which its cells were run"
# In these, `__name__` is "__main__", and a statement ends once it starts to make or play a bot.
AS_MAIN = (AS_A_SCRIPT, AS_IT_WAS_RUN)
# A submission does not grade itself, so these are skipped.
GRADING_CALLS = ("grade", "check", "compare", "replay", "review")

_HARMLESS = {"print", "dir", "NotImplementedError"}
_GUARD = re.compile(r"__name__ == '__main__'|'__main__' == __name__")
_EXIT = re.compile(r"(?:raise SystemExit|exit|quit|sys\.exit)(?:\(.*\))?")
_SEED = re.compile(r"(?:[\w.]+\.)?seed\(.*\)")


class Reading(NamedTuple):
    """How a bot's file is to be run."""

    way: str = IMPORTED
    left_out: tuple[str, ...] = ()  # Top-level statements, as `Cell.place_of` names them.
    # In a trial, the seconds after which a statement below the bot is cut off.
    patience: float | None = None


PLAIN_READING = Reading()


def ways_to_read(source: Source) -> list[str]:
    """The readings that could give different bots. For an ordinary file, only the first."""
    imported = as_read(source, PLAIN_READING)
    acts_below_the_bot = bool(_actions_below(imported, last_bot=False))
    found = [IMPORTED]
    if acts_below_the_bot or _acts_as_main(source):
        found.append(AS_A_SCRIPT)
    if _actions_below(imported, last_bot=True):
        found.append(UP_TO_THE_BOT)
    counts = [cell.execution_count for cell in source.cells if cell.execution_count]
    if counts != sorted(counts):
        found.append(AS_IT_WAS_RUN)
    return found


def as_read(source: Source, reading: Reading) -> Source:
    """The file with just the statements that this reading runs, in their order."""
    cells = [
        replace(cell, statements=_through_guards(cell.statements, reading.way in AS_MAIN))
        for cell in source.cells
    ]
    if reading.way == AS_IT_WAS_RUN:
        cells.sort(key=lambda cell: cell.execution_count)
    source = replace(source, cells=cells).without_places(reading.left_out)
    if not source.is_notebook:
        source = source.without(_below_an_exit(source))
    if reading.way == UP_TO_THE_BOT:
        source = source.without(_actions_below(source, last_bot=True))
    return source


def first_difference(source: Source, one: Reading, other: Reading) -> str:
    """The first line that one of these readings runs and the other does not, or runs later."""
    ones, others = as_read(source, one).placed(ast.stmt), as_read(source, other).placed(ast.stmt)
    if len(ones) < len(others):
        ones, others = others, ones
    for at, (cell, statement) in enumerate(ones):
        if at >= len(others) or statement is not others[at][1]:
            return cell.line(statement.lineno)
    return ""


def below_the_bot(source: Source, *, last_bot: bool = False) -> list[ast.stmt]:
    """The statements after the first one that holds a bot, or after the last."""
    statements, bots = source.statements, bot_definitions(source)

    def is_a_bot(node: ast.AST) -> bool:
        # Under a magic such as %%writefile, the class is only a string.
        is_text = isinstance(node, ast.Constant) and "def make_guess" in str(node.value)
        return is_text or node in bots or (isinstance(node, ast.ClassDef) and looks_finished(node))

    places = [at for at, each in enumerate(statements) if any(map(is_a_bot, ast.walk(each)))]
    if not places:
        return []
    return statements[places[-1 if last_bot else 0] + 1 :]


def only_prepares(statement: ast.stmt) -> bool:
    """Is this an import, a definition, or a top-level call of `random.seed`?"""
    if isinstance(statement, ast.Expr):
        return statement.col_offset == 0 and bool(_SEED.fullmatch(ast.unparse(statement)))
    return isinstance(statement, (*DEFINITIONS, *IMPORTS))


def _actions_below(source: Source, *, last_bot: bool) -> list[ast.stmt]:
    """The statements below the bot that could change it: not new definitions, or mere checks."""
    below = below_the_bot(source, last_bot=last_bot)
    if not below:
        return []
    taken = global_names(source.statements[: -len(below)]).sets | set(dir(builtins))
    used = global_names(source.statements).reads
    grading = global_names(filter(_imports_ours, source.statements)).sets & {*GRADING_CALLS}

    def is_harmless(statement: ast.stmt) -> bool:
        match statement:
            case ast.Expr(ast.Call(ast.Name(name))) if name in grading:
                return True
            case ast.Assign([ast.Name(name)], ast.Constant()) if name not in used:
                return True
            case ast.Expr() | ast.Assert() | ast.Raise() if not only_prepares(statement):
                return global_names([statement]).reads <= _HARMLESS
        replaces_a_name = last_bot and getattr(statement, "name", None) in taken
        return only_prepares(statement) and not replaces_a_name

    return [each for each in below if not is_harmless(each)]


def _is_guard(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and bool(_GUARD.fullmatch(ast.unparse(statement.test)))


def _through_guards(statements: list[ast.stmt], is_main: bool) -> list[ast.stmt]:
    """With the branch that runs in place of each `if __name__ == "__main__":`."""
    found = []
    for statement in statements:
        if isinstance(statement, ast.If) and _is_guard(statement):
            found += statement.body if is_main else statement.orelse
        else:
            found.append(statement)
    return found


def _below_an_exit(source: Source) -> list[ast.stmt]:
    """Students park old code below an `exit()`, where Python never gets to it."""
    below = below_the_bot(source) if source.mentions("exit", "Exit", "quit") else []
    for at, statement in enumerate(below):
        if isinstance(statement, ast.Expr | ast.Raise) and _EXIT.fullmatch(ast.unparse(statement)):
            return below[at + 1 :]
    return []


def _acts_as_main(source: Source) -> bool:
    """Could the file do more as a script than try its bot out, as the starter's demo does?"""
    if not source.mentions("__name__"):
        return False
    guards = [each for each in source.statements if isinstance(each, ast.If) and _is_guard(each)]
    others = [each for each in source.statements if each not in guards]
    demo = [statement for guard in guards for statement in guard.body]
    outside, inside = global_names(others), global_names(demo)
    if "__name__" in outside.reads or any(guard.orelse for guard in guards):
        return True
    bots = {bot.name for bot in bot_definitions(source) if not bot.decorator_list}
    ours = global_names(filter(_imports_ours, source.statements)).sets
    is_plain = all(_imports_ours(each) or isinstance(each, ast.Assign | ast.Expr) for each in demo)
    uses_a_bots_class = any(
        isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in bots
        for statement in demo
        for node in ast.walk(statement)
    )
    uses_other_names = inside.reads - inside.sets - bots - ours - {"print"}
    shares_names = inside.sets & (outside.reads | outside.sets)
    return not is_plain or uses_a_bots_class or bool(uses_other_names or shares_names)


def _imports_ours(statement: ast.stmt) -> bool:
    match statement:
        case ast.Import([ast.alias("wordypy")]) | ast.ImportFrom("wordypy"):
            return True
    return False
