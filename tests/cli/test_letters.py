"""`--letters` through the commands, a starter pack and a class, as people would use them."""

# ruff: noqa: RUF001

import csv
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.helpers import ROOT
from wordypy.assignment.file import read_assignment
from wordypy.words import read_words

LISTS = {
    "german": "größe grüße maßen küste äpfel mühle blume tisch straß süßes vogel löwen",
    "turkish": "sınır sinir kitap ışıma çiçek dağcı kalın gizli ırmak ilham şeker balık",
    "greek": "λόγος ταΐζω φίλος ήλιος σώμας δάσος πόρτα νύχτα χαρτί ψωμιά ζώνες βουνό",
}
_FILTER = """
    def make_guess(self):
        return self.left[0]

    def record_guess_results(self, guess, results):
        for place, each in enumerate(results):
            self.left = [
                word
                for word in self.left
                if (word[place] == each.letter) == each.is_in_correct_place()
                and (each.letter in word) == each.is_in_word()
            ]
"""
PLAIN = f"""
class MyBot:
    def __init__(self, path):
        self.left = [line.strip().upper() for line in open(path)]
{_FILTER}"""
SUBCLASS = f"""
from wordypy import Bot

class MyBot(Bot):
    def __init__(self, path):
        super().__init__(path)
        self.left = list(self.word_list)
{_FILTER}"""
NOT_UTF_8 = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
OPTIONS = ("--words", "list.txt", "--letters", "any")


def lay_out(folder, words, bot=PLAIN):
    (folder / "list.txt").write_text("\n".join(words.split()), encoding="utf-8")
    (folder / "bot.py").write_text(bot, encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "bot"),
    [("turkish", SUBCLASS), ("german", PLAIN), ("turkish", PLAIN), ("greek", PLAIN)],
    ids=["turkish subclass", "german", "turkish", "greek"],
)
def test_a_plain_bot_passes_every_check(wordypy, tmp_path, language, bot):
    lay_out(tmp_path, LISTS[language], bot)
    checked = wordypy("check", "bot.py", *OPTIONS, env=NOT_UTF_8)
    assert checked.returncode == 0, checked.stdout + checked.stderr


@pytest.mark.slow
def test_a_bot_without_upper_still_fails_and_is_shown_why(cli, tmp_path):
    lay_out(tmp_path, LISTS["greek"], PLAIN.replace(".upper()", ""))
    checked = cli("check", "bot.py", *OPTIONS)
    assert checked.returncode == 1
    assert "lower case" in checked.stdout


@pytest.mark.parametrize(
    ("reader", "shell"),
    [
        ("open(path)", ""),
        pytest.param("Path(path).read_text().split()", "", marks=pytest.mark.slow),
        pytest.param("open(path, encoding='utf-8')", "", marks=pytest.mark.slow),
        pytest.param("open(path)", "IPython", marks=pytest.mark.slow),
    ],
)
def test_a_class_reads_its_list_in_a_process_that_is_not_utf_8(tmp_path, reader, shell):
    script = f"""
import builtins, io
from pathlib import Path
from wordypy import grade
{PLAIN.replace("open(path)", reader)}
before = open, builtins.open, io.open, Path.open
result = grade(MyBot, "list.txt", letters="any")
print(result.wins, before == (open, builtins.open, io.open, Path.open))
"""
    lay_out(tmp_path, LISTS["greek"], script)
    cell = ["-m", shell, "--no-banner", "--quick", "-c", script] if shell else ["bot.py"]
    own = {"PYTHONPATH": str(ROOT), "IPYTHONDIR": str(tmp_path / "ipython")}
    environment = os.environ | NOT_UTF_8 | own
    ran = subprocess.run(
        [sys.executable, *cell], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert ran.stdout.split()[-2:] == ["12", "True"], ran.stdout + ran.stderr


@pytest.mark.slow
def test_hint_review_play_and_a_tree(cli, tmp_path):
    lay_out(tmp_path, LISTS["turkish"])
    assert "SİNİR" in cli("hint", "sınır=G.G.G", *OPTIONS).stdout
    assert "ÇİÇEK" in cli("review", "sinir", "çiçek", "sinir", *OPTIONS).stdout

    played = cli("play", *OPTIONS, "--attempts", 12, input=LISTS["turkish"].replace(" ", "\n"))
    assert (played.returncode, "Try again" in played.stdout) == (0, False)
    assert "wordle" in cli("stats").stdout

    assert cli("solve", *OPTIONS, "--first", "sinir", "--tree", "tree.json").returncode == 0
    tree = json.loads((tmp_path / "tree.json").read_text(encoding="utf-8"))
    assert (tree["tree"][0], "--letters any" in tree["made_by"]) == ("SİNİR", True)
    graded = cli("grade", "tree.json", *OPTIONS, "--rules", tree["rules"], "--json", "-")
    assert json.loads(graded.stdout)["results"][0]["wins"] == 12


@pytest.mark.slow
def test_a_pack_and_a_class(cli, tmp_path):
    lay_out(tmp_path, LISTS["german"])
    assert cli("class", "init", "hw", *OPTIONS).returncode == 0
    game, notes = read_assignment(tmp_path / "hw").options.load()
    assert (game.words, notes) == (read_words(tmp_path / "list.txt", letters="any").words, [])
    with zipfile.ZipFile(tmp_path / "hw/starter-pack.zip") as pack:
        assert 'encoding="utf-8"' in pack.read("handout.md").decode()
        assert tuple(pack.read("words.txt").decode().split()) == game.words

    (tmp_path / "in").mkdir()
    (tmp_path / "in/ana.py").write_text(PLAIN)
    (tmp_path / "in/ben.py").write_text(SUBCLASS)
    graded = cli("class", "grade", "in", "--assignment", "hw/assignment.toml", "--out", "out")
    assert graded.returncode == 0, graded.stderr
    sheet = tmp_path / "out/grades.csv"
    rows = list(csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines()))
    assert [float(row["win_rate"]) for row in rows] == [1, 1]
    assert rows[0]["score"] == rows[1]["score"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "encoding"),
    [
        ("dict/spanish", "utf-8"),
        ("dict/ngerman", "utf-8"),
        ("dict/french", "utf-8"),
        ("hunspell/ru_RU.dic", "utf-8"),
        ("hunspell/tr_TR.dic", "utf-8"),
        ("hunspell/el_GR.dic", "iso8859-7"),
    ],
)
def test_a_real_list_loses_no_word_and_a_plain_bot_plays_it(cli, tmp_path, source, encoding):
    if not (path := Path("/usr/share", source)).exists():
        pytest.skip(f"{path} is not installed")
    entries = (line.partition("/")[0] for line in path.read_text(encoding).splitlines())
    words = {word for word in entries if len(word) == 5 and word.isalpha() and word.islower()}
    lay_out(tmp_path, " ".join(sorted(words)))
    kept = read_words(tmp_path / "list.txt", letters="any")
    assert {kept.alphabet.normalise(word) for word in words} == set(kept.words)
    # Only words that differ in a mark which has no capital may fall together.
    assert len(kept.words) == len({word.replace("ΐ", "ϊ").replace("ΰ", "ϋ") for word in words})
    assert kept.alphabet.dotted == ("tr_TR" in source)

    graded = cli("grade", "bot.py", *OPTIONS, "--sample", 20, "--attempts", 40, "--json", "-")
    assert json.loads(graded.stdout)["results"][0]["wins"] == 20
