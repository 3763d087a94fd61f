"""A slip is traced to its own line, a sound bot is told nothing, and the search leaves no mark."""

import json
import random
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from benchmarks.causes import as_class, read_style
from tests.helpers import ROOT, some_words
from tests.submissions import bot_source, games, line_of, notebook, settings_for, submission
from tests.test_tutorial import STEPS, program_after
from wordypy.diagnosis.causes import CAUSE_TITLES, add_causes, find_causes
from wordypy.diagnosis.follow import Follower
from wordypy.evaluation.evaluate import evaluate
from wordypy.games import number_game, word_game
from wordypy.grading.results import Result
from wordypy.grading.settings import Settings
from wordypy.submissions.reference import REFERENCE_BOTS, reference_path

WORDS = some_words(300)
NO_REPEATS = [word for word in WORDS if len(set(word)) == len(word)]
LIST, _ = read_style("comprehensions")
CLUES, _ = read_style("clues_and_helper")
DRAWS, _ = read_style("letters_by_place")
YELLOW = "self.left = [w for w in self.left if letter in w and w[i] != letter]"
YELLOW_CASE = f"            elif result.is_in_word():\n                {YELLOW}\n"
CHOOSE = "return random.choice(self.left)"
RANDINT = "return self.left[random.randint(0, len(self.left))]"
NUMBERS = """\
from wordypy import Hint, NumberBot

class MyBot(NumberBot):
    def start(self, game):
        self.left = list(game.answers)

    def make_guess(self):
        return self.left[len(self.left) // 2 + 1]

    def record_guess_results(self, guess, hint):
        self.left = self.game.narrow(self.left, guess, hint)
"""


@pytest.fixture(autouse=True)
def time_to_finish(request, monkeypatch):
    """What is found must not depend on the machine's speed, except where giving up is the point."""
    if "slow_bot" not in request.node.name:
        for name in ("LOAD_SECONDS", "SECONDS", "PICTURE_SECONDS"):
            monkeypatch.setattr(f"wordypy.diagnosis.causes.{name}", 6)


def settings(rules="wordypy"):
    return replace(settings_for(WORDS, rules, move_time=0.3), sample=32, stop_at_hang=True)


def graded(source, rules="wordypy", sample=32):
    return evaluate(submission(source), replace(settings(rules), sample=sample)).result


def graded_here(source, rules="wordypy"):
    """As a class in this process, which is quicker."""
    return evaluate(as_class(source), settings(rules)).result


def slipped(source, right, wrong):
    assert source.count(right) == 1
    return source.replace(right, wrong)


def slow(*case):
    return pytest.param(*case, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("source", "right", "wrong", "code"),
    [
        (LIST, "w[i] == letter", "w[i] == result", "target_dropped"),
        slow(LIST, "letter in w and w[i] != letter", "w[i] != letter", "word_kept"),
        slow(LIST, "range(len(guess))", "range(1, len(guess) + 1)", "crash"),
        slow(LIST, CHOOSE, "print(random.choice(self.left))", "no_guess"),
        slow(LIST, "def make_guess", "def makeGuess", "method_name"),
        (LIST, "result.is_in_correct_place():", "result.is_in_correct_place()", "syntax"),
        slow(
            CLUES,
            "self.greens[place] = result.letter",
            "self.greens[place] = result",
            "target_dropped",
        ),
        slow(CLUES, "self.yellows = []", "self.yellows = None", "bad_value"),
        slow(CLUES, "open(path)", 'open("words.txt")', "unlisted_guess"),
        slow(CLUES, "line.strip().upper()", "line.strip()", "lower_case"),
        slow(
            CLUES,
            "letter not in word or word[place] == letter",
            "word[place] == letter",
            "word_kept",
        ),
        slow(CLUES, "open(path)", 'open("C:/Users/me/words.txt")', "crash"),
        slow(DRAWS, "return self.in_word", "return self.is_in_word", "target_dropped"),
        slow(LIST, "def __init__", "def _init_", "method_name"),
        slow(LIST, "def record_guess_results(self, ", "def record_guess_results(", "crash"),
        slow(LIST, "MyBot(Bot)", "MyBot(Bots)", "missing_import"),
        slow(
            LIST,
            CHOOSE,
            f'{CHOOSE} if self.left != self.word_list else "{WORDS[7]}"',
            "unlisted_guess",
        ),
    ],
    ids=lambda value: "" if "\n" in value else value[:30],
)
def test_a_slip_is_traced_to_its_line(source, right, wrong, code):
    line = line_of(source, right)
    source = slipped(source, right, wrong)
    [cause] = graded(source).causes
    assert (cause.file, cause.cell, cause.code) == ("my_bot.py", None, code)
    assert cause.line == line
    assert cause.source == source.splitlines()[cause.line - 1].strip()
    assert code in CAUSE_TITLES


