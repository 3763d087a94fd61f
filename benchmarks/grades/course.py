"""The assignment, and the class that hands it in."""

import json
import re
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

# Families that differ in one letter, so that good bots lose some games too.
WORD_TEXT = """
    ABBEY BATCH BILLS BOUND BRAVE CATCH CRANE CRATE CRAVE CRAZE DADDY DILLS DITCH DOGGY DRIVE EERIE
    EIGHT FIGHT FILLS FOUND FUZZY GEESE GILLS GRACE GRADE GRAPE GRATE GRAVE HATCH HILLS HOUND JUMPY
    KILLS KNOLL LATCH LEAST LIGHT MAMMA MATCH MIGHT MILLS MOUND NIGHT ONION PATCH PILLS POUND QUEUE
    RIGHT ROUND SHADE SHAKE SHALE SHAME SHAPE SHARE SHAVE SIGHT SILLS SLATE SOUND SPEED STALE STEAL
    TALES THERE THOSE TIGHT TILLS TRACE UNCLE VIVID WATCH WILLS WORDS WOUND YACHT YOUTH ZEBRA ZONED
"""
WORDS = WORD_TEXT.split()
ATTEMPTS = 6
CHECKS = {"loads": 2, "letter": 2, "word_list": 3, "legal": 40, "adapts": 21, "last_feedback": 2}
CHECK_LINES = "\n".join(f"{check} = {points}" for check, points in CHECKS.items())

# The default points, but between fixed ends: the default end is a random bot, whose games the
# oracle cannot know. No bot here reaches these, so each win and each guess moves a score.
ASSIGNMENT = f"""\
format = 2
[game]
words = "words.txt"
[limits]
move_time = 1
[rubric.checks]
{CHECK_LINES}
[rubric.win_rate]
points = 20
full = 1
zero = 0
[rubric.mean_guesses]
points = 10
full = 2
zero = 6
"""


@dataclass
class Student:
    name: str
    sources: dict[str, str] = field(default_factory=dict)
    tags: set[str] = field(default_factory=set)
    bot_file: str = ""
    bot_class: str = ""

    def cells(self, file: str) -> list[str]:
        return self.sources[file].split("# %%\n")

    def saved(self, file: str) -> bytes:
        """The file as the student's editor saves it."""
        text = self.sources[file]
        if file.endswith(".ipynb"):
            cells = [
                {"cell_type": "code", "metadata": {}, "outputs": [], "source": cell}
                for cell in self.cells(file)
            ]
            text = json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})
        if "windows" in self.tags:
            return text.replace("\n", "\r\n").encode("utf-8-sig")
        return text.encode("cp1252" if "cp1252" in self.tags else "utf-8")

    def hand_in(self, download: Path) -> None:
        if "zip" in self.tags:
            with zipfile.ZipFile(download / f"{self.name}.zip", "w") as archive:
                for file in self.sources:
                    archive.writestr(f"homework/{file}", self.saved(file))
        else:
            (download / self.name).mkdir()
            for file in self.sources:
                (download / self.name / file).write_bytes(self.saved(file))


def read_students() -> dict[str, Student]:
    text = Path(__file__).with_name("students.txt").read_text(encoding="utf-8")
    students: dict[str, Student] = {}
    for part in text.split("\n=== ")[1:]:
        header, source = part.split("\n", 1)
        name, file, bot, tags = re.findall(r"(\w+)/(.+\.\w+)(?: bot=(\w+))?(.*)", header)[0]
        student = students.setdefault(name, Student(name))
        student.sources[file] = source + "\n"
        student.tags.update(tags.split())
        if bot:
            student.bot_file, student.bot_class = file, bot
    return students
