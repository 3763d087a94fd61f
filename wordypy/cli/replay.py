"""`wordypy replay`: one game, turn by turn."""

import base64
import os
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from wordypy.cli import FAILED, bots
from wordypy.cli.options import seed_option
from wordypy.errors import InputError
from wordypy.execution.backend import MAX_OUTPUT, Limits
from wordypy.execution.launch import debug_player
from wordypy.execution.process.child import HASH_SEED, PACKAGE_PARENT
from wordypy.files import write_whole
from wordypy.games import AnyGame
from wordypy.grading.replay import Replay, replay_game
from wordypy.grading.trial import choose_bot
from wordypy.interfaces import is_drawn
from wordypy.report import parts
from wordypy.report.console import open_console, show
from wordypy.report.games import replay_report
from wordypy.report.review import review_of
from wordypy.report.summary import what_was_played
from wordypy.submissions.submission import Submission
from wordypy.text import counted, note


@click.command("replay", short_help="Show one game of a bot, turn by turn.")
@click.argument("name", metavar="BOT")
@click.argument("target", required=False)
@bots.bot_options
@seed_option(0)
@click.option("--adversary", is_flag=True, help="No target: the host dodges for as long as it can.")
@click.option("--debug", is_flag=True, help="Run the bot unconfined, and stop at its breakpoints.")
@click.option(
    "--output",
    type=click.IntRange(0, MAX_OUTPUT),
    metavar="BYTES",
    help=f"Printed text to show for each move.  [default: {Limits.output}]",
)
@click.option(
    "--pictures",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Save the pictures that a picture bot is told, as PNG files.",
)
def command(
    name: str,
    target: str | None,
    adversary: bool,
    debug: bool,
    pictures: Path | None,
    **options: Any,
) -> int:
    """Show BOT's game against TARGET, with what it prints and the candidates left.

    With the same options as `grade`, it is the very game that was graded.
    """
    if (target is None) != adversary:
        raise InputError("Give either a TARGET, as in `replay my_bot.py crane`, or --adversary.")
    if target and target.endswith((".py", ".ipynb")):
        raise InputError(f"Give the bot first, and then the target: replay {target} {name}")
    if debug and os.environ.get("PYTHONHASHSEED") != HASH_SEED:
        return _again_with_the_hash_seed()
    job = bots.prepare_job([name], options)
    settings, bot = job.settings, choose_bot(job.bots[0], job.settings)
    if debug and isinstance(bot, Submission):
        note("Debugging: the bot runs unconfined and without limits.")
        limits = settings.limits
        with debug_player(bot, settings.game, limits.feedback, limits.files) as player:
            replay = replay_game(bot, settings, target, player)
    else:
        replay = replay_game(bot, settings, target)
    game, about = settings.game, what_was_played(replace(settings, sample=None))
    review = review_of(replay.play, game)
    report = replay_report(replay, game, review, about=about, against_adversary=adversary)
    show(open_console(), report)
    if pictures and replay.loaded:
        _save_pictures(replay, settings.game, pictures)
    return 0 if replay.loaded else FAILED


def _save_pictures(replay: Replay, game: AnyGame, folder: Path) -> None:
    if not is_drawn(replay.feedback):
        raise InputError(f"{replay.name} is not told pictures, so there are none to save.")
    turns = list(zip(replay.play.guesses, parts.pictures(game, replay.play), strict=True))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from None
    for number, (guess, picture) in enumerate(turns, start=1):
        png = base64.b64decode(picture.png)
        write_whole(folder / f"{replay.play.target}-{number}-{guess}.png", png)
    note(f"Saved {counted(len(turns), 'picture')} in {folder}.")


def _again_with_the_hash_seed() -> int:
    """The order of a set is fixed when Python starts, and must be what it was in grading."""
    path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), PACKAGE_PARENT]))
    environment = os.environ | {"PYTHONHASHSEED": HASH_SEED, "PYTHONPATH": path}
    arguments = [sys.executable, "-m", "wordypy", *sys.argv[1:]]
    if sys.platform != "win32":
        os.execve(sys.executable, arguments, environment)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the debugger.
    return subprocess.call(arguments, env=environment)
