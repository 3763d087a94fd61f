"""Bots that are told their feedback as a picture."""

import base64
import io
import json
import subprocess
import sys
import zipfile
from dataclasses import asdict, replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image

import wordypy
from benchmarks.pictures import READING
from tests.helpers import ROOT, some_words, write_words
from tests.submissions import (
    FEW_WORDS,
    LETTER,
    bot_source,
    games,
    grade_bot,
    grade_files,
    notebook,
    reasons,
    settings_for,
    submission,
)
from wordypy import DisplaySpecification, GameEngine
from wordypy.assignment.file import default_assignment, read_assignment
from wordypy.assignment.pack import build_pack
from wordypy.assignment.writing import assignment_files
from wordypy.classroom.autograder import build_autograder
from wordypy.classroom.record.records import from_json
from wordypy.classroom.record.saved_results import SavedResults
from wordypy.evaluation.evaluate import check_bot, evaluate
from wordypy.evaluation.scoring import expected_score
from wordypy.execution.copies.snapshot import Copier
from wordypy.games import word_game
from wordypy.grading.evidence import Evidence
from wordypy.grading.picture_checks import process_image, tuple_to_str
from wordypy.grading.results import Checks, Result
from wordypy.grading.settings import Settings
from wordypy.interfaces import interface_of
from wordypy.interfaces.picture import draw
from wordypy.interfaces.picture_contract import rows
from wordypy.options import GameOptions
from wordypy.submissions.reference import reference_class

LETTER_BOT = bot_source()
BOT = LETTER + bot_source(
    init="self.spec = display_spec",
    record="self.last = results\nresults = self._process_image(guess, results)",
    bottom="#",
).replace("path):", "path, display_spec):", 1).replace("\n#\n", READING)
CENTRE = BOT.replace("step + 3, 3", "step + 40, 40")
PASTED = """
from PIL import Image, ImageDraw, ImageFont
class DisplaySpecification:
    block_width = block_height = 80
    space_between_letters, margin = 5, 3
    font = ImageFont.truetype("Roboto-Bold.ttf", 50)
class GameEngine:
    def __init__(self, display_spec=None):
        self.picture = Image.new("RGB", (420, 80))
        ImageDraw.Draw(self.picture).text((0, 0), "A", font=DisplaySpecification.font)
display(GameEngine().picture)
"""


def checked(source, **limits):
    checks = check_bot(submission(source), settings_for(some_words(12), **limits))
    return checks, {check.code: check for check in checks.checks}


def picture_of(text):
    return Image.open(io.BytesIO(base64.b64decode(text)))


def test_the_picture_is_the_courses():
    picture = draw("HELLO", "GY..G")
    assert (picture.mode, picture.size) == ("RGB", (420, 80))
    blue, maize, grey, white = (0, 39, 76), (255, 203, 5), (211, 211, 211), (255, 255, 255)
    for place, colour in enumerate([blue, maize, grey, grey, blue]):
        assert (
            picture.getpixel((85 * place, 0)) == picture.getpixel((85 * place + 79, 79)) == colour
        )
    assert picture.getpixel((80, 40)) == picture.getpixel((84, 40)) == white
    assert white in [colour for _, colour in picture.crop((20, 20, 60, 60)).getcolors()]
    picture.paste("red", (0, 0, 420, 80))
    assert draw("HELLO", "GY..G").getpixel((0, 0)) == blue


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ("path, display_spec", "picture"),
        ("path, display_spec=None", "picture"),
        ("path, *, displaySpec", "picture"),
        ("path, display", "picture"),
        ("path, display=False", "letters"),
        ("path, special_words=()", "letters"),
    ],
)
def test_the_constructor_says_which_feedback_a_bot_gets(parameters, expected):
    names = {}
    exec(f"class Bot:\n def __init__(self, {parameters}): pass", names)
    assert interface_of(names["Bot"]).name == expected


@pytest.mark.parametrize(
    "copy", [None, *(pytest.param(way, marks=pytest.mark.slow) for way in ("deepcopy", "fork"))]
)
def test_twins_play_the_same_games(copy):
    def drawing(source):
        return "import random\n" + source.replace("self.words[0]", "random.choice(self.words)")

    result = grade_files(drawing(BOT), FEW_WORDS[:8], seed=3, copy=copy)
    assert games(result) == games(grade_files(drawing(LETTER_BOT), FEW_WORDS[:8], seed=3))
    assert (result.wins, result.doubts, result.messages) == (8, [], [])


