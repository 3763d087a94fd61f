"""Which kind of bot is graded, where the assignment asks for one or a submission holds several."""

import ast
from typing import NamedTuple

from wordypy.interfaces import INTERFACES, asked_for, interface_of
from wordypy.interfaces.base import Interface, Outline
from wordypy.submissions.candidates import bot_definitions, is_untouched_starter, named_bots
from wordypy.submissions.explain import LoadError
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


def prepare_for(sources: list[Source], feedback: str | None) -> None:
    """Raise MissingPackageError before the code runs, when its bot would only seem to be broken."""
    kinds = {bot.interface for bot in written_bots(sources)}
    if len(kinds) == 1 and feedback in (None, (kind := kinds.pop()).name):
        kind.prepare()


def set_other_kinds_aside(
    sources: list[Source],
    feedback: str | None,
    class_name: str | None,
    notes: list[str],
    doubts: list[str],
) -> tuple[str, ...]:
    """The places of the classes to leave out, since each could replace a wanted bot of its name."""
    bots = [bot for bot in written_bots(sources) if not is_untouched_starter(bot.definition)]
    if not feedback and (class_name or any(map(named_bots, sources))):
        return ()
    wanted = INTERFACES[feedback or Interface.name]
    kept = [bot for bot in bots if bot.interface is wanted]
    kept = [bot for bot in kept if class_name in (None, bot.definition.name)]
    others = [bot for bot in bots if bot.interface is not wanted]
    if not kept or (not feedback and any(_builds_on(a, b) for a in others for b in kept)):
        return ()
    others = [other for other in others if not any(_builds_on(bot, other) for bot in kept)]
    for other in others:
        where = other.cell.line(other.definition.lineno)
        told = f"Skipped a bot that is told {other.interface.tells}"
        if feedback:
            notes.append(f"{told}, since this assignment gives {wanted.tells}:\n{where}")
        else:
            told += f", and graded the one that is told {wanted.tells}:\n{where}"
            notes.append(f"{told}\nTo grade that one, hand it in alone.")
            doubts.append(
                f'{told}\nAn assignment with `feedback = "{other.interface.name}"` takes it.'
            )
    return tuple(other.cell.place_of(other.definition) for other in others)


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


def _builds_on(bot: Written, other: Written) -> bool:
    name = other.definition.name
    parts = bot.definition.bases if name == bot.definition.name else [bot.definition]
    nodes = (node for part in parts for node in ast.walk(part))
    return any(name in (getattr(node, "id", ""), getattr(node, "attr", "")) for node in nodes)
