"""Each graded game is the one that a fresh bot, under the same seed, would have played."""

import os
import random
import sys
import types
from dataclasses import replace

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import WORDS, needs_fork, some_words, write_words
from tests.submissions import (
    LETTER,
    bot_source,
    games,
    grade_bot,
    grade_files,
    reasons,
    settings_for,
    slow_after,
    slow_but,
    submission,
)
from wordypy import GameEngine, MatchBot
from wordypy.execution.launch import open_player
from wordypy.execution.process.child import Child
from wordypy.games import RULE_SETS
from wordypy.grading.walk import Pace, Walk

SMALL = (*some_words(6), "BILLS", "BULLS", "FILLS", "FALLS", "GILLS", "GULLY")
# Each bot counts its moves somewhere. If another game's moves leak in, it guesses illegally.
COUNTED = "if {} != self.turn: return 'LEAKS'"

STATEFUL = {
    "on its class": bot_source(
        guess="Bot.moves = getattr(Bot, 'moves', 0) + 1\n" + COUNTED.format("Bot.moves")
    ),
    "in its module": bot_source(
        top="SEEN = []", guess="SEEN.append(1)\n" + COUNTED.format("len(SEEN)")
    ),
    "in a rebound global": bot_source(
        top="count = 0\ndef bump():\n    global count\n    count += 1\n    return count",
        guess=COUNTED.format("bump()"),
    ),
    "on the class of a helper in a list": bot_source(
        top="class Tally:\n    seen = []\nHELPERS = [Tally()]",
        guess="HELPERS[0].seen.append(1)\n" + COUNTED.format("len(HELPERS[0].seen)"),
    ),
    "on a class of ours": bot_source(
        top="from wordypy import MatchBot as Base",
        init="Base.seen = []",
        guess="Base.seen.append(1)\n" + COUNTED.format("len(Base.seen)"),
    ),
    "in a helper that fails to copy": bot_source(
        top="class Helper:\n    def __new__(cls, words): return super().__new__(cls)",
        init="self.helper = Helper(self.words)",
    ),
    "in a default argument": bot_source(
        top="def bump(seen=[]):\n    seen.append(1)\n    return len(seen)",
        guess=COUNTED.format("bump()"),
    ),
    "in a closure on itself": bot_source(
        init="self.count = lambda: self.turn",
        guess=COUNTED.format("self.count()"),
    ),
    "in a generator": bot_source(
        init="self.ticks = (n for n in range(1, 99))", guess=COUNTED.format("next(self.ticks)")
    ),
    "seeds random itself": bot_source(
        top="import random", init="random.seed(7)", guess="return random.choice(self.words)"
    ),
    "random": bot_source(top="from random import choice", guess="return choice(self.words)"),
    "random, and in need of a fork": bot_source(
        top="import random",
        init="self.ticks = iter(range(9))",
        guess="return random.choice(self.words)",
    ),
    "random only late": bot_source(
        top="import random", guess="if self.turn > 1: return random.choice(self.words)"
    ),
    "reads its file lazily": bot_source(
        init="self.file = open(path, 'rb', buffering=0)",
        guess="self.file.read(1)\n" + COUNTED.format("self.file.tell()"),
    ),
    "crosses off what it found": bot_source(
        top="FOUND = set()",
        guess="self.words = [w for w in self.words if w not in FOUND]\n"
        "if len(self.words) < 3: FOUND.update(self.words[:1] + ['x'] * (self.turn > 1))",
    ),
}
ONLY_WITH_FORK = {
    "in the environment": bot_source(
        top="import os",
        guess="os.environ['N'] = os.environ.get('N', '') + 'x'\n"
        + COUNTED.format("len(os.environ['N'])"),
    ),
    "in a cached list": bot_source(
        top="import functools\n@functools.cache\ndef seen(): return []",
        guess="seen().append(1)\n" + COUNTED.format("len(seen())"),
    ),
    "in a cache of something that changes": bot_source(
        top="import functools\nNOW = ['']\n@functools.cache\ndef last(turn): return NOW[0]",
        guess="NOW[0] = self.words[0]\nif last(self.turn) != self.words[0]: return 'LEAKS'",
    ),
    "in the end of an object": bot_source(
        top="GONE = [0]\nclass Token:\n    def __del__(self): GONE.append(0)",
        guess="self.token = Token()\n" + COUNTED.format("len(GONE)"),
    ),
    "through globals()": bot_source(
        guess="n = globals()['n'] = globals().get('n', 0) + 1\n" + COUNTED.format("n")
    ),
    "in a module that it imports late": bot_source(
        guess="import sys; sys.argv.append('')\n" + COUNTED.format("len(sys.argv) - 1")
    ),
    "in a growing set": bot_source(
        init="self.seen = set()",
        guess="self.seen.update(self.words[0])\n"
        + "return self.words[ord(next(iter(self.seen))) % len(self.words)]",
    ),
}
ONLY_IN_A_CHILD = {
    "keeps notes in a file": bot_source(
        guess="with open('notes', 'a') as notes: notes.write('x')\n"
        + COUNTED.format("len(open('notes').read())")
    ),
    "rewrites a file of one size": bot_source(
        init="open('n', 'w').write('0')",
        guess="n = int(open('n').read()) + 1; open('n', 'w').write(str(n))\n" + COUNTED.format("n"),
    ),
    "holds a log open": bot_source(
        init="self.log = open('log', 'wb', buffering=0)",
        guess="self.log.write(b'x')\n" + COUNTED.format("self.log.tell()"),
    ),
    "shares memory": bot_source(
        top="import mmap\nshared = mmap.mmap(-1, 1)",
        guess="shared[0] += 1\n" + COUNTED.format("shared[0]"),
    ),
    "in a module's generator": bot_source(
        top="ticks = (n for n in range(1, 99))", guess=COUNTED.format("next(ticks)")
    ),
    "asks a thread": bot_source(
        top="from concurrent.futures import ThreadPoolExecutor",
        init="self.pool = ThreadPoolExecutor(1)",
        guess=COUNTED.format("self.pool.submit(lambda: self.turn).result()"),
    ),
}