def test_a_yellow_that_is_taken_for_absent_is_named_with_its_game():
    result = graded_here(slipped(LIST, YELLOW_CASE, ""))
    [cause] = result.causes
    assert cause.source == "self.left = [w for w in self.left if letter not in w]"
    assert re.search(r"target was (\w+)\. .* dropped \1 from `self.left`", cause.text)
    assert f"line {cause.line} treats yellow and absent letters alike" in cause.text
    assert result.faults[0].code == "ran_out_of_candidates"


@pytest.mark.slow
def test_a_wrong_index_is_not_said_to_have_crossed_off_the_target():
    bot = submission(slipped(LIST, CHOOSE, RANDINT))
    result, checks = evaluate(bot, replace(settings(), checks=True))
    assert {play.error for play in result.plays} == {"", "IndexError"}
    assert [(cause.code, cause.source) for cause in result.causes] == [("crash", RANDINT)]
    assert "ran_out_of_candidates" not in [fault.code for fault in result.faults]
    assert not any("no word left" in check.hint for check in checks.checks)


@pytest.mark.slow
def test_a_crash_is_traced_in_a_bot_that_also_ignores_its_yellows():
    source = slipped(LIST, YELLOW, "continue")
    source = slipped(source, "letter = guess[i]", "letter = guess[i].lower()")
    assert graded(source).causes[0].source == "letter = guess[i].lower()"


@pytest.mark.slow
def test_a_notebook_names_the_cell_and_a_helper_names_its_file():
    helper = "def choose(words):\n    return words[1]\n"
    bot = slipped(LIST, CHOOSE, "return choose(self.left)")
    [cause] = graded({"bot.ipynb": notebook("%pip install numpy", helper, bot)}).causes
    assert (cause.file, cause.cell, cause.line) == ("bot.ipynb", 3, 2)
    [cause] = graded({"bot.py": f"from tools import choose\n{bot}", "tools.py": helper}).causes
    assert (cause.file, cause.cell, cause.source) == ("tools.py", None, "return words[1]")


@pytest.mark.parametrize("make", [as_class, slow(submission)])
def test_state_that_games_share_is_found_though_the_grade_is_good(make):
    source = slipped(CLUES, "        self.absent = set()\n", "")
    source = slipped(source, "class Bot:\n", "class Bot:\n    absent = set()\n")
    result = evaluate(make(source), settings()).result
    assert set(result.losses) <= {"out_of_attempts"}
    assert [(c.code, c.source) for c in result.causes] == [("shared_state", "absent = set()")]


def test_a_class_is_left_as_it_was_found():
    source = slipped(LIST, "file=None):", "file=None, tried=[]):\n        self.tried = tried")
    cls = as_class(slipped(source, CHOOSE, f"self.tried.append(1)\n        {RANDINT}"))
    code, tracer, asks = cls.make_guess.__code__, sys.gettrace(), input
    state = random.getstate()
    result = evaluate(cls, settings()).result
    assert result.causes[0].source == RANDINT
    assert "ran_out_of_candidates" not in [fault.code for fault in result.faults]
    assert (cls.make_guess.__code__, sys.gettrace(), input) == (code, tracer, asks)
    assert cls.__init__.__defaults__ == (None, [])
    assert random.getstate() == state


@pytest.mark.slow
def test_the_search_changes_no_game():
    bot = submission(slipped(LIST, CHOOSE, RANDINT))
    plain = evaluate(bot, replace(settings(), finds_causes=False)).result
    assert plain.causes == []
    assert games(plain) == games(evaluate(bot, settings()).result)


def test_another_game_gets_its_crash():
    [cause] = evaluate(as_class(NUMBERS), Settings(number_game(1, 50, 7))).result.causes
    assert (cause.code, cause.line) == ("crash", line_of(NUMBERS, "self.game"))


