"""What a cause says of a line is true of that line, and a reader can tell which line is meant."""

import pytest

from benchmarks.causes import as_class, read_style
from tests.grading.test_causes import (
    CLUES,
    LIST,
    graded,
    graded_here,
    slipped,
    slow,
    time_to_finish,  # noqa: F401
)
from tests.submissions import bot_source, line_of, notebook, settings_for
from tests.test_pictures import BOT as READER
from wordypy.evaluation.evaluate import evaluate

HELPER = """\
def fits(word, allowed, needed):
    for place in range(5):
        if word[place] not in allowed[place]:
            return False
    if not needed <= set(word):
        return False
    return True
"""
BOT = """\
import string

class Bot:
    def __init__(self, path):
        self.words = []
        for word in open(path).read().upper().split():
            self.words.append(word)
        self.allowed = [string.ascii_uppercase] * 5
        self.needed = set()

    def make_guess(self):
        for word in self.words:
            if fits(word, self.allowed, self.needed):
                return word

    def record_guess_results(self, guess, results):
        for place, letter in enumerate(guess):
            if results[place].is_in_correct_place():
                self.allowed[place] = letter
            elif results[place].is_in_word():
                self.needed.add(letter)
                self.allowed[place] = self.allowed[place].replace(letter, "")
            elif letter.isalpha():
                self.allowed = [each.replace(letter, "") for each in self.allowed]
"""
CAUTION = "Start at this line, but the mistake may be on another."
UNSET = slipped(BOT, "set()", "{}")


@pytest.mark.parametrize(
    ("files", "where"),
    [
        ({"bot.ipynb": notebook(HELPER, UNSET)}, " of cell 2"),
        slow({"bot.py": "from rules import fits\n" + UNSET, "rules.py": HELPER}, " of rules.py"),
        slow({"bot.py": HELPER + UNSET}, ""),
    ],
)
def test_a_line_in_another_cell_or_file_is_named_with_it(files, where):
    [cause] = graded(files).causes
    assert cause.source == "self.needed = {}"
    assert f"line 5{where} raised TypeError" in cause.text
    assert f"line {cause.line} alone" in cause.text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        ("    return True", "        return True", "last to run in `fits`, which gave None"),
        ("self.words.append(word)", "self.words += word", "It adds to what was there"),
        ("self.allowed, self.needed)", "self.needed, self.allowed)", "A small change"),
        ("elif letter.isalpha", "if letter.isalpha", "It runs even when the `if` above"),
    ],
)
def test_a_slip_is_described_as_it_is(right, wrong, said):
    [cause] = graded(slipped(HELPER + BOT, right, wrong)).causes
    assert cause.line == line_of(HELPER + BOT, right)
    assert said in cause.text
    assert CAUTION not in cause.text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        ("return random.choice(self.left)", "print(random.choice(self.left))", "`print` shows"),
        ("random.choice(", "random.choices(", "which is no guess"),
        ("self.left = list", "left = list", "need `self.`"),
        ("self.left = list", "self.left == list", "`==` compares"),
        (
            "self.left = [w for w in self.left if letter not",
            "self.lft = [w for w in self.left if letter not",
            "stores in `self.lft`. Did you mean `self.left`?",
        ),
        ("guess[i]", "guess[i].lower()", "come in capitals"),
        ("range(len(guess))", "range(1, len(guess) + 1)", "Python counts from 0"),
    ],
)
def test_the_advice_fits_the_slip(right, wrong, said):
    [cause] = graded_here(slipped(LIST, right, wrong)).causes
    assert cause.line == line_of(LIST, right)
    assert said in cause.text


def test_an_attribute_that_lacks_its_self_on_both_sides_is_named_in_the_error():
    result = graded_here(bot_source(guess="words = [word for word in words if word]"))
    assert "Did you mean `self.words`?" in result.plays[0].reason


def test_a_line_that_no_change_confirms_is_only_a_place_to_start():
    [cause] = graded_here(slipped(LIST, "letter = guess[i]", "letter = {}[i]")).causes
    assert cause.source == "letter = {}[i]"
    assert cause.text.endswith(f"Print the values that it uses. {CAUTION}")


@pytest.mark.slow
def test_tests_in_the_wrong_order_are_named():
    source = slipped(LIST, "elif result.is_in_word", "elif result.is_in_correct_place")
    source = slipped(source, " if result.is_in_correct_place", " if result.is_in_word")
    [cause] = graded_here(source).causes
    assert cause.source == "if result.is_in_word():"
    assert "order of these tests" in cause.text


@pytest.mark.slow
def test_a_place_that_is_looked_up_by_its_letter_is_named():
    source = slipped(LIST, "for i in range(len(guess)):", "for result in guess_results:")
    source = slipped(source, "result = guess_results[i]", "i = guess.index(result.letter)")
    [cause] = graded_here(source).causes
    assert cause.source == "i = guess.index(result.letter)"
    assert "gives only the first place" in cause.text


