"""Finds the bot that a name on the command line stands for."""

import os
from pathlib import Path

from wordypy.errors import InputError
from wordypy.execution.launch import Playable
from wordypy.games import AnyGame
from wordypy.submissions.explain import nearest
from wordypy.submissions.reference import (
    REFERENCE_BOTS,
    dropped_bots,
    reference_class,
    reference_names,
)
from wordypy.submissions.sources import holds_code
from wordypy.submissions.submission import read_submission, split_class


def every_bot(game: AnyGame) -> list[str]:
    """Every bot in `bots/` that plays this game: ours by name, and any others by path."""
    return [*REFERENCE_BOTS[game.kind], *map(str, dropped_bots(game.kind))]


def find_bot(name: str, game: AnyGame) -> Playable:
    """A reference bot, a file, FILE:Class, a folder, an archive or a saved strategy tree."""
    references = reference_names(game.kind)
    if name in references:
        return reference_class(name, game.kind)
    path, _ = split_class(name)
    if not os.path.exists(path):
        raise InputError(_not_found(path, references))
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
    return f"{path} does not exist, and is none of this game's bots: {', '.join(references)}."
