"""wordypy hint."""

import json
from itertools import product

import pytest

from tests.helpers import write_words
from wordypy.errors import InputError
from wordypy.games import word_game
from wordypy.solver import advice
from wordypy.solver.clues import read_clues

WORDS = ["BILLS", "FILLS", "GILLS", "HILLS", "FIGHT", "DOGGY", "CRANE"]


@pytest.fixture
def hint(cli, tmp_path):
    words = write_words(tmp_path / "few.txt", WORDS)
    return lambda *arguments: cli("hint", "--words", words, *arguments)


def test_it_lists_the_candidates_and_what_each_guess_leaves(wordypy, tmp_path):
    words = write_words(tmp_path / "few.txt", WORDS)
    windows = {"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0"}
    done = wordypy("hint", "--words", words, "bills=.gggg", "--top", 2, env=windows)
    lines = [" ".join(line.split()) for line in done.stdout.splitlines() if line]
    assert lines == [
        "BILLS .GGGG 3 left",
        "3 candidates:",
        "FILLS GILLS HILLS",
        "Best guesses (wordle, 5 attempts left):",
        "Guess Mean left Worst left Bits Can win",
        "FIGHT 1.00 1 1.58 no",
        "FILLS 1.67 2 0.92 yes",
        "These look one move ahead. A search to the end of the game chooses FILLS, and "
        "wins 3 of 3 games, in",
        "2.00 more guesses on average. That is proven best.",
    ]


def test_it_suggests_only_what_the_rules_allow(hint):
    found = json.loads(hint("BILLS=.GGGG", "--rules", "course", "--json", "-").stdout)
    assert [row["guess"] for row in found["guesses"]] == ["FILLS", "GILLS", "HILLS"]


def test_it_takes_match_counts_and_unlisted_guesses(hint):
    found = json.loads(hint("--rules", "match", "ZIZZZ=1", "FZZZZ=1", "--json", "-").stdout)
    assert found["candidates"] == ["FIGHT", "FILLS"]


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        (["CRANE=GGGGG"], "Solved: CRANE."),
        (["FIGHT=GG..."], "One candidate is left: FILLS."),
        (["BILLS=.GGGG", "--attempts", 1], "No attempt is left"),
    ],
)
def test_the_end_of_a_game(hint, arguments, text):
    assert text in hint(*arguments).stdout


def test_a_long_list_of_candidates_is_cut_unless_asked_for(cli, monkeypatch):
    monkeypatch.setattr(advice, "MAX_PAIRS", 0)
    assert "Too many words are left" in cli("hint", "CRANE=.....").stdout
    assert "more; --all lists them" in cli("hint", "CRANE=.....").stdout
    assert "YUMMY" in cli("hint", "CRANE=.....", "--all").stdout


@pytest.mark.parametrize("arguments", [["CRANE=GGGG."], ["--rules", "number"]])
def test_bad_input_gets_one_line(hint, arguments):
    done = hint(*arguments)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)


@pytest.mark.parametrize(
    ("rules", "clues", "message"),
    [
        ("wordle", "BILLS=.GGGG CRANE=GGGG.", r"fits clue 2 \(CRANE=GGGG\.\)\.$"),
        ("wordle", "BILLS=.GGGG FILLS=.GGGG CRANE=GGGGG", r"both clue 3 .* and clue 1 \(BILLS"),
        ("wordle", "BILLS=.GGGG FILLS=.GGGG GILLS=.GGGG HILLS=.GGGG", "clue 4 .* together with"),
        ("wordle", "DADDY=G.YYG", "do fit --rules wordypy"),
        ("course", "DADDY=G...G", "do fit --rules wordle"),
        ("wordle", "CRANE", "must be a guess, =, and its feedback"),
        ("wordle", "CRAN=....", "must have 5 letters"),
        ("wordle", "CRANE=..X..", "needs 5 marks"),
        ("wordle", "CRANE=2", "add --rules match"),
        ("match", "CRANE=6", "from 0 to 5"),
        ("match", "CRANE=..G..", "from 0 to 5"),
        ("match", "CRANE=4", r"clue 1 \(CRANE=4\)"),
    ],
)
def test_the_clue_at_fault_is_named(rules, clues, message):
    with pytest.raises(InputError, match=message):
        read_clues(word_game(rules, WORDS), clues.split())


@pytest.mark.parametrize(
    "typed", ["bgbyb", "⬛🟩⬛🟨⬛", "⬜🟩⬜🟨⬜", "⬛\ufe0f🟧⬜\ufe0e🟦◼\ufe0f", " B G B Y B "]
)
def test_a_pattern_can_be_typed_as_it_is_shared(typed):
    assert read_clues(word_game("wordle", WORDS), [f"fight={typed}"]) == [("FIGHT", ".G.Y.")]


def test_three_dots_may_have_become_an_ellipsis():
    assert read_clues(word_game("wordle", WORDS), ["FIGHT=GG…"]) == [("FIGHT", "GG...")]


@pytest.mark.parametrize("rules", ["wordle", "wordypy"])
def test_a_pattern_is_called_impossible_just_when_no_letters_give_it(rules):
    game = word_game(rules, ["".join(letters) for letters in product("ABCDZ", repeat=4)])
    for guess in ["ABCD", "AABC", "ABAC", "ABCA", "ABBA", "AABB", "AAAB", "ABAA", "AAAA"]:
        possible = game.partition(guess, game.answers)
        for pattern in map("".join, product("GY.", repeat=4)):
            if pattern in possible:
                assert read_clues(game, [f"{guess}={pattern}"]) == [(guess, pattern)]
            else:
                with pytest.raises(InputError, match=r"clue 1 .* is impossible"):
                    read_clues(game, [f"{guess}={pattern}"])


def test_the_search_sees_a_trap_that_one_move_does_not(cli, tmp_path):
    # BILLS splits best, but then its greens leave only one guess for each of its family.
    words = ["BILLS", "FILLS", "GILLS", "HILLS", "BULLS", "MAILS", "POLLS", "FORGO"]
    game = ["--rules", "wordypy", "--attempts", 3, "--words", write_words(tmp_path / "w", words)]
    found = json.loads(cli("hint", *game, "--json", "-").stdout)
    solved = json.loads(cli("solve", *game, "--exact", "--json", "-").stdout)
    assert {"format": 1} | found["search"] == solved
    assert (found["guesses"][0]["guess"], solved["first"], solved["losses"]) == (
        "BILLS",
        "FORGO",
        0,
    )


def test_a_finished_game_has_no_search(hint):
    assert json.loads(hint("CRANE=GGGGG", "--json", "-").stdout)["search"] is None
