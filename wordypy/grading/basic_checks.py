"""The checks that every bot has. They ask for the written rules, and one mistake fails only one."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from wordypy.engine import Play
from wordypy.games import AnyGame, WordGame
from wordypy.games.small_games import small_game
from wordypy.grading.evidence import UNSEEN_WORDS, Evidence, Verdict, call_beside
from wordypy.grading.faults import came_up_empty
from wordypy.grading.results import Result
from wordypy.interfaces.letter_contract import NO_LETTER, NOT_RUN, letter_problem
from wordypy.text import counted

FEW_GAMES = 10
# A bot plainly adapts if it wins so many times as often as blind guesses do, and this often.
TIMES_BLIND, LEAST_WIN_RATE = 3, 0.05
BROKEN = ("illegal_guess", "crash", "timeout")

_HINTS = {
    "crash": "Read the error, and the line of your code that it names.",
    "empty": "The bot has no word left. Print its list after each guess. Are the words in "
    "capitals, as Letters are? Do is_in_word() and is_in_correct_place() have their brackets? "
    "Does a yellow letter stay allowed?",
    "empty_without_colours": "The bot has no word left. Print its list after each guess. The "
    "target always fits every clue, so look at how it reads the feedback of this game.",
    "shape": "make_guess must end with `return` and one guess.",
    "timeout": "Look for a loop that cannot end, such as drawing words until one fits.",
    "rules": "Remember each clue in record_guess_results, and let make_guess choose only from "
    "the words that fit them all.",
    "own_rules": "A word can fit every clue, and still be forbidden. Remember what the rules ask "
    "of the next guess, and test each word for that in make_guess.",
    "unlisted": "Guess only words of the list that your bot was given.",
    "favourite": "If you have a favourite word, guess it only when the list has it, as in "
    '`if "CRANE" in self.word_list: return "CRANE"`.',
    "list": "The words must come from the file whose path your constructor is given. If your class "
    "extends Bot, pass that path on: super().__init__(word_list_file). If not, read that file, "
    "and keep its words on `self`, not on the class.",
    "winning": "record_guess_results is called after the winning guess too, when no other word may "
    "be left. Choose the next guess in make_guess, not there.",
    "letter": "Letter(letter) keeps `letter`, and starts `in_word` and `in_correct_place` as "
    "False. is_in_word() and is_in_correct_place() return those two.",
    "one_word": "Another list may lack that word. Test for it first, with `in`.",
    "same": "The same error ends other games, so fix it there first.",
    "range": "Take the range from `game.low` and `game.high` in start(self, game).",
    "private": "Look for what the bot takes for granted: that some word is in the list, or that a "
    "list is never empty. Try other lists with --words, and other draws with --seed.",
    "slow": "Cross off words once, in record_guess_results, and choose from those that are left.",
}


def loads(evidence: Evidence) -> Verdict:
    if evidence.public.status == "not_loaded":
        reason = evidence.public.messages[0]
        return Verdict("failed", reason, "Fix that, and run the checks again.")
    if play := _failed_start(evidence.played):
        return Verdict("failed", play.reason, _hint(play, evidence))
    return Verdict()


def never_starts(result: Result) -> bool:
    """Did the bot fail to load, or crash or hang before each game's first guess?"""
    return result.status == "not_loaded" or bool(_failed_start(result.plays))


def _failed_start(plays: Sequence[Play]) -> Play | None:
    """The first game, if every game broke off before its first guess."""
    played = [play for play in plays if play.outcome != "unplayed"]
    if played and all(not play.guesses and play.outcome in ("crash", "timeout") for play in played):
        return played[0]
    return None


def letter(evidence: Evidence) -> Verdict:
    """A Letter is judged without a bot too, since an assignment's first stage may ask no more."""
    settings, can_start = evidence.settings, not never_starts(evidence.public)
    problem, failure = call_beside(evidence.bot, settings, letter_problem, can_start=can_start)
    if not can_start and problem == NOT_RUN:
        return Verdict("skipped", NOT_RUN)
    if not can_start and (failure or problem == NO_LETTER):
        return Verdict("skipped", failure or NO_LETTER, _HINTS["letter"])
    problem = failure or str(problem)
    if not problem or (problem == NO_LETTER and not settings.require_letter):
        return Verdict()
    return Verdict("failed", problem, _HINTS["letter"])


def word_list(evidence: Evidence) -> Verdict:
    verdict = _on_other_lists(evidence)
    if not evidence.fails_in_private:
        return verdict
    reason = "It could not start on the private list."
    if verdict.status == "failed":
        return verdict._replace(reason=f"{reason} {verdict.reason}")
    return Verdict("failed", reason, _HINTS["private"])


