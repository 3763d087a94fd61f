"""How each guess splits the candidates: into groups that give it the same feedback."""

import numpy as np

from wordypy.solver.table import Array, blocks

# Up to here, comparing every pair of candidates is quicker than tallying their codes.
_FEW_CANDIDATES = 24
_TALLY_CELLS = 2**16


def group_sizes(codes: Array) -> Array:
    """`sizes[group, guess]` for `codes[candidate, guess]`, in no order and padded with zeros."""
    if len(codes) <= _FEW_CANDIDATES:
        return _compare_pairs(codes)
    slots = int(codes.max()) + 1
    if slots > max(len(codes), 256):
        codes = _renumber(codes)
        slots = int(codes.max()) + 1
    sizes = np.empty((codes.shape[1], slots), np.min_scalar_type(len(codes)))
    for block in blocks(codes.shape[1], max(len(codes), slots), _TALLY_CELLS):
        # Each guess tallies in a stretch of its own, so that one call serves the whole block.
        tally = sizes[block]
        cells = codes[:, block].astype(np.intp)
        cells += np.arange(0, tally.size, slots)
        tally[:] = np.bincount(cells.ravel(), minlength=tally.size).reshape(tally.shape)
    return sizes.T


def _compare_pairs(codes: Array) -> Array:
    """Each group's size stands in the row of its first member."""
    same = codes[:, None] == codes
    sizes: Array = same.view(np.uint8).sum(axis=0, dtype=np.uint8)
    for row in range(len(codes) - 1):
        sizes[row + 1 :] *= ~same[row, row + 1 :]
    return sizes


def _renumber(codes: Array) -> Array:
    """The same groups in each column, numbered from 0: long words have too many codes to tally."""
    ordered = np.sort(codes, axis=0)
    numbers = np.zeros(codes.shape, np.int32)
    np.cumsum(ordered[1:] != ordered[:-1], axis=0, out=numbers[1:])
    return numbers
