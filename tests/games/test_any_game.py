"""Nothing assumes Wordle: random rules are held against a plain loop and a brute-force search."""

from collections import Counter
from zlib import crc32

from hypothesis import strategies as st

from tests.games.random_rules import bare_rules, file_games, least_cost, plain_game
from tests.solver.games import few_then_many, replay
from tests.submissions import grade_bot
from wordypy import Bot, GameEngine
from wordypy.games import RulesFile, word_game
from wordypy.grading.settings import Settings
from wordypy.solver import best_guess, solve
from wordypy.solver.position import LOSS
from wordypy.solver.strategy import read_tree, tree_text
from wordypy.submissions.reference import reference_class


class Careless(Bot):
    """Its guess depends on all that it was told, and it does not mind the rules."""

    def __init__(self):
        self.told = []

    def start(self, game):
        self.words = game.words

    def make_guess(self):
        return self.words[crc32(repr(self.told).encode()) % len(self.words)]

    def record_guess_results(self, guess, guess_results):
        self.told.append((guess, guess_results))


def cost_of(solution, game):
    return solution.total + solution.losses * (LOSS + game.attempts)


@few_then_many(25, 300, file_games(most_words=10))
def test_the_walk_and_the_engine_play_the_games_of_a_plain_loop(game):
    expected = {target: plain_game(Careless(), game, target) for target in game.answers}
    plays = grade_bot(Careless, Settings(game, diagnose=False)).plays
    assert {play.target: (play.outcome, play.guesses) for play in plays} == expected
    engine = GameEngine()
    for target, (outcome, guesses) in expected.items():
        engine.host(game, target)
        for guess in guesses:
            engine.guess(guess)
        assert engine.won == (outcome == "won")


@few_then_many(60, 1500, file_games())
def test_an_exact_search_finds_the_least_cost(game):
    solution = solve(game, width=None)
    assert (cost_of(solution, game), solution.proven) == (least_cost(game), "all")
    assert replay(solution.tree, game) == (solution.losses, solution.total, solution.worst)


def test_a_last_guess_that_cannot_win_is_not_the_longest_win():
    source = """
def feedback(guess, target):
    return 0

def why_illegal(guess, history):
    return "Once is enough." if history and guess != "ZZZ" else None
"""
    game = word_game(RulesFile("once.py", source), ["AAA", "BBB", "ZZZ"], ["AAA", "BBB"], 2)
    solution = solve(game, width=None)
    assert (solution.losses, solution.total, solution.worst) == (1, 1, 1)


@few_then_many(30, 500, file_games(most_words=14), st.integers(1, 3))
def test_a_narrow_search_gives_a_legal_tree_with_its_true_figures(game, width):
    solution = solve(game, width=width)
    assert replay(solution.tree, game) == (solution.losses, solution.total, solution.worst)
    assert solution.proven is None or width >= len(game.words)


@few_then_many(30, 500, file_games())
def test_the_rest_of_a_game_is_solved_under_the_rules_that_its_past_sets(game):
    opening, target = game.legal_guesses([])[-1], game.answers[0]
    history = [(opening, game.feedback(opening, target))]
    if opening != target and game.attempts > 1:
        tree = solve(game, history=history, width=None).tree
        while tree and tree.guess != target:
            history.append((game.judge(tree.guess, history), game.feedback(tree.guess, target)))
            tree = tree.branches.get(history[-1][1])
        assert len(history) == game.attempts if not tree else game.judge(target, history)


@few_then_many(40, 500, file_games(most_words=14))
def test_the_best_guess_is_the_best_legal_one_of_a_plain_loop(game):
    feedback, why_illegal = bare_rules(game)

    def rank(guess):
        groups = Counter(None if each == guess else feedback(guess, each) for each in game.answers)
        return sum(size**2 for size in groups.values()), guess not in game.answers, guess

    if game.attempts > 1:
        best = min((word for word in game.words if not why_illegal(word, [])), key=rank)
        assert best_guess(game, [], cost=lambda size: size**2) == best


BOTS = ("random", "first", "consistent", "frequency", "minimax", "entropy", "search")


@few_then_many(35, 400, file_games(most_words=10, most_attempts=5), st.sampled_from(BOTS))
def test_a_reference_bot_never_guesses_illegally(game, name):
    for target in game.answers:
        outcome, guesses = plain_game(reference_class(name, game.kind)(), game, target)
        assert outcome in ("won", "out_of_attempts")
        if name != "random" and not game.may_ban_candidates:
            assert len(set(guesses)) == len(guesses)


def test_a_tree_file_keeps_feedback_of_any_form(tmp_path):
    @few_then_many(25, 25, file_games(most_words=10))
    def check(game):
        tree = solve(game, width=2).tree
        (tmp_path / "tree.json").write_text(tree_text(tree, game))
        assert read_tree(tmp_path / "tree.json", game) == tree

    check(25)
