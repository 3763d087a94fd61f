"""Who handed in which files, by the names that Canvas, Moodle and Blackboard give them."""

import os
import re
import statistics
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile

from wordypy.classroom.platforms.listing import Entry, Listing
from wordypy.errors import InputError
from wordypy.files import decode

_CANVAS_TAIL = r"_(?:(?P<attachment>\d{1,20})_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
_CANVAS = re.compile(r"(?P<late>_(?:LATE|late))?_(?P<id>\d+)" + _CANVAS_TAIL)
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]+)" + _CANVAS_TAIL)
# What Canvas adds to the name of a file that the student has uploaded before.
_CANVAS_COPY = re.compile(r"(?:-\d{1,2}|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})+(?=\.\w+$)")
_MOODLE = re.compile(
    r"(?P<name>[^/]*?)_(?P<id>\d+)_assignsubmission_[a-z0-9]+(?:_?/|_|$)(?P<file>.*)"
)
_BLACKBOARD = re.compile(
    r"(?P<who>[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))"
)
_RECEIPT = re.compile(r"[^:\n]+: *(?P<name>.+) \((?P<id>\S+)\)")
# In a plain folder, a lone file of these kinds is the instructor's, not a student's.
_PAPERWORK = (".txt", ".csv", ".tsv", ".md", ".toml", ".json", ".yml", ".yaml", ".xls", ".xlsx")


@dataclass
class Handin:
    """What one student handed in: entries under the names that the student gave them."""

    id: str
    name: str
    platform: str = "folder"
    late: bool | None = None  # None where the download does not say.
    feedback_prefix: str = ""  # How a file's name must start for Canvas to return it.
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, entry: Entry, path: str) -> None:
        if entry.is_folder:
            return
        if any(known.path == path for known in self.entries):
            self.notes.append(f"Two files are called {path}; the later one was graded.")
            self.entries = [known for known in self.entries if known.path != path]
        self.entries.append(replace(entry, path=path))


def sort_by_student(source: Listing, known_ids: Collection[str]) -> tuple[list[Handin], list[str]]:
    """Every student's files, and a line for each file that belongs to nobody."""
    entries = _unwrapped(source)
    platform = _platform(entries)
    named = [entry for entry in entries if _platform_of(entry) == platform != "folder"]
    others = [entry for entry in entries if not _platform_of(entry) == platform != "folder"]
    if platform == "canvas":
        handins = _canvas(named, known_ids)
    else:
        handins = _moodle(named) if platform == "moodle" else _blackboard(named)
    loose, strays = _plain(others)
    for handin in loose if handins else []:
        handin.notes.append(f"These files are not named as {platform.title()} names them.")
        if any(other.id == handin.id for other in handins):
            handin.id += " (loose)"
    return handins + loose, source.left_out + strays


def _platform_of(entry: Entry) -> str:
    if _MOODLE.fullmatch(entry.path):
        return "moodle"
    if _BLACKBOARD.fullmatch(entry.path):
        return "blackboard"
    return "canvas" if _canvas_readings(entry.path) else "folder"


def _platform(entries: list[Entry]) -> str:
    """The platform that named at least half of what lies at the top level."""
    tops = list({entry.path.split("/")[0]: _platform_of(entry) for entry in entries}.values())
    likeliest = max(("moodle", "blackboard", "canvas"), key=tops.count)
    return likeliest if tops and tops.count(likeliest) * 2 >= len(tops) else "folder"


def _unwrapped(source: Listing) -> list[Entry]:
    """The entries, without the one folder that zipping or unzipping put around them all."""
    entries = source.entries
    tops = {entry.path.partition("/")[:2] for entry in entries}
    if len(tops) != 1 or not min(tops)[1] or _platform(entries) != "folder":
        return entries
    inside = [replace(entry, path=entry.path.partition("/")[2]) for entry in entries]
    inside = [entry for entry in inside if entry.path]
    return inside if source.is_zip or _platform(inside) != "folder" else entries


def _canvas_readings(path: str) -> list[re.Match[str]]:
    """Each way to read a name. In team_1_23_456_bot.py, the user could be 1 or 23."""
    top = path.split("/")[0]
    if anonymous := _CANVAS_ANONYMOUS.fullmatch(path):
        return [anonymous]
    found = (_CANVAS.fullmatch(path, start) for start, mark in enumerate(top) if mark == "_")
    readings: dict[int, re.Match[str]] = {}
    for reading in filter(None, found):
        readings.setdefault(reading.start("id"), reading)  # The first includes any _LATE.
    return list(readings.values())