@pytest.mark.slow
def test_a_line_that_runs_for_yellow_and_absent_letters_need_not_treat_them_alike():
    both = """\
            else:
                (self.absent, self.needed)[result.is_in_word()].add(result.letter)
"""
    source = CLUES[: CLUES.index("            elif result.is_in_word")] + both
    source = slipped(source, "self.yellows = []", "self.yellows, self.needed = [], set()")
    source = slipped(source, "return True", "return [0 for _ in self.needed] == []")
    result = graded_here(source)
    assert result.causes[0].code == "target_dropped"
    assert "treats yellow and absent letters alike" not in result.causes[0].text


@pytest.mark.slow
def test_a_second_reading_of_the_file_is_named_for_its_lower_case():
    source = slipped(LIST, "list(self.word_list)", "open(word_list_file).readlines()")
    [cause] = graded_here(source).causes
    assert (cause.code, cause.line) == ("lower_case", line_of(source, "readlines"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("right", "wrong", "named", "is_certain"),
    [
        ("place * step + 3", "place * 80 + 3", "getpixel", False),
        ("spec.incorrect_location_color", "spec.incorrect_color", "incorrect_color", True),
        ("        return letters", "            return letters", "return letters", True),
        ("return letters", "return dict(letters)", "return dict", False),
        ('"#%02X', '"%02X', "%02X", False),
    ],
)
def test_a_misread_picture_is_traced_to_its_line(right, wrong, named, is_certain):
    source = slipped(READER, right, wrong)
    [cause] = graded(source, sample=8).causes
    assert (cause.code, cause.line) == ("misread", line_of(source, named))
    assert f"The picture of {cause.misread.guess} " in cause.text
    assert cause.text.endswith("alone can fix this." if is_certain else CAUTION)


STORES = """\
class Bot:
    def __init__(self, path):
        self.words = open(path).read().upper().split()
        self.greens, self.absent, self.tried = [""] * 5, [], []

    def make_guess(self):
        for word in self.words:
            fits = word not in self.tried
            for place, green in enumerate(self.greens):
                if green not in ("", word[place]):
                    fits = False
            for letter in self.absent:
                if letter in word:
                    fits = False
            if fits:
                return word

    def record_guess_results(self, guess, results):
        self.tried.append(guess)
        for place, result in enumerate(results):
            if result.is_in_correct_place():
                self.greens[place] = result.letter
            elif not result.is_in_word():
                self.absent.append(result.letter)
"""


@pytest.mark.slow
def test_the_test_that_turned_the_target_away_is_named():
    [cause] = graded_here(slipped(STORES, "append(result.letter)", "extend(guess)")).causes
    assert cause.source == "if letter in word:"
    assert f"line {cause.line} turned {cause.target} away" in cause.text


@pytest.mark.slow
def test_a_lost_green_is_shown_and_not_a_yellow_that_the_bot_never_uses():
    [cause] = graded_here(slipped(STORES, "greens[place] =", "greens[place] ==")).causes
    assert cause.source == "self.greens[place] == result.letter"
    assert "It drops the green" in cause.text


def test_a_green_is_shown_before_a_yellow_of_an_earlier_clue():
    words = ["ACDEF", "BAGHI", "AJKLM", "BANOP"]
    guess = "if self.turn == 3: return self.every[2]"
    source = bot_source(init="self.every = self.words", guess=guess)
    [cause] = evaluate(as_class(source), settings_for(words)).result.causes
    assert "BAGHI (GG...) ruled out AJKLM, yet it was guessed. It drops the green B" in cause.text


@pytest.mark.slow
def test_an_import_that_is_spelt_differently_is_named():
    [cause] = graded(slipped(LIST, "import Bot", "import bot")).causes
    assert cause.text.endswith("not the same name as `bot`.")


@pytest.mark.slow
def test_a_list_that_is_changed_while_it_is_looped_over_names_both_lines():
    source = slipped(read_style("remove_from_copy")[0], "word_list.copy()", "word_list")
    [cause] = graded_here(source).causes
    assert cause.source == "self.word_list.remove(w)"
    assert f"while line {line_of(source, 'for w in')} is looping over it" in cause.text


@pytest.mark.slow
def test_a_crash_on_the_winning_guess_is_explained():
    record = "if all(each.is_in_correct_place() for each in results): [][0]"
    [cause] = graded_here(bot_source(record=record)).causes
    assert cause.source == record
    assert "told about its winning guess too" in cause.text


@pytest.mark.slow
def test_a_step_that_is_missing_is_looked_for_at_a_pass():
    [cause] = graded_here(slipped(CLUES, "self.yellows = []", "pass")).causes
    assert cause.source == "pass"
    assert "does nothing" in cause.text
