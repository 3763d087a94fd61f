from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.helpers import some_words, write_words
from wordypy import Bot, GameEngine, Hint, IllegalGuessError, LetterGame
from wordypy.errors import InputError
from wordypy.games import number_game, word_game
from wordypy.options import GameOptions
from wordypy.words import SHIPPED_WORDS


class Scripted(Bot):
    """Makes the given guesses, and keeps what it is told."""

    def __init__(self, *guesses):
        self.guesses = iter(guesses)
        self.told = []

    def start(self, game):
        self.game = game

    def make_guess(self):
        return next(self.guesses)

    def record_guess_results(self, guess, guess_results):
        is_letters = isinstance(guess_results, list)
        self.told.append(
            (guess, LetterGame.pattern(guess_results) if is_letters else guess_results)
        )


def test_a_bot_is_told_of_every_guess_and_the_winning_one_too():
    bot, engine = Scripted("drive", "Daddy", "DOGGY", "unused"), GameEngine()
    result = engine.play(bot, target_word="doggy")
    assert (result.won, result.target) == (True, "DOGGY")
    assert result.guesses == engine.prev_guesses == ["DRIVE", "DADDY", "DOGGY"]
    assert bot.told == [("DRIVE", "G...."), ("DADDY", "G.YYG"), ("DOGGY", "GGGGG")]
    assert (bot.game.rules, bot.game.attempts) == ("wordypy", 6)


@pytest.mark.parametrize(("attempts", "outcome"), [(None, "won"), (5, "out_of_attempts")])
def test_the_last_attempt_counts(attempts, outcome):
    bot = Scripted(*["drive"] * 5, "doggy")
    result = GameEngine(attempts=attempts).play(bot, target_word="doggy")
    assert (result.outcome, len(bot.told)) == (outcome, attempts or 6)


def test_an_illegal_guess_loses_and_the_next_game_starts_afresh():
    engine = GameEngine()
    lost = engine.play(Scripted("drive", "those"), target_word="doggy")
    assert (lost.outcome, lost.guesses, lost.rejected) == ("illegal_guess", ["DRIVE"], "those")
    assert "green D" in lost.reason
    assert engine.err_guess

    assert engine.play(Scripted("those"), target_word="those").won
    assert (engine.err_guess, engine.prev_guesses, lost.guesses) == (False, ["THOSE"], ["DRIVE"])


def test_an_error_in_the_bot_reaches_its_author():
    with pytest.raises(StopIteration):
        GameEngine().play(Scripted())


def test_the_other_games_use_the_same_engine():
    counter, halver = Scripted("daddy", "doggy"), Scripted(50, 73)
    assert GameEngine("match").play(counter, target_word="doggy").won
    assert GameEngine("number").play(halver, target_word="73").won
    assert counter.told == [("DADDY", 2), ("DOGGY", 5)]
    assert halver.told == [(50, Hint("too low", "cold")), (73, Hint("correct", "hot"))]


def test_one_guess_at_a_time_and_a_bad_one_costs_nothing():
    engine = GameEngine("wordle", attempts=2)
    engine.start(target_word="doggy")
    with pytest.raises(IllegalGuessError):
        engine.guess("zzzzz")
    assert LetterGame.pattern(engine.guess("daddy")) == "G...G"
    assert not engine.over
    engine.guess("doggy")
    assert (engine.over, engine.result().won) == (True, True)


def test_an_engine_without_a_game_says_so():
    engine = GameEngine()
    assert (engine.over, engine.won, engine.prev_guesses) == (False, False, [])
    with pytest.raises(InputError, match="No game has been started"):
        engine.result()


def test_there_is_no_guessing_before_or_after_a_game():
    finished = GameEngine()
    finished.play(Scripted("doggy"), target_word="doggy")
    for engine in (GameEngine(), finished):
        with pytest.raises(InputError, match="No game is being played"):
            engine.guess("doggy")


@pytest.mark.parametrize(
    ("bot", "target", "why"),
    [
        (Scripted, None, "not its class"),
        (Scripted(), "zzzzz", "not in the list of possible answers"),
        (Scripted(), "dog", "cannot be the target"),
        (Scripted(), 7, "cannot be the target"),
    ],
)
def test_a_callers_mistake_is_explained(bot, target, why):
    with pytest.raises(InputError, match=why):
        GameEngine().play(bot, target_word=target)


def test_the_target_is_an_even_and_repeatable_choice_from_the_answers(tmp_path):
    answers = write_words(tmp_path / "answers.txt", some_words(3))
    game, _ = GameOptions(answers=answers).load()

    def targets(seed):
        engine = GameEngine(seed=seed)
        return [engine.host(game) or engine.target for _ in range(300)]

    counts = Counter(targets(1))
    assert set(counts) == set(some_words(3))
    assert min(counts.values()) > 70
    assert targets(1) == targets(1) != targets(2)


words = st.text("ABC", min_size=3, max_size=3)


@given(st.sampled_from(["wordle", "match"]), st.sets(words, min_size=1), st.lists(words))
def test_the_adversary_keeps_the_largest_group_and_never_lies(rules, listed, guesses):
    game, engine = word_game(rules, sorted(listed)), GameEngine()
    engine.host(game, adversary=True, strict=False)
    for guess in guesses:
        before = game.candidates(engine.history)
        engine.guess(guess)
        after = game.candidates(engine.history)
        assert len(after) == max(map(len, game.partition(guess, before).values()))
        assert engine.target in after
        assert engine.won == (before == (guess,))
        if engine.over:
            break


@pytest.mark.parametrize("guess", ["BAT", "CAT"])
def test_an_adversary_with_two_words_left_does_not_concede(guess):
    engine = GameEngine()
    engine.host(word_game("wordle", ["BAT", "CAT"]), adversary=True)
    engine.guess(guess)
    assert not engine.won


def test_answers_take_the_length_of_the_words_and_new_ones_are_announced(tmp_path):
    words = write_words(tmp_path / "words.txt", ["cat", "dog"])
    answers = write_words(tmp_path / "answers.txt", ["horse", "hen", "dog"])
    game, notes = GameOptions(words=words, answers=answers).load()
    assert game.answers == ("HEN", "DOG")
    assert notes[-1] == f"{answers}: added 1 answer that the word list lacked."


def test_an_adversary_can_hold_a_billion_numbers():
    engine = GameEngine()
    engine.host(number_game(1, 10**9), adversary=True)
    assert engine.guess(400_000_000) == Hint("too low", "cold")


@pytest.mark.parametrize(
    ("options", "why"),
    [({"rules": "number", "length": 5}, "takes a range"), ({"range": (1, 9)}, "number game only")],
)
def test_options_of_another_game_are_refused(options, why):
    with pytest.raises(InputError, match=why):
        GameEngine(**options).start()


def test_an_error_inside_a_library_ends_at_the_bots_own_line():
    class Cropper(Bot):
        def make_guess(self):
            return Image.new("RGB", (9, 9)).crop((5, 5, 0, 0))

    with pytest.raises(ValueError, match="Coordinate") as raised:
        GameEngine().play(Cropper(SHIPPED_WORDS))
    assert raised.traceback[-1].name == "make_guess"