def _canvas(entries: list[Entry], known_ids: Collection[str]) -> list[Handin]:
    readings = [_canvas_readings(entry.path) for entry in entries]
    plain = [ways[0] for ways in readings if len(ways) == 1]
    users = {*known_ids, *(way["id"] for way in plain)}
    # Attachments are numbered as they arrive, so those of one assignment lie close together.
    usual = statistics.median([int(way["attachment"]) for way in plain if way["attachment"]] or [0])

    def doubt(way: re.Match[str]) -> tuple[bool, bool, float]:
        distance = abs(int(way["attachment"]) - usual) if way["attachment"] and usual else 0
        return not way["late"], way["id"] not in users, distance

    handins: dict[str, Handin] = {}
    for entry, ways in zip(entries, readings, strict=True):
        way = min(ways, key=doubt)
        name = entry.path[: way.pos] or way["id"]
        handin = handins.setdefault(way["id"], Handin(way["id"], name, "canvas", bool(way["late"])))
        if way["attachment"]:
            handin.feedback_prefix = entry.path[: way.start("file")]
        handin.add(entry, way["file"] or way["entry"])
    for handin in handins.values():
        _restore_names(handin)
    return list(handins.values())


def _restore_names(handin: Handin) -> None:
    """Turn helper-1.py back into helper.py, so that `import helper` works as it did at home."""
    for index, entry in enumerate(handin.entries):
        original = _CANVAS_COPY.sub("", entry.path)
        if original == entry.path:
            continue
        if any(other.path == original for other in handin.entries):
            handin.notes.append(f"Both {original} and {entry.path} were handed in.")
        elif not any(_mentions(other, entry.path) for other in handin.entries if other != entry):
            handin.entries[index] = replace(entry, path=original)


def _mentions(entry: Entry, name: str) -> bool:
    """Does a program use this very name? Then the student chose it, not Canvas."""
    return entry.path.endswith((".py", ".ipynb")) and name in _text(entry)


def _text(entry: Entry) -> str:
    with suppress(InputError):  # Whoever reads the submission itself reports that.
        return decode(entry.read())
    return ""


def _moodle(entries: list[Entry]) -> list[Handin]:
    handins: dict[str, Handin] = {}
    for entry in entries:
        if found := _MOODLE.fullmatch(entry.path):
            name = found["name"].replace("_", " ")
            handin = handins.setdefault(found["id"], Handin(found["id"], name, "moodle"))
            handin.add(entry, found["file"] or entry.path)
    return list(handins.values())


def _blackboard(entries: list[Entry]) -> list[Handin]:
    attempts: dict[str, dict[str, list[tuple[Entry, str]]]] = defaultdict(lambda: defaultdict(list))
    for entry in entries:
        if found := _BLACKBOARD.fullmatch(entry.path):
            attempts[found["who"]][found["time"]].append((entry, found["file"]))
    # A title and a user name can both hold underscores, but the title is the same for everyone.
    columns = zip(*(who.split("_")[:-1] for who in attempts), strict=False)
    shared = takewhile(lambda column: len(set(column)) == 1, columns)
    title_length = sum(len(column[0]) + 1 for column in shared)

    handins = []
    for who, by_time in attempts.items():
        handin = Handin(who[title_length:], who[title_length:], "blackboard")
        newest = max(by_time)
        for entry, path in by_time[newest]:
            if path:
                handin.add(entry, path)
            elif (receipt := _RECEIPT.match(_text(entry))) and who.endswith("_" + receipt["id"]):
                handin.name, handin.id = receipt["name"], receipt["id"]
        if older := sorted(by_time.keys() - {newest}):
            handin.notes.append(f"Graded the attempt of {newest}, not {' or '.join(older)}.")
        handins.append(handin)
    return handins


def _plain(entries: list[Entry]) -> tuple[list[Handin], list[str]]:
    """Each file or folder at the top is a student; alice.py and alice.pdf are the same one."""
    handins: dict[str, Handin] = {}
    strays = []
    for entry in sorted(entries, key=_is_paperwork):
        top, slash, rest = entry.path.partition("/")
        name = top if slash else os.path.splitext(top)[0].removesuffix(".py")
        if _is_paperwork(entry) and name not in handins:
            strays.append(f"{entry.path}: it is not a program, and is named after no student.")
        else:
            handins.setdefault(name, Handin(name, name)).add(entry, rest or top)
    return list(handins.values()), strays


def _is_paperwork(entry: Entry) -> bool:
    path = entry.path.lower()
    return "/" not in path and path.endswith(_PAPERWORK) and not path.endswith(".py.txt")
