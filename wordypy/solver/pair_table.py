"""The table of a game that has no fast way: its rules are asked about every pair of words.

That is slow, so a large table is kept on disk, under the content of the rules and of the lists.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from io import BytesIO
from itertools import repeat

import numpy as np

from wordypy.errors import InputError
from wordypy.files import cache_folder, write_whole
from wordypy.games import RulesFile, watchdog, words_hash
from wordypy.games.guarded_rules import guarded
from wordypy.pool import worker_pool
from wordypy.solver.table import Array

FORMAT = 1
LARGE = 1_000_000  # Pairs, which take a second or two.
MAX_PAIRS = 200_000_000
_GUESSES_AT_ONCE = 50
_WIN = 0  # The guess itself has a code of its own, even if other targets get the same feedback.


class PairTable:
    """Like `Table`, but with every code worked out beforehand."""

    def __init__(self, guesses: Sequence[str], targets: Sequence[str], codes: Array) -> None:
        self.column_of = {word: number for number, word in enumerate(guesses)}
        self.row_of = {word: number for number, word in enumerate(targets)}
        self.dtype = codes.dtype
        self._codes = codes

    def codes(self, targets: Array, guesses: Array | None = None) -> Array:
        """A new array. Picking columns is slow, and a run of them needs no picking."""
        if guesses is None:
            return self._codes.take(targets, axis=0)
        if (np.diff(guesses) == 1).all():
            return self._codes[targets, guesses[0] : guesses[-1] + 1]
        return self._codes.take(targets, axis=0).take(guesses, axis=1)


# The last large table. Those of later positions are cut from it.
_latest: dict[RulesFile, PairTable] = {}


def pair_table(file: RulesFile, guesses: Sequence[str], targets: Sequence[str]) -> PairTable:
    whole = _latest.get(file)
    if not (whole and whole.row_of.keys() >= set(targets)):
        if len(guesses) * len(targets) < LARGE:
            return PairTable(guesses, targets, _ask(file, guesses, targets))
        whole = build_table(file, guesses, targets)
    if [*whole.column_of] == [*guesses] and [*whole.row_of] == [*targets]:
        return whole
    rows = np.array([whole.row_of[word] for word in targets])
    codes = whole.codes(rows, np.array([whole.column_of.get(word, 0) for word in guesses]))
    if new := [number for number, word in enumerate(guesses) if word not in whole.column_of]:
        added = _ask(file, [guesses[number] for number in new], targets)
        codes = codes.astype(np.promote_types(codes.dtype, added.dtype))
        codes[:, new] = added
    return PairTable(guesses, targets, codes)


def build_table(
    file: RulesFile,
    guesses: Sequence[str],
    targets: Sequence[str],
    jobs: int = 1,
    advance: Callable[[int], None] = lambda guesses_done: None,
) -> PairTable:
    """The whole table, from the disk if it is there. Building it tries the rules on every pair."""
    guesses, targets = sorted(guesses), sorted(targets)
    if (pairs := len(guesses) * len(targets)) > MAX_PAIRS:
        raise InputError(
            f"{file.name} would be asked about {pairs:,} pairs of words; the limit is "
            f"{MAX_PAIRS:,}. Give fewer --answers."
        )
    if pairs < LARGE:
        return PairTable(guesses, targets, _ask(file, guesses, targets))
    key = words_hash([file.source, words_hash(guesses), words_hash(targets)])
    path = cache_folder() / f"table-{FORMAT}-{key[:32]}.npy"
    try:
        codes = np.load(path)
    except (OSError, ValueError, EOFError):
        codes = _ask_in_parts(file, guesses, targets, jobs, advance)
        with suppress(OSError, InputError):  # Then the next run builds it again.
            path.parent.mkdir(parents=True, exist_ok=True)
            np.save(saved := BytesIO(), codes)
            write_whole(path, saved.getvalue())
    _latest.clear()
    _latest[file] = PairTable(guesses, targets, codes)
    return _latest[file]


def _ask_in_parts(
    file: RulesFile,
    guesses: list[str],
    targets: list[str],
    jobs: int,
    advance: Callable[[int], None],
) -> Array:
    starts = range(0, len(guesses), _GUESSES_AT_ONCE)
    parts = [guesses[start : start + _GUESSES_AT_ONCE] for start in starts]

    def joined(results: Iterable[Array]) -> Array:
        done = []
        for codes in results:
            done.append(codes)
            advance(codes.shape[1])
        return np.concatenate(done, axis=1)

    if jobs == 1:
        return joined(map(_ask, repeat(file), parts, repeat(targets)))
    with worker_pool(jobs, watchdog.start) as pool:
        return joined(pool.map(_ask, repeat(file), parts, repeat(targets)))


def _ask(file: RulesFile, guesses: Sequence[str], targets: Sequence[str]) -> Array:
    """`codes[target, guess]`. Each guess numbers its own feedbacks, so most codes fit in a byte."""
    rules, row_of = guarded(file), {word: number for number, word in enumerate(targets)}
    codes = np.empty((len(targets), len(guesses)), np.uint32)
    for column, guess in enumerate(guesses):
        answers = rules.feedback_for_each(guess, targets)
        number_of = {answer: code for code, answer in enumerate(dict.fromkeys(answers), _WIN + 1)}
        codes[:, column] = [*map(number_of.__getitem__, answers)]
        if guess in row_of:
            codes[row_of[guess], column] = _WIN
    return codes.astype(np.min_scalar_type(codes.max()))
