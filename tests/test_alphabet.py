"""Words beyond A to Z: how they are spelled, read from a file, and played in the engine."""

# ruff: noqa: RUF001

import sys
import unicodedata

import pytest

from wordypy import Bot, GameEngine, IllegalGuessError, WordyPyError, match
from wordypy.alphabet import Alphabet
from wordypy.games.small_games import fair_game, small_game
from wordypy.options import GameOptions
from wordypy.solver.clues import read_clues
from wordypy.words import read_words

ANY, FOLD, TURKISH = Alphabet("any"), Alphabet("fold"), Alphabet("any", dotted=True)
SPANISH = "señal árbol canto cantó playa niñez"
RUSSIAN = "слово книга чайка ёршик берег музей объём щенок фуфло жираф цапля дождь"


@pytest.fixture
def listed(tmp_path):
    def write(words, encoding="utf-8", name="list.txt"):
        (tmp_path / name).write_text("\n".join(words.split()), encoding=encoding)
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("text", "kept", "folded"),
    [
        ("Señal", "SEÑAL", "SENAL"),
        ("größe", "GRÖẞE", "GROẞE"),
        ("ærøsk", "ÆRØSK", "ÆROSK"),
        ("łódź", "ŁÓDŹ", "LODZ"),
        ("λόγος", "ΛΌΓΟΣ", "ΛΟΓΟΣ"),
        ("ταΐζω", "ΤΑΪΖΩ", "ΤΑΙΖΩ"),
        ("чайёк", "ЧАЙЁК", "ЧАЙЕК"),
        ("việt", "VIỆT", "VIET"),
        ("İzmir".lower(), "İZMIR", "IZMIR"),
        ("がっこう", "がっこう", "がっこう"),
        ("한국어", "한국어", "한국어"),
        ("l'été", "", ""),
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_word_has_one_spelling(text, kept, folded, form):
    text = unicodedata.normalize(form, text)
    assert [each.normalise(text) for each in (ANY, FOLD, Alphabet())] == [kept, folded, ""]


@pytest.mark.parametrize("alphabet", [ANY, FOLD, TURKISH])
def test_every_letter_survives_a_students_upper(alphabet):
    letters = filter(str.isalpha, map(chr, range(sys.maxunicode)))
    for letter in (each for each in letters if each.upper() != each.lower()):
        word = alphabet.normalise(letter)
        assert word.upper() == alphabet.normalise(word) == word != "", letter
        lower = alphabet.lower_case(word)
        assert lower.upper() == alphabet.normalise(lower) == word, letter
        is_ligature = unicodedata.decomposition(letter).startswith("<compat>")
        assert len(word) == 1 or is_ligature, letter


def test_a_turkish_list_keeps_its_two_kinds_of_i_apart(listed):
    game, _ = GameOptions(words=listed("sınır sinir kitap"), letters="any").load()
    assert game.words == ("SINIR", "SİNİR", "KİTAP")
    assert [game.parse(text) for text in ("sınır", "sinir", "KİTAP".lower())] == list(game.words)
    assert read_words(listed(" ".join(game.words)), letters="any").alphabet == TURKISH
    assert (match.score("sınır", "sinir"), match.score("sinir", "SİNİR")) == (3, 5)


def test_one_borrowed_word_does_not_make_a_list_turkish(listed):
    words = read_words(listed("raçkı " + "mimic " * 20), letters="any").words
    assert words == ("RAÇKI", "MIMIC")


def test_answers_are_read_with_the_alphabet_of_the_words(listed):
    answers = listed("sinir", name="answers.txt")
    game, _ = GameOptions(words=listed("sınır sinir"), answers=answers, letters="any").load()
    assert (game.answers, game.words) == (("SİNİR",), ("SINIR", "SİNİR"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_each_option_says_what_it_left_out(listed, encoding, form):
    path = listed(unicodedata.normalize(form, SPANISH), encoding)
    plain, kept, folded = (read_words(path, letters=each) for each in ("a-z", "any", "fold"))
    assert plain.words == ("CANTO", "PLAYA")
    assert "4 not plain A to Z. --letters any keeps every letter, and --letters fold" in plain.note
    assert (kept.words, kept.note) == (tuple(SPANISH.upper().split()), "")
    assert folded.words == ("SENAL", "ARBOL", "CANTO", "PLAYA", "NINEZ")
    assert folded.note.endswith("kept 5 words; left out 1 repeated.")


def test_a_list_with_no_plain_word_names_the_options(listed):
    with pytest.raises(WordyPyError, match="--letters any"):
        read_words(listed(RUSSIAN))


def test_an_older_encoding_is_never_misread_in_silence(listed):
    western = read_words(listed(SPANISH, "cp1252"), letters="any")
    assert western.words == tuple(SPANISH.upper().split())
    assert "If its letters are not á ñ ó, save it as UTF-8." in western.note
    with pytest.raises(WordyPyError, match="Save it as UTF-8"):
        read_words(listed(RUSSIAN, "cp1251"), letters="any")


def test_wrong_letters_are_refused():
    with pytest.raises(WordyPyError, match=r"^letters cannot be 'all'\. Choose from a-z, any"):
        GameEngine(letters="all").start()
    with pytest.raises(WordyPyError, match="number game has no letters"):
        GameEngine("number", letters="any").start()


def test_targets_guesses_and_clues_are_folded_like_the_list(listed):
    engine = GameEngine(letters="fold")
    engine.start(listed(SPANISH), "señal")
    assert read_clues(engine.game, ["árbol=Y...G"]) == [("ARBOL", "Y...G")]
    with pytest.raises(IllegalGuessError, match=r"must have only letters\."):
        engine.guess("señ4l")
    engine.guess("Sen\N{COMBINING TILDE}al")
    assert engine.won


class Narrowing(Bot):
    def __init__(self, word_list_file):
        super().__init__(word_list_file)
        self.left = sorted(self.word_list)

    def make_guess(self):
        return self.left.pop()


@pytest.mark.parametrize("words", [SPANISH, RUSSIAN, "sınır sinir kitap"])
@pytest.mark.parametrize("letters", ["any", "fold"])
def test_a_bot_that_was_made_before_its_game_gets_the_games_words(listed, words, letters):
    path = listed(words)
    engine, expected = (
        GameEngine("wordle", attempts=20, letters=letters),
        Bot(path, letters=letters),
    )
    for target in words.split():
        bot = Narrowing(path)
        assert engine.play(bot, path, target).won
        assert bot.word_list == expected.word_list == list(engine.game.words)


def test_a_bot_keeps_to_a_to_z_by_default(listed):
    assert Bot(listed(SPANISH.upper())).word_list == ["CANTO", "PLAYA"]


def test_made_up_lists_use_the_letters_of_the_real_one(listed):
    game, _ = GameOptions(words=listed(RUSSIAN), letters="any").load()
    for made_up, size in ((small_game(game, 40), 40), (fair_game(game), 16)):
        assert len(made_up.words) == size
        assert set("".join(made_up.words)) <= set("".join(game.words))


def test_the_match_library_ignores_case_in_any_alphabet():
    assert match.score("Größe", unicodedata.normalize("NFD", "GRÜẞE")) == 4
    words = RUSSIAN.split()
    assert match.find_secret(words, lambda guess: match.score(guess, "ЁРШИК")) == "ёршик"


def test_a_final_hebrew_letter_is_folded_into_its_ordinary_form(tmp_path):
    assert FOLD.normalise("ךםןףץ") == FOLD.normalise("כמנפצ") == "כמנפצ"
    (tmp_path / "words.txt").write_text("שלום\nמלכה\n", encoding="utf-8")
    engine = GameEngine(letters="fold")
    engine.start(tmp_path / "words.txt", "שלום")
    assert engine.guess("מלכה")[0].is_in_word()