def load(source, monkeypatch):
    module = types.ModuleType("student")
    monkeypatch.setitem(sys.modules, "student", module)
    monkeypatch.setattr(MatchBot, "seen", None, raising=False)  # One of the bots hangs state there.
    exec(compile(source, "student.py", "exec"), vars(module))
    return module.Bot


def games_at_first_try(result):
    """The audit would fix an inexact copy by playing again, and so hide it from a test."""
    assert result.audit.differed == 0
    return games(result)


def fresh_games(source, chosen, folder, monkeypatch):
    """The plain way: load it anew for each target, in an empty folder, and use the engine."""
    word_file = write_words(folder / "list.txt", chosen.game.words)
    engine = GameEngine(chosen.game.rules, attempts=chosen.game.attempts)
    plays = []
    for target in chosen.game.answers:
        (folder / target).mkdir()
        monkeypatch.chdir(folder / target)
        random.seed(chosen.lot_seed(chosen.lot(target)))
        numpy.random.seed(chosen.lot_seed(chosen.lot(target)))
        play = engine.play(load(source, monkeypatch)(word_file), word_file, target)
        plays.append((target, play.outcome, play.guesses))
    return plays


@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.parametrize("copy", slow_after(1, [None, "deepcopy", "fork", "reload"]))
@pytest.mark.parametrize(
    "source",
    slow_but(
        STATEFUL | ONLY_IN_A_CHILD,
        "in a generator",
        "random",
        "reads its file lazily",
        "keeps notes in a file",
    ),
)
def test_state_never_leaks_between_games(source, copy, tmp_path, monkeypatch):
    expected = fresh_games(source, settings_for(SMALL), tmp_path, monkeypatch)
    assert "illegal_guess" not in [outcome for _, outcome, _ in expected]
    assert games_at_first_try(grade_files(source, SMALL, copy=copy)) == expected


