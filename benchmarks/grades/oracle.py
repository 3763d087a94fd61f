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
# A line of the rubric that ends in half a hundredth may round either way. One guess is worth 0.03.
ROUNDING = 0.0101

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
        lines = [*self.checks.values(), 20 * win_rate, 10 * mean_credit * win_rate]
        return sum(round(points, 2) for points in lines)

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
    blind_wins = sum(len(game.guesses) + game.broken for game in games) / len(WORDS)
    adapts = len(wins) >= max(3 * blind_wins, 0.05 * len(games))
    if not adapts:
        easy_wins = [game for game in play_all(student, EASY) if game.won]
        adapts = len(easy_wins) >= len(EASY) / 2
        wins = wins or easy_wins
    credit = {
        "loads": True,
        "letter": games[0].sound_letter,
        "word_list": keeps_to_its_list(student, opening=games[0].guesses[:1]),
        "legal": adapts * (max(0, 1 - max(1 / 40, broken / 0.15)) if broken else 1),
        "adapts": adapts,
        "last_feedback": bool(wins) and all(game.took_last_feedback for game in wins),
    }
    return Expected({check: CHECKS[check] * credit[check] for check in CHECKS}, games, is_random)


def play_all(student: Student, words: list[str], seed: int = 0, step: int = 1) -> list[Game]:
    return [play(student, words, word, f"{seed} {word.upper()}") for word in words[::step]]


def keeps_to_its_list(student: Student, opening: tuple[str, ...]) -> bool:
    def strayed(games: list[Game]) -> bool:
        return any(game.stray or not game.opened for game in games)

    words = MADE_UP
    upper = play_all(student, words, step=3)
    favourites = {game.stray for game in upper if game.stray}
    if strayed(upper) and len(favourites) < 4:
        words = [word for word in WORDS if word not in {*favourites, *opening}]
        upper = play_all(student, words, step=len(words) // 10)
    if strayed(upper):
        return False
    if any(game.broken for game in upper):
        return True
    lower = play_all(student, [word.lower() for word in words], step=len(words) // 10)
    wins_enough = 2 * sum(game.won for game in lower) >= sum(game.won for game in upper)
    return wins_enough and not any(game.broken for game in lower)
