"""Copies of a bot that are kept in memory. docs/copying.md gives the rule."""

from wordypy.execution.copies.kinds import Saver


def set_saver() -> Saver | None:
    """The exact way to save a set, where this Python allows it."""
    try:
        from wordypy.execution.copies.set_tables import save_set
    except ImportError:
        return None
    return save_set
