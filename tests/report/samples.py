"""Results for the views to draw, with text that a careless view would act on."""

from wordypy.engine import Play
from wordypy.games import word_game
from wordypy.grading.results import Fault, Result
from wordypy.report.grade import grade_report, results_report
from wordypy.report.html import report_page

NASTY = '</script><img src=x onerror="document.title=1">&amp; ]]> \x00\x1b[31m\ud800 é'
NASTY_SHOWN = r'</script><img src=x onerror="document.title=1">&amp; ]]> \x00\x1b[31m\ud800 é'

GAME = word_game("wordypy", ["DOGGY", "DADDY", "DRIVE", "THOSE", "GEESE"], attempts=3)
PERFECT = Result.of("perfect", "graded", [Play(word, "won", [word]) for word in GAME.answers])
FLAWED = Result.of(
    "flawed",
    "graded",
    [
        Play("DOGGY", "won", ["DRIVE", "DADDY", "DOGGY"]),
        Play("DADDY", "illegal_guess", ["DRIVE"], "THOSE must keep the green D.", "THOSE"),
        Play("DRIVE", "won", ["DRIVE"]),
        Play("THOSE", "out_of_attempts", ["DRIVE", "GEESE", "GEESE"]),
        Play("GEESE", "crash", ["DRIVE"], NASTY),
    ],
    messages=["Line 3 was skipped."],
    faults=[Fault("repeated_guess", 1, 1, "THOSE", 3, "GEESE was already guessed.")],
    seconds=1.25,
    win_rate_margin=0.012,
    mean_guesses_margin=0.03,
)
UNLOADED = Result.of(
    NASTY, "not_loaded", [Play(word, "unplayed", []) for word in GAME.answers], messages=[NASTY]
)


def page_of(results, game=GAME):
    """The page of these results, with a table of them and then the report of each."""
    report = results_report(results)
    for result in results:
        report += grade_report(result, game)
    return report_page(report, results, game)
