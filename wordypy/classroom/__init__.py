"""A whole class: downloads from a learning platform, the results folder, marks and exports."""

from collections.abc import Callable

Say = Callable[[str], None]  # Tells the instructor one line.
