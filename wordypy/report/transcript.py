"""One game, shown as it is played."""

from rich.console import Console
from rich.text import Text

from wordypy.engine import GameEngine, Play
from wordypy.execution.backend import Reply
from wordypy.report.console import draw_turn
from wordypy.report.terminal import heading, paragraph
from wordypy.report.wording import OUTCOMES
from wordypy.text import counted

CANDIDATES_NAMED = 6


class Transcript:
    def __init__(self, console: Console, engine: GameEngine) -> None:
        self._console = console
        self._engine = engine
        self._candidates = engine.game.answers
        self._notes: set[str] = set()

    def show_reply(self, reply: Reply) -> None:
        """What the bot printed as it thought, set off by a bar."""
        for note in reply.notes:
            if note not in self._notes:
                self._notes.add(note)
                paragraph(self._console, f"Note: {note}", indent=0)
        for line in reply.printed.splitlines():
            paragraph(self._console, f"| {line}", indent=4)

    def show_turn(self) -> None:
        game, history = self._engine.game, self._engine.history
        left = self._candidates = game.narrow(self._candidates, *history[-1])
        if self._engine.won:
            summary = ""
        elif isinstance(left, range) and len(left) > 1:
            summary = f"   {counted(len(left), 'candidate')} left: {left[0]} to {left[-1]}"
        else:
            more = " ..." if len(left) > CANDIDATES_NAMED else ""
            named = " ".join(map(str, left[:CANDIDATES_NAMED])) + more
            summary = f"   {counted(len(left), 'candidate')} left: {named}"
        turn = draw_turn(self._console, game, *history[-1])
        line = Text.assemble(f"{len(history):>2}. ", turn, (summary, "dim"))
        self._console.print(line, soft_wrap=True)

    def show_ending(self, play: Play, last_reply: Reply) -> None:
        if last_reply.failure == "not_loaded":
            heading(self._console, "The bot did not load")
        elif play.won:
            heading(self._console, f"Won in {counted(len(play.guesses), 'guess', 'guesses')}.")
        else:
            heading(self._console, f"{OUTCOMES[play.outcome]}. The target was {play.target}.")
        if play.reason:
            paragraph(self._console, play.reason)
        elif last_reply.failure:
            paragraph(self._console, f"It then failed on the last feedback:\n{last_reply.reason}")
