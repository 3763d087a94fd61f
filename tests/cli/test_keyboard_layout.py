"""A word that is typed in the wrong keyboard layout is refused, and costs nothing."""

# ruff: noqa: RUF001

import pytest

from wordypy.alphabet import check_script
from wordypy.errors import IllegalGuessError

RUSSIAN = ("--words", "list.txt", "--letters", "any")


@pytest.fixture(autouse=True)
def words(tmp_path):
    (tmp_path / "list.txt").write_text("сахар\n", encoding="utf-8")


def test_play_takes_no_attempt_for_a_latin_word_in_a_russian_game(cli):
    played = cli("play", *RUSSIAN, input="caxap\nсахар\n")
    assert "The C in CAXAP is Latin" in played.stdout
    assert "1/6" in played.stdout and "2/6" not in played.stdout


def test_a_clue_with_one_latin_letter_is_refused(cli):
    hinted = cli("hint", *RUSSIAN, "cахар=.GGGG")
    assert hinted.returncode == 2
    assert "is Latin" in hinted.stderr


def test_a_letter_that_the_list_merely_lacks_is_allowed():
    check_script("WEIẞE", ["SEÑAL"])
    with pytest.raises(IllegalGuessError, match="Cyrillic"):
        check_script("САХАР", ["SEÑAL"])
