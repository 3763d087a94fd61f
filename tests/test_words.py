import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.classroom.classes import run_class
from tests.helpers import WORDS, some_words
from wordypy import Bot
from wordypy.errors import InputError
from wordypy.options import GameOptions
from wordypy.words import MAX_LENGTH, MAX_MEGABYTES, WordList, read_words
from wordypy.words.layouts import MAX_ENTRIES, MAX_NESTING

CLEAN = some_words(12)
LOWER = [word.lower() for word in CLEAN]


def lines(template, words=LOWER):
    return "".join(template.format(word=word, n=n) + "\n" for n, word in enumerate(words, 1))


PLAIN = lines("{word}")
TABLE = lines("{word},{n}")

# Nothing is left out of these.
TIDY_FORMS = {
    "upper case": PLAIN.upper(),
    "no final newline": PLAIN.strip(),
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "BOM": PLAIN.encode("utf-8-sig"),
    "UTF-16": PLAIN.encode("utf-16"),
    "UTF-16 without a BOM": PLAIN.encode("utf-16-be"),
    "blank lines": lines("\n{word}\n  "),
    "stray spaces": lines("  {word}\xa0 "),
    "stray tabs": lines("\t{word}\t"),
    "one stray tab": PLAIN.replace("\n", "\n\t", 1),
    "comments": "# My list, sorted\n" + PLAIN,
    "quoted": lines('"{word}",'),
    "numbered": lines("{n}. {word}"),
    "table without headings": TABLE,
    "counts after a space": lines("{word} {n}"),
    "one line": ",".join(LOWER),
    "one line with spaces": ", ".join(LOWER) + ",\n",
    "one line of spaces": " ".join(LOWER),
    "grid": "\n".join(" ".join(LOWER[at : at + 5]) for at in (0, 5, 10)),
    "wrapped line": ",\n".join(", ".join(LOWER[at : at + 7]) for at in (0, 7)),
    "Python list": repr(LOWER),
    "Python list over two lines": f"{LOWER[:2]!r:.17},\n {repr(LOWER[2:])[1:]}",
    "Python list with a short last line": f"{repr(LOWER[:-1])[:-1]},\n {LOWER[-1]!r}]",
    "named Python tuple": "WORDS = (  # it's sorted\n" + lines('    "{word}",  # {n}') + ")\n",
    "Python counts": repr(dict.fromkeys(LOWER, 1)),
    "Python dictionary": repr({"words": LOWER}),
    "JavaScript": f"const words = {json.dumps(LOWER)};",
    "short first line": f"{LOWER[0]},\n{', '.join(LOWER[1:])}",
    "short last line": f"{', '.join(LOWER[:-1])},\n{LOWER[-1]}",
    "two on one line": PLAIN.replace("\n", " ", 1),
    "JSON": json.dumps(LOWER),
    "JSON with other values": json.dumps([*LOWER, False, None, 12345], indent=2),
    "JSON in a fence": f"```json\n{json.dumps(LOWER)}\n```\n",
    "JSON object": json.dumps({"tags": ["short"], "words": LOWER}),
    "JSON counts": json.dumps(dict.fromkeys(LOWER, 1)),
    "JSON records": json.dumps([{"level": "basic", "Word": word} for word in LOWER]),
    "JSON records of other names": json.dumps([{"count": 1, "entry": word} for word in LOWER]),
}

