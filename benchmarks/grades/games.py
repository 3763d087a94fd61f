"""One game in a fresh process, by docs/rules.md and docs/submissions.md, with none of the grader.

The process must run under PYTHONHASHSEED=0, as the grader's bots do.
"""

import ast
import os
import pickle
import random
import re
import signal
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

import wordypy
from benchmarks.grades.course import ATTEMPTS, WORDS, Student

CPU_SECONDS = 1  # For a whole game. Only a bot that never ends comes near it.
MAGIC = re.compile(r"^[%!].*", re.MULTILINE)


@dataclass
class Game:
    guesses: tuple[str, ...] = ()
    opened: bool = False
    won: bool = False
    broken: bool = False
    stray: str = ""  # A word that it guessed from outside its list.
    sound_letter: bool = True
    took_last_feedback: bool = False


def play(student: Student, words: list[str], target: str, seed: str) -> Game:
    """Fork this process, which has never run a student's code, and play there."""
    reader, writer = os.pipe()
    with tempfile.TemporaryDirectory() as folder:
        if (child := os.fork()) == 0:
            game = Game()
            try:
                move_in(student, words, folder)
                random.seed(seed)
                play_here(student, [word.upper() for word in words], target.upper(), game)
            except BaseException:
                game.broken = not game.won
            finally:
                os.write(writer, pickle.dumps(game))
                os._exit(0)
        os.close(writer)
        with open(reader, "rb") as pipe:
            played: Game = pickle.load(pipe)
        os.waitpid(child, 0)
    return played


def move_in(student: Student, words: list[str], folder: str) -> None:
    """Give this process the student's files, no terminal and a time limit."""
    os.chdir(folder)
    sys.path.insert(0, folder)
    for file in student.sources:
        Path(file).write_bytes(student.saved(file))
    Path("words.txt").write_text("\n".join(WORDS) + "\n")
    Path("given.txt").write_text("\n".join(words) + "\n")
    for stream in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    signal.signal(signal.SIGPROF, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)


def load(student: Student) -> dict[str, Any]:
    """Run each top-level statement, and go on after any that fails."""
    vars(wordypy).update(check=print, grade=print)  # Skips those calls, and the grader's import.
    module = sys.modules["submission"] = ModuleType("submission")
    module.__file__ = os.path.abspath(student.bot_file)
    cells = student.cells(student.bot_file)
    for cell in cells[:-1] if "undone" in student.tags else cells:
        with suppress(SyntaxError):
            for statement in ast.parse(MAGIC.sub("", cell)).body:
                with suppress(Exception):
                    exec(compile(ast.Module([statement], []), "bot", "exec"), vars(module))
    return vars(module)


def play_here(student: Student, words: list[str], target: str, game: Game) -> None:
    """Fill in `game` move by move, so that it is up to date whenever the bot raises."""
    names = load(student)
    letter_class = names.get("Letter", wordypy.Letter)
    game.sound_letter = meets_contract(letter_class)
    bot = names[student.bot_class]("given.txt")
    if hasattr(bot, "start"):
        bot.start(SimpleNamespace(attempts=ATTEMPTS, answers=tuple(words)))
    greens: set[int] = set()
    for turn in range(1, ATTEMPTS + 1):
        guess = bot.make_guess()
        game.opened = True
        guess = guess.strip().upper()
        game.stray = guess if guess not in words else ""
        if guess not in words or any(guess[place] != target[place] for place in greens):
            game.broken = True
            return
        game.guesses += (guess,)
        game.won = guess == target
        if turn == ATTEMPTS and not game.won:
            return
        greens = {place for place, letter in enumerate(guess) if letter == target[place]}
        letters = [letter_class(letter) for letter in guess]
        for place, letter in enumerate(letters):
            if guess[place] in target:
                letter.in_word = True
            if place in greens:
                letter.in_correct_place = True
        bot.record_guess_results(guess, letters)
        if game.won:
            game.took_last_feedback = True
            return


def meets_contract(letter_class: Callable[[str], Any]) -> bool:
    with suppress(Exception):
        letter = letter_class("A")
        new = letter.letter, letter.is_in_word(), letter.is_in_correct_place()
        letter.in_word = letter.in_correct_place = True
        return new == ("A", False, False) and letter.is_in_word() and letter.is_in_correct_place()
    return False
