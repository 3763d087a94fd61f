"""Which kind of bot is graded, where the assignment asks for one or a submission holds several."""

import ast
from typing import NamedTuple

from wordypy.interfaces import INTERFACES, asked_for, interface_of
from wordypy.interfaces.base import Interface, Outline
from wordypy.submissions.candidates import bot_definitions, is_untouched_starter, named_bots
from wordypy.submissions.explain import LoadError, place
from wordypy.submissions.sources import Cell, Source


class Written(NamedTuple):
    """A bot class that stands at the top level of a cell."""

    cell: Cell
    definition: ast.ClassDef
    interface: Interface


def written_bots(sources: list[Source]) -> list[Written]:
    """Every bot class, even one that is defined again later. Empty if all are of the usual kind."""
    classes = [each for source in sources for each in source.placed(ast.ClassDef)]
    outlines: dict[str, Outline] = {}
    found: list[Written] = []
    for _ in range(2):  # A base class may be in a later file.
        found.clear()
        for cell, each in classes:
            outlines[each.name] = Outline.of_definition(each, outlines)
            found.append(Written(cell, each, asked_for(outlines[each.name])))
    if all(each.interface.name == Interface.name for each in found):
        return []
    names = {bot.name for source in sources for bot in bot_definitions(source)}
    names |= {bot.name for source in sources for bot in bot_definitions(source, names)}
    return [each for each in found if each.definition.name in names]


def sort_out_kinds(
    sources: list[Source],
    feedback: str | None,
    class_name: str | None,
    notes: list[str],
    doubts: list[str],
) -> None:
    """Before any of the code runs, leave only the bots of the kind that is wanted."""
    _refuse_third_assignment(sources)
    bots = written_bots(sources)
    is_mixed = len({bot.interface for bot in bots}) > 1
    if is_mixed and (feedback or not (class_name or any(map(named_bots, sources)))):
        bots = _set_others_aside(bots, feedback, class_name, notes, doubts)
    # Without its packages, such a bot would only seem to be broken.
    if len(kinds := {bot.interface for bot in bots}) == 1:
        [kind] = kinds
        if feedback in (None, kind.name):
            kind.prepare()


def _set_others_aside(
    bots: list[Written],
    feedback: str | None,
    class_name: str | None,
    notes: list[str],
    doubts: list[str],
) -> list[Written]:
    """Delete the other kinds' classes, since one could replace a wanted bot of the same name."""
    bots = [bot for bot in bots if not is_untouched_starter(bot.definition)]
    wanted = INTERFACES[feedback or Interface.name]
    kept = [bot for bot in bots if bot.interface is wanted]
    kept = [bot for bot in kept if class_name in (None, bot.definition.name)]
    others = [bot for bot in bots if bot.interface is not wanted]
    if not kept or (not feedback and any(_builds_on(a, b) for a in others for b in kept)):
        return bots
    for other in (other for other in others if not any(_builds_on(bot, other) for bot in kept)):
        other.cell.statements.remove(other.definition)
        where = place(other.cell.name, other.definition.lineno)
        told = f"Skipped a bot that is told {other.interface.tells}"
        if feedback:
            notes.append(f"{told}, since this assignment gives {wanted.tells}:\n{where}")
        else:
            told += f", and graded the one that is told {wanted.tells}:\n{where}"
            notes.append(f"{told}\nTo grade that one, hand it in alone.")
            doubts.append(
                f'{told}\nAn assignment with `feedback = "{other.interface.name}"` takes it.'
            )
    return kept


def of_the_kind(bots: dict[str, type], feedback: str | None) -> dict[str, type]:
    """Those that ask for this feedback, if it is named. Raises LoadError if none does."""
    kept = {name: cls for name, cls in bots.items() if feedback in (None, interface_of(cls).name)}
    if feedback and not kept:
        cls, wanted = list(bots.values())[-1], INTERFACES[feedback]
        raise LoadError(
            f"{cls.__name__} expects its feedback as {interface_of(cls).tells}, but this "
            f"assignment gives {wanted.tells}. Hand in a bot that is made as {wanted.constructor}."
        )
    return kept


def _refuse_third_assignment(sources: list[Source]) -> None:
    """Raise LoadError if the submission holds that and no bot."""
    holders = [s for s in sources if "solution" in (getattr(e, "name", "") for e in s.statements)]
    if holders and not any(s.mentions("def make_guess") or bot_definitions(s) for s in sources):
        raise LoadError(
            f"{holders[0].path} defines solution(board), which belongs to the course's third "
            "assignment. Of the later image assignments, WordyPy grades only the second, "
            "whose bot is told a picture of each guess."
        )


def _builds_on(bot: Written, other: Written) -> bool:
    name = other.definition.name
    parts = bot.definition.bases if name == bot.definition.name else [bot.definition]
    nodes = (node for part in parts for node in ast.walk(part))
    return any(name in (getattr(node, "id", ""), getattr(node, "attr", "")) for node in nodes)
