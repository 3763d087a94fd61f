"""Grades and checks on a terminal, or in a pipe."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from wordypy.engine import Play
from wordypy.evaluation.ladder import Ladder
from wordypy.evaluation.scoring import Score
from wordypy.games import AnyGame, LetterGame
from wordypy.grading.compare import Comparison, parting_turn
from wordypy.grading.picture_checks import RING_COLOUR
from wordypy.grading.replay import Replay
from wordypy.grading.results import Cause, Checks, Result
from wordypy.grading.settings import Settings
from wordypy.report import plain
from wordypy.report.console import (
    PATTERN_KEY,
    can_show,
    draw_picture,
    draw_turn,
    has_colour,
    heading,
    paragraph,
)
from wordypy.report.summary import (
    MAX_REASONS,
    bars,
    facts,
    loss_messages,
    lost_by_reason,
    replay_pictures,
)
from wordypy.report.wording import FAULTS, OUTCOMES, mean_text, win_rate_text
from wordypy.text import counted, percent, printable

BAR_WIDTH = 40
LOST_GAMES_SHOWN = 3
MAX_TURNS_SHOWN = 12

_VERDICT_STYLES = {"pass": "bold green", "FAIL": "bold red", "skip": "dim", "note": "bold yellow"}


def show_leaderboard(console: Console, results: Sequence[Result], settings: Settings) -> None:
    """The table of bots, and then the notes on each."""
    console.print(", ".join(facts(settings)), style="dim")
    table = Table(box=box.SIMPLE_HEAD if can_show(console, "─") else box.ASCII2, show_edge=False)
    table.add_column("Bot", overflow="fold")
    headings = ("Win rate", "Mean guesses", "Worst", "Time")[: 4 if console.width >= 60 else 2]
    for title in headings:
        table.add_column(title, no_wrap=True, justify="left" if " " in title else "right")
    for result in sorted(results, key=lambda result: result.rank_key):
        padding = " " * (len("100.0%") - len(percent(result.win_rate)))
        caveat = " estimate" if result.estimated else " partial" if result.partial else ""
        rate = f"{padding}{win_rate_text(result)}{caveat}"
        figures = (
            "not loaded" if result.status == "not_loaded" else rate,
            mean_text(result),
            str(result.worst or "-"),
            f"{result.seconds:.1f} s",
        )
        table.add_row(Text(printable(result.name), "bold"), *figures[: len(headings)])
    console.print(Padding(table, (1, 0, 0, 0), expand=False))
    for result in results:
        if graded := plain.graded_text(result.bot):
            console.print(printable(f" Graded: {graded}"), style="dim", soft_wrap=True)
    for result in results:
        # A lone bot's losses are drawn by `show_games`.
        if messages := [*plain.notes(result), *(loss_messages(result) if results[1:] else ())]:
            loaded = result.status == "graded"
            heading(console, f"Notes on {result.name}" if loaded else f"{result.name} did not load")
            paragraph(console, "\n".join(messages))


def show_causes(console: Console, causes: Sequence[Cause]) -> None:
    for rank, cause in enumerate(causes):
        title = f"{'Also' if rank else 'Start here'}: {plain.cause_place(cause)}"
        console.print(printable(title), style="bold", soft_wrap=True)
        source = Text(printable(cause.source.strip()), "bold cyan")
        console.print(Text.assemble((f"  {cause.line} | ", "dim"), source), soft_wrap=True)
        paragraph(console, cause.text)
        console.print()


def show_score(console: Console, score: Score, name: str) -> None:
    total, *lines = plain.score_lines(score)
    heading(console, f"{name}: {total}" if name else total)
    paragraph(console, "\n".join(lines))


def show_games(console: Console, result: Result, game: AnyGame) -> None:
    """The histogram, the losses by cause, and a few lost games."""
    heading(console, f"Guesses to win, in {counted(result.counted, 'game')}")
    block = "█" if can_show(console, "█") else "#"
    rows = bars(result)
    label_width = max(len(bar.label) for bar in rows)
    room = max(min(BAR_WIDTH, console.width - label_width - 14), 1)
    for bar in rows:
        drawn = block * max(round(room * bar.width / 100), bar.games > 0)
        label = f"  {bar.label:>{label_width}} "
        console.print(
            Text.assemble(label, (drawn, "red" if bar.lost else "green"), f" {bar.games:,}")
        )
    if result.wins == result.counted:
        return
    heading(console, "Lost games")
    for outcome, count in result.losses.items():
        if outcome == "unplayed" and result.estimated:
            continue
        paragraph(console, f"{OUTCOMES[outcome]}: {count:,}")
        for reason, targets in lost_by_reason(result, outcome)[:MAX_REASONS]:
            if reason:
                paragraph(console, f"{len(targets):,} like {targets[0]}: {reason}", indent=4)
    lost = [
        play for play in result.plays if play.outcome not in ("won", "unplayed") and play.guesses
    ]
    if examples := lost[:: len(lost) // LOST_GAMES_SHOWN or 1][:LOST_GAMES_SHOWN]:
        _abreast(console, [_board(console, game, play) for play in examples])
        if isinstance(game, LetterGame) and not has_colour(console):
            paragraph(console, f"({PATTERN_KEY})")


def show_diagnosis(
    console: Console, result: Result, game: AnyGame, replay_command: Callable[[Any], str]
) -> None:
    plays = {play.target: play for play in result.plays}
    if result.faults:
        heading(console, "What costs the most")
    for rank, fault in enumerate(result.faults, start=1):
        text = FAULTS[fault.code]
        games = f": {counted(fault.count, 'game')}, {fault.lost:,} of them lost"
        console.print(
            Text.assemble("\n" * (rank > 1), f"  {rank}. ", (text.title, "bold"), games),
            soft_wrap=True,
        )
        paragraph(console, text.advice, indent=5)
        board = _board(console, game, plays[fault.target], marked=fault.turn)
        console.print(Padding(board, (0, 0, 0, 5), expand=False))
        paragraph(console, fault.detail, indent=5)
        _command(console, replay_command(fault.target), indent=5)
    lost = next((play for play in result.plays if play.outcome not in ("won", "unplayed")), None)
    if lost and not result.faults:
        heading(console, "To watch a lost game")
        _command(console, replay_command(lost.target), indent=2)


def show_ladder(console: Console, result: Result, ladder: Ladder) -> None:
    heading(console, "On the ladder of reference bots")
    rows = [(rung.name, rung.win_rate, rung.mean_guesses) for rung in ladder.rungs]
    place = sum(rung.rank_key < result.rank_key for rung in ladder.rungs)
    rows.insert(place, (printable(result.name), result.win_rate, result.mean_guesses))
    width = max(len(name) for name, _, _ in rows)
    for index, (name, win_rate, mean) in enumerate(rows):
        guesses = "" if mean is None else f"  {mean:.2f} guesses"
        line = f"{'>' if index == place else ' '} {name:{width}}  {percent(win_rate):>6}{guesses}"
        console.print(f"  {line}", style="bold" if index == place else "")
    if ladder.note:
        paragraph(console, ladder.note)


def show_checks(console: Console, checks: Checks) -> None:
    show_causes(console, checks.causes)
    for check in checks.checks:
        verdict = (plain.verdict(check), _VERDICT_STYLES[plain.verdict(check)])
        title, _, detail = f"{check.title}{plain.check_detail(check)}".partition("\n")
        console.print(Text.assemble(verdict, "  ", title), soft_wrap=True)
        if detail:
            paragraph(console, detail, indent=0)
        if check.misread:
            draw_picture(console, check.misread.png, 6, check.misread.pixel, RING_COLOUR)
    if notes := plain.checks_notes(checks):
        console.print()
        paragraph(console, "\n".join(notes), indent=0)
    heading(console, plain.checks_verdict(checks))


def show_comparison(
    console: Console, comparison: Comparison, game: AnyGame, *, every_game: bool
) -> None:
    names = (comparison.first.name, comparison.second.name)
    for name, pairs in plain.won_alone(comparison):
        heading(console, f"Only {name} won {counted(len(pairs), 'game')}")
        paragraph(
            console,
            plain.some_targets(pairs)
            + "; --all draws each" * (len(pairs) > plain.GAMES_DRAWN and not every_game),
        )
        for pair in pairs if every_game else pairs[: plain.GAMES_DRAWN]:
            turn = parting_turn(*pair)
            paragraph(console, f"\nTarget {pair[0].target}: they part at guess {turn}.")
            sides = zip(pair, names, strict=True)
            _abreast(console, [_board(console, game, play, turn, title) for play, title in sides])
    verdict, *differences = plain.comparison_lines(comparison)
    heading(console, verdict)
    paragraph(console, "\n".join(differences))


def show_replay(
    console: Console, replay: Replay, settings: Settings, *, against_adversary: bool
) -> None:
    """What the bot printed as it thought is set off by a bar."""
    opponent = "the adversary" if against_adversary else replay.play.target
    console.print(printable(f"{replay.name} against {opponent}"), style="bold")
    console.print(", ".join(facts(replace(settings, sample=None))), style="dim")
    console.print(f"{plain.WHOSE_COUNT}\n", style="dim")
    for note in replay.notes:
        paragraph(console, f"Note: {note}", indent=0)
    pictures = replay_pictures(replay, settings.game)
    for number, (printed, row) in enumerate(plain.replay_rows(replay, settings.game), start=1):
        for line in printed.splitlines():
            paragraph(console, f"| {line}", indent=4)
        if row:
            turn = draw_turn(console, settings.game, *row[:2])
            left = (row[2] and f"   {row[2]}", "dim")
            console.print(Text.assemble(f"{number:>2}. ", turn, left), soft_wrap=True)
            if pictures:
                draw_picture(console, pictures[number - 1], indent=4)
    ending, *reasons = plain.ending_lines(replay)
    heading(console, ending)
    for reason in reasons:
        paragraph(console, reason)


def _command(console: Console, command: str, indent: int) -> None:
    """Never wrapped, so that it can be copied."""
    console.print(" " * indent + printable(command), style="cyan", soft_wrap=True)


def _abreast(console: Console, boards: list[Text]) -> None:
    widest = max(len(line) for board in boards for line in board.split())
    abreast = max((console.width - 2) // (widest + 4), 1)
    for start in range(0, len(boards), abreast):
        grid = Table.grid(padding=(0, 4, 0, 0))
        grid.add_row(*boards[start : start + abreast])
        console.print(Padding(grid, (1, 0, 0, 2), expand=False))


def _board(console: Console, game: AnyGame, play: Play, marked: int = 0, title: str = "") -> Text:
    lines = [
        draw_turn(console, game, guess, game.feedback(guess, play.target)) for guess in play.guesses
    ]
    if play.rejected is not None:
        lines.append(Text(f"{printable(str(play.rejected))}  illegal"))
    elif play.reason:
        lines.append(Text(OUTCOMES[play.outcome]))
    if 0 < marked <= len(lines):
        lines[marked - 1].append("  <--", "bold")
    if len(lines) > MAX_TURNS_SHOWN:
        end = marked or len(lines)
        lines = [Text("..."), *lines[max(end - MAX_TURNS_SHOWN, 0) : end]]
    return Text("\n").join([Text(printable(title) or f"Target {play.target}", "bold"), *lines])
