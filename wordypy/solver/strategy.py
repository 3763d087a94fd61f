"""A strategy, written out in full: as a tree, as a file, and as a bot."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wordypy.bot import BASE_CLASSES, BaseBot
from wordypy.errors import IllegalGuessError, InputError
from wordypy.files import FilePath, decode, read_bytes
from wordypy.games import RULES_VERSION, AnyGame, History, WordGame
from wordypy.games.word_game import words_hash
from wordypy.solver.board import require_words
from wordypy.solver.clues import clue_text

FORMAT = 1
# A tree that starts from clues has a format of its own, so no release takes it for a whole one.
FORMAT_WITH_CLUES = 2
_KIND = "wordypy strategy tree"
_MAX_MEGABYTES = 50


@dataclass(frozen=True)
class Tree:
    """A guess, and what to do after each feedback to it.

    A game that is won has no branch, and nor has any feedback to the last attempt.
    """

    guess: str
    branches: Mapping[Any, "Tree"] = field(default_factory=dict)

    @property
    def depth(self) -> int:
        """The most guesses that any game takes."""
        return 1 + max((branch.depth for branch in self.branches.values()), default=0)

    def __deepcopy__(self, memo: object) -> "Tree":
        return self  # A tree never changes, so copies of a bot can share it.

    def __repr__(self) -> str:
        return f"<Tree: {self.guess}, then {len(self.branches)} branches>"


class _DamageError(Exception):
    """What is wrong with a tree file."""


def tree_text(
    tree: Tree, game: WordGame[Any], made_by: str = "", history: History[str, Any] = ()
) -> str:
    """The content of a tree file: JSON, with one line for each position."""
    head = {"kind": _KIND, "format": FORMAT, "made_by": made_by, **_describe(game)}
    head = {key: value for key, value in head.items() if value is not None}
    if history:
        head |= {"format": FORMAT_WITH_CLUES, "clues": [*map(clue_text, history)]}
    lines = "".join(f" {json.dumps(key)}: {json.dumps(value)},\n" for key, value in head.items())
    return f'{{\n{lines} "tree": {_branch_text(tree, 1)}\n}}\n'


def looks_like_tree(content: bytes) -> bool:
    """Is this meant as a tree file, whatever its name?"""
    return bool(re.match(rf'\s*\{{.*"kind"\s*:\s*"{_KIND}"', decode(content[:4096]), re.DOTALL))


def read_tree(path: FilePath, game: WordGame[Any]) -> Tree:
    """The tree in a file. Raises InputError unless it plays this very game, legally and whole."""
    text = decode(read_bytes(path, _MAX_MEGABYTES))
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        raise InputError(f"{path} is damaged, or not a strategy tree: it is not JSON.") from None
    if not isinstance(document, dict) or document.get("kind") != _KIND:
        raise InputError(f"{path} is not a strategy tree. `wordypy solve --tree FILE` makes one.")
    version = document.get("format")
    if version == FORMAT_WITH_CLUES and "clues" in document:
        raise InputError(
            f"{path} starts from clues, so it cannot play a whole game. "
            "Make a tree with `wordypy solve --tree FILE` and no clues."
        )
    if isinstance(version, int) and version > FORMAT:
        raise InputError(f"{path} has format {version}, which needs a newer WordyPy.")
    try:
        if version != FORMAT:
            raise _DamageError("its format is unknown")
        if difference := _difference(document, game):
            raise InputError(f"{path} was made for {difference}")
        return _read_branch(document["tree"], game, game.answers, [])
    except KeyError as error:
        raise InputError(f"{path} is damaged: it has no {error}.") from None
    except (_DamageError, RecursionError) as error:
        raise InputError(f"{path} is damaged: {str(error).rstrip('.')}.") from None


def tree_bot(path: FilePath, game: AnyGame) -> type:
    """A bot class that plays the tree in a file."""
    game = require_words(game)
    tree, pattern = read_tree(path, game), game.pattern

    class TreeBot(BaseBot[AnyGame, str, Any]):
        """Plays a saved strategy tree."""

        def __init__(self, word_list_file: FilePath | None = None) -> None:
            self.tree = tree

        def make_guess(self) -> str:
            return self.tree.guess

        def record_guess_results(self, guess: str, guess_results: Any) -> None:
            feedback = pattern(guess_results)
            if feedback in self.tree.branches:  # There is no branch once the game is over.
                self.tree = self.tree.branches[feedback]

    name = Path(path).stem  # Reports call a bot by the name of its class.
    return type(name, (TreeBot, BASE_CLASSES[game.kind]), {"__doc__": TreeBot.__doc__})


def _describe(game: WordGame[Any]) -> dict[str, Any]:
    return {
        "rules": game.rules,
        "rules_version": RULES_VERSION,
        "attempts": game.attempts,
        # Sorted, because the order of a list makes no difference to a strategy.
        "words_sha256": words_hash(sorted(game.words)),
        "answers_sha256": words_hash(sorted(game.answers)),
        "rules_sha256": game.facts().get("rules_sha256"),
    }


def _difference(document: dict[str, Any], game: WordGame[Any]) -> str:
    differences = {
        "rules": f"--rules {document['rules']!s:.20}, not {game.rules}.",
        "rules_sha256": f"other contents of {game.rules}. Make it again with `wordypy solve`.",
        "rules_version": "another version of the rules. Make it again with `wordypy solve`.",
        "attempts": f"--attempts {document['attempts']!s:.20}, not {game.attempts}.",
        "words_sha256": "another word list. Give the --words and --letters that made it.",
        "answers_sha256": "other answers. Give the --answers that `wordypy solve` was given.",
    }
    ours, document = _describe(game), {"rules_sha256": None} | document
    return next((text for key, text in differences.items() if document[key] != ours[key]), "")


def _branch_text(tree: Tree, depth: int) -> str:
    """A last guess is a string; any other is a pair: the guess, and its branches by feedback."""
    if not tree.branches:
        return f'"{tree.guess}"'
    lines = ",\n".join(
        f"{' ' * (depth + 1)}{json.dumps(str(feedback))}: {_branch_text(branch, depth + 1)}"
        for feedback, branch in sorted(tree.branches.items(), key=lambda item: str(item[0]))
    )
    return f'["{tree.guess}", {{\n{lines}}}]'


def _read_branch(
    data: object, game: WordGame[Any], candidates: Sequence[str], history: list[tuple[str, Any]]
) -> Tree:
    written: dict[str, object]
    match data:
        case str(word):
            written = {}
        case [str(word), dict(written)]:
            pass
        case _:
            raise _DamageError(f"there is no guess {_where(history)}")
    if len(candidates) == 1 and word == candidates[0] and not game.may_ban_candidates:
        return Tree(word)  # Most positions are like this.
    try:
        guess = game.judge(word, history)
    except IllegalGuessError as error:
        raise _DamageError(f"{_where(history)}, {error}") from None
    branches = {}
    for feedback, group in game.unsolved(guess, candidates).items():
        if len(history) + 1 < game.attempts:
            turns = [*history, (guess, feedback)]
            branches[feedback] = _read_branch(written.get(str(feedback)), game, group, turns)
    return Tree(guess, branches)


def _where(history: list[tuple[str, Any]]) -> str:
    turns = " ".join(map(clue_text, history))
    return f"after {turns}" if history else "at the start"
