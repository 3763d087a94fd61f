"""Turns the names and the options that a user gives into bots and settings.

The commands and the Python functions both start here, so an option means the same in each.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordypy.assignment import FILE_NAME
from wordypy.assignment.choosing import choose_settings
from wordypy.errors import GraderError, InputError
from wordypy.evaluation.scoring import Rubric, Score, expected_score
from wordypy.execution.backend import Limits
from wordypy.execution.launch import Playable
from wordypy.files import FilePath
from wordypy.games import AnyGame
from wordypy.grading.results import Findings, Result
from wordypy.grading.settings import Settings
from wordypy.options import GameOptions
from wordypy.pool import cores
from wordypy.report.table_progress import prepare_table
from wordypy.submissions.explain import nearest
from wordypy.submissions.reference import (
    dropped_bots,
    has_reference_bots,
    reference_class,
    reference_name,
    reference_names,
)
from wordypy.submissions.sources import holds_code
from wordypy.submissions.submission import Submission, read_submission, split_class
from wordypy.text import note

if TYPE_CHECKING:
    from wordypy.assignment.file import Assignment

BotOrName = type | FilePath


@dataclass(frozen=True)
class Job:
    """Bots that are ready to be evaluated. `names` has each of them as the user gave it."""

    names: Sequence[BotOrName]
    bots: list[Playable]
    settings: Settings
    assignment: "Assignment | None"

    def results(self, found: Sequence[Findings]) -> list[Result]:
        """Bots that share a name are told apart by their paths, or else by their order."""
        names = [each.result.name for each in found]
        paths = [getattr(given, "__name__", str(given)) for given in self.names]
        names = [paths[at] if names.count(name) > 1 else name for at, name in enumerate(names)]
        order = ["first", "second"] if len(names) == 2 else range(1, len(names) + 1)
        return [
            replace(each.result, name=f"{name} ({place})" if names.count(name) > 1 else name)
            for each, name, place in zip(found, names, order, strict=True)
        ]

    @property
    def rubric(self) -> Rubric | None:
        return self.assignment.rubric if self.assignment else None

    def scores(self, found: Sequence[Findings]) -> list[Score | None]:
        """The points that each bot can expect, if there is an assignment."""
        if not self.assignment:
            return [None] * len(found)
        return [expected_score(self.assignment.rubric, self.settings, each) for each in found]


def prepare(names: Sequence[BotOrName], given: Mapping[str, Any], *, public: bool = False) -> Job:
    """`given` has only the options that the user gave.

    With no names, the student's own bot plays in a starter pack, and elsewhere all of bots/.
    With `public`, an assignment's private word list is not used.
    """

    def fields_of(kind: Any) -> dict[str, Any]:
        return {field.name: given[field.name] for field in fields(kind) if field.name in given}

    if not names and os.path.isfile(FILE_NAME):
        from wordypy.assignment.starters import own_bots  # Only a starter pack needs it.

        names = [str(path) for path in own_bots(Path())]
    game, file = fields_of(GameOptions), given.get("assignment")
    settings, assignment = choose_settings(game, file, names, note, public=public)
    settings = replace(settings, jobs=cores(), limits=replace(settings.limits, **fields_of(Limits)))
    settings = replace(settings, **fields_of(Settings))
    names = names or every_bot(settings.game)
    bots = [n if isinstance(n, type) else find_bot(os.fspath(n), settings.game) for n in names]
    if any(isinstance(bot, Submission) for bot in bots):
        settings = _with_examined_sandbox(settings)
    needed = {*map(reference_name, bots), *(assignment.rubric.reference_bots if assignment else ())}
    if needed & set(settings.game.solver_bots) and has_reference_bots():
        prepare_table(settings.game, settings.jobs)
    return Job(names, bots, settings, assignment)


def _with_examined_sandbox(settings: Settings) -> Settings:
    """Students run their own code, so a bot runs anywhere. If it is not confined, say so first."""
    from wordypy.execution.process.examination import examine_sandbox  # A browser has none.

    try:
        sandbox = examine_sandbox()
    except GraderError as error:
        note(f"Note: the bot may not be confined, so run only code that you trust. {error}")
        return settings
    if not sandbox.is_proved:
        note(f"Note: the bot is not confined, so run only code that you trust. {sandbox.problem}")
    return settings.with_sandbox(sandbox)


def every_bot(game: AnyGame) -> list[str]:
    """Every bot in `bots/` that plays this game: ours by name, and any others by path."""
    return [*game.reference_bots, *map(str, dropped_bots(game.kind))]


def find_bot(name: str, game: AnyGame) -> Playable:
    """A reference bot, a file, FILE:Class, a folder, an archive or a saved strategy tree."""
    references = reference_names(game.kind)
    if name in references:
        return reference_class(name, game.kind)
    path, _ = split_class(name)
    if not os.path.exists(path):
        raise InputError(_not_found(path, references if has_reference_bots() else ()))
    submission = read_submission(name)
    if submission.entry and not holds_code(path.name, submission.files[path.name]):
        from wordypy.solver import strategy  # Only a tree pays for NumPy.

        if path.suffix.lower() == ".json" or strategy.looks_like_tree(submission.files[path.name]):
            return strategy.tree_bot(path, game)
    return submission


def _not_found(path: Path, references: tuple[str, ...]) -> str:
    beside = os.listdir(path.parent) if os.path.isdir(path.parent) else []
    if match := nearest(path.name, [*references, *beside]):
        return f"{path} does not exist. Did you mean {match}?"
    if not references:
        return f"{path} does not exist."
    return f"{path} does not exist, and is none of this game's bots: {', '.join(references)}."
