from wordypy import Letter


def test_a_letter_is_kept_as_given_and_starts_absent():
    letter = Letter("s")
    assert letter.letter == "s"
    assert letter.in_word is letter.is_in_word() is False
    assert letter.in_correct_place is letter.is_in_correct_place() is False


def test_each_getter_follows_its_flag():
    letter = Letter("S")
    letter.in_word = True
    assert (letter.is_in_word(), letter.is_in_correct_place()) == (True, False)
    letter.in_correct_place = True
    assert (letter.is_in_word(), letter.is_in_correct_place()) == (True, True)


def test_letters_hash_by_identity():
    first, second = Letter("S"), Letter("S")
    seen = {first, second}
    first.in_word = True
    assert len(seen) == 2
    assert first in seen
