"""Finds the line at fault by trying small changes, until one puts every trial game right."""

import ast
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from wordypy.diagnosis.colours import habits_besides
from wordypy.diagnosis.edits import Edit, Vocabulary, expression_edits
from wordypy.diagnosis.program import BotProgram, Function, Place, names_used
from wordypy.diagnosis.statement_edits import statement_edits
from wordypy.diagnosis.trials import Problem, TrialGame, Trials
from wordypy.interfaces import letter_class

_NUMBERS = "Check its numbers. Python counts from 0, and a range stops just before its end."
_TEST = "Read its test aloud, and try it by hand on this game."
_NAMES = "Print each name that it uses, and check that it holds what you meant."
_CAPITALS = "Guesses and Letters come in capitals, with no spaces or line ends."
# For each kind of slip. The likeliest come first, and the first change that works is believed.
ADVICE = {
    "call": "A method that is named without () is not called, and always counts as true.",
    "offset": _NUMBERS,
    "self": "The bot's own values and methods need `self.` before their names. A name without it "
    "is forgotten when the method ends.",
    "printed": "`print` shows a value on the screen, but does not give it to the caller.",
    "compared": "`==` compares two values, and changes neither.",
    "unused": "It works out a value, but neither keeps it nor returns it.",
    "indent": "Check how far it is indented, and so which loop or `if` it belongs to.",
    "order": "Check the order of these tests: a green letter is in the word too.",
    "test": _TEST,
    "colour": "Check which colour it asks about: a green letter is in the word too.",
    "capitals": _CAPITALS,
    "randint": "`randint(a, b)` can give b itself, but `randrange(a, b)` cannot.",
    "method": "Print what each call on it gives, and check that it is what you meant.",
    "value": "Check the value that it gives.",
    "letter": "A Letter is an object, and is never equal to the character that it holds.",
    "name": _NAMES,
    "elif": "It runs even when the `if` above it has run. Check whether both should.",
    "flow": "Check which line runs after this one, and which should.",
    "ending": "A function that reaches its end gives None, which counts as false.",
    "copy": "Two names for one list or set both show every change to it.",
    "replace": "It replaces what was there, so check what is lost.",
    "adds": "It adds to what was there, so print what that leaves.",
    "start": "Check that it starts with the kind of value that the other lines expect.",
    "case": _CAPITALS,
    "extra": "Ask what it undoes or rules out, and whether it should.",
    "number": _NUMBERS,
    "opposite": _TEST,
    "other": _NAMES,
}
# These kinds of change cannot seem to work merely by switching a test off.
SURE_KINDS = ("call", "self", "printed", "compared", "unused", "letter", "capitals", "randint")
_FILE_CHANGERS = {"shutil", "subprocess", "system", "unlink", "rmdir", "rename", "truncate"}
_FILE_CHANGERS |= {"write", "write_text", "write_bytes", "save", "savez", "savetxt", "to_csv"}
_FILE_CHANGERS |= {"sqlite3", "_sqlite3", "shelve", "dbm"}
# Lists and strings have `remove` and `replace` too, so those count only beside one of these.
_FILE_PACKAGES = {"os", "posix", "nt", "pathlib"}
_SHORT_TRY = 2000  # Lines.


class Repair(NamedTuple):
    place: Place
    kind: str  # A key of ADVICE.
    colour: str = ""  # If the bot is half written, the colour that it heeds with this change.

    @property
    def proof(self) -> str:
        return f"A small change to line {self.place.number} alone can fix this."


