"""The oracle, run as a program: plays each game in a process of its own, through the engine.

It also grades the class in its own process, which so has the same order of sets.
"""

import importlib
import json
import os
import random
import sys
import traceback

from wordypy import GameEngine
from wordypy.evaluation.evaluate import evaluate
from wordypy.games import word_game
from wordypy.grading.settings import Settings


def in_a_fresh_process(action, *arguments):
    reader, writer = os.pipe()
    if not os.fork():
        try:
            os.write(writer, json.dumps(action(*arguments)).encode())
        except BaseException:
            traceback.print_exc()
        os._exit(0)
    os.close(writer)
    with open(reader) as answer:
        found = json.load(answer)
    os.wait()
    return found


def play(target, seed):
    random.seed(seed)
    if "numpy" in sys.modules:
        importlib.import_module("numpy.random").seed(seed)
    bot = importlib.import_module("my_bot").MyBot("list.txt")
    played = GameEngine().play(bot, "list.txt", target)
    return target, played.outcome, played.guesses


def grade_the_class(missing):
    sys.modules.update(dict.fromkeys(missing))
    settings = Settings(word_game("wordypy", list(job["seeds"])), diagnose=False)
    result = evaluate(importlib.import_module("my_bot").MyBot, settings).result
    games = [(each.target, each.outcome, each.guesses) for each in result.plays]
    return {"games": games, "doubts": result.doubts, "left": "late" in sys.modules}


if __name__ == "__main__":
    job = json.load(sys.stdin)
    sys.path.insert(0, os.getcwd())
    for library in job["libraries"]:
        importlib.import_module(library)
    fresh = [in_a_fresh_process(play, *each) for each in job["seeds"].items()]
    graded = [in_a_fresh_process(grade_the_class, missing) for missing in job["missing"]]
    json.dump([fresh, graded], sys.stdout)
