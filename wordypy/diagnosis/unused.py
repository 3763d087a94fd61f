"""Finds feedback that a bot takes in, and that then never reaches its guesses."""

import ast
from collections.abc import Sequence
from difflib import get_close_matches
from types import FrameType
from typing import Any

from wordypy.diagnosis.follow import Lead, named_values
from wordypy.diagnosis.program import BotProgram, Function, Place, head_of
from wordypy.diagnosis.reactions import Reactions, stored_name
from wordypy.diagnosis.trials import TrialGame, Trials
from wordypy.letter import Letter

_TYPO = 0.92  # How alike two names must be, with the `self.` that they share.
_GAMES = 5  # With so many, no list holds each one's target by chance.


def other_list(trials: Trials, wrong: Sequence[TrialGame], reactions: Reactions) -> Lead | None:
    """The line that takes a guess from a list which no feedback changes, beside a better list."""
    program = trials.program
    watchers = [_LastGuess(trials, game) for game in wrong[:_GAMES]]
    filtered = {
        stored_name(program.statements.get(p)) for p in reactions.ran if reactions.tells_apart(p)
    }
    had_every_target = set.intersection(*(each.had_target for each in watchers))
    for watcher in watchers:
        sources = watcher.had_guess - filtered
        if len(sources) < len(watcher.had_guess & watcher.named):
            continue
        for better in sorted(had_every_target - watcher.had_guess):
            # A list that only the filter ever names is a slip of the filter's, such as a typo.
            if better in filtered and better not in watcher.at_first:
                continue
            for place in reversed(watcher.ran):
                names = program.names_at(place)
                if better in names and not _prints(program.statements.get(place)):
                    break
                if source := next((name for name in sorted(names & sources) if "." in name), ""):
                    advice = (
                        f"`{better}` did not hold {watcher.game.guess}, but line {place.number} "
                        f"takes its words from `{source}`. Guess from the list that you filter."
                    )
                    return Lead(place, advice, watcher.game)
    return None


class _LastGuess:
    """Plays a game again, and notes what the bot held while it made its last guess."""

    def __init__(self, trials: Trials, game: TrialGame) -> None:
        self.game = game
        self.at_first: set[str] = set()  # The names that there were before any feedback.
        self.had_guess: set[str] = set()  # The collections that held it at any time.
        self.had_target: set[str] = set()
        self.ran: dict[Place, None] = {}
        self._looked_at: dict[str, tuple[int, int]] = {}  # The identity and size of each.
        self._program = trials.program
        trials.again(game, self._watch)
        self.named = {name for place in self.ran for name in trials.program.names_at(place)}

    def _watch(self, game: TrialGame, frame: FrameType, event: str, value: Any) -> None:
        if game.method != "make_guess":
            return
        if not game.history:
            self.at_first.update(named_values(game, frame))
        elif len(game.history) == len(self.game.history):
            self.ran.setdefault(self._program.running(frame))
            for name, held in named_values(game, frame).items():
                if isinstance(held, list | tuple | set | frozenset):
                    if self._looked_at.get(name) == (id(held), len(held)):
                        continue
                    self._looked_at[name] = id(held), len(held)
                    plain = [each for each in held if isinstance(each, str | int)]
                    if self.game.guess in plain:
                        self.had_guess.add(name)
                    if game.target in plain:
                        self.had_target.add(name)


def unread_store(program: BotProgram, reactions: Reactions, missed: Sequence[Any]) -> Lead | None:
    """A line that stores what it learns from one of the `missed` feedbacks, where nothing looks."""
    for feedback in missed:
        for place in reversed(reactions.ran):
            told_apart = reactions.tells_apart(place)
            # A bot that does use its feedback may keep a log of it all as well, and lose nothing.
            is_a_log = len(told_apart) == len(reactions.to) and not reactions.is_deaf
            if reactions.stores_words(place):
                is_to_the_point = bool(told_apart) and feedback in reactions.ran_for(place)
            else:
                is_to_the_point = feedback in told_apart and not is_a_log
            if is_to_the_point and not readers(program, reactions, place):
                return Lead(place, _advice(program, reactions, place), feedback=feedback)
    return None


def _advice(program: BotProgram, reactions: Reactions, place: Place) -> str:
    name = stored_name(program.statements[place])
    seen = f"Nothing reads what line {place.number} stores in `{name}`."
    if (function := program.function_at(place)) and _outlives(function, name):
        others = {other for each in reactions.ran for other in program.names_at(each)} - {name}
        for near in get_close_matches(name, sorted(others), n=1, cutoff=_TYPO):
            return f"{seen} Did you mean `{near}`?"
        return f"{seen} It can help only if make_guess uses it to choose a word."
    return f"{seen} A name without `self.` is forgotten when its function ends."


def readers(program: BotProgram, reactions: Reactions, place: Place) -> list[Place]:
    """The statements that may use what this one stores, for more than to store or print it."""
    name, own = stored_name(program.statements[place]), program.function_at(place)
    if not own or not _is_a_plain_store(program, own, place):
        return [place]
    if _outlives(own, name):
        running = [program.function_at(each) for each in reactions.ran]
        functions = [each for each in program.functions if each in running]
    else:
        functions = [own]
    return [
        Place(function.file, statement.lineno)
        for function in functions
        for statement in ast.walk(function.tree)
        if isinstance(statement, ast.stmt)
        and _names(head_of(statement), name)
        and not _only_serves(statement, name)
    ]


def _is_a_plain_store(program: BotProgram, function: Function, place: Place) -> bool:
    """False if the value may well be read under another name, or by the engine."""
    statement = program.statements[place]
    name = stored_name(statement)
    if isinstance(statement, ast.Expr):
        called = getattr(getattr(statement.value, "func", None), "attr", "")
        if any(each.tree.name == called for each in program.functions):
            return False  # The lines of that method do the storing.
    if _outlives(function, name):
        return not hasattr(Letter(""), name.rpartition(".")[2])
    nodes = ast.walk(function.tree)
    assigned = [
        node
        for node in nodes
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == name
    ]
    shares = ast.Name | ast.Attribute | ast.Subscript
    makes_its_own = bool(assigned) and not any(isinstance(each.value, shares) for each in assigned)
    return statement in assigned or makes_its_own


def _outlives(function: Function, name: str) -> bool:
    """Is this name an attribute or a global, and no variable of the function's own?"""
    code = function.live.__code__
    return name not in (*code.co_varnames, *code.co_cellvars)


def _names(tree: ast.AST, name: str) -> bool:
    """Does this code name the variable, or the attribute on any object?"""
    owner, _, last = name.rpartition(".")
    return any(getattr(node, "attr" if owner else "id", "") == last for node in ast.walk(tree))


def _only_serves(statement: ast.stmt, name: str) -> bool:
    """Does this statement, with any block under it, only print, or store under this name?"""
    if isinstance(statement, ast.If | ast.For):
        return all(_only_serves(each, name) for each in (*statement.body, *statement.orelse))
    return _prints(statement) or stored_name(statement) == name


def _prints(statement: ast.stmt | None) -> bool:
    return isinstance(statement, ast.Expr) and ast.unparse(statement).startswith("print(")