def test_the_reference_bot_is_the_twin_of_consistent():
    picture, twin = (reference_class(name, "letter") for name in ("picture", "consistent"))
    assert games(grade_bot(picture, settings_for())) == games(grade_bot(twin, settings_for()))
    checks = check_bot(picture, settings_for())
    assert [check.status for check in checks.checks] == ["passed"] * 9


def test_the_engine_draws_as_the_bot_was_told_it_would():
    spec = DisplaySpecification(30, 20, 1, "#008000", "#808000", "#404040")
    bot = reference_class("picture", "letter")(None, spec)
    assert GameEngine(attempts=20).play(bot, target_word="doggy").won


def test_a_kept_picture_and_specification_are_put_back_exactly():
    bot = wordypy.PictureBot()
    bot.last = draw("CRANE", "G.Y..")
    before = bot.last.tobytes()
    snapshot = Copier(type(bot)).take([bot], most=600)
    assert not snapshot.obstacle
    bot.last.putpixel((1, 1), (1, 2, 3))
    bot.last.putalpha(7)
    bot.display_spec.block_width = 1
    snapshot.restore()
    assert (bot.last.tobytes(), bot.display_spec) == (before, DisplaySpecification())


@pytest.mark.slow
def test_the_courses_notebook_loads_as_it_is():
    bot = BOT.replace("step + 3, 3", "step + 3, self.spec.margin").replace(
        "    def _tuple_to_str(self, ", "    @staticmethod\n    def _tuple_to_str("
    )
    checks, found = checked({"a2.ipynb": notebook(PASTED, bot)})
    assert [check.status for check in found.values()] == ["passed"] * 9
    assert (checks.messages, checks.doubts) == ([], [])


