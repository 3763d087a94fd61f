import pytest

from tests.helpers import write_words
from tests.submissions import bot_source

FAMILY = ["BILLS", "DILLS", "FILLS", "GILLS"]


@pytest.fixture
def replay(cli, tmp_path):
    write_words(tmp_path / "words.txt", FAMILY)

    def run(source, *arguments, **keywords):
        (tmp_path / "bot.py").write_text(source)
        return cli("replay", "bot.py", *arguments, "--words", "words.txt", **keywords)

    return run


def test_each_turn_shows_the_prints_the_feedback_and_the_candidates(replay):
    run = replay(bot_source(guess="print('I have', len(self.words))"), "fills")
    assert run.stdout.splitlines()[4:12] == [
        "    | I have 4",
        " 1. BILLS  .GGGG   3 candidates left: DILLS FILLS GILLS",
        "    | I have 3",
        " 2. DILLS  .GGGG   2 candidates left: FILLS GILLS",
        "    | I have 2",
        " 3. FILLS  GGGGG",
        "",
        "Won in 3 guesses.",
    ]
    assert "not the bot's own list" in run.stdout.splitlines()[2]
    assert run.stdout.splitlines()[14].split()[:4] == ["Guess", "Feedback", "Left", "Best"]


def test_a_flood_of_output_is_cut_and_cannot_drive_the_terminal(replay):
    run = replay(bot_source(guess=r"print('\x1b[2J' + 'x' * 2**20)"), "bills", "--output", 100)
    assert "more bytes were printed" in run.stdout
    assert len(run.stdout.partition("Won in")[0]) < 500
    assert "\x1b" not in run.stdout


def test_the_adversary_concedes_last(replay):
    assert "Won in 4 guesses." in replay(bot_source(), "--adversary").stdout


def test_a_crash_shows_the_students_line(replay):
    assert "in record_guess_results: 1 / 0" in replay(bot_source(record="1 / 0"), "fills").stdout


def test_a_game_that_ends_in_a_fault_ends_with_that_fault_and_no_review(replay):
    run = replay(bot_source(guess="if self.turn == 2: return 'ZZZZZ'"), "fills")
    assert run.stdout.endswith("ZZZZZ is not in the word list.\n")


def test_debugging_stops_at_breakpoints_and_only_then(replay, wordypy):
    assert "(Pdb)" not in replay(bot_source(guess="breakpoint()"), "bills").stdout
    arguments = ["bot.py", "bills", "--words", "words.txt", "--debug"]
    run = wordypy("replay", *arguments, input="p len(self.words) * 111\nc\n")
    assert "unconfined" in run.stderr
    assert "444" in run.stdout
    assert "Won in 1 guess." in run.stdout


def test_numbers_in_a_range_of_a_billion(cli):
    run = cli("replay", "binary", 1, "--rules", "number", "--range", 1, 10**9)
    assert "Won in 29 guesses." in run.stdout


@pytest.mark.parametrize("arguments", [[], ["crane"], ["fill"], ["fills", "--adversary"]])
def test_a_missing_or_impossible_target_is_bad_input(replay, arguments):
    run = replay(bot_source(), *arguments)
    assert (run.returncode, run.stderr.count("\n")) == (2, 1)


def test_a_target_before_the_bot_is_explained(cli):
    assert (
        "bot first, and then the target: replay bot.py crane"
        in cli("replay", "crane", "bot.py").stderr
    )
