"""Small random games, on so few letters that repeats and near misses are common."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.submissions import grade_bot
from wordypy import GameEngine
from wordypy.games import word_game
from wordypy.grading.settings import Settings

WORD_RULES = ("wordypy", "course", "wordle", "hard", "match")


@st.composite
def games(draw, lengths=(1, 2, 3, 4, 5), most_words=12, attempts=(1, 2, 3, 4, 6), rules=WORD_RULES):
    chosen = draw(st.sampled_from(rules))
    length = min(draw(st.sampled_from(lengths)), 20 if chosen == "match" else 1000)
    letters = draw(st.sampled_from(["AZ", "ABZ", "ABCDZ", "ABCDEFGHZ"]))
    rng = draw(st.randoms(use_true_random=True))
    count = rng.randint(1, most_words)
    words = list(dict.fromkeys("".join(rng.choices(letters, k=length)) for _ in range(count)))
    answers = rng.sample(words, rng.choice([len(words), rng.randint(1, len(words))]))
    return word_game(chosen, words, answers, draw(st.sampled_from(attempts)))


def random_history(game, rng, turns):
    """Legal guesses against a random target, and that target."""
    target, history = rng.choice(game.answers), []
    for _ in range(turns):
        guess = rng.choice(game.legal_guesses(history))
        if guess != target:
            history.append((guess, game.feedback(guess, target)))
    return history, target


def replay(tree, game):
    """(losses, total, worst) when the engine plays the tree against every answer."""
    engine, wins = GameEngine(), []
    for target in game.answers:
        engine.host(game, target)
        branch = tree
        engine.guess(branch.guess)
        while not engine.over:
            branch = branch.branches[engine.history[-1][1]]
            engine.guess(branch.guess)
        if engine.won:
            wins.append(len(engine.history))
    return len(game.answers) - len(wins), sum(wins), max(wins, default=0)


def graded(bot_class, game):
    """(losses, total) when the grader plays a bot against every answer."""
    plays = grade_bot(bot_class, Settings(game)).plays
    assert {play.outcome for play in plays} <= {"won", "out_of_attempts"}
    wins = [len(play.guesses) for play in plays if play.outcome == "won"]
    return len(plays) - len(wins), sum(wins)


def few_then_many(few, many, *strategies):
    """A property test that runs on a few examples, and again among the slow tests on many."""

    def decorate(check):
        @pytest.mark.parametrize("examples", [few, pytest.param(many, marks=pytest.mark.slow)])
        def test(examples):
            settings(max_examples=examples)(given(*strategies)(check))()

        return test

    return decorate
