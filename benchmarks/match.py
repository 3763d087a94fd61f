"""`next_guess` beside the plain double loop: python -m benchmarks.match"""

import random
import string
from collections import Counter
from collections.abc import Callable
from statistics import median
from time import perf_counter

from wordypy.match import next_guess

WORDS, LENGTH, PAIRS = 500, 20, 5


def plain_next_guess(words: list[str]) -> str:
    def largest_group(guess: str) -> int:
        scores = (sum(a == b for a, b in zip(guess, word, strict=True)) for word in words)
        return max(Counter(scores).values())

    return min(sorted(words), key=largest_group)


def timed(choose: Callable[[list[str]], str], words: list[str]) -> tuple[str, float]:
    started = perf_counter()
    return choose(words), perf_counter() - started


def main() -> None:
    rng = random.Random(0)
    pairs = []
    for _ in range(PAIRS):
        words = ["".join(rng.choices(string.ascii_lowercase, k=LENGTH)) for _ in range(WORDS)]
        expected, plain = timed(plain_next_guess, words)
        chosen, ours = timed(next_guess, words)
        if chosen != expected:
            raise SystemExit(f"next_guess chose {chosen}, but the plain loop chose {expected}.")
        pairs.append((plain, ours))
    print(f"Plain loop {1000 * median(plain for plain, _ in pairs):7.1f} ms")
    print(f"next_guess {1000 * median(ours for _, ours in pairs):7.1f} ms")
    print(
        f"{median(plain / ours for plain, ours in pairs):.0f} times as fast (target: at least 20)"
    )


if __name__ == "__main__":
    main()
