"""How each guess splits the candidates: into groups that give it the same feedback.

Both functions take `codes[candidate, guess]`. With few candidates they compare every pair, which
NumPy does many bytes at a time; with more they tally the codes, which it does one by one.
"""

from functools import cache

import numpy as np

from wordypy.solver.table import Array, blocks

_FEW_CANDIDATES = 56
# Up to so many comparisons, making them all in one call beats making only half of them.
_FEW_COMPARISONS = 50_000
_TALLY_CELLS = 2**18


def count_groups(codes: Array) -> Array:
    """The number of groups that each guess makes."""
    count, guesses = codes.shape
    if _is_for_pairs(codes):
        return np.subtract(count, count_true(_repeats(codes)), dtype=np.int32)
    codes, slots = _compact(codes)
    groups = np.empty(guesses, np.int32)
    for block in blocks(guesses, max(2 * count, slots), _TALLY_CELLS):
        cells, width = _cells(codes[:, block], slots)
        seen = np.zeros(slots * width, bool)
        seen[cells] = True
        groups[block] = count_true(seen.reshape(slots, width))
    return groups


def group_sizes(codes: Array) -> Array:
    """`sizes[group, guess]`, in no order and padded with zeros."""
    count, guesses = codes.shape
    if _is_for_pairs(codes):  # Each group's size stands in the row of its first member.
        sizes = np.ones(codes.shape, np.uint8)
        for gap in range(1, count):
            sizes[:-gap] += (codes[:-gap] == codes[gap:]).view(np.uint8)
        sizes *= ~_repeats(codes)
        return sizes
    codes, slots = _compact(codes)
    sizes = np.empty((slots, guesses), np.min_scalar_type(count))
    for block in blocks(guesses, max(count, slots), _TALLY_CELLS // 4):
        cells, width = _cells(codes[:, block], slots)
        sizes[:, block] = np.bincount(cells, minlength=slots * width).reshape(slots, width)
    return sizes


def _is_for_pairs(codes: Array) -> bool:
    count, guesses = codes.shape
    return bool(count <= 8 or (count <= _FEW_CANDIDATES and guesses >= count * count))


def _repeats(codes: Array) -> Array:
    """Is each code the same as one higher up in its column?"""
    count, guesses = codes.shape
    if count * codes.size <= _FEW_COMPARISONS:
        repeats: Array = np.logical_or.reduce((codes[:, None] == codes) & _earlier(count), axis=1)
        return repeats
    flat, repeats = codes.ravel(), np.zeros(codes.size, bool)
    for gap in range(guesses, codes.size, guesses):
        repeats[gap:] |= flat[gap:] == flat[:-gap]
    return repeats.reshape(codes.shape)


def count_true(flags: Array) -> Array:
    """For each column. Adding bytes is several times as fast as `sum`, which widens them."""
    counts: Array = np.add.reduce(flags.view(np.uint8), dtype=np.min_scalar_type(len(flags)))
    return counts


@cache
def _earlier(count: int) -> Array:
    return np.tri(count, k=-1, dtype=bool)[:, :, None]


def _cells(codes: Array, slots: int) -> tuple[Array, int]:
    """Where each code falls in a flat `tally[code, guess]`, so that one call serves every guess."""
    width = codes.shape[1]
    cells = codes.astype(np.min_scalar_type(slots * width))
    cells *= width
    cells += np.arange(width, dtype=cells.dtype)
    return cells.ravel().astype(np.intp), width


def _compact(codes: Array) -> tuple[Array, int]:
    """The same groups under codes that are few enough to tally, and how many there can be."""
    slots = int(codes.max()) + 1
    if slots <= max(8 * len(codes), 256):
        return codes, slots
    ordered = np.sort(codes, axis=0)
    numbers = np.zeros(codes.shape, np.int32)
    np.cumsum(ordered[1:] != ordered[:-1], axis=0, out=numbers[1:])
    return numbers, int(numbers[-1].max()) + 1