PROBER = """\
from wordypy import Bot

class MyBot(Bot):
    def start(self, game):
        self.game, self.history = game, []
        self.left = self.word_list

    def make_guess(self):
        if len(self.history) < 3:
            return self.word_list[len(self.history)]
        return self.game.candidates(self.history)[0]

    def record_guess_results(self, guess, results):
        self.history.append((guess, self.game.pattern(results)))
        {more}
"""


@pytest.mark.parametrize("more", ["", slow("self.left = self.game.candidates(self.history)")])
def test_a_bot_that_probes_on_purpose_has_no_cause(more):
    result = graded_here(PROBER.format(more=more), "wordle")
    assert "reused_absent" in [fault.code for fault in result.faults]
    assert result.causes == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "probe", [f'"{NO_REPEATS[7]}"', "self.every[7]"], ids=["written", "chosen"]
)
def test_a_probe_does_not_hide_the_change_that_mends_a_crash(probe):
    guess = f"if self.turn == 2 and self.every[7] != self.first: return {probe}"
    source = bot_source(init="self.every, self.first = self.words, self.words[0]", guess=guess)
    source = slipped(source, "return self.words[0]", "return self.words[1]")
    if "every" not in probe:  # With its list out of sight, only the written word shows the intent.
        source = slipped(source, "with open", "self.kept = {}\n        with open")
        source = source.replace("self.words", "self.kept[()]")
    chosen = replace(settings(), game=word_game("wordle", NO_REPEATS))
    [cause] = evaluate(as_class(source), chosen).result.causes
    assert cause.line == line_of(source, "[1]")
    assert "alone can fix this" in cause.text


@pytest.mark.slow
def test_an_error_that_only_the_short_list_brings_is_no_cause():
    source = bot_source(init="self.words[200]", guess="if self.turn == 2: {}[0]")
    result = graded_here(source)
    assert {play.error for play in result.plays} - {""} == {"KeyError"}
    assert result.causes == []


@pytest.mark.slow
def test_an_opening_that_is_worked_out_once_and_kept_is_no_cause():
    top = "OPENINGS = {}"
    guess = "if self.turn == 1: return OPENINGS.setdefault(1, self.words[0])"
    assert graded(bot_source(top=top, guess=guess)).causes == []


@pytest.mark.slow
def test_a_repeated_letter_is_named_where_the_rules_count_them():
    [cause] = graded(bot_source(), "wordle", sample=None).causes
    assert cause.source == "self.words = [w for w in self.words if letter not in w]"
    assert "other copies of a letter" in cause.text


@pytest.mark.parametrize("source", [LIST, slow(CLUES), slow(DRAWS)], ids=["list", "clues", "draws"])
def test_a_correct_bot_has_no_cause(source):
    assert graded_here(source).causes == []


def lacking(name):
    """The weakest of our bots waste clues on purpose. That is no fault of any line."""
    return ["record_guess_results"] if name in ("random", "sequential") else []


@pytest.mark.slow
@pytest.mark.parametrize("name", REFERENCE_BOTS["letter"][:-1])
def test_no_line_of_a_reference_bot_is_blamed_even_in_a_students_file(name):
    causes = graded(reference_path(name, "letter").read_text()).causes
    assert [cause.function for cause in causes] == lacking(name)


@pytest.mark.slow
@pytest.mark.parametrize("name", REFERENCE_BOTS["number"])
def test_no_line_of_a_number_bot_of_ours_is_blamed(name):
    bot = submission(reference_path(name, "number").read_text())
    causes = evaluate(bot, Settings(number_game(1, 50, 7))).result.causes
    assert [cause.function for cause in causes] == lacking(name)


@pytest.mark.slow
@pytest.mark.parametrize("steps", [len(STEPS) - 1, len(STEPS)])
def test_the_tutorials_last_steps_have_no_cause(steps):
    assert graded(program_after(STEPS[:steps])).causes == []


@pytest.mark.slow
def test_the_search_gives_up_on_a_slow_bot():
    source = slipped(LIST, CHOOSE, RANDINT)
    result = graded(source)
    sleepy = source.replace(RANDINT, f"__import__('time').sleep(60); {RANDINT}")
    assert result.causes
    assert find_causes(submission(sleepy), settings(), result) == []