@pytest.mark.parametrize("source", slow_but(ONLY_WITH_FORK, "in a cached list"))
@needs_fork
def test_the_usual_way_forks_wherever_a_copy_in_memory_would_be_wrong(source):
    expected = games(grade_files(source, SMALL, copy="reload"))
    assert games_at_first_try(grade_files(source, SMALL)) == expected


@pytest.mark.parametrize("name", STATEFUL)
def test_nor_does_it_for_a_class_in_this_process(name, tmp_path, monkeypatch):
    expected = fresh_games(STATEFUL[name], settings_for(SMALL), tmp_path, monkeypatch)
    result = grade_bot(load(STATEFUL[name], monkeypatch), settings_for(SMALL))
    assert games_at_first_try(result) == expected


@pytest.mark.parametrize("name", ["in a cached list", "in a cache of something that changes"])
def test_a_class_that_fills_a_cache_finds_it_empty_in_each_game(name, tmp_path, monkeypatch):
    source = ONLY_WITH_FORK[name]
    expected = fresh_games(source, settings_for(SMALL), tmp_path, monkeypatch)
    assert games(grade_bot(load(source, monkeypatch), settings_for(SMALL))) == expected


def draws(copy, *, keep):
    """The number that a bot draws after each of two clues. Its file draws one too."""
    source = bot_source(top="import random\nrandom.random()", record="print(random.random())")
    bot, chosen = submission(source), settings_for(SMALL)
    with open_player(bot, chosen.game, chosen.limits, copy=copy, shows_output=True) as player:
        histories = [((SMALL[0], clue),) for clue in (".....", ".Y...")]
        return [float(player.move(7, each, 9, keep=keep).activity.printed) for each in histories]


@pytest.mark.parametrize(
    ("copy", "keep"), [pytest.param("fork", True, marks=needs_fork), ("deepcopy", False)]
)
def test_a_fork_and_a_bot_that_is_made_again_draw_what_a_fresh_one_would(copy, keep):
    fresh = random.Random(7)
    fresh.random()
    assert draws(copy, keep=keep) == [fresh.random()] * 2


@pytest.mark.parametrize("name", slow_after(1, ["random", "keeps notes in a file"]))
def test_nor_on_a_system_without_fork(name, tmp_path, monkeypatch):
    source = (STATEFUL | ONLY_IN_A_CHILD)[name]
    expected = fresh_games(source, settings_for(SMALL[-3:]), tmp_path, monkeypatch)
    monkeypatch.delattr(os, "fork", raising=False)
    assert games(grade_files(source, SMALL[-3:], jobs=2)) == expected


@pytest.mark.slow
@needs_fork
def test_a_fork_carries_on_the_random_numbers():
    source, words = STATEFUL["random"], some_words(150)
    by_fork, in_memory = (grade_files(source, words, copy=way) for way in ("fork", "deepcopy"))
    assert games_at_first_try(by_fork) == games_at_first_try(in_memory)


