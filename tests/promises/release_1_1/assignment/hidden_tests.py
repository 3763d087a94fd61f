def test_letter(student):
    assert student.Letter("S").is_in_word() is False
