"""Under an instructor's rules, a Wordle bot does badly, and no check fails a correct bot."""

import json
import random

import pytest

from tests.helpers import ROOT, some_words, write_words
from wordypy import Bot, check, grade
from wordypy.assignment.starters import starter_text
from wordypy.errors import RulesError

EXAMPLES = sorted((ROOT / "examples").glob("*.py"))
JOTTO = (ROOT / "examples/jotto.py").read_text()
WORDS = some_words(150)
AWKWARD = {
    "few short lists allow a word": JOTTO
    + """
def why_illegal(guess, history):
    if history and guess[0] not in history[-1][0][1:] + "S":
        return "It must begin with S, or with a letter of the last guess."
""",
    "only its own words are known": f"""
PLACES = {{word: place for place, word in enumerate({WORDS})}}
ATTEMPTS = 20

def feedback(guess, target):
    return "later" if PLACES[target] > PLACES[guess] else "earlier"
""",
    "six attempts are far too few": """
ATTEMPTS = 40

def feedback(guess, target):
    return int(guess[0] == target[0])
""",
}


@pytest.fixture
def words(tmp_path):
    return write_words(tmp_path / "few.txt", WORDS)


class Correct(Bot):
    """Like a student's: it filters its own list, and takes no care over a dead end."""

    def start(self, game):
        self.game, self.history, self.left = game, [], list(self.word_list)

    def make_guess(self):
        legal = [word for word in self.word_list if not self.game.why_illegal(word, self.history)]
        return random.choice([word for word in legal if word in self.left] or legal)

    def record_guess_results(self, guess, results):
        told = self.game.pattern(results)
        self.left = [w for w in self.left if w != guess and self.game.feedback(guess, w) == told]
        self.history.append((guess, told))


class Blind(Bot):
    def make_guess(self):
        return self.word_list.pop(random.randrange(len(self.word_list)))


def test_the_ordinary_bot_is_a_correct_wordle_bot(words):
    for rules in ("wordle", "wordypy"):
        assert grade("ordinary", words, rules=rules).win_rate > 0.95


@pytest.mark.parametrize("rules", EXAMPLES, ids=lambda path: path.stem)
def test_a_wordle_bot_does_badly_in_each_example(words, rules):
    assert len(rules.read_text().splitlines()) < 25
    ordinary, consistent = grade(["ordinary", "consistent"], words, rules=rules, jobs=1)
    assert ordinary.win_rate < 0.4 < 0.9 < consistent.win_rate


@pytest.mark.parametrize("name", AWKWARD)
def test_no_check_fails_a_correct_bot(tmp_path, words, name):
    (rules := tmp_path / "game.py").write_text(AWKWARD[name])
    checks = check(Correct, words, rules=rules, sample=20).checks
    assert {each.status for each in checks} == {"passed"}, checks
    assert "letter" not in [each.code for each in checks]


def test_a_bot_that_ignores_a_count_does_not_adapt(words):
    checks = check(Blind, words, rules=ROOT / "examples/jotto.py").checks
    assert [each.code for each in checks if each.status == "failed"] == ["adapts"]


def test_a_dead_end_in_the_real_game_is_the_fault_of_the_rules(tmp_path, words):
    ban = "def why_illegal(guess, history):\n    return 'No.' if len(history) == 2 else None"
    (rules := tmp_path / "game.py").write_text(JOTTO + ban)
    with pytest.raises(RulesError, match="allows no word after"):
        grade(Correct, words, rules=rules)


def test_a_history_of_the_wrong_shape_is_the_fault_of_the_bot(words):
    class Muddled(Correct):
        def record_guess_results(self, guess, results):
            self.history.append(results)

    result = grade(Muddled, words, rules=ROOT / "examples/new_first_letter.py", sample=5)
    assert "(guess, feedback) pairs" in next(play.reason for play in result.plays if play.reason)


@pytest.mark.slow
def test_a_new_game_works_in_every_command(wordypy, tmp_path, words):
    def run(*arguments, **more):
        done = wordypy(*arguments, **more)
        assert done.returncode == 0, done.stderr
        assert not any(word in done.stdout.lower() for word in ("green", "yellow", "absent"))
        return done.stdout

    run("new", "--game", "my_game.py")
    assert "--rules my_game.py" in run("new", "my_bot.py", "--rules", "my_game.py")
    game = ("--rules", "my_game.py", "--words", words)
    assert "my_bot" in run("grade", "my_bot.py", *game, "--sample", "20", "--details")
    assert "entropy" in run("compare", "entropy", "my_bot.py", *game, "--sample", "20")
    assert WORDS[3] in run("replay", "first", WORDS[3], *game)
    assert "You won" in run("play", *game, "--attempts", "150", input="\n".join(WORDS))
    assert json.loads(run("stats", "--rules", "./my_game.py", "--json", "-"))["wins"] == 1
    refused = wordypy("grade", "first", *game, "--json", "my_game.py")
    assert (refused.returncode, "def feedback" in (tmp_path / "my_game.py").read_text()) == (
        2,
        True,
    )


def test_the_hint_for_a_banned_candidate_does_not_say_to_follow_the_clues(words):
    class Heedless(Correct):
        def make_guess(self):
            return self.left[0]

    checks = check(Heedless, words, rules=ROOT / "examples/new_first_letter.py", sample=20).checks
    [legal] = (each for each in checks if each.code == "legal")
    assert "can fit every clue, and still be forbidden" in legal.hint


class CountsRepeats(Bot):
    def make_guess(self):
        return self.word_list[0]

    def record_guess_results(self, guess, count):
        kept = []
        for word in self.word_list:
            shared = sum(letter in word for letter in guess)
            if shared == count and word != guess:
                kept.append(word)
        self.word_list = kept


def test_the_test_that_keeps_the_target_out_is_named(words):
    [cause] = grade(CountsRepeats, words, rules=ROOT / "examples/jotto.py", sample=30).causes
    assert (cause.code, cause.source) == ("target_dropped", "if shared == count and word != guess:")


@pytest.mark.parametrize("kind", ["course", "picture"])
def test_a_starter_says_that_its_notes_on_colours_are_not_for_these_rules(kind):
    rules, caution = str(ROOT / "examples/new_first_letter.py"), "describe the usual game"
    for name in ("bot.py", "bot.ipynb"):
        assert caution in starter_text(name, rules, **{kind: True})
        assert caution not in starter_text(name, **{kind: True}) + starter_text(name, rules)