@pytest.mark.parametrize("make", [as_class, slow(submission)])
def test_an_error_in_the_search_is_kept_and_costs_no_game(make, search_errors, monkeypatch):
    monkeypatch.setattr(Follower, "_note_test", Follower._note_test)  # So that it is put back.
    spoil = "from wordypy.diagnosis.follow import Follower\nFollower._note_test = None\n"
    bot = make(spoil + slipped(LIST, CHOOSE, RANDINT))
    plain = evaluate(bot, replace(settings(), finds_causes=False)).result
    result = add_causes(bot, settings(), plain)
    assert "not callable" in result.search_error
    assert replace(result, search_error="") == plain
    assert search_errors.pop()


def forged(rows):
    """The causes of a bot that gives these rows in place of the search's own."""
    top = f"""
    import wordypy.diagnosis.investigate as search
    search.investigate = lambda *_: {rows!r}
    """
    return find_causes(submission(bot_source(top=top)), settings(), Result.of("bot", "graded", []))


@pytest.mark.slow
@pytest.mark.parametrize(
    "row",
    [
        None,
        ["my_bot.py", "1", "crash", ""],
        ["my_bot.py", 0, "crash", ""],
        ["my_bot.py", 999, "crash", ""],
        ["other.py", 1, "crash", ""],
        ["my_bot.py", 1, "new", ""],
    ],
)
def test_only_a_real_line_and_a_known_code_come_back_from_the_bots_process(row):
    assert [cause.text for cause in forged([row, ["my_bot.py", 1, "crash", "Real"]])] == ["Real"]


def test_what_comes_back_from_the_bots_process_is_short_and_printable():
    found = forged([["my_bot.py", 1, "crash", "\x1b[2J" + "x" * 999]] * 9)
    assert [cause.text for cause in found] == ["[2J" + "x" * 696] * 3


@pytest.mark.slow
def test_a_loop_that_does_not_end_is_named():
    [cause] = graded(slipped(DRAWS, "random.choice(self.words)", "self.words[0]")).causes
    assert (cause.code, cause.source) == ("hang", "while True:")


@pytest.mark.slow
def test_a_slow_bot_is_not_said_to_hang():
    busy = "for _ in range(10**9 if self.turn == 2 else 0):\n    self.busy = True"
    result = graded_here(bot_source(guess=busy))
    assert "timeout" in result.losses
    assert result.causes == []


@pytest.mark.parametrize(
    "lines",
    [
        'self.marks = "gyw", "w"\nopen(NOTES, "r").close()',
        slow('self.draft = "notes"\nprint(file=open("log", "w"))'),
        slow('self.draft = "notes"\n__import__("pathlib").Path("log").write_text("")'),
    ],
    ids=["mode", "open", "write"],
)
def test_no_change_that_is_tried_harms_a_file(lines, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (notes := tmp_path / "notes").write_text("mine")
    source = bot_source(top=f"NOTES = {str(notes)!r}", init=lines, guess="int('no')")
    source = slipped(source, "return self.words[0]", "return int('nor')")
    assert graded_here(source).causes[0].code == "crash"
    assert notes.read_text() == "mine"


@pytest.mark.parametrize(
    ("top", "call"),
    [("from os import remove", "remove(NOTES)"), ("import os", "os.replace(NOTES, 'old')")],
)
def test_no_change_is_tried_in_a_bot_that_can_move_a_file(top, call, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (notes := tmp_path / "notes").write_text("mine")
    guess = f"if self.turn != 1:\n    {call}\nint('no')"
    assert graded_here(bot_source(top=f"{top}\nNOTES = {str(notes)!r}", guess=guess)).causes
    assert notes.read_text() == "mine"


@pytest.mark.slow
def test_a_running_notebook_names_the_cell():
    pytest.importorskip("IPython")
    cells = [
        "import wordypy",
        slipped(LIST, CHOOSE, RANDINT),
        "result = wordypy.grade(MyBot, sample=32)",
    ]
    script = f"""
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
for cell in {cells!r}:
    shell.run_cell(cell, store_history=True)
[cause] = shell.user_ns["result"].causes
print(__import__("json").dumps([cause.file, cause.cell, cause.source]))
"""
    run = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert json.loads(run.stdout.splitlines()[-1]) == ["notebook", 2, RANDINT], run.stderr