@pytest.mark.slow
def test_a_letter_bot_has_six_checks_and_never_imports_pillow(tmp_path):
    guess = "assert 'PIL' not in sys.modules"
    (tmp_path / "bot.py").write_text(bot_source(top="import sys", guess=guess))
    write_words(tmp_path / "few.txt", some_words(12))
    code = (
        "import sys, wordypy; found = wordypy.check('bot.py', 'few.txt'); found._repr_html_();"
        f"assert found.passed and len(found.checks) == 6; {guess}"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


def test_every_letter_is_shown_in_every_colour_and_place():
    shown = {each for row in rows("ABCDEFÑ", 5) for each in zip(range(5), *row, strict=True)}
    assert len(shown) == 7 * 3 * 5


@pytest.mark.slow
def test_a_bot_that_hits_the_letter_is_shown_the_pixel():
    checks, found = checked(CENTRE)
    misread = found["process_image"].misread
    assert (misread.pixel[0] % 85, misread.pixel[1]) == (40, 40)
    assert misread.read != misread.pattern
    assert "on the letter" in found["process_image"].reason
    assert (255, 0, 0) in [colour for _, colour in picture_of(misread.png).getcolors(9999)]
    assert [found[code].status for code in ("tuple_to_str", "other_display")] == [
        "passed",
        "skipped",
    ]
    assert [(cause.code, cause.source) for cause in checks.causes] == [
        ("misread", "colour = self._tuple_to_str(image.getpixel((place * step + 40, 40)))")
    ]
    assert from_json(Checks, json.loads(json.dumps(asdict(checks)))) == checks


SAMPLE = "image.getpixel((place * step + 3, 3))"
MISTAKES = {
    "forgets the gaps": (
        SAMPLE,
        "image.load()[place * 80 + 3, 3]",
        "x = 83, y = 3, which is in the gap",
    ),
    "crops": (SAMPLE, "image.crop((place * 85, 0, 420, 80)).getpixel((40, 40))", "on the letter"),
    "one tile for all": ("place * step + 3", "3", "which is in tile 1"),
    "returns early": ("        return letters", "            return letters[:1]", "1 of the 5"),
    "omits the #": ('"#%02X', '"%02X', "returned '00274C', and not '#00274C'"),
    "keeps alpha": ("pixel[:3]", "pixel", "_tuple_to_str((0, 39, 76, 255)) failed"),
    "one argument": ("image(self, guess, image)", "image(self, image)", "TypeError"),
    "no helper": ("_tuple_to_str", "hex_of", "no method `_tuple_to_str`"),
}


@pytest.mark.slow
@pytest.mark.parametrize(("old", "new", "told"), MISTAKES.values(), ids=MISTAKES)
def test_each_mistake_is_named(old, new, told):
    nothing = Result.of("bot", "graded", [])
    evidence = Evidence(submission(BOT.replace(old, new)), settings_for(), nothing, nothing, [])
    assert told in (tuple_to_str(evidence).reason or process_image(evidence).reason)


@pytest.mark.slow
def test_other_sizes_are_no_requirement():
    checks, found = checked(BOT.replace("place * step", "place * 85"))
    assert (found["other_display"].status, checks.passed) == ("failed", True)


BOTH = {
    "one name": LETTER_BOT + BOT,
    "one name, the picture bot first": {"a.ipynb": notebook(BOT, LETTER_BOT)},
    "one name, known by a class attribute": LETTER_BOT
    + BOT.replace("display_spec", "look").replace("def _process_image", "def read")
    + "    _process_image = read",
    "two folders": {"A1/bot.py": LETTER_BOT, "A2/bot.py": BOT},
}


@pytest.mark.slow
@pytest.mark.parametrize("files", BOTH.values(), ids=BOTH)
@pytest.mark.parametrize("feedback", ["picture", "letters", None])
def test_the_assignment_decides_between_two_kinds(files, feedback):
    result = grade_files(files, FEW_WORDS[:3], feedback=feedback)
    assert (result.wins, result.feedback) == (3, feedback or "letters")
    assert bool(result.doubts) == (feedback is None)


@pytest.mark.slow
def test_a_picture_bot_may_build_on_a_letter_bot():
    source = f"""{LETTER}{LETTER_BOT}
class Seeing(Bot):
    def __init__(self, path, display_spec):
        super().__init__(path)
        self.spec = display_spec

    def record_guess_results(self, guess, image):
        super().record_guess_results(guess, self._process_image(guess, image))
{READING}"""
    for feedback, name in (("picture", "Seeing"), ("letters", "Bot")):
        result = grade_files(source, FEW_WORDS[:3], feedback=feedback)
        assert (result.wins, result.bot["class"]) == (3, name)


def test_a_bot_of_the_other_kind_is_told_so():
    assert "this assignment gives a picture" in reasons(grade_files(LETTER_BOT, feedback="picture"))
    assert "gives a list of Letters" in reasons(grade_files(BOT, feedback="letters"))
    assert "the match game has none" in reasons(grade_files(BOT, FEW_WORDS, "match"))


@pytest.mark.parametrize("version", [1, 2])
def test_the_rubric_of_a_picture_assignment(tmp_path, version):
    file = tmp_path / "assignment.toml"
    file.write_text(f'format = {version}\n[game]\nfeedback = "picture"')
    assignment = read_assignment(file)
    points = assignment.rubric.checks
    assert (assignment.rubric.total, points["process_image"], points["other_display"]) == (
        100,
        10,
        0,
    )
    for name, content in assignment_files(assignment).items():
        (tmp_path / name).write_bytes(content)
    again = read_assignment(file)
    assert (again.rubric, again.limits) == (assignment.rubric, assignment.limits)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ('[game]\nfeedback = "pictures"', "picture"),
        ('[game]\nfeedback = "picture"\nrules = "match"', "has no Letters or pictures"),
        ("[rubric.checks]\nprocess_image = 100", 'needs feedback = "picture"'),
    ],
)
def test_a_wrong_setting_is_refused(tmp_path, text, told):
    (tmp_path / "assignment.toml").write_text(text)
    with pytest.raises(wordypy.WordyPyError, match=told):
        read_assignment(tmp_path)


def test_a_picture_assignment_has_saved_results_of_its_own():
    work = SimpleNamespace(key="one upload")
    kinds = (default_assignment(None, each) for each in (None, "letters", "picture"))
    assert len({SavedResults(None, each.settings()).key(work) for each in kinds}) == 3