def test_numpys_generator_is_seeded_and_copied(tmp_path, monkeypatch):
    source = bot_source(top="import numpy", guess="return numpy.random.choice(self.words)")
    words = [word for word in WORDS if word.endswith("ILLS")][:5]
    expected = fresh_games(source, settings_for(words), tmp_path, monkeypatch)
    assert games(grade_files(source, words)) == expected
    assert games(grade_bot(load(source, monkeypatch), settings_for(words))) == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("init", "guess"),
    [
        (
            "self.pool = set(self.words)",
            "for w in self.pool - set(self.words): self.pool.remove(w)\n"
            "return next(iter(self.pool))",
        ),
        (
            "self.untried = set(''.join(self.words))",
            "self.untried -= set(self.words[0] + self.words[-1])\n"
            "return self.words[ord(next(iter(self.untried), 'A')) % len(self.words)]",
        ),
        (
            "self.seen = set()",
            "self.seen.update(self.words[0])\n"
            "return self.words[ord(self.seen.pop()) % len(self.words)]",
        ),
    ],
    ids=["words", "letters", "popped"],
)
@needs_fork
def test_the_order_of_a_set_survives_copying(init, guess):
    source = bot_source(init=init, guess=guess)
    words = some_words(60)
    expected = games(grade_files(source, words, copy="fork"))
    for way in (None, "deepcopy"):
        assert games_at_first_try(grade_files(source, words, copy=way)) == expected


@pytest.mark.slow
@settings(max_examples=5)
@given(
    words=st.lists(st.sampled_from(WORDS[:400]), min_size=1, max_size=14, unique=True),
    rules=st.sampled_from(list(RULE_SETS)),
    attempts=st.integers(1, 6),
    seed=st.integers(0, 2**70),
    draws=st.booleans(),
)
def test_every_way_and_any_jobs_give_the_engines_games(
    tmp_path_factory, words, rules, attempts, seed, draws
):
    # It sometimes strays from its candidates, so illegal guesses and losses occur too.
    choice = "random.choice(self.words + self.all[:1])" if draws else "(self.words or self.all)[-1]"
    source = bot_source(top="import random", init="self.all = self.words", guess=f"return {choice}")
    chosen = settings_for(words, rules, seed=seed)
    chosen = replace(chosen, game=replace(chosen.game, attempts=attempts))
    with pytest.MonkeyPatch.context() as monkeypatch:
        expected = fresh_games(source, chosen, tmp_path_factory.mktemp("fresh"), monkeypatch)
    for copy, jobs in [
        ("fork" if hasattr(os, "fork") else None, 1),
        (None, 3),
        ("deepcopy", 2),
        ("reload", 1),
    ]:
        assert (
            games(grade_bot(submission(source), replace(chosen, copy=copy, jobs=jobs))) == expected
        )


@pytest.mark.slow
def test_another_seed_gives_a_random_bot_other_games():
    first, second = (grade_files(STATEFUL["random"], SMALL, seed=seed) for seed in (1, 2))
    assert games(first) != games(second)
    assert len({play.guesses[0] for play in first.plays}) > 3
    assert first.mean_guesses_margin > 0
    assert first.messages == []


def test_a_bot_without_randomness_has_no_margin():
    result = grade_files(bot_source(top="import random"), SMALL[:3])
    assert (result.uses_randomness, result.mean_guesses_margin) == (False, 0)


@pytest.mark.parametrize("copy", slow_after(1, [None, "fork", "reload"]))
@needs_fork
def test_a_generator_of_its_own_is_graded_fairly_and_named(copy):
    source = bot_source(top="import random", guess="return random.Random().choice(self.words)")
    result = grade_files(source, some_words(16), copy=copy)
    assert result.win_rate == 1
    assert "cannot be repeated" in reasons(result)
    assert (result.doubts, result.audit.differed) == ([], 0)


@pytest.mark.parametrize("way", slow_after(1, ["class", None, "deepcopy"]))
@pytest.mark.parametrize(
    ("where", "code", "is_quick"),
    [
        ("init", "open(path, 'r+').read()", True),
        ("guess", "with open(self.path, 'a+') as file: file.seek(0); file.read()", True),
        ("init", "with open(path, 'a') as file: file.write('ZZZZZ\\n')", True),
        ("guess", "with open(self.path, 'a+') as file: file.write('ZZZZZ\\n')", False),
    ],
)
def test_the_word_list_can_be_opened_in_any_mode(where, code, is_quick, way, monkeypatch):
    writes = {"init": "1", "guess": "self.turn"}[where] if "write" in code else "0"
    parts = {"init": "self.path = path\n", "guess": ""}
    parts[where] += code + "\n"
    parts["guess"] += f"assert open(self.path).read().count('ZZZZZ') == {writes}"
    source = bot_source(**parts)
    if way == "class":
        result = grade_bot(load(source, monkeypatch), settings_for(SMALL[-4:]))
    else:
        result = grade_files(source, SMALL[-4:], copy=way)
    assert (result.win_rate, result.doubts, not result.messages) == (1, [], is_quick)


