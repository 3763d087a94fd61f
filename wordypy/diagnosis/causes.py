"""Finds the line of a student's code that loses games. docs/causes.md tells how."""

import ast
import linecache
import os
import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from heapq import nlargest
from operator import eq
from typing import Any

from wordypy.diagnosis.investigate import Symptoms, investigate
from wordypy.diagnosis.program import FILE_MARK, BotProgram
from wordypy.diagnosis.reading import lost_methods, missing_bases, syntax_errors
from wordypy.diagnosis.trials import READER
from wordypy.engine import Play
from wordypy.errors import IllegalGuessError
from wordypy.execution.launch import Playable, open_player
from wordypy.games import AnyGame, WordGame
from wordypy.grading.faults import with_causes
from wordypy.grading.habits import COLOUR_OF_HABIT, is_ruled_out
from wordypy.grading.picture_checks import misread_causes
from wordypy.grading.results import Cause, Misread, Result
from wordypy.grading.settings import Settings
from wordypy.interfaces import is_drawn
from wordypy.submissions.explain import running_cell
from wordypy.submissions.reference import reference_name
from wordypy.submissions.sources import Cell, holds_code, read_sources

CAUSE_TITLES = {
    "syntax": "Python cannot read the code",
    "missing_import": "A class is not imported",
    "method_name": "A method is misspelt or wrongly indented",
    "crash": "A line raises an error",
    "bad_value": "A line leaves a value empty or None",
    "hang": "A loop does not end",
    "no_guess": "make_guess does not return a guess",
    "target_dropped": "The target is crossed off",
    "word_kept": "A guess that was ruled out is kept",
    "forbidden_guess": "A guess that fits the clues breaks a rule",
    "unlisted_guess": "A guess does not come from the list given",
    "lower_case": "The words are not put in capitals",
    "misread": "A picture is misread",
    "shared_state": "One game's clues are left for the next",
}

MOST_CAUSES, MOST_PLAYS = 3, 500
MAX_TEXT, MAX_SOURCE, MAX_CODE = 700, 200, 300_000
# Seconds: for loading, for loading and searching together, and for the search to wind up.
LOAD_SECONDS, SECONDS, SPARE_SECONDS = 0.7, 1.4, 0.2
PICTURE_SECONDS = 0.8  # Less, since finding the misread picture has taken some.
# The short list has the words of a few games, words like their first targets, and some others.
EXAMPLES, FAMILIES, FAMILY_SIZE, OTHER_WORDS = 6, 3, 12, 20


class SearchError(Exception):
    """The search broke off beside the bot, with an error that was not the bot's own."""


def add_causes(bot: Playable, settings: Settings, result: Result) -> Result:
    """The result with its causes, or with the error that broke off the search for them.

    The game and the result must be those of the public list. One lot's games are enough.
    """
    try:
        return with_causes(result, find_causes(bot, settings, result))
    except Exception as error:
        # No fault here may cost a grade. Even sound rules can come to a dead end on a short list.
        return replace(result, search_error=_printable(f"{type(error).__name__}: {error}"))


def find_causes(bot: Playable, settings: Settings, result: Result) -> list[Cause]:
    """The lines that lost these games, the likeliest first."""
    if isinstance(bot, type) and reference_name(bot):
        return []
    if not (cells := _cells(bot)):
        return []
    game, symptoms = _symptoms(settings.game, result)
    rows: list[Any] = []
    if result.status == "not_loaded":
        rows = [*syntax_errors(cells)][:1] or [*missing_bases(cells)][:1]
    if not rows and symptoms.problems:
        named = result.bot["class"] if result.bot else None
        rows = sorted(lost_methods(cells, bot.__name__ if isinstance(bot, type) else named))[:1]
    reads_pictures = is_drawn(result.feedback) and result.status == "graded"
    picture = None
    if not rows and symptoms.problems and reads_pictures:
        rows, picture = _misread(bot, settings, game)
    rows = rows or _investigate(bot, settings, game, symptoms, SECONDS)
    causes = (_cause(row, cells, game) for row in rows[:MOST_CAUSES])
    return [replace(cause, misread=picture) for cause in causes if cause]


