"""A rules file is taken as it is written, and a faulty one is refused with its line."""

import json

import numpy as np
import pytest

from tests.helpers import ROOT, some_words, write_words
from wordypy import Bot, GameEngine, Letter
from wordypy.errors import IllegalGuessError, RulesError
from wordypy.games import RulesFile, word_game
from wordypy.solver import pair_table

EXAMPLES = ROOT / "examples"
WORDS = ["LEAST", "STALE", "STEAL", "CRANE", "SPEED"]
REMEMBERS_GUESSES = """
seen = []
def why_illegal(guess, history):
    seen.append(guess)
    return "Again." if seen.count(guess) > 1 else None
"""


def game_of(body, words=WORDS, more=""):
    source = f"def feedback(guess, target):\n    {body}\n{more}"
    return word_game(RulesFile("mine.py", source), words)


def refusal(*arguments, **keywords):
    with pytest.raises(RulesError) as caught:
        game_of(*arguments, **keywords)
    return str(caught.value)


@pytest.fixture
def words(tmp_path):
    return write_words(tmp_path / "list.txt", WORDS)


def test_an_anagram_gets_the_winning_feedback_and_does_not_win(words):
    engine = GameEngine(EXAMPLES / "jotto.py")
    engine.start(words, "steal")
    assert (engine.guess("least"), engine.won, engine.game.attempts) == (5, False, 12)
    assert engine.game.candidates(engine.history) == ("STALE", "STEAL")
    assert (engine.guess("steal"), engine.won) == (5, True)


def test_patterns_are_told_as_letters_and_anything_else_as_it_is(words):
    told = []

    class Listener(Bot):
        def make_guess(self):
            return "STALE"

        def record_guess_results(self, guess, guess_results):
            told.append(guess_results)

    for name in ("no_places.py", "new_first_letter.py"):
        GameEngine(EXAMPLES / name, attempts=1).play(Listener(words), words, "STEAL")
    assert told[0] == (2, 3)
    assert [type(each) for each in told[1]] == [Letter] * 5
    assert [each.is_in_correct_place() for each in told[1]] == [True, True, False, False, False]


def test_an_illegal_guess_is_refused_in_the_files_own_words(words):
    engine = GameEngine(EXAMPLES / "new_first_letter.py")
    engine.start(words, "crane")
    engine.guess("stale")
    with pytest.raises(IllegalGuessError, match=r"SPEED is not allowed\. It begins as the last"):
        engine.guess("speed")


def test_only_the_colours_of_our_own_games_are_taken_for_the_usual_ones():
    greens = "return ''.join('G' if g == t else {} for g, t in zip(guess, target))"
    assert game_of(greens.format("'Y' if g in target else '.'")).has_usual_colours
    only_greens = game_of(greens.format("'.'"))
    assert only_greens.shows_tiles and not only_greens.has_usual_colours


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("return 1 // (guess != 'SPEED')", "feedback('SPEED', 'CRANE') raised ZeroDivisionError"),
        ("return [guess]", "feedback('CRANE', 'CRANE') gave ['CRANE']. It must give a string"),
        ("print(guess)", "feedback('CRANE', 'CRANE') gave None"),
        ("return __import__('random').getrandbits(60)", "It must depend on its arguments alone"),
        ("return hash(guess + target)", "or on the order of a set"),
        ("return 1 if guess < target else '1'", "the two would be written alike"),
        ("raise SystemExit", "feedback('CRANE', 'CRANE') raised SystemExit"),
        ("return (", "was never closed"),
    ],
)
def test_faulty_feedback_is_refused_with_its_line_and_the_two_words(body, said):
    message = refusal(body)
    assert said in message
    assert f"mine.py, line 2: {body}" in message


@pytest.mark.slow
@pytest.mark.parametrize("body", ["while True: pass", "__import__('time').sleep(999)"])
def test_feedback_that_hangs_is_refused(body):
    message = refusal(body)
    assert "feedback('CRANE', 'CRANE') did not return" in message
    assert f"line 2: {body}" in message


