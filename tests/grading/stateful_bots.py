"""Generates bots whose every guess depends on several kinds of state, kept in several places."""

import random
import textwrap

# How each is made, and code that changes it (`it`) by the last guess (`word`) and gives a number.
KINDS = {
    "list": ("[]", "it.append(word); n = len(it)"),
    "nested": ("{'a': ([], 1)}", "it['a'][0].append(word); n = len(it['a'][0])"),
    "alias": ("[[]] * 2", "it[0].append(1); n = len(it[1])"),
    "dict order": (
        "dict.fromkeys('ABCDEFG')",
        "it.pop(word[0], 0); it[word[1]] = 1; n = ord(next(iter(it))) + len(it)",
    ),
    "counter": ("collections.Counter()", "it.update(word); n = ord(it.most_common(2)[1][0])"),
    "defaultdict": ("collections.defaultdict(list)", "it[word[0]] += word; n = len(str(it))"),
    "ordered": (
        "collections.OrderedDict.fromkeys('ABC')",
        "it.move_to_end(next(iter(it))); n = ord(next(iter(it)))",
    ),
    "deque": ("collections.deque(range(7))", "it.rotate(ord(word[0])); n = it[0]"),
    "bytearray": ("bytearray(1)", "it[0] += 1; n = it[0]"),
    "growing set": ("set()", "it.update(word); n = ord(list(it)[1])"),
    "shrinking set": ("set(string.ascii_uppercase)", "it -= set(word); n = ord(list(it)[2])"),
    "popped set": ("set(range(0, 99, 7))", "n = it.pop(); it.add(n + ord(word[0]) % 3)"),
    "slots": ("Slotted()", "it.n = getattr(it, 'n', 0) + 1; n = it.n"),
    "dataclass": ("Record()", "it.seen.append(Colour.RED); n = len(it.seen)"),
    "list subclass": (
        "Pile()",
        "it.append(1); it.top = getattr(it, 'top', 0) + len(it); n = it.top",
    ),
    "nonlocal": ("counter()", "n = it()"),
    "bound method": ("[1, 5, 2, 8, 3, 9, 4, 7].pop", "n = it()"),
    "partial": ("functools.partial(list.pop, list(range(9)))", "n = it()"),
    "own generator": ("random.Random(3)", "n = it.randrange(99)"),
    "generator's method": ("random.Random(4).gauss", "n = int(99 * it(0, 1))"),
    "global generator": ("random.randrange", "n = it(99)"),
    "pure cache": ("functools.lru_cache(8)(pure)", "n = it(word)"),
    "cached list": ("functools.cache(lambda: [])", "it().append(1); n = len(it())"),
    "impure cache": ("functools.cache(counter())", "n = it() + ord(word[0])"),
    "stale cache": (
        "functools.cache(lambda key: LAST[0])",
        "LAST[0] = word; n = ord(it(len(word))[1])",
    ),
    "iterator": ("iter(range(99))", "n = next(it)"),
    "count": ("itertools.count()", "n = next(it)"),
    "cycle": ("itertools.cycle([3, 1, 4])", "n = next(it)"),
    "text stream": ("io.StringIO()", "it.write(word); n = it.tell()"),
    "generator": ("(n * n for n in range(99))", "n = next(it)"),
}
NUMPY_KINDS = {
    "array": ("numpy.zeros(3, int)", "it += 1; n = int(it.sum())"),
    "view": ("(lambda a: (a, a[:2]))(numpy.zeros(4))", "it[1][:] += 1; n = int(it[0].sum())"),
    "array of lists": ("numpy.array([[], None], object)", "it[0].append(1); n = len(it[0])"),
    "numpy's generator": ("numpy.random.default_rng(5)", "n = int(it.integers(99))"),
    "numpy's old generator": ("numpy.random.RandomState(6).randint", "n = int(it(99))"),
    "numpy's global generator": ("numpy.random.randint", "n = int(it(99))"),
}
# The part of the bot that makes it, the statement that does, and the code that finds it again.
PLACES = {
    "instance": ("start", "self.{name} = {made}", "it = self.{name}"),
    "game": ("start", "game.{name} = {made}", "it = self.game.{name}"),
    "class": ("body", "{name} = staticmethod({made})", "it = type(self).{name}"),
    "module": ("top", "{name} = {made}", "it = {name}"),
    "closure": ("top", "{name} = (lambda x: lambda: x)({made})", "it = {name}()"),
    "default": ("top", "def {name}(x={made}): return x", "it = {name}()"),
    "function": ("top", "def {name}(): pass\n{name}.x = {made}", "it = {name}.x"),
    "late global": (
        "top",
        "{name} = None",
        "global {name}\nit = {name} = {made} if {name} is None else {name}",
    ),
    "library": ("top", "string.{name} = {made}", "it = string.{name}"),
    "our class": ("top", "Letter.{name} = [{made}]", "it = Letter.{name}[0]"),
    "late module": ("late", "{name} = {made}", "import late\nit = late.{name}"),
    "globals()": ("top", "{name} = {made}", "it = globals()['{name}']"),
}
MADE_FOR_EACH_GAME = ("instance", "game", "late global", "late module")

_TOOLS = """\
import collections, dataclasses, enum, functools, io, itertools, random, string
from wordypy import Bot, Letter
LAST = ['']
class Slotted: __slots__ = ('n',)
class Pile(list): pass
class Colour(enum.Enum): RED = 1
@dataclasses.dataclass
class Record: seen: list = dataclasses.field(default_factory=list)
def pure(word): return sum(map(ord, word))
def counter():
    n = 0
    def count():
        nonlocal n
        n += 1
        return n
    return count
"""
_BOT = """\
{top}
class MyBot(Bot):
{body}
    def start(self, game):
        self.game, self.last = game, 'START'
{start}
    def make_guess(self):
        total, word = 0, self.last
{guess}
        return self.word_list[total % len(self.word_list)]
    def record_guess_results(self, guess, results):
        self.last = guess
        greens = [(at, each.letter) for at, each in enumerate(results) if each.in_correct_place]
        self.word_list = [
            w for w in self.word_list if w != guess and all(w[at] == c for at, c in greens)
        ]
"""


def stateful_bot(states):
    """The files of a bot that keeps each (kind, place)."""
    parts = {"top": "", "late": "", "body": "", "start": "", "guess": ""}
    for number, (kind, place) in enumerate(states):
        (made, step), (part, making, finding) = (KINDS | NUMPY_KINDS)[kind], PLACES[place]
        names = {"name": f"state{number}", "made": made}
        parts[part] += making.format(**names) + "\n"
        parts["guess"] += f"{finding.format(**names)}\n{step}\ntotal = total * 7 + n\n"
    tools = _TOOLS + "import numpy\n" * any(kind in NUMPY_KINDS for kind, _ in states)
    depths = {"top": 0, "body": 4, "start": 8, "guess": 8}
    indented = {part: textwrap.indent(parts[part], " " * depth) for part, depth in depths.items()}
    files = {"my_bot.py": tools + _BOT.format(**indented)}
    return files | ({"late.py": tools + parts["late"]} if parts["late"] else {})


def mixtures(seed, size, kinds=KINDS, places=PLACES):
    """Every kind in every place once, shuffled and dealt out to bots."""
    states = [(kind, place) for kind in kinds for place in places]
    random.Random(seed).shuffle(states)
    return [states[start : start + size] for start in range(0, len(states), size)]