def _on_other_lists(evidence: Evidence) -> Verdict:
    """A short list is quick to play. A failure on it must show again on the real one."""
    real = evidence.settings.game
    game, setting = small_game(real, UNSEEN_WORDS), "another list"
    if not any(play.guesses or play.rejected for play in evidence.played):
        return Verdict("skipped", "It makes no guess to judge.")
    plays = _play_few(evidence, game)
    if not isinstance(real, WordGame):
        stray = next((play for play in plays if not play.guesses), None)
        reason = f"Given the range from {game.answers[0]}:\n{stray and stray.reason}"
        return Verdict("failed", reason, _HINTS["range"]) if stray else Verdict()

    if verdict := _needs_one_word(evidence, real, plays):
        return verdict
    unlisted = {play.rejected for play in _strays(game, plays)} - {None}
    has_favourites = len(unlisted) < FEW_GAMES / 3  # More would come from another list.
    if _strays(game, plays) and has_favourites:
        favourites = unlisted | {play.guesses[0] for play in evidence.played[:1] if play.guesses}
        if words := [word for word in real.words if word not in favourites]:
            game = real.with_words(words)
            plays = _play_few(evidence, game)
            removed = " and ".join(sorted(favourites.intersection(real.words)))
            setting = f"the usual list without {removed}" if removed else "the usual list"
    # A bot that cannot always open on the real list either has another fault.
    opens = all(play.guesses or play.rejected for play in evidence.played if play.outcome in BROKEN)
    if strays := [play for play in _strays(game, plays) if play.rejected or opens]:
        # A bot with a fixed opening may have a favourite, or just the first word of another list.
        hint = _HINTS["list"]
        if has_favourites and strays[0].rejected:
            hint = f"{_HINTS['favourite']}\n{hint}"
        return Verdict("failed", f"Given {setting}:\n{strays[0].reason}", hint)
    if any(play.reason for play in plays):
        return Verdict()  # Going wrong in other ways is for `legal` to report.

    lower = _play_few(evidence, game, [*map(real.alphabet.lower_case, game.answers)])
    broken = next((_tell_game(play) for play in lower if play.reason), "")
    if broken or _wins(lower) * 2 < _wins(plays[: len(lower)]):
        return Verdict(
            "failed",
            f"It plays a list in capitals, but not that list in lower case. {broken}".strip(),
            "Guesses and Letters come back in capitals, so call .upper() on each word.",
        )
    return Verdict()


def _needs_one_word(evidence: Evidence, real: WordGame[Any], plays: list[Play]) -> Verdict | None:
    """The verdict, if these games on another list crashed for want of one word of the real one."""
    usual_errors = {play.error for play in evidence.played}

    def crashes(plays: list[Play]) -> list[Play]:
        """Those that crashed as no graded game did, if half of them did."""
        odd = [play for play in plays if play.outcome == "crash" and play.error not in usual_errors]
        return odd if 2 * len(odd) >= len(plays) else []

    def plays_up_to(last: int) -> bool:
        game = real.with_words(real.words[: last + 1])
        return not crashes([play for play, _ in evidence.play(game, [(0, game.answers[0])])])

    if not crashes(plays):
        return None
    # The shortest start of the list on which it plays ends with a word that it may need.
    needed = real.words[bisect_left(range(len(real.words) - 1), True, key=plays_up_to)]
    others = [word for word in real.words if word != needed]
    if others and (crashed := crashes(_play_few(evidence, real.with_words(others)))):
        reason = f"Given the usual list without {needed}:\n{crashed[0].reason}"
        return Verdict("failed", reason, _HINTS["one_word"])
    return None


def _play_few(evidence: Evidence, game: AnyGame, handed: Sequence[str] | None = None) -> list[Play]:
    return [play for play, _ in evidence.play(game, list(enumerate(_a_few(game.answers))), handed)]