@pytest.mark.slow
def test_a_hang_on_a_pair_that_the_trial_missed_is_ended_too():
    game = game_of("while guess == 'ZZZZZ': pass\n    return 0")
    with pytest.raises(RulesError, match=r"(?s)'ZZZZZ', 'CRANE'\) did not return.*line 2"):
        game.feedback("ZZZZZ", "CRANE")


@pytest.mark.parametrize(
    ("more", "said"),
    [
        ("def why_illegal(guess, history):\n    return history[-1]", "line 4: return history[-1]"),
        ("def why_illegal(guess, history):\n    return True", "It must give a sentence"),
        ("def why_ilegal(guess, history): pass", "Did you mean why_illegal?"),
        (REMEMBERS_GUESSES, "why_illegal('CRANE', []) gave None, and then 'Again.'"),
        ("import functools\nfeedback = functools.cache(feedback)", "with no cache around it"),
        ("print('loaded')", "it prints 'loaded'"),
        ("ATTEMPTS = 0", "ATTEMPTS must be a whole number above 0"),
        ("import nowhere", "loading the file raised ModuleNotFoundError"),
        ("del feedback", "it needs a line `def feedback(guess, target):`"),
    ],
)
def test_any_other_mistake_is_named(more, said):
    assert said in refusal("return 0", more=more)


def test_legality_that_follows_the_order_of_a_set_is_refused():
    more = "def why_illegal(guess, history):\n    return 'No.' * (hash(guess) % 2)"
    assert "or on the order of a set" in refusal("return 0", some_words(40), more)


def test_a_rules_file_may_define_a_dataclass():
    more = "from dataclasses import dataclass\n@dataclass\nclass Score:\n    value: 'int'"
    assert game_of("return Score(3).value", more=more).feedback("CRANE", "SPEED") == 3


def test_a_dead_end_is_the_fault_of_the_rules_and_not_of_the_player():
    game = game_of("return 0", more="def why_illegal(guess, history): return history and 'No.'")
    with pytest.raises(RulesError, match="allows no word after CRANE=0"):
        game.judge("STALE", [("CRANE", 0)])


def test_a_large_table_is_built_once_for_each_content(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDYPY_HOME", str(tmp_path))
    monkeypatch.setattr(pair_table, "LARGE", 100)
    listed, everyone, done = some_words(60), np.arange(60), []
    file = RulesFile("jotto.py", (EXAMPLES / "jotto.py").read_text())
    built = pair_table.build_table(file, listed, listed, 2, done.append).codes(everyone)
    again = pair_table.build_table(file, listed[::-1], listed, 2, done.append).codes(everyone)
    assert sum(done) == 60 and (built == again).all()
    pair_table.build_table(file._replace(source=file.source + "#"), listed, listed, 1, done.append)
    assert sum(done) == 120


def test_hint_solve_and_review_take_a_rules_file(wordypy, words):
    game = ("--rules", EXAMPLES / "no_places.py", "--words", words, "--json", "-")
    hint = json.loads(wordypy("hint", "STALE=(2, 3)", *game).stdout)
    assert hint["candidates"] == ["STEAL"]
    assert "It can get, for example: " in wordypy("hint", "STALE=9", *game).stderr
    solved = json.loads(wordypy("solve", *game).stdout)
    assert (solved["total"], solved["proven"]) == (9, "all")
    review = json.loads(wordypy("review", "steal", "stale", "steal", *game).stdout)
    assert [turn["pattern"] for turn in review["turns"]] == [[2, 3], [5, 0]]


@pytest.mark.parametrize(
    ("clue", "attempts", "said"),
    [
        ("STALE=GG...", 3, "It begins as the last guess did. Guess CRANE first."),
        ("STALE=GG...", 2, "no legal way to win"),
        ("SUGGY=G....", 2, "no legal way to win"),
    ],
)
def test_a_hint_says_when_the_rules_ban_every_candidate(wordypy, tmp_path, clue, attempts, said):
    words = write_words(tmp_path / "few.txt", ["STALE", "STEAL", "SPEED", "CRANE"])
    game = ("--rules", EXAMPLES / "new_first_letter.py", "--words", words, "--attempts", attempts)
    assert said in " ".join(wordypy("hint", clue, *map(str, game)).stdout.split())
