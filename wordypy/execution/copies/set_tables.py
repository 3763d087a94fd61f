"""Saves a set with its hash table, which decides its order now and after any change.

Python gives no way to copy that, so this reads CPython's own structure. It is optional: without
it a set is an obstacle. Importing it fails wherever the structure is not the one expected.
"""

import ctypes
import sys
from collections.abc import Collection
from typing import Any

from wordypy.execution.copies.kinds import Undo

_SLOT_BYTES = 2 * ctypes.sizeof(ctypes.c_void_p)  # An item's address, and its hash.
_SMALLEST_TABLE = 8


class _Header(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_ssize_t) for name in ("fill", "used", "mask")),
        ("table", ctypes.c_void_p),
        *((name, ctypes.c_ssize_t) for name in ("hash", "finger")),
    )

    def layout(self) -> tuple[int, int, bytes]:
        return self.fill, self.finger, ctypes.string_at(self.table, (self.mask + 1) * _SLOT_BYTES)


def save_set(items: set[Any]) -> tuple[Undo, Collection[Any]]:
    header, saved = _header(items), list(set.__iter__(items))
    slots, layout = header.mask + 1, header.layout()

    def undo() -> None:
        if header.layout() == layout:
            return
        _refill(items, saved, slots)
        # The same items in a table of the same size: only their places are overwritten.
        if (header.mask + 1, header.used) == (slots, len(saved)):
            header.fill, header.finger, table = layout
            ctypes.memmove(header.table, table, len(table))

    return undo, saved


def _header(items: set[Any]) -> _Header:
    return _Header.from_address(id(items) + object.__basicsize__)


def _refill(items: set[Any], saved: list[Any], slots: int) -> None:
    """An empty set that is given a dict makes a table of just over twice the dict's length."""
    count = slots // 2 - 1 if slots > _SMALLEST_TABLE else 0
    padding = [object() for _ in range(count - len(saved))]
    set.clear(items)
    set.update(items, dict.fromkeys(saved[:count] + padding), saved[count:])
    for each in padding:
        set.discard(items, each)


def _is_as_expected() -> bool:
    if sys.implementation.name != "cpython" or "free-threading" in sys.version:
        return False
    sample = {1, 2, 3}
    sample.pop()
    header = _header(sample)
    if (header.fill, header.used, header.mask, header.finger) != (3, 2, 7, 2):
        return False
    return list(memoryview(header.layout()[2]).cast("P")[4:6]) == [id(2), 2]


if not _is_as_expected():
    raise ImportError("This Python lays out its sets in another way.")
