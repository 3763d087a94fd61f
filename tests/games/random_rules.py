"""Random small games from rules files, and plain, slow ways to play and to solve them."""

from hypothesis import strategies as st

from wordypy.games import RulesFile, WordGame
from wordypy.solver.position import LOSS

_FEEDBACK = """
from zlib import crc32

def feedback(guess, target):
    return {}
"""
_KINDS = [
    "crc32(f'{{guess}} {{target}} {salt}'.encode()) % {spread}",
    "len(set(guess) & set(target))",
    "(guess < target, crc32((guess + target).encode()) % {spread})",
    "'x' * (crc32(f'{{target}} {salt}'.encode()) % {spread})",
    "0",
]
# The last word of every list is always legal, so that no game comes to a dead end.
_LEGALITY = """
def why_illegal(guess, history):
    if guess != {last!r} and crc32(f"{{guess}} {{history}} {salt}".encode()) % 3 == 0:
        return "Not now."
"""


@st.composite
def file_games(draw, most_words=6, most_attempts=4):
    word = st.text("ABC", min_size=3, max_size=3)
    words = tuple(draw(st.lists(word, min_size=1, max_size=most_words, unique=True)))
    answers = words[: draw(st.sampled_from([len(words), len(words) // 2 + 1]))]
    salt, spread = draw(st.integers(0, 99)), draw(st.integers(2, 4))
    source = _FEEDBACK.format(draw(st.sampled_from(_KINDS)).format(salt=salt, spread=spread))
    if draw(st.booleans()):
        source += _LEGALITY.format(last=words[-1], salt=salt)
    attempts = draw(st.integers(1, most_attempts))
    return WordGame("twist.py", attempts, answers, words, file=RulesFile("twist.py", source))


def bare_rules(game):
    """The file's own two functions, with nothing of WordyPy's around them."""
    names = {"why_illegal": lambda guess, history: None}
    exec(game.file.source, names)
    return names["feedback"], names["why_illegal"]


def least_cost(game):
    """Tries every legal guess in every position."""
    feedback, why_illegal = bare_rules(game)

    def cost(targets, history):
        if len(history) == game.attempts:
            return LOSS * len(targets)
        costs = []
        for guess in game.words:
            if not why_illegal(guess, history):
                groups = {}
                for target in targets:
                    if target != guess:
                        groups.setdefault(feedback(guess, target), []).append(target)
                rest = (cost(group, [*history, (guess, told)]) for told, group in groups.items())
                costs.append(len(targets) + sum(rest))
        return min(costs)

    return cost(game.answers, [])


def plain_game(bot, game, target):
    """The outcome and the guesses of one game."""
    feedback, why_illegal = bare_rules(game)
    bot.start(game)
    history = []
    while len(history) < game.attempts:
        guess = bot.make_guess()
        if why_illegal(guess, history):
            return "illegal_guess", [word for word, _ in history]
        history.append((guess, feedback(guess, target)))
        if guess == target:
            return "won", [word for word, _ in history]
        bot.record_guess_results(*history[-1])
    return "out_of_attempts", [word for word, _ in history]
