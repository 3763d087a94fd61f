"""The right score, from fresh games and the arithmetic of docs/assignment-file.md."""

import random
import statistics
import string
from dataclasses import dataclass

from benchmarks.grades.course import ATTEMPTS, CHECKS, WORDS, Student
from benchmarks.grades.games import Game, play

RANDOM_PASSES = 4
STANDARD_ERRORS = 4
MOST_LUCK = 2
ROUNDING = 0.015  # Three lines of the rubric are rounded. One guess is worth 0.03.

# The docs describe the grader's lists for `word_list` and `adapts`, but do not give them. These
# fit the descriptions. On the easy one, a bot that keeps greens and never repeats needs four turns.
MADE_UP = ["".join(random.Random(n).sample(string.ascii_uppercase, 5)) for n in range(30)]
EASY = [f"{first}A{middle}ES" for first in "BCDM" for middle in "KLNR"]


@dataclass
class Expected:
    checks: dict[str, float]
    games: list[Game]
    is_random: bool

    @property
    def win_rate(self) -> float:
        return statistics.fmean(game.won for game in self.games)

    @property
    def turns(self) -> list[int]:
        return [len(game.guesses) for game in self.games if game.won] or [ATTEMPTS]

    @property
    def score(self) -> float:
        return self.score_for(self.win_rate, statistics.fmean(self.turns))

    def score_for(self, win_rate: float, mean_guesses: float) -> float:
        mean_credit = min(1, (6 - mean_guesses) / (6 - 2))
        return sum(self.checks.values()) + 20 * win_rate + 10 * mean_credit * win_rate

    def allows(self, score: float, win_rate: float, mean_guesses: float) -> bool:
        """A random bot needs figures near ours, and the score that its own figures earn."""
        if not self.is_random:
            return abs(score - self.score) <= ROUNDING
        # The variance of the grader's one pass, and of the mean of our passes.
        spread = STANDARD_ERRORS * ((1 + 1 / RANDOM_PASSES) / len(WORDS)) ** 0.5
        wins_spread = spread * statistics.pstdev(game.won for game in self.games)
        turns_spread = spread * statistics.pstdev(self.turns) / self.win_rate**0.5
        luck = score - self.score_for(win_rate, mean_guesses)
        return (
            abs(win_rate - self.win_rate) <= wins_spread
            and (not win_rate or abs(mean_guesses - statistics.fmean(self.turns)) <= turns_spread)
            and -0.05 <= luck <= MOST_LUCK + 0.05  # grades.csv rounds the figures.
        )


def work_out(student: Student) -> Expected:
    is_random = "random" in student.tags
    passes = RANDOM_PASSES if is_random else 1
    games = [game for n in range(passes) for game in play_all(student, WORDS, seed=n)]
    if not any(game.opened for game in games):
        return Expected({}, games, is_random)
    wins = [game for game in games if game.won]
    broken = statistics.fmean(game.broken for game in games)
    adapts = (
        len(wins) / len(games) >= 5 * ATTEMPTS / len(WORDS)
        or statistics.fmean(game.won for game in play_all(student, EASY)) >= 0.5
    )
    openers = {game.guesses[0] for game in games if game.guesses}
    without_openers = [word for word in WORDS if word not in openers][:30]
    credit = {
        "loads": True,
        "letter": games[0].sound_letter,
        "word_list": follows(student, MADE_UP) or follows(student, without_openers),
        "legal": adapts * (max(0, 1 - max(1 / 40, broken / 0.15)) if broken else 1),
        "adapts": adapts,
        "last_feedback": bool(wins) and all(game.took_last_feedback for game in wins),
    }
    return Expected({check: CHECKS[check] * credit[check] for check in CHECKS}, games, is_random)


def play_all(student: Student, words: list[str], seed: int = 0, step: int = 1) -> list[Game]:
    return [play(student, words, word, f"{seed} {word.upper()}") for word in words[::step]]


def follows(student: Student, words: list[str]) -> bool:
    """Does the bot keep to this list, and break no more games when it is in lower case?"""
    upper = play_all(student, words, step=4)
    lower = play_all(student, [word.lower() for word in words], step=4)
    return not any(game.off_list for game in upper + lower) and (
        sum(game.broken for game in lower) <= sum(game.broken for game in upper)
    )
