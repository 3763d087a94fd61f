from wordypy import GameEngine
from wordypy.games import number_game, word_game
from wordypy.play.review import review

FAMILY = ["BILLS", "FILLS", "GILLS", "HILLS"]


def reviewed(game, target, *guesses):
    engine = GameEngine()
    engine.host(game, target, strict=False)
    for guess in guesses:
        engine.guess(guess)
    return [line.plain for line in review(engine)]


def rows(game, target, *guesses):
    return [line.split() for line in reviewed(game, target, *guesses)[2:]]


def test_each_guess_is_set_beside_the_best_one():
    game = word_game("wordle", [*FAMILY, "FIGHT"], FAMILY)
    assert rows(game, "HILLS", "BILLS", "FIGHT", "ZZZZZ", "HILLS") == [
        ["BILLS", "4", "3", "2.5", "FIGHT", "1.0"],
        ["FIGHT", "3", "1", "1.0", "yours!"],
        ["ZZZZZ", "1", "1", "1.0", "HILLS", "1.0"],
        ["HILLS", "1", "1", "1.0", "yours!"],
    ]


def test_on_the_last_attempt_only_a_guess_that_could_win_is_best():
    game = word_game("wordle", [*FAMILY, "FIGHT"], FAMILY, attempts=1)
    assert rows(game, "HILLS", "FIGHT") == [["FIGHT", "4", "1", "1.0", "BILLS", "2.5"]]


def test_halving_is_shown_in_full_even_where_attempts_are_fewer():
    assert reviewed(number_game(1, 100, attempts=1), 73, 73) == [
        "Halving would have taken 6 guesses: 50, 75, 62, 68, 71, 73."
    ]