def _a_few(items: Sequence[Any]) -> Sequence[Any]:
    """An even spread of them."""
    return items[:: len(items) // FEW_GAMES or 1][:FEW_GAMES]


def _strays(game: AnyGame, plays: Sequence[Play]) -> list[Play]:
    """The games with a guess from outside the list, or with none at all."""
    return [p for p in plays if (p.rejected not in game.answers if p.rejected else not p.guesses)]


def legal(evidence: Evidence) -> Verdict:
    graded = evidence.graded
    broken = [play for play in evidence.played if play.outcome in BROKEN]
    count, unplayed = broken_games(graded), graded.losses.get("unplayed", 0)
    finished = graded.games - unplayed
    tally = f"This went wrong in {count:,} of {counted(finished, 'graded game')}."
    if broken:
        play = min(broken, key=lambda play: (len(play.guesses), str(play.target)))
        # A game that is public, or that an estimate leaves out, is not among the graded ones.
        tally = tally if count else "No graded game went wrong, so this counts as one."
        reason = _tell_game(play) + ("" if evidence.has_hung else f"\n{tally}")
        return Verdict("failed", reason, _hint(play, evidence), (count or 1) / (finished or 1))
    if count:
        kinds = " or ".join(each.replace("_", " ") for each in BROKEN if each in graded.losses)
        reason = f"{tally} Each ended with: {kinds}. They were played on a private list."
        return Verdict("failed", reason, _HINTS["private"], count / finished)
    if unplayed and not graded.estimated:
        reason = f"Its total time ran out with {counted(unplayed, 'game')} unplayed."
        return Verdict("failed", reason, _HINTS["slow"], unplayed / graded.games)
    if unplayed:
        return Verdict(reason=f"Judged on a fair sample of {counted(graded.counted, 'game')}.")
    return Verdict()


def adapts(evidence: Evidence) -> Verdict:
    graded, real = evidence.graded, evidence.settings.game
    # Far more wins than as many blind guesses would get settle it. If not, an easy list does.
    guesses = sum(len(play.guesses) + (play.outcome in BROKEN) for play in graded.plays)
    blind = guesses / (graded.counted or 1) / len(real.answers)
    is_telling = graded.wins > 2 and len(real.answers) > 2 * real.attempts
    if is_telling and graded.win_rate >= max(min(TIMES_BLIND * blind, 0.9), LEAST_WIN_RATE):
        return Verdict()
    plays = [play for play, _ in evidence.fair_games]
    if 2 * _wins(plays) >= len(plays):
        return Verdict()
    if 2 * broken_games(graded) >= graded.counted:
        return Verdict("skipped", "Too few of its games run their course to tell.")
    lost = next(play for play in plays if not play.won)
    reason = (
        f"Of {len(plays)} games with only a few possible targets it won {_wins(plays)}, and "
        f"needs {(len(plays) + 1) // 2}. {_tell_game(lost)}"
    )
    return Verdict(
        "failed",
        f"It won {graded.wins:,} of {counted(graded.counted, 'game')}." if lost.reason else reason,
        "Never make the same guess twice, and drop the words that the feedback rules out.",
    )


def last_feedback(evidence: Evidence) -> Verdict:
    """The walk never tells a bot that it has won, so some of its wins are played again."""
    broken = [play for play in evidence.played if play.outcome in ("crash", "timeout")]
    if broken and not any(play.guesses[1:] for play in evidence.played):
        return Verdict("skipped", "It takes no other feedback either.")
    won = sorted((play for play in evidence.played if play.won), key=lambda play: play.target)
    seeded = [(evidence.settings.seed_for(play.target), play.target) for play in _a_few(won)]
    games = evidence.play(evidence.settings.game, seeded) if won else []
    if not any(play.won for play, _ in games):
        games = evidence.fair_games
    if not any(play.won for play, _ in games):
        return Verdict("skipped", "It won no game.")
    for play, last in games:
        if play.won and last.failure:
            is_same = any(each.reason == last.failure.reason for each in broken)
            reason = f"Told that {play.target} was right:\n{last.failure.reason}"
            return Verdict("failed", reason, _HINTS["same" if is_same else "winning"])
    return Verdict()


def _hint(play: Play, evidence: Evidence) -> str:
    game = evidence.settings.game
    if came_up_empty(play, evidence.public.causes):
        return _HINTS["empty" if game.has_usual_colours else "empty_without_colours"]
    if play.outcome != "illegal_guess":
        return _HINTS[play.outcome]
    if play.rejected is None:
        return _HINTS["shape"]
    if game.listed_words and play.rejected not in game.listed_words:
        return _HINTS["unlisted"]
    return _HINTS["own_rules" if game.may_ban_candidates else "rules"]


def broken_games(result: Result) -> int:
    return sum(result.losses.get(outcome, 0) for outcome in BROKEN)


def _wins(plays: Sequence[Play]) -> int:
    return sum(play.won for play in plays)


def _tell_game(play: Play) -> str:
    if not play.guesses:
        return f"With the target {play.target} its first guess went wrong:\n{play.reason}"
    guesses = ", ".join(map(str, play.guesses))
    then = f", and then:\n{play.reason}" if play.reason else "."
    return f"With the target {play.target} it guessed {guesses}{then}"