LABEL = "1 title, heading or total"
UNTIDY_FORMS = {
    "repeats": (PLAIN + PLAIN.upper(), "12 repeated"),
    "other lengths": ("cat\n" + PLAIN + "banana\n", "2 not 5 letters long"),
    "apostrophes and accents": (PLAIN + "don't\ncafés\nmaße\n", "3 not plain A to Z"),
    "cp1252": ((PLAIN + "cafés\n").encode("cp1252"), "1 not plain A to Z"),
    "a title of words": ("Short words about games\n" + PLAIN, "1 not plain A to Z"),
    "a heading in another case": ("Words\n" + PLAIN, LABEL),
    "a heading out of order": ("words\n" + PLAIN, LABEL),
    "a title above one line": ("Short words\n" + ",".join(LOWER), LABEL),
    "a title with a comma": ("Words, sorted\n" + ",".join(LOWER), LABEL),
    "table": ("word,count\n" + TABLE, LABEL),
    "headings of one length": ("words,count\n" + TABLE, LABEL),
    "other headings": ("entry,count\n" + TABLE, LABEL),
    "headings after spaces": ("entry count\n" + lines("{word} {n}"), LABEL),
    "second column": ("#;word;share\n" + lines("{n};{word};0,{n}"), LABEL),
    "quoted numbers": ("count,word\n" + lines('"{n},000",{word}'), LABEL),
    "text beside": ("word\tclue\n" + lines("{word}\tx{word}"), LABEL),
    "a total that adds up": (TABLE + "total,78\n", LABEL),
    "an apostrophe in a wrapped line": (
        f"{','.join(LOWER[:6])},don't\n{','.join(LOWER[6:])},can't",
        "2 not plain A to Z",
    ),
    "title and total": (f"Export,\n\nword,count\n{TABLE}Total,78\n", "3 title, heading or total"),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("lists") / "list.txt"

    def write_and_read(content, length=None):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_words(path, length)

    return write_and_read


def test_the_shipped_list_is_clean_and_sorted():
    assert read_words().note == ""
    assert list(WORDS) == sorted(WORDS)
    assert all(re.fullmatch("[A-Z]{5}", word) for word in WORDS)


@pytest.mark.parametrize("form", TIDY_FORMS)
def test_every_form_gives_the_clean_list(read, form):
    found = read(TIDY_FORMS[form])
    assert (found.words, found.note) == (CLEAN, "")


@pytest.mark.parametrize("form", UNTIDY_FORMS)
def test_one_line_says_what_was_left_out(read, form):
    content, cause = UNTIDY_FORMS[form]
    found = read(content)
    assert found.words == CLEAN
    advice = ""
    if form in ("apostrophes and accents", "cp1252"):
        advice = " --letters any keeps every letter, and --letters fold drops accents."
    assert found.note.endswith(f"list.txt: kept 12 words; left out {cause}.{advice}")


@pytest.mark.parametrize(
    "content", ["words\nabout\ntotal\n", "words,about,total", "words,1\nabout,2\ntotal,3\n"]
)
def test_words_and_total_are_words_too(read, content):
    assert read(content).words == ("WORDS", "ABOUT", "TOTAL")


def test_total_is_a_word_if_its_number_is_not_the_sum(read):
    assert read(TABLE + "total,77\n").words == (*CLEAN, "TOTAL")


def test_a_cleaned_copy_is_read_whole(read):
    words = ("WORDS", *CLEAN, "TOTAL")
    assert read(lines("{word}", words)) == WordList(words)
    assert read(PLAIN + "total\n").words == (*CLEAN, "TOTAL")


def test_an_added_answer_reaches_the_bot_through_an_assignments_copy(tmp_path):
    (tmp_path / "few.txt").write_text(PLAIN)
    (tmp_path / "one.txt").write_text("total")
    options = GameOptions(words=tmp_path / "few.txt", answers=tmp_path / "one.txt")
    assert run_class("init", tmp_path / "hw", *options.flags()) == 0
    assert Bot(tmp_path / "hw/words.txt").word_list == [*CLEAN, "TOTAL"]


@pytest.mark.parametrize(
    ("content", "length", "words"),
    [
        ("cat\ndog\nhen\nhorse", None, ("CAT", "DOG", "HEN")),
        ("cat\ndog\nhorse", None, ("HORSE",)),
        ("cat\ndog\nlion\nhorse", None, ("HORSE",)),
        ("cat\ndog\nlion\nhorse", 4, ("LION",)),
        ("cat,dog", None, ("CAT", "DOG")),
        ("a", None, ("A",)),
    ],
)
def test_the_length_is_five_unless_plainly_another(read, content, length, words):
    assert read(content, length).words == words


REFUSED = {
    "is empty": " \n\n",
    "has no words": "word,count\n",
    "no word of the letters A to Z; it starts '1'": "count\n1\n2\n3\n",
    "no word of the letters A to Z; it starts 'слово'": "слово\n",
    "not plain text": b"PK\x03\x04\x14\x00\x06\x00\x08\x00[Content_Types].xml",
    f"limit of {MAX_LENGTH}": "a" * (MAX_LENGTH + 1),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_where_nothing_is_usable_the_cause_is_named(read, cause):
    with pytest.raises(InputError, match=rf"list\.txt .*{cause}"):
        read(REFUSED[cause])


def test_a_missing_length_names_those_there_are(read):
    with pytest.raises(InputError, match="no 7-letter words, only words of length 3, 5"):
        read("cat\nhorse\n", 7)


@pytest.mark.parametrize("depth", [MAX_NESTING + 1, 900, 200_000])
def test_deep_json_is_refused(read, depth):
    with pytest.raises(InputError, match="nested deeper than the limit"):
        read("[" * depth + '"aback"' + "]" * depth)


@pytest.mark.parametrize("entry", ["a\n", "a,", "a ", "1\n"])
def test_too_many_entries_are_refused(read, entry):
    with pytest.raises(InputError, match="more than the limit of 1,000,000 entries"):
        read(entry * (MAX_ENTRIES + 1))


def test_too_large_a_file_is_refused(read):
    with pytest.raises(InputError, match=f"larger than the limit of {MAX_MEGABYTES} MB"):
        read(b"a" * (MAX_MEGABYTES * 1024 * 1024 + 1))


def test_a_list_in_place_of_a_file_name_is_explained():
    with pytest.raises(InputError, match="name of a word file, but got a list"):
        read_words(["aback"])


PIECES = ["word", "Words", "total", "aback", "cat", "é", "1", *'\n\n\r\t ,;|"[]{}:#']


@given(st.binary() | st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_file_gives_sound_words_or_a_clear_error(read, content):
    try:
        words = read(content).words
    except InputError as error:
        assert "list.txt " in str(error)
    else:
        assert len(set(words)) == len(words) > 0
        assert all(re.fullmatch(f"[A-Z]{{{len(words[0])}}}", word) for word in words)
        assert read(lines("{word}", words)) == WordList(words)
