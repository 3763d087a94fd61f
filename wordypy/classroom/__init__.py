"""A whole class: downloads from a learning platform, the results folder, marks and exports."""

from collections.abc import Callable

Say = Callable[[str], None]  # Tells the instructor one line.


def a_few(names: list[str], most: int = 5) -> str:
    """The first of these names, and how many more there are."""
    return "; ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")
