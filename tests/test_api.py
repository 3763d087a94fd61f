import random
import signal
import subprocess
import sys

import pytest

import wordypy
from tests.helpers import ROOT, write_words
from tests.submissions import FEW_WORDS, bot_source
from wordypy import Bot, NumberBot, WordyPyError, check, grade


class Careful(Bot):
    games = []  # noqa: RUF012

    def start(self, game):
        self.game = game
        self.games.append(game)

    def make_guess(self):
        print("thinking")
        return random.choice(self.word_list)

    def record_guess_results(self, guess, guess_results):
        self.word_list = self.game.narrow(self.word_list, guess, self.game.pattern(guess_results))


@pytest.fixture
def words(tmp_path):
    return write_words(tmp_path / "words.txt", FEW_WORDS)


@pytest.mark.slow
def test_a_class_is_graded_and_checked_without_a_trace(words, capsys):
    state, games = random.getstate(), Careful.games
    result = grade(Careful, words)
    assert (result.name, result.win_rate, result.isolation) == ("Careful", 1, [])
    assert check(Careful, words).passed
    assert (random.getstate(), capsys.readouterr().out) == (state, "")
    assert Careful.games is games
    assert games == []


@pytest.mark.slow
def test_results_display_themselves(words):
    result = grade(Careful, words)
    assert repr(result).startswith("Careful won 40 of 40 games")
    assert ">Careful won 40 of 40 games" in result._repr_html_()
    assert "seed 0" not in repr(result) and "seed 0" in repr(result.details)
    assert "Careful meets every requirement." in repr(check(Careful, words))


@pytest.mark.slow
def test_a_class_that_loops_or_crashes_loses_those_games_only(words):
    class Stuck(Careful):
        def make_guess(self):
            while tuple(self.word_list) == (FEW_WORDS[1],):
                pass
            assert tuple(self.word_list) != (FEW_WORDS[2],)
            return self.word_list[0]

    result = grade(Stuck, words, move_time=0.2)
    assert [play.outcome for play in result.plays[:4]] == ["won", "timeout", "crash", "won"]
    assert "test_api.py, line" in result.plays[1].reason
    assert result.wins == 38


def test_a_path_is_graded_in_a_child(words, tmp_path):
    (tmp_path / "bot.py").write_text(bot_source())
    result = grade(tmp_path / "bot.py", words=words)
    assert (result.win_rate, result.isolation[0]) == (1, "process")


def test_a_number_bot_plays_its_own_game():
    class One(NumberBot):
        def make_guess(self):
            return 1

    assert grade(One).win_rate == 0.01


def test_mistakes_are_named(words):
    with pytest.raises(WordyPyError, match="Give the class"):
        grade(Careful(words))
    with pytest.raises(WordyPyError, match="sample must be"):
        grade(Careful, sample=0)
    with pytest.raises(WordyPyError, match="no keyword 'sampel'"):
        wordypy.compare("first", "first", words, sampel=5)


def test_importing_wordypy_loads_no_third_party_package():
    code = "import wordypy; wordypy.GameEngine().start(); wordypy.grade"
    assert subprocess.run([sys.executable, "-S", "-c", code], cwd=ROOT).returncode == 0
    assert not hasattr(wordypy, "nothing")


@pytest.mark.parametrize(
    "keywords",
    [
        {"sample": "10"},
        {"sample": 2.5},
        {"jobs": 0},
        {"move_time": float("nan")},
        {"time": "60"},
        {"attempts": 2.5},
        {"length": "5"},
        {"rules": "number", "range": 100},
        {"rules": "number", "range": range(1, 100)},
        {"rules": "number", "range": (1, 9.5)},
    ],
    ids=str,
)
def test_a_keyword_of_the_wrong_kind_is_named(keywords):
    with pytest.raises(WordyPyError, match=f"^{list(keywords)[-1]} must be "):
        grade(Careful, **keywords)


def test_a_list_of_bots_gives_results_that_can_be_told_apart(words):
    results = grade([Careful, Careful], words, sample=2)
    assert [result.name for result in results] == ["Careful (first)", "Careful (second)"]
    with pytest.raises(WordyPyError, match="list of bots is empty"):
        grade([])


def test_a_quoted_class_and_swapped_arguments_are_explained(monkeypatch):
    monkeypatch.setattr(sys.modules["__main__"], "Careful", Careful, raising=False)
    with pytest.raises(WordyPyError, match="without quotes: Careful, not 'Careful'"):
        check("Careful")
    with pytest.raises(WordyPyError, match=r"bot first: replay\(Careful, 'ducks'\)"):
        wordypy.replay("ducks", Careful)


def test_a_notebook_shows_bad_input_as_the_users_line_and_one_message():
    with pytest.raises(WordyPyError) as raised:
        Careful("nowhere.txt")
    line, message = raised.value._render_traceback_()  # IPython's hook.
    assert line.endswith(' Careful("nowhere.txt")')
    assert message == "InputError: nowhere.txt does not exist."


def test_check_can_play_a_sample(words):
    class Constant(Bot):
        def make_guess(self):
            return "ZZZZZ"

    legal = {each.code: each for each in check(Constant, words, sample=7).checks}["legal"]
    assert "7 of 7 graded games" in legal.reason


def test_an_interrupt_names_the_bots_line(words):
    class Interrupted(Bot):
        def make_guess(self):
            signal.default_int_handler(signal.SIGINT, None)

    with pytest.raises(KeyboardInterrupt, match=r"sample=200\.\n.*line \d+, in make_guess: signal"):
        grade(Interrupted, words)


def test_review_takes_the_game_keywords_and_no_others(words):
    target = FEW_WORDS[0]
    assert wordypy.review(target, [target], words=words, letters=None).game.rules == "wordle"
    assert wordypy.review(7, 7, rules="number", range=(1, 9)).won
    with pytest.raises(WordyPyError, match="no keyword 'seed'"):
        wordypy.review(target, target, seed=1)
