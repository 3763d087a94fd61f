"""The wait for the table of a rules file, which the solver needs."""

from functools import partial

from wordypy.games import AnyGame


def prepare_table(game: AnyGame, jobs: int | None = None) -> None:
    """Ask a rules file about every pair of words, on every core, unless that has been done."""
    if not game.file:
        return
    # Imported late, since a built-in game needs none of these.
    from wordypy.pool import cores
    from wordypy.report.console import progress_bar
    from wordypy.solver.pair_table import build_table

    words = game.accepted_words
    with progress_bar() as bar:
        task = bar.add_task(f"Trying {game.rules} on every pair of words", total=len(words))
        build_table(game.file, words, game.answers, jobs or cores(), partial(bar.advance, task))
