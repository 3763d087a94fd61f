"""Ranks pairs of programs by how much of their rare code they share."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from math import fsum, log, sqrt

from wordypy.classroom.similarity import given
from wordypy.classroom.similarity.fingerprints import Statement, fingerprint
from wordypy.classroom.similarity.own_code import own_code
from wordypy.submissions.archives import Files

# Code that this share of a class has came from the course. In a small class, a share would be so
# few students that a ring of copiers could hide in it.
COMMON_SHARE, COMMON_PROGRAMS, COMMON_STUDENTS = 0.25, 5, 10
# Two programs with less of their own than this many rare marks cannot be told from chance.
LEAST_EVIDENCE = 15
LEAST_TO_OURS = 0.5
CLOSEST = 20  # Each student's closest pairs are listed, however little they share.


@dataclass(frozen=True, eq=False)
class Program:
    """One submission, without the starter. Programs of one `group` are never a pair."""

    id: str
    name: str
    group: str
    listing: list[tuple[str, list[tuple[int, str]]]]  # Each file or cell, with its numbered lines.
    statements: list[Statement]
    marks: frozenset[int]
    is_broken: bool


@dataclass(frozen=True)
class Pair:
    """`kind` says what the second is: "student", "reference" or "tutorial"."""

    first: Program
    second: Program
    similarity: float
    kind: str


def read_program(
    id: str, name: str, group: str, files: Files, handed_out: tuple[str, ...] = ()
) -> Program:
    """`handed_out` is the instructor's own code, which counts as little as our starters do."""
    pieces = own_code(files)
    places, marks = starter_code(handed_out)
    statements = [each for each in fingerprint(pieces) if each.place not in places]
    listing = [(piece.name, piece.numbered_lines()) for piece in pieces]
    is_broken = any(piece.is_broken for piece in pieces)
    return Program(id, name, group, listing, statements, _marks(statements) - marks, is_broken)


@cache
def starter_code(handed_out: tuple[str, ...]) -> tuple[set[int], frozenset[int]]:
    """The places of the starters' statements, and their marks."""
    texts = [*given.starters(), *handed_out]
    statements = [one for text in texts for one in fingerprint(own_code({"a.py": text.encode()}))]
    return {statement.place for statement in statements}, _marks(statements)


def _marks(statements: Iterable[Statement]) -> frozenset[int]:
    return frozenset(mark for statement in statements for mark in statement.marks)


class Ranking:
    """`pairs` has the most alike first."""

    def __init__(self, programs: list[Program]) -> None:
        ours = {
            read_program(name, name, "", {f"{name.removesuffix('.py')}.py": text.encode()}): kind
            for kind, texts in (
                ("tutorial", given.tutorial_steps()),
                ("reference", given.reference_bots() | given.solver()),
            )
            for name, text in texts.items()
        }
        by_students = Counter(mark for program in programs for mark in program.marks)
        # Here copies count once, or a few of them would look like code from the course.
        different = {program.marks for program in programs}
        by_programs = Counter(mark for marks in different for mark in marks)
        size = max(len(different), 2)
        # A mark that two programs have weighs 1, and a commoner one less.
        self._weights = {
            mark: log(1 + size / max(count, 2)) / log(1 + size / 2)
            for mark, count in by_programs.items()
        }
        self.common = {mark for one in ours if ours[one] == "tutorial" for mark in one.marks} | {
            mark
            for mark, count in by_programs.items()
            if count > max(COMMON_PROGRAMS, COMMON_SHARE * len(programs))
            or by_students[mark] > max(COMMON_STUDENTS, COMMON_SHARE * len(programs))
        }
        pairs = [*self._among(programs), *_like_ours(programs, ours)]
        # On a tie, the pair that is also alike in the code that did not count comes first.
        pairs.sort(key=lambda pair: -_overlap(pair.first.marks, pair.second.marks))
        pairs.sort(key=lambda pair: -pair.similarity)
        # Work that was repaired is here twice, under one id. The closer version stands for both.
        closest: dict[tuple[str, frozenset[str]], Pair] = {}
        for pair in pairs:
            closest.setdefault((pair.kind, frozenset((pair.first.id, pair.second.id))), pair)
        self.pairs = list(closest.values())

    def shared(self, pair: Pair) -> frozenset[int]:
        """The marks that make this pair alike."""
        marks = pair.first.marks & pair.second.marks
        return marks - self.common if pair.kind == "student" else marks

    def _among(self, programs: list[Program]) -> Iterator[Pair]:
        """Only programs that share a mark are ever compared, and all of them at once."""
        import numpy as np  # Slow to import, and a run with nothing new never gets here.

        rare = [list(program.marks - self.common) for program in programs]
        weights = [[self._weights[mark] for mark in marks] for marks in rare]
        totals = np.array([max(fsum(own), LEAST_EVIDENCE) for own in weights])
        groups = np.unique([one.group or f"\n{one.id}" for one in programs], return_inverse=True)[1]
        holders = defaultdict(list)
        for index, marks in enumerate(rare):
            for mark in marks:
                holders[mark].append(index)
        arrays = {mark: np.array(indexes) for mark, indexes in holders.items()}

        found = {}
        for index in (index for index, marks in enumerate(rare) if marks):
            others = [arrays[mark] for mark in rare[index]]
            each = np.repeat(weights[index], list(map(len, others)))
            shared = np.bincount(np.concatenate(others), each, len(programs))
            scores = np.round(shared / np.sqrt(totals * totals[index]), 3)
            scores[groups == groups[index]] = 0
            for other in np.argsort(-scores, kind="stable")[:CLOSEST].tolist():
                if scores[other] > 0:
                    found[min(index, other), max(index, other)] = float(scores[other])
        for (first, second), similarity in sorted(found.items()):
            yield Pair(programs[first], programs[second], similarity, "student")


def _like_ours(programs: list[Program], ours: dict[Program, str]) -> Iterator[Pair]:
    """Each program's closest, counting every mark alike: the whole class may have copied it."""
    for program in programs:
        scores = {other: _overlap(program.marks, other.marks) for other in ours}
        closest = max(scores, key=scores.__getitem__, default=None)
        if closest and scores[closest] >= LEAST_TO_OURS:
            yield Pair(program, closest, round(scores[closest], 3), ours[closest])


def _overlap(first: frozenset[int], second: frozenset[int]) -> float:
    sizes = max(len(first), LEAST_EVIDENCE) * max(len(second), LEAST_EVIDENCE)
    return len(first & second) / sqrt(sizes)
