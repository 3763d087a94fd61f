from rich.console import Console

from wordypy.games import number_game, word_game
from wordypy.play.board import keyboard, letter_marks, turn_row, what_is_known


def test_a_letter_keeps_its_best_mark():
    history = [("DADDY", "G...G"), ("ODDLY", "YY..G")]
    assert letter_marks(history) == {"D": "G", "Y": "G", "O": "Y", "A": ".", "L": "."}


def test_the_keyboard_needs_no_colour():
    assert [row.plain for row in keyboard([("CRANE", "GY...")])] == [
        " Q  W  . (R) T  Y  U  I  O  P ",
        "  .  S  D  F  G  H  J  K  L ",
        "     Z  X [C] V  B  .  M ",
    ]


def test_coloured_tiles_still_spell_out_their_pattern():
    console = Console(force_terminal=True, color_system="256", no_color=False)
    row = turn_row(console, word_game("wordle", ["CRANE"]), "CRANE", "GY...")
    assert row.plain == " C   R   A   N   E   GY..."
    assert len({str(span.style) for span in row.spans if " on " in str(span.style)}) == 3


def test_the_other_games_show_what_is_left():
    numbers = number_game(1, 10**9)
    [line] = what_is_known(numbers, [(1, numbers.feedback(1, 2))])
    assert line.plain == "It must be from 2 to 50,000,001."
    [line] = what_is_known(word_game("match", ["AAA", "AAB", "ABA", "BBB"]), [("AAA", 2)])
    assert line.plain == "2 words could be it: AAB, ABA"


def test_tiles_shrink_to_fit_a_long_word_on_a_narrow_screen():
    console = Console(force_terminal=True, color_system="256", no_color=False, width=40)
    row = turn_row(console, word_game("wordle", ["KEYBOARDS"]), "KEYBOARDS", "GY.......")
    assert row.plain == "KEYBOARDS  GY......."


def keys(words, *history):
    return [row.plain for row in what_is_known(word_game("wordle", words), history)]


def test_a_latin_alphabet_gets_a_row_for_its_other_letters():
    *qwerty, others = keys(["ÅRS", "SÖT", "TÖS"], ("SÖR", "YG."))
    assert qwerty == [row.plain for row in keyboard([("SÖR", "YG.")])]
    assert others == " Å [Ö]"


def test_another_alphabet_gets_its_own_keys_in_its_own_order():
    assert keys(["ЁЖИ", "ЕЛЬ", "ЛЕЙ"], ("ЛЁД", "YG.")) == [" Е [Ё] Ж  И  Й (Л) Ь "]  # noqa: RUF001


def test_of_hundreds_of_letters_only_those_tried_get_keys():
    words = [chr(0xAC00 + number) + "다" for number in range(300)]
    assert keys(words, ("가다", "YG")) == ["(가)[다]"]