def find_repair(
    trials: Trials,
    games: Sequence[TrialGame],
    ran: Sequence[Place],
    kinds: Collection[str] = ADVICE,
    colours: Sequence[str] = (),
) -> Repair | None:
    """Only statements that `ran` are changed. The games that went wrong should come first.

    No one change can put a half-written bot wholly right. So a change of a sure kind need only
    leave it heeding one of `colours` in every game, with no other problem.
    """
    program, order, full_try = trials.program, list(games), trials.most_steps
    if _may_change_files(program):
        return None
    hanging: list[tuple[Function, Edit]] = []
    made_letters = _makes_letters(program)

    def first_that_works(edits: list[tuple[Function, Edit]], first_try: int) -> Repair | None:
        for function, edit in edits:
            program.clear_caches()
            try:
                new = edit.tree()
            except SyntaxError:
                continue
            with function.changed(edit.holder, edit.key, new) as is_python:
                if not is_python:
                    continue
                problem = _first_problem(trials, order, first_try, full_try)
                if problem == "hang" and first_try < full_try:
                    hanging.append((function, edit))
                # A bot whose Letter cannot be made is given ours, which hides any slip in its own.
                elif made_letters and not _makes_letters(program):
                    continue
                elif not problem and _learns(trials, order):
                    return Repair(Place(function.file, edit.line), edit.kind)
        return None

    edits = [each for each in _edits(program, ran) if each[1].kind in kinds]
    sure = [each for each in edits if each[1].kind in SURE_KINDS]
    # Most changes to a bot that hangs hang too, so at first each gets only a short try.
    short_try = max(_SHORT_TRY, trials.longest_move)
    trials.overlooked = ()
    repair = first_that_works(edits, short_try) or first_that_works(hanging, full_try)
    if repair:
        return repair
    trials.overlooks_illegal = True
    for colour in colours:
        trials.overlooked = habits_besides(colour)
        if not _first_problem(trials, order, short_try, full_try) and _learns(trials, order):
            continue  # It heeds this colour already, so a change would prove nothing.
        if repair := first_that_works(sure, short_try):
            return repair._replace(colour=colour)
    return None


def _may_change_files(program: BotProgram) -> bool:
    """A class from Python runs unconfined, so such code is never run in an altered form."""
    used = {name for each in program.functions for name in names_used(each.live.__code__)}
    calls = (node for _, node in program.nodes() if isinstance(node, ast.Call))
    opens = (ast.unparse(call) for call in calls if ast.unparse(call.func).endswith("open"))
    opens_to_write = any(re.search(r"'[wax][bt+]*'", call) for call in opens)
    values = (each.live.__globals__.get(name) for each in program.functions for name in used)
    homes = {getattr(value, "__module__", getattr(value, "__name__", "")) for value in values}
    packages = used | {str(home).partition(".")[0] for home in homes}
    moves_files = bool(packages & _FILE_PACKAGES and used & {"remove", "replace"})
    return opens_to_write or moves_files or bool(packages & _FILE_CHANGERS)


def _edits(program: BotProgram, ran: Sequence[Place]) -> list[tuple[Function, Edit]]:
    """The likeliest kinds first, and then the lines that ran first: a wrong value starts there."""
    turn_of = {place: index for index, place in enumerate(dict.fromkeys(ran))}
    rank_of = {kind: index for index, kind in enumerate(ADVICE)}
    ranked = []
    for function in program.functions:
        if any(Place(function.file, each.lineno) in turn_of for each in function.tree.body):
            names = Vocabulary.of(program, function)
            for edit in (*expression_edits(function, names), *statement_edits(function, names)):
                place = program.start_of(Place(function.file, edit.line))
                if place in turn_of or edit.kind in ("indent", "ending"):
                    rank = rank_of[edit.kind], turn_of.get(place, len(ran))
                    ranked.append((rank, (function, edit)))
    return [each for _, each in sorted(ranked, key=lambda pair: pair[0])]


def _first_problem(
    trials: Trials, games: list[TrialGame], first_try: int, full_try: int
) -> Problem:
    for index, game in enumerate(games):
        trials.most_steps = full_try if index else first_try
        if problem := trials.again(game).problem:
            games.insert(0, games.pop(index))  # It may well fail the next change too.
            return problem
    return ""


def _learns(trials: Trials, games: Sequence[TrialGame]) -> bool:
    """A bot that only repeats its first guess keeps every green, but wins nothing by it."""
    if not trials.overlooked:
        return True
    return any(game.won and len(game.history) > 1 for game in map(trials.again, games))


def _makes_letters(program: BotProgram) -> bool:
    try:
        letter_class(program.cls)("A")
    except Exception:
        return False
    return True
