"""Small bots, downloads and rosters, as the tests of this folder hand them in."""

import csv
import io
import zipfile
from pathlib import Path

import pytest

from tests.helpers import some_words
from wordypy.classroom.record.gradebook import Gradebook
from wordypy.classroom.record.store import Store
from wordypy.cli import main

WORDS = some_words(40)
# For modules that use the `graded` class, so that only one worker has to grade it.
SHARES_THE_CLASS = pytest.mark.xdist_group("classroom")

# Keeps the words that fit all the feedback, and guesses the first.
GOOD = """
from wordypy import Bot

class MyBot(Bot):
    def make_guess(self):
        return self.word_list[0]

    def record_guess_results(self, guess, results):
        for place, told in enumerate(results):
            self.word_list = [
                word for word in self.word_list
                if (word[place] == told.letter) == told.in_correct_place
                and (told.letter in word) == told.in_word
            ]
"""
RANDOM = "import random" + GOOD.replace("self.word_list[0]", "random.choice(self.word_list)")
# Meets the written requirements and no more.
GREENS_ONLY = """
from wordypy import Bot

class MyBot(Bot):
    def make_guess(self):
        return self.word_list[0]

    def record_guess_results(self, guess, results):
        self.word_list = [
            word for word in self.word_list
            if word != guess
            and all(a == b.letter for a, b in zip(word, results) if b.in_correct_place)
        ]
"""
CONSTANT = """
from wordypy import Bot

class MyBot(Bot):
    def make_guess(self):
        return self.word_list[0]
"""
# Never looks at the feedback.
BLIND = CONSTANT.replace("self.word_list[0]", "self.word_list.pop()")
SLIPS = GOOD.replace("return ", "assert self.word_list[0][0] != 'W'; return ")
BROKEN = "class MyBot(:\n"

CANVAS_ROSTER = """\
Student,ID,SIS User ID,SIS Login ID,Section,Essay (70),WordyPy (71),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,50.00,(read only)
"Núñez, José",101,S1,jnunez,Morning,9.00,,90
"=2+5, Eve",102,S2,eve,Morning,8.00,,80
"Lee, Bo",103,S3,blee,Evening,7.00,,70
"Absent, Al",104,S4,aabsent,Evening,,,
"Student, Test",999,,abc123,Morning,,,
"""
MOODLE_WORKSHEET = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 11,José Núñez,jn@example.org,Submitted for grading,,10.00,Yes,\
"Monday, 2 March 2026, 9:05 AM",-,
Participant 12,=Eve Adams,eve@example.org,Submitted for grading - 2 hours late,,10.00,Yes,\
"Monday, 2 March 2026, 11:05 PM",-,
Participant 13,Al Absent,al@example.org,No submission,4.00,10.00,Yes,-,\
"Tuesday, 3 March 2026, 8:00 AM",- on paper
"""
GERMAN_WORKSHEET = """\
ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,\
Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar
Teilnehmer/in11,José Núñez,jn@example.org,Zur Bewertung abgegeben,,"10,00",Ja,\
"Montag, 2. März 2026, 09:05",-,
Teilnehmer/in13,Al Absent,al@example.org,Keine Abgabe,,"10,00",Ja,-,-,
"""


def run_class(*arguments):
    """Run `wordypy class` in this process, and return its status."""
    with pytest.raises(SystemExit) as stop:
        main(["class", *map(str, arguments)])
    return stop.value.code


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def write_folder(folder, files):
    for name, content in files.items():
        write(folder / name, content)
    return folder


def write_assignment(folder, more=""):
    write(folder / "words.txt", "\n".join(WORDS))
    return write(folder / "assignment.toml", f'format = 1\n[game]\nwords = "words.txt"\n{more}')


def read_table(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def read_grades(out):
    return {row["id"]: row for row in read_table(out / "grades.csv")}


def saved_results(out):
    """Each final result as text. One that is played again differs, in the seconds that it took."""
    store = Store(Path(out))
    if store.register() is None:
        return {}
    final = {key: each for key, each in store.record.results.all().items() if each.checks}
    return {key: repr(each) for key, each in (final | store.record.references.all()).items()}


def forget_results(out, *students):
    gradebook = Gradebook(out)
    for who in students:
        gradebook.record.results.delete(gradebook.results.key(gradebook.find(who).work))


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
