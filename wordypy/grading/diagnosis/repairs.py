"""Finds the line at fault by trying small changes, until one puts every trial game right."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from wordypy.grading.diagnosis.edits import Edit, Names, expression_edits
from wordypy.grading.diagnosis.program import Function, Place, Program, codes_in
from wordypy.grading.diagnosis.statement_edits import statement_edits
from wordypy.grading.diagnosis.trials import Problem, Trial, Trials
from wordypy.interfaces import letter_class

# The likeliest slips come first. Where changes to two lines would both do, the first is blamed.
ADVICE = {
    "call": "A method that is named without () is not called, and always counts as true.",
    "offset": "Check its numbers: places count from 0, and a range stops before its end.",
    "loop": "A loop skips items if its list changes while it runs.",
    "unused": "It works out a value, so check where that value goes.",
    "none": "A method that changes a list in place gives None, and not the list.",
    "indent": "Check how far it is indented, and so which loop or `if` it belongs to.",
    "order": "Check the order of these tests: a green letter is in the word too.",
    "test": "Read its test aloud, and try it by hand on this game.",
    "method": "Print what each part of it gives, and check that it is what you meant.",
    "value": "Check the value that it gives.",
    "letter": "A Letter is an object, and is never equal to the character that it holds.",
    "name": "Print each name that it uses, and check that it holds what you meant.",
    "flow": "Check what should happen next when the code gets here.",
    "ending": "A function that reaches its end gives None, which counts as false.",
    "copy": "Two names for one list or set both show every change to it.",
    "replace": "It replaces what was there, so check what is lost.",
    "adds": "It adds to what was there, so print what that leaves.",
    "start": "Check that it starts with the kind of value that the other lines expect.",
    "case": "Guesses and Letters come in capitals, with no spaces or line ends.",
    "extra": "Ask what it undoes or rules out, and whether it should.",
    "number": "Check its numbers: places count from 0, and a range stops before its end.",
    "opposite": "Read its test aloud, and try it by hand on this game.",
    "other": "Print each name that it uses, and check that it holds what you meant.",
}

SHORT_TRY = 2000  # Lines.
_TELLING = ("call", "offset", "unused", "none", "letter", "method")
# A class from Python runs unconfined, so code that could change files is never run altered.
_RISKY = {"shutil", "subprocess", "system", "unlink", "rmdir", "rename", "write", "write_text"}


class Repair(NamedTuple):
    place: Place
    kind: str  # A key of ADVICE.


def find_repair(
    trials: Trials,
    games: Sequence[Trial],
    ran: Sequence[Place],
    *,
    kinds: Collection[str] = ADVICE,
    same_openings: bool = False,
) -> Repair | None:
    """Only statements that `ran` are changed. The games that went wrong should come first.

    With `same_openings`, a change must mend those games, and not merely steer clear of them.
    """
    program, order, patience = trials.program, list(games), trials.most_steps
    used = {n for f in program.functions for c in codes_in(f.live.__code__) for n in c.co_names}
    if used & _RISKY or {"os", "remove"} <= used:
        return None
    failed: dict[str, list[tuple[Function, Edit]]] = defaultdict(list)
    made_letters = _makes_letters(program)

    def first_that_works(edits: list[tuple[Function, Edit]], first_steps: int) -> Repair | None:
        for function, edit in edits:
            for cache in program.caches:
                cache.cache_clear()
            with _applied(function, edit) as is_valid:
                problem = (
                    _first_problem(trials, order, first_steps, patience) if is_valid else "crash"
                )
                if not problem and same_openings and not _opens_as_before(trials, games):
                    continue
                if not problem and made_letters and not _makes_letters(program):
                    continue  # The bot was given our Letters, which hides any slip in its own.
            if not problem:
                return Repair(Place(function.file, edit.line), edit.kind)
            failed[problem].append((function, edit))
        return None

    is_broken, trials.overlooked = bool(trials.overlooked), ()
    # Most changes to a bot that hangs hang too, so at first each gets only a short try.
    repair = first_that_works(
        [e for e in _edits(program, ran) if e[1].kind in kinds], max(SHORT_TRY, trials.longest_move)
    )
    repair = repair or first_that_works(failed.pop("hang", []), patience)
    if repair or not is_broken:
        return repair
    # Many bots never use their yellows. A change that only switches a test off proves nothing.
    trials.overlooked = ("ignored_yellow", "retried_yellow")
    return first_that_works([e for e in failed["ruled_out"] if e[1].kind in _TELLING], patience)


def lines_run(trials: Trials, games: Sequence[Trial]) -> list[Place]:
    ran = set()
    for game in games:
        if game.problem != "hang":
            trials.play(
                game.target,
                game.seed,
                lambda trial, frame, *_: ran.add((frame.f_code.co_filename, frame.f_lineno)),
            )
    return sorted(trials.program.start_of(Place(*each)) for each in ran)


def _edits(program: Program, ran: Sequence[Place]) -> list[tuple[Function, Edit]]:
    """The likeliest kinds first, and then the lines that ran first: a wrong value starts there."""
    turn_of = {place: index for index, place in reversed(list(enumerate(ran)))}
    rank_of = {kind: index for index, kind in enumerate(ADVICE)}
    ranked = []
    for function in program.functions:
        if any(Place(function.file, each.lineno) in turn_of for each in function.tree.body):
            names = Names.of(program, function)
            for edit in (*expression_edits(function, names), *statement_edits(function, names)):
                place = program.start_of(Place(function.file, edit.line))
                if place in turn_of or edit.kind in ("indent", "ending"):
                    ranked.append(
                        (rank_of[edit.kind], turn_of.get(place, len(ran)), function, edit)
                    )
    return [each[2:] for each in sorted(ranked, key=lambda each: each[:2])]


def _first_problem(trials: Trials, games: list[Trial], first_steps: int, steps: int) -> Problem:
    for index, game in enumerate(games):
        trials.most_steps = steps if index else first_steps
        if problem := trials.play(game.target, game.seed).problem:
            games.insert(0, games.pop(index))  # It may well fail the next change too.
            return problem
    return ""


def _makes_letters(program: Program) -> bool:
    try:
        letter_class(program.cls)("A")
    except Exception:
        return False
    return True


def _opens_as_before(trials: Trials, games: Sequence[Trial]) -> bool:
    wrong = [game for game in games if game.problem and game.history]
    again = (trials.play(game.target, game.seed).history[:1] == game.history[:1] for game in wrong)
    return not wrong or any(again)


@contextmanager
def _applied(function: Function, edit: Edit) -> Iterator[bool]:
    """Meanwhile the live function runs the changed code. Gives False if that is not Python."""
    holder, original = edit.holder, function.live.__code__
    is_list = isinstance(holder, list)
    before = holder[:] if is_list else getattr(holder, edit.field)
    for new in edit.value if isinstance(edit.value, list) else [edit.value]:
        _locate(new, edit.line)
    try:
        holder.__setitem__(edit.field, edit.value) if is_list else setattr(
            holder, edit.field, edit.value
        )
        try:
            function.live.__code__ = function.compiled()
        except (SyntaxError, ValueError, TypeError):
            yield False
        else:
            yield True
    finally:
        function.live.__code__ = original
        holder.__setitem__(slice(None), before) if is_list else setattr(holder, edit.field, before)


def _locate(node: Any, line: int) -> None:
    """Give the new nodes a line. Those that came from the parser have theirs."""
    if "lineno" in node._attributes:
        if hasattr(node, "lineno"):
            return
        node.lineno = node.end_lineno = line
        node.col_offset = node.end_col_offset = 0
    for child in ast.iter_child_nodes(node):
        _locate(child, line)