def _symptoms(game: AnyGame, result: Result) -> tuple[AnyGame, Symptoms]:
    """What bad luck does not explain, and a short game in which to look for it again."""
    plays = [play for play in result.plays if play.outcome != "unplayed"]
    broken = [play for play in plays if play.outcome not in ("won", "out_of_attempts")]
    counts = Counter(_problem(game, play) for play in broken[:MOST_PLAYS])
    problems = [name for name, _ in counts.most_common()]
    lost = [play for play in plays if play.outcome == "out_of_attempts"]
    # Nothing can be learnt from the last attempt, so no bot means to waste it.
    wasted = [play for play in lost[:MOST_PLAYS] if wastes_last_guess(game, play)]
    habits = (*COLOUR_OF_HABIT, "repeated_guess")
    shown = {fault.target for fault in result.faults if fault.code in habits}
    careless = wasted or [play for play in lost if play.target in shown]
    if broken and "illegal" not in problems:
        problems.append("illegal")  # On another list, the same slip may break a rule first.
    if careless or broken:
        problems.append("ruled_out")
    if result.status == "not_loaded":
        problems = ["crash"]
    short, targets = _short_game(game, plays, broken + careless)
    return short, Symptoms(problems, sorted({play.error for play in plays}), targets, not wasted)


def _misread(bot: Playable, settings: Settings, game: AnyGame) -> tuple[list[Any], Misread | None]:
    """A cause's row, and the misread picture. If no line is found, the method is named."""
    for file, line, seen, hint, picture in misread_causes(bot, settings):
        seen = seen.rstrip(".") + "."
        match _investigate(bot, settings, game, Symptoms(["misread"], hint=hint), PICTURE_SECONDS):
            case [[found_file, found_line, _, str(text), more]]:
                return [[found_file, found_line, "misread", f"{seen} {text}", more]], picture
        return [[file, line, "misread", f"{seen} {hint}", {"function": READER}]], picture
    return [], None


def _problem(game: AnyGame, play: Play) -> str:
    if play.outcome != "illegal_guess":
        return "hang" if play.outcome == "timeout" else "crash"
    if play.rejected is None:
        return "no_guess"
    if play.rejected not in (game.listed_words or game.answers):
        return "unlisted"
    history = [(guess, game.feedback(guess, play.target)) for guess in play.guesses]
    return "illegal" if is_ruled_out(game, history, play.rejected) else "forbidden"


def wastes_last_guess(game: AnyGame, play: Play) -> bool:
    """Had the earlier clues ruled it out?"""
    *earlier, last = play.guesses
    return any(game.feedback(each, last) != game.feedback(each, play.target) for each in earlier)


def _short_game(
    game: AnyGame, plays: Sequence[Play], wrong: Sequence[Play]
) -> tuple[AnyGame, list[Any]]:
    """A game that is quick to play, and its targets. Words that are alike make for long games."""
    examples = _spread(wrong or plays, EXAMPLES)
    targets = [play.target for play in examples]
    if not isinstance(game, WordGame):
        return game, targets + _spread(game.answers, 3 * OTHER_WORDS)
    chosen = [*targets, *(word for play in examples for word in (*play.guesses, play.rejected))]
    favourites = Counter(guess for play in plays for guess in play.guesses[:3])
    chosen += [word for word, _ in favourites.most_common(EXAMPLES)]
    for target in targets[:FAMILIES] if wrong else ():
        letters = set(target)
        chosen += nlargest(
            FAMILY_SIZE,
            game.words,
            key=lambda word: 2 * len(letters.intersection(word)) + sum(map(eq, word, target)),
        )
    wanted = {*chosen, *_spread(game.words, OTHER_WORDS)}
    words = [word for word in game.words if word in wanted]
    small = game.with_words(words)
    return small, list(dict.fromkeys(targets + words))