@pytest.mark.slow
def test_the_pack_and_the_autograder_install_pillow_and_the_starter_earns_little(tmp_path):
    options = GameOptions(words=write_words(tmp_path / "few.txt", some_words(30)))
    assignment = default_assignment(options, "picture")
    pack = zipfile.ZipFile(io.BytesIO(build_pack(assignment, tmp_path)))
    assert b"Pillow>=10.1" in pack.read("requirements.txt")
    assert b'\\"Pillow>=10.1\\"' in pack.read("my_bot.ipynb")
    assert b"_process_image(guess, image)" in pack.read("handout.md")
    autograder = zipfile.ZipFile(io.BytesIO(build_autograder(assignment, 0, 10)))
    assert b"'Pillow>=10.1'" in autograder.read("setup.sh")
    settings = replace(assignment.settings(), diagnose=False)
    for source, (least, most) in ((pack.read("my_bot.py"), (2, 25)), (BOT, (90, 100))):
        score = expected_score(assignment.rubric, settings, evaluate(submission(source), settings))
        assert least <= score.points <= most
        assert sum(line.max_points for line in score.lines) == 100


@pytest.mark.slow
def test_words_beyond_a_to_z():
    game = word_game("wordypy", ["ДОМИК", "ДОЖДЬ", "ШКОЛА", "КНИГА"])
    assert grade_bot(submission(BOT), replace(Settings(game), diagnose=False)).wins == 4


@pytest.mark.slow
def test_a_notebook_shows_the_pictures(tmp_path):
    words = write_words(tmp_path / "few.txt", some_words(12))
    replayed = wordypy.replay("picture", some_words(12)[5], words)
    assert replayed._repr_html_().count("data:image/png") == len(replayed.play.guesses)
    (tmp_path / "bot.py").write_text(CENTRE)
    page = wordypy.check(tmp_path / "bot.py", words)._repr_html_()
    assert "data:image/png" in page and "marked in red" in page


def test_replay_saves_the_pictures(wordypy, tmp_path):
    write_words(tmp_path / "few.txt", ["CRANE"])
    run = wordypy("replay", "picture", "crane", "--words", "few.txt", "--pictures", "seen")
    assert run.returncode == 0
    saved = Image.open(tmp_path / "seen/CRANE-1-CRANE.png")
    assert saved.tobytes() == draw("CRANE", "GGGGG").tobytes()


@pytest.mark.slow
def test_without_pillow_a_class_is_not_graded_until_it_is_installed(tmp_path):
    packages = tmp_path / "site-packages"
    packages.mkdir()
    installed = list(Path(Image.__file__).parent.parent.iterdir())
    pillow = [path for path in installed if path.name.lower().startswith("pil")]
    for path in (path for path in installed if path not in pillow):
        (packages / path.name).symlink_to(path)
    write_words(tmp_path / "few.txt", some_words(12))
    (tmp_path / "assignment.toml").write_text('format = 2\n[game]\nwords = "few.txt"')
    (tmp_path / "in").mkdir()
    for name, source in {"ann": LETTER_BOT, "bob": PASTED + CENTRE}.items():
        (tmp_path / "in" / f"{name}.py").write_text(source)

    def run(*arguments, path=packages):
        code = (
            f"import sys; sys.path += {[str(ROOT), str(path)]}; import wordypy.cli as c; c.main()"
        )
        command = [sys.executable, "-S", "-c", code, *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    alone = run("grade", "in/bob.py")
    assert alone.returncode == 3 and 'pip install "Pillow>=10.1"' in alone.stderr
    command = ["class", "grade", "in", "--assignment", "assignment.toml", "--out", "out"]
    command.append("--unconfined")  # A sandbox does not follow those links.
    assert "Pillow" in run(*command, "--jobs", "1").stderr
    ann, bob = (tmp_path / "out/grades.csv").read_text().splitlines()[1:]
    assert ",graded," in ann and ",not_graded," in bob
    assert run(*command, "--jobs", "1", path=pillow[0].parent).returncode == 0
    [page] = (tmp_path / "out").rglob("feedback/bob*.html")
    assert "data:image/png" in page.read_text("utf-8")
