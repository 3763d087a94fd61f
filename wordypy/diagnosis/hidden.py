"""Mistakes that the graded games cannot show, since each has a fresh bot and the usual list."""

import linecache
import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from typing import Any

from wordypy.diagnosis.follow import Sighting
from wordypy.diagnosis.program import Place
from wordypy.diagnosis.repairs import ADVICE, find_repair
from wordypy.diagnosis.shared import where_shared
from wordypy.diagnosis.sightings import origin_of, sight
from wordypy.diagnosis.trials import TimeIsUp, TrialGame, Trials
from wordypy.games import AnyGame, WordGame
from wordypy.grading.habits import COLOUR_OF_HABIT

FEW_GAMES = 6


def hidden_mistakes(trials: Trials, targets: Sequence[Any]) -> Iterator[Sighting]:
    trials.overlooked = COLOUR_OF_HABIT
    games = [trials.play(target, seed) for seed, target in enumerate(targets[:FEW_GAMES])]
    if late := [game for game in games if game.won and game.problem == "crash"]:
        if sighted := sight(trials, late):
            yield sighted[0]
    elif sound := [game for game in games if not game.problem]:
        yield from _shared_state(trials, sound)
        if isinstance(trials.game, WordGame):
            game = trials.game
            yield from [*_stray_guess(trials, game, sound)] or _lower_case(trials, game, sound)


def _shared_state(trials: Trials, sound: Sequence[TrialGame]) -> Iterator[Sighting]:
    """Play on without putting one shared value back, as a notebook or a plain loop would."""
    if not trials.shared or not _later_game_fails(trials, sound, trials.shared):
        return
    for shared in trials.shared:
        if game := _later_game_fails(trials, sound, [shared]):
            yield Sighting(
                "shared_state",
                f"`{shared.name}` is made once, and every bot shares it. A first game went well, "
                f"but a new bot then found in it what earlier games had left, and failed on "
                f"{game.target}. Each graded game starts afresh, so this shows only when you play "
                "several games yourself.",
                where_shared(trials.program, shared),
                "Give each bot a value of its own, made in `__init__`.",
                is_certain=True,
                game=game,
            )
            return


def _later_game_fails(trials: Trials, sound: Sequence[TrialGame], keep: Any) -> TrialGame | None:
    trials.restore()
    for game in chain(sound, sound):
        again = trials.play(game.target, game.seed, keep=keep)
        if again.problem:
            return again
    return None


def _stray_guess(
    trials: Trials, game: WordGame[Any], sound: Sequence[TrialGame]
) -> Iterator[Sighting]:
    """Play on a list without the words that the bot opened with."""
    openers = {each.history[0][0] for each in sound}
    words = [word for word in game.words if word not in openers][::2]
    if len(words) <= FEW_GAMES:
        return
    other = game.with_words(words)
    with _given(trials, other, words):
        trials.must_be_listed = True
        games = (trials.play(word, each.seed) for word, each in zip(words, sound, strict=False))
        stray = [each for each in games if each.problem == "unlisted"]
        sighted = sight(trials, stray)
    if sighted and _is_in_the_code(sighted[0].place, stray[0].guess):
        yield sighted[0]


def _lower_case(
    trials: Trials, game: WordGame[Any], sound: Sequence[TrialGame]
) -> Iterator[Sighting]:
    with _given(trials, game, [*map(game.alphabet.lower_case, game.words)]):
        wrong = [each for each in map(trials.again, sound) if each.problem]
        if 2 * len(wrong) <= len(sound):
            return
        place = origin_of(trials, wrong[0], game.alphabet.lower_case(wrong[0].target))
        trials.limit_steps()
        with suppress(TimeIsUp):
            repair = find_repair(trials, sound, trials.lines_run(wrong[:1]), kinds=["case"])
            place = repair.place if repair else place
    seen = (
        "The bot plays a list in capitals, but fails on the same list in lower case. "
        "This line takes in the words as the file has them."
    )
    yield Sighting("lower_case", seen, place, ADVICE["capitals"], is_certain=True)


def _is_in_the_code(place: Place | None, word: str) -> bool:
    """Is the word written out, or read from a file? If not, the bot kept it from its first list."""
    lines = linecache.getlines(place.file) if place else []
    nearby = "".join(lines[max(place.line - 2, 0) : place.line]) if place else ""
    is_written = re.search(rf"(?i)['\"]{word}['\"]", "".join(lines))
    return bool(is_written) or "open(" in nearby or ".txt" in nearby


@contextmanager
def _given(trials: Trials, game: AnyGame, lines: Sequence[str]) -> Iterator[None]:
    before = trials.game, trials.word_file, trials.must_be_listed
    with tempfile.TemporaryDirectory() as folder:
        trials.game, trials.word_file = game, os.path.join(folder, "list.txt")
        with open(trials.word_file, "w", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines)
        try:
            yield
        finally:
            trials.game, trials.word_file, trials.must_be_listed = before
