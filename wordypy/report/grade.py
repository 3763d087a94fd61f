"""The report of a grade: of one bot, of several, and of one that is still being played."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from wordypy.evaluation.ladder import Ladder
from wordypy.evaluation.scoring import Score
from wordypy.games import AnyGame
from wordypy.grading.basic_checks import broken_games
from wordypy.grading.results import Checks, Findings, Result
from wordypy.interfaces import is_drawn
from wordypy.report import advice, parts
from wordypy.report.blocks import Block, Details, Grid, Heading, Histogram, Paragraph, Verbatim
from wordypy.report.checks import check_rows
from wordypy.report.summary import MAX_REASONS, bars, loss_messages, lost_by_reason
from wordypy.report.wording import FAULTS, OUTCOMES, mean_text, win_rate_text
from wordypy.text import counted, percent


def grade_report(
    result: Result,
    game: AnyGame,
    checks: Checks | None = None,
    score: Score | None = None,
    *,
    ladder: Ladder | None = None,
    replay: Callable[[Any], str] | None = None,
    about: str = "",
    withheld: Collection[str] = (),
) -> list[Block]:
    """The verdict, what to look at first and the next step, and then the details.

    `replay` gives the command that replays a target. `about` says what was played. `withheld`
    are the codes of the checks that the student cannot run.
    """
    lead = checks and advice.lead_of_checks(checks, result.causes, game, withheld)
    has_mistake = bool(lead or result.causes or broken_games(result))
    top = [
        *_verdict(result),
        *_standing(result, None if has_mistake else ladder),
        *_score_line(score),
    ]
    if checks and checks.passed and result.status == "not_loaded":
        top[0] = Heading("Every requirement is met. This assignment needs no bot.", True)
        return [*top, Details([*check_rows(checks), *parts.note_blocks(result.messages)])]
    if checks and checks.has_bot and result.status == "not_loaded":
        top[0] = Heading(f"{result.name} did not load with the private list.", is_verdict=True)
    lead = lead or advice.lead_of_result(result, game)

    bottom = advice.next_step(lead)
    lost = advice.telling_loss(result)
    target = lost.target if lost and lead.target is None else lead.target
    if replay and target is not None:
        bottom += [
            Paragraph("To watch a graded game, with what your bot prints:"),
            Verbatim(replay(target)),
        ]

    said = [check.reason for check in checks.checks] if checks else []
    if result.status == "not_loaded":
        said += result.messages[:1]
    notes = parts.notes(result, checks, said=said)
    extras: list[list[Block]] = [lead.extra, parts.note_blocks(notes)]
    rest = _pictures(result, game, target)
    rest += parts.other_causes([each for each in result.causes if each is not lead.cause], game)
    for check in checks.checks if checks else ():
        if check.status == "failed" and check is not lead.check:
            rest += parts.check_blocks(check)
    if result.causes or broken_games(result) or result.status == "not_loaded":
        rest += score_table(score)
    else:
        extras.append(score_table(score))
    if has_mistake:
        rest += _histogram(result)
    else:
        extras.append(_histogram(result))
    if result.status == "not_loaded" and result.causes and not checks:
        rest += parts.note_blocks(result.messages[:1])
    rest += [*_losses(result, game), *_habits(result, game), *_ladder(result, ladder)]
    rest += parts.search_failure(result.search_error)
    if about:
        rest += [Heading("What was played"), Paragraph(f"{about}. It took {result.seconds:.1f} s.")]
    return parts.fitted([*top, *lead.blocks], extras, bottom, rest)


def so_far_report(found: Findings, game: AnyGame) -> list[Block]:
    """What is known of a bot that is still playing: an estimate, any verdicts, and a cause."""
    result, checks = found
    if result.status == "not_loaded":
        return [*_verdict(result), *advice.lead_of_result(result, game).blocks]
    played = f"{result.counted:,} of {parts.games(result.games)}"
    title = f"So far, {result.name} wins about {win_rate_text(result)} (from {played})."
    blocks: list[Block] = [*check_rows(checks)] if checks else []
    blocks += [Heading(title, is_verdict=True), *_losses_line(result)]
    if result.causes:
        return blocks + parts.cause_blocks(result.causes[0], game)
    lost = advice.telling_loss(result)
    return blocks + advice.lost_game(game, lost) if lost and lost.reason else blocks


def leaderboard(results: Sequence[Result]) -> Grid:
    """A row for each bot, the best first."""
    rows = []
    for result in sorted(results, key=lambda result: result.rank_key):
        rate = win_rate_text(result)
        if result.status == "not_loaded":
            rate = "not loaded"
        elif result.partial:
            rate += " estimate" if result.estimated else " partial"
        worst = str(result.worst or "-")
        rows.append([result.name, rate, mean_text(result), worst, f"{result.seconds:.1f} s"])
    headings = ["Bot", "Win rate", "Mean guesses", "Worst", "Time"]
    return Grid(headings, rows, "<<<>>", spare=["Worst", "Time"])


def results_report(
    results: Sequence[Result], scores: Sequence[Score | None] = (), about: str = ""
) -> list[Block]:
    """Several bots side by side, and then whatever went wrong for each."""
    blocks: list[Block] = [Paragraph(about, "small")] if about else []
    blocks.append(leaderboard(results))
    for index, result in enumerate(results):
        failure = result.messages[:1] if result.status == "not_loaded" else []
        told = [*failure, *parts.notes(result, said=failure), *loss_messages(result)]
        own = [*parts.graded_line(result.bot), *map(parts.message, told)]
        if scores:
            own += _score_line(scores[index])
        if own:
            has_loaded = result.status == "graded"
            blocks += [Heading(result.name if has_loaded else f"{result.name} did not load"), *own]
    return blocks


def score_table(score: Score | None) -> list[Block]:
    """The points of each line of the rubric, and why. Hidden tests and marks by hand come last."""
    if not score:
        return []
    rows = [[f"{e.points:g}/{e.max_points:g}", f"{e.title}: {e.detail}"] for e in score.lines]
    if unseen := _unseen_points(score):
        rows.append([f"?/{unseen:g}", "Given by your instructor"])
    return [Heading("Your points"), Grid(["Points", "For"], rows, "><")]


def _verdict(result: Result) -> list[Block]:
    if result.status == "not_loaded":
        return [Heading(f"{result.name} did not load.", is_verdict=True)]
    won = f"{result.wins:,} of {parts.games(result.counted)} ({win_rate_text(result)})"
    title = Heading(f"{result.name} won {won}.", is_verdict=True)
    return [title, *_losses_line(result), *parts.graded_line(result.bot)]


def _losses_line(result: Result) -> list[Block]:
    facts = [f"{OUTCOMES[outcome]}: {count:,}." for outcome, count in _lost_counts(result).items()]
    if result.wins:
        facts.append(f"Guesses for a win, on average: {mean_text(result)}.")
    return [Paragraph(" ".join(facts))]


def _lost_counts(result: Result) -> dict[str, int]:
    """The games that an estimate leaves unplayed are not lost."""
    counts = dict(result.losses)
    if result.estimated or result.status == "not_loaded":
        counts.pop("unplayed", None)
    return counts


def _score_line(score: Score | None) -> list[Block]:
    if not score:
        return []
    line = f"Score to expect: {score.points:g} of {score.max_points:g}"
    if unseen := _unseen_points(score):
        line += f", before the {unseen:g} that only your instructor can give"
    return [Paragraph(line)]


def _unseen_points(score: Score) -> float:
    """Those for hidden tests and marks by hand."""
    return round(score.max_points - sum(line.max_points for line in score.lines), 2)


def _standing(result: Result, ladder: Ladder | None) -> list[Block]:
    """The reference bot that there is to beat next."""
    if not (ladder and ladder.rungs):
        return []
    ahead = [rung for rung in ladder.rungs if rung.rank_key < result.rank_key]
    if not ahead:
        best = ladder.rungs[0].name
        return [Paragraph(f"Of our bots that it was compared with, not even `{best}` is better.")]
    rung = ahead[-1]
    figures = f"{percent(rung.win_rate)}, in {rung.mean_guesses or 0:.2f} guesses"
    return [Paragraph(f"The next of our bots to beat is `{rung.name}` ({figures}).")]


def _ladder(result: Result, ladder: Ladder | None) -> list[Block]:
    if not ladder:
        return []
    rows = [["", each.name, percent(each.win_rate), mean_text(each)] for each in ladder.rungs]
    place = sum(rung.rank_key < result.rank_key for rung in ladder.rungs)
    rows.insert(place, [">", result.name, percent(result.win_rate), mean_text(result)])
    table = Grid(["", "Bot", "Win rate", "Mean guesses"], rows, "<<><")
    blocks: list[Block] = [Heading("On the ladder of reference bots"), table]
    return [*blocks, Paragraph(ladder.note, "small")] if ladder.note else blocks


def _histogram(result: Result) -> list[Block]:
    if result.status == "not_loaded":
        return []
    return [Heading(f"Guesses to win, in {parts.games(result.counted)}"), Histogram(bars(result))]


def _losses(result: Result, game: AnyGame) -> list[Block]:
    """For each way of losing, its commonest reasons, and a game that was lost so."""
    blocks: list[Block] = []
    for outcome, count in _lost_counts(result).items():
        reasons = lost_by_reason(result, outcome) if outcome != "unplayed" else []
        if reasons:  # No game of a private list is kept.
            blocks.append(Heading(f"{OUTCOMES[outcome]}: {parts.games(count)}"))
        for plays in reasons[:MAX_REASONS]:
            play = plays[0]
            others = f" {len(plays) - 1:,} more went like it." if len(plays) > 1 else ""
            if len(result.plays) < result.games:  # Only a few of its games were kept.
                others = ""
            blocks.append(Paragraph(f"The target was {play.target}.{others}"))
            blocks += parts.game_rows(game, play)
            if play.reason:
                blocks.append(parts.message(play.reason))
        if len(reasons) > MAX_REASONS:
            blocks.append(Paragraph(f"And {counted(len(reasons) - MAX_REASONS, 'other reason')}."))
    return blocks


def _habits(result: Result, game: AnyGame) -> list[Block]:
    blocks: list[Block] = []
    for fault in result.faults:
        blocks += [*advice.fault_blocks(fault, result, game), Paragraph(FAULTS[fault.code].advice)]
    return blocks


def _pictures(result: Result, game: AnyGame, target: Any) -> list[Block]:
    """What a bot that reads pictures was given in the game against this target, or in its first."""
    played = [play for play in result.plays if play.guesses]
    if not is_drawn(result.feedback) or not played:
        return []
    play = min(played, key=lambda play: play.target != target)
    blocks: list[Block] = [Heading(f"What it was given, with the target {play.target}")]
    rows = parts.board(game, play.guesses, play.target)
    for row, picture in zip(rows, parts.pictures(game, play), strict=True):
        blocks += [row, picture]
    return blocks