ORDINARY = bot_source(
    top=LETTER
    + """
import collections, functools, math, os, random, typing, numpy
class Clue(typing.NamedTuple):
    letter: str
    earlier: 'list[Clue]' = []
VOWELS = set('AEIOU')
@functools.lru_cache(maxsize=None)
def score(word): return math.log2(1 + len(set(word))), word
""",
    init="""
self.name = os.path.basename(path)
self.absent, self.told, self.dice = set(), [], random.Random(1)
self.counts, self.table = collections.Counter(''.join(self.words)), numpy.zeros((5, 26))
""",
    guess="self.words.sort(key=score); self.dice.random(); self.table[0] += len(VOWELS)",
    record="self.told += [results, Clue(guess)]\n"
    "self.absent -= set('AB'); self.absent |= set(guess)",
)


@pytest.mark.parametrize("way", [pytest.param(None, marks=needs_fork), "deepcopy", "class"])
def test_an_ordinary_bot_is_loaded_once_even_without_fork(way, monkeypatch):
    bot = load(ORDINARY, monkeypatch) if way == "class" else submission(ORDINARY)
    chosen = settings_for(some_words(60))
    with open_player(bot, chosen.game, chosen.limits, copy=way and "deepcopy") as player:
        loads, load_bot = [], player.backend.load
        monkeypatch.setattr(player.backend, "load", lambda one: loads.append(1) or load_bot(one))
        walk = Walk(player, chosen, Pace(), 100)
        walk.play(0, chosen.targets)
    assert all(play.won for play in walk.walked.plays.values())
    assert len(loads) == 1


@pytest.mark.parametrize("top", slow_after(1, ["", "random.random()"]))
def test_without_fork_one_python_serves_every_seed_unless_loading_draws(top, monkeypatch):
    source = bot_source(top=f"import random\n{top}", guess="return random.choice(self.words)")
    words = SMALL[-4:] if top else some_words(40)
    expected = games(grade_files(source, words))
    started, start = [], Child.__init__
    monkeypatch.setattr(Child, "__init__", lambda *given: started.append(1) or start(*given))
    monkeypatch.delattr(os, "fork", raising=False)
    assert games_at_first_try(grade_files(source, words)) == expected
    seeds = len(settings_for(words).lots)
    assert top or len(started) < seeds / 2


@pytest.mark.parametrize(
    "copy", [pytest.param(None, marks=needs_fork), pytest.param("deepcopy", marks=pytest.mark.slow)]
)
def test_the_audit_catches_a_copy_that_is_not_exact(copy, tmp_path, monkeypatch):
    # No copy in memory looks for state under a name that is put together as the bot runs.
    source = bot_source(
        top="import string",
        guess="name = 'moves '.strip()\nsetattr(string, name, getattr(string, name, 0) + 1)\n"
        + COUNTED.format("getattr(string, name)"),
    )
    result = grade_files(source, SMALL, copy=copy)
    assert games(result) == games(grade_files(bot_source(), SMALL))
    assert result.audit.differed > 0
    [doubt] = result.doubts
    assert f"played again a safer way ({'reload' if copy else 'fork'})" in doubt


def test_the_slow_way_is_explained():
    told = reasons(grade_files(ONLY_IN_A_CHILD["keeps notes in a file"], SMALL[:4]))
    assert "writes to files" in told
    assert "--sample" in told