def _spread(items: Sequence[Any], most: int) -> list[Any]:
    return list(items[:: len(items) // most or 1][:most])


def _investigate(
    bot: Playable, settings: Settings, game: AnyGame, symptoms: Symptoms, seconds: float
) -> list[Any]:
    limits = replace(settings.limits, load_time=LOAD_SECONDS)
    with open_player(bot, game, limits, copy=settings.copy) as player:
        opening = player.move(0, (), LOAD_SECONDS)
        seconds -= opening.activity.seconds
        named = bot if isinstance(bot, type) else player.loaded.report.class_name
        rows, returned = player.call(
            investigate, named, tuple(symptoms), seconds, limit=seconds + SPARE_SECONDS
        )
    if returned.failure and returned.failure.error:
        raise SearchError(returned.failure.reason)
    return rows if isinstance(rows, list) else []


def _cells(bot: Playable) -> list[Cell]:
    """The student's code, under the names that a traceback gives. Huge code is left unread."""
    if isinstance(bot, type):
        texts = {file: "".join(linecache.getlines(file)) for file in sorted(BotProgram(bot).files)}
        return [Cell(file, text, _statements(text)) for file, text in texts.items()]
    # Most of a large notebook is its output.
    sizes = (
        len(data) // (50 if b'"cell_type"' in data else 1)
        for path, data in bot.files.items()
        if holds_code(path, data)
    )
    sources = read_sources(bot.files, bot.entry) if sum(sizes) < MAX_CODE else []
    return [cell for source in sources for each in (source, *source.written) for cell in each.cells]


def _statements(text: str) -> list[ast.stmt]:
    try:
        return ast.parse(text).body
    except SyntaxError:
        return []


def _cause(row: Any, cells: Sequence[Cell], game: AnyGame) -> Cause | None:
    """The bot could have written this row, so it must name a real line and a known code."""
    if not isinstance(row, list | tuple) or list(map(type, row[:4])) != [str, int, str, str]:
        return None
    name, line, code, text, *more = row
    texts = {cell.name: cell.text for cell in cells}
    name = _known_name(name, texts)
    lines = texts.get(name, "").split("\n")
    if not name or code not in CAUSE_TITLES or not 1 <= line <= len(lines):
        return None
    parts = text[: 10 * MAX_TEXT].split(FILE_MARK)
    parts[1::2] = [_elsewhere(_known_name(file, texts), name) for file in parts[1::2]]
    text = _printable("".join(parts))
    cause = Cause(*_file_and_cell(name), line, text, code, lines[line - 1].strip()[:MAX_SOURCE])
    match more:
        case [{"function": str(function)}]:
            cause = replace(cause, function=_printable(function)[:MAX_SOURCE], source="")
    return _with_game(cause, more, game)


def _with_game(cause: Cause, more: list[Any], game: AnyGame) -> Cause:
    """Add the game that the cause quotes, if it is one that could have been played."""
    match more:
        case [{"target": target, "guesses": list(guesses)} as quoted]:
            wrong = quoted.get("wrong_guess")
            with suppress(IllegalGuessError):
                return replace(
                    cause,
                    target=game.read_guess(target),
                    guesses=[game.read_guess(each) for each in guesses[: game.attempts]],
                    wrong_guess=None if wrong is None else game.read_guess(wrong),
                )
    return cause


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text[:MAX_TEXT]).strip()


def _known_name(name: str, known: Collection[str]) -> str:
    """A module in a package is imported by its full path."""
    endings = (each for each in known if name.replace(os.sep, "/").endswith("/" + each))
    return name if name in known else next(endings, "")


def _elsewhere(name: str, here: str) -> str:
    """What must follow a line's number, for a reader who is looking at the file or cell `here`."""
    if name in ("", here):
        return ""
    file, cell = _file_and_cell(name)
    of_file = "" if cell and file == _file_and_cell(here)[0] else f" of {file}"
    return f" of cell {cell}{of_file}" if cell else of_file


def _file_and_cell(name: str) -> tuple[str, int | None]:
    if in_cell := re.fullmatch(r"(.*), cell (\d+)", name):
        return in_cell[1], int(in_cell[2])
    if number := running_cell(name):
        return "notebook", number
    return os.path.basename(name) if os.path.isabs(name) else name, None
