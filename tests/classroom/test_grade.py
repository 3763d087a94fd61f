"""`class grade`: every student gets a row, and nothing is played twice."""

import pickle
import re
import sys
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path

import pytest

from tests.classroom import classes
from tests.classroom.classes import read_grades, saved_results, write, write_folder, zipped
from tests.helpers import WORDS
from wordypy.classroom import running
from wordypy.classroom.intake.taking_in import take_in
from wordypy.classroom.pages.concerns import concerns
from wordypy.classroom.pages.feedback import advice_text, feedback_page, points_text
from wordypy.classroom.pages.reports import publish_overview
from wordypy.classroom.record.gradebook import Gradebook
from wordypy.classroom.record.store import Store
from wordypy.diagnosis.causes import CAUSE_TITLES
from wordypy.evaluation.events import Finished
from wordypy.evaluation.workers import Processes
from wordypy.grading.results import Cause
from wordypy.options import GameOptions

pytestmark = classes.SHARES_THE_CLASS
AGAIN = ("grade", "submissions.zip", "--out", "out", "--assignment", "assignment.toml")


def test_grades_csv(graded):
    grades = read_grades(graded)
    released = "id,name,score,max_score,win_rate,mean_guesses,status,late"
    assert ",".join(grades["101"]).startswith(released + ",doubts,section,group,")
    assert grades["101"]["doubts"] == ""
    assert [(row["name"], row["status"], row["late"]) for row in grades.values()] == [
        ("'=2+5, Eve", "graded", "yes"),
        ("Absent, Al", "missing", ""),
        ("Lee, Bo", "not_loaded", "no"),
        ("Núñez, José", "graded", "no"),
    ]
    assert [grades[who]["score"] for who in ("101", "103", "104")] == ["100", "0", ""]
    assert (grades["102"]["win_rate"], grades["102"]["mean_guesses"]) == ("0.025", "1")
    assert 0 < float(grades["102"]["score"]) < 50


def test_the_pages(graded):
    page = (graded / "class.html").read_text(encoding="utf-8")
    for expected in ("Did not load", "Handed in nothing", "notes.txt", "Repeated a guess"):
        assert expected in page
    links = set(re.findall(r'href="(feedback/.*?)"', page))
    assert links == {f"feedback/{who}.html" for who in (101, 102, 103, 104)}
    assert "bot.py" in (graded / "feedback/103.html").read_text(encoding="utf-8")
    assert "100 of 100 points" in (graded / "feedback/101.html").read_text(encoding="utf-8")


def test_a_page_for_a_private_list_shows_no_game(graded):
    gradebook = Gradebook(graded)
    grade, game = gradebook.find("102"), gradebook.settings.game
    # A cause quotes a game too, but always one on the public list.
    result = replace(grade.result, messages=["SAID-BY-THE-BOT"], causes=[])
    grade = replace(grade, result=result, checks=replace(grade.checks, causes=[]))
    private = replace(gradebook.assignment, options=GameOptions())
    for telling in ("SAID-BY-THE-BOT", grade.result.plays[0].target):
        assert telling in feedback_page(grade, gradebook.assignment, game)
        assert telling not in feedback_page(grade, private, game)


def test_a_second_run_plays_nothing_and_remembers_its_settings(graded, run):
    before = saved_results(graded), (graded / "grades.csv").read_bytes()
    printed = run("grade", "submissions.zip", "--out", "out")
    assert (saved_results(graded), (graded / "grades.csv").read_bytes()) == before
    assert "notes.txt" in printed
    assert "Lee, Bo (103): 0 of 100, with 100 at stake\n    Did not load" in printed


def test_an_edit_that_the_saved_copies_lack_is_named(graded, run):
    assert "has changed" not in run(*AGAIN, "--roster", "roster.csv")
    classes.write_assignment(Path(), "[rubric.manual]\nstyle = 5")
    write(Path("roster.csv"), classes.CANVAS_ROSTER.replace("Evening", "Night"))
    for command in (AGAIN[:4], ("export", "out", "--to", "canvas")):
        changed = re.findall(r"(\w+\.\w+) has changed", run(*command))
        assert changed == ["assignment.toml", "roster.csv"]


def test_a_rubric_change_rescores_without_playing(graded, run):
    before = saved_results(graded)
    rubric = "[rubric]\ntotal = 50\nchecks.loads = 10\nwin_rate = {points = 40, full = 1}"
    classes.write_assignment(Path(), rubric)
    run(*AGAIN)
    assert saved_results(graded) == before
    assert [read_grades(graded)["102"][key] for key in ("score", "max_score")] == ["11", "50"]


@pytest.mark.parametrize(
    "change",
    [
        "attempts = 1",
        "sample = 9",
        "[limits]\nmove_time = 9",
        "[submission]\nrequire_letter = true",
        "[limits]\nunplayed = 'estimated'",
        pytest.param("[tests]\nhidden = 'own.py'", marks=pytest.mark.slow),
        "",
    ],
)
def test_a_result_under_other_settings_is_not_reused(graded, change):
    write(Path("own.py"), "def test_nothing(games): pass")
    file = classes.write_assignment(Path(), change)
    take_in(Store(graded), [Path("submissions.zip")], file, None, None, print)
    statuses = [grade.status for grade in Gradebook(graded).grades()]
    assert statuses.count("not_graded") == (3 if change else 0)


@pytest.mark.slow
def test_a_resubmission_regrades_that_student_alone(graded, run, resubmit):
    before = saved_results(graded)
    resubmit(classes.GREENS_ONLY)
    assert "Grading 1 submission." in run(*AGAIN)
    assert len(saved_results(graded).items() - before.items()) == 1
    # By default, meeting the written requirements is a pass.
    assert float(read_grades(graded)["103"]["score"]) >= 70


@pytest.mark.slow
@pytest.mark.parametrize("good_steps", [0, 1])
def test_a_failure_of_the_machine_is_no_zero_and_is_tried_again(
    graded, run, monkeypatch, good_steps
):
    def submit(workers, *job, submit=Processes.submit):
        if classes.CONSTANT.encode() in pickle.dumps(job):
            sent.append(job)
            if sent[good_steps:]:
                failed = Future()
                failed.set_exception(OSError(28, "No space left on device"))
                return failed
        return submit(workers, *job)

    before, sent = read_grades(graded), []
    classes.forget_results(graded, "102", "103")
    with monkeypatch.context() as patch:
        patch.setattr(Processes, "submit", submit)
        assert "No space left" in run(*AGAIN, "--jobs", 1, status=3)
    after = read_grades(graded)
    assert (after["102"]["status"], after["102"]["score"]) == ("not_graded", "")
    assert after["103"] == before["103"]

    assert "Grading 1 submission." in run(*AGAIN)
    assert read_grades(graded) == before


@pytest.mark.slow
def test_a_stopped_run_shows_the_first_games_to_the_instructor_and_gives_no_score(
    graded, run, monkeypatch
):
    def stopped_early(*arguments, schedule=running.schedule, **options):
        for event in schedule(*arguments, **options):
            if not isinstance(event, Finished) or event.findings.result.status == "not_loaded":
                yield event
        raise KeyboardInterrupt

    before = read_grades(graded)
    classes.forget_results(graded, "101", "102", "103")
    with monkeypatch.context() as patch:
        patch.setattr(running, "schedule", stopped_early)
        run(*AGAIN, "--jobs", 1, status=130)
    rows, page = read_grades(graded), (graded / "class.html").read_text(encoding="utf-8")
    assert (rows["101"]["status"], rows["103"]["status"]) == ("provisional", "not_loaded")
    assert "(provisional)" in page
    assert "Did not load" in page

    gradebook = Gradebook(graded)
    grade, assignment = gradebook.find("101"), gradebook.assignment
    assert [(rows[who]["score"], rows[who]["automatic"]) for who in ("101", "102")] == [
        ("", "")
    ] * 2
    assert rows["101"]["win_rate"] == "1"
    assert "100.0%" in page
    assert "provisional" in run("export", "out", "--to", "canvas", status=2)
    assert "No score" in feedback_page(grade, assignment, gradebook.settings.game)
    assert points_text(grade, assignment)[0] == "Score: none of 100."
    run(*AGAIN)
    assert read_grades(graded) == before
    assert all(saved.checks for saved in gradebook.record.results.all().values())


def test_doubts_head_an_entry_and_are_a_column(graded):
    gradebook = Gradebook(graded)
    grade = gradebook.find("103")
    doubting = replace(grade.result, doubts=["=A cell was\ncut off."])
    publish_overview(gradebook, [replace(grade, result=doubting)])
    assert read_grades(graded)["103"]["doubts"] == "'=A cell was cut off."
    page = (graded / "class.html").read_text(encoding="utf-8")
    assert page.index("cut off.") < page.index("Did not load")


def test_a_bot_that_only_lost_points_is_listed_after_those_in_doubt(graded):
    gradebook = Gradebook(graded)
    eve, lee = gradebook.find("102"), gradebook.find("103")
    grades = [replace(eve, result=replace(eve.result, losses={"crash": 39})), lee]
    assert list(concerns(grades, gradebook.assignment)) == ["103", "102"]
    publish_overview(gradebook, grades)
    page = (graded / "class.html").read_text(encoding="utf-8")
    assert page.index("Did not load") < page.index("without doubt") < page.index("Crashed in 97.5%")


def test_causes_lead_the_feedback_and_are_counted(graded):
    gradebook = Gradebook(graded)
    grade, game = gradebook.find("102"), gradebook.settings.game
    code, title = next(iter(CAUSE_TITLES.items()))
    cause = Cause("bot.py", None, 6, "It keeps <ABBEY>.", code, "return self.word_list[0]")
    grade = replace(grade, result=replace(grade.result, causes=[cause, cause]))
    private = replace(gradebook.assignment, options=GameOptions())
    page = feedback_page(grade, private, game)
    assert page.index("It keeps &lt;ABBEY&gt;.") < page.index("Next step")
    assert "bot.py, line 6" in advice_text(grade, private)
    assert "ABBEY" not in feedback_page(grade, replace(private, shows_causes=False), game)
    publish_overview(gradebook, [grade, grade])
    page = (graded / "class.html").read_text(encoding="utf-8")
    assert re.search(rf'>{title}<.*?class="number">(\d+)', page, re.DOTALL)[1] == "2"


def test_a_feedback_page_names_the_bot_explains_its_terms_and_gives_a_next_step(graded):
    pages = {path.stem: path.read_text(encoding="utf-8") for path in graded.glob("feedback/*")}
    for expected in ("MyBot in my_bot.py", "words that fit every clue", "margin of error"):
        assert expected in pages["101"] and expected not in pages["103"]
    assert all("Next step" in page for page in pages.values())

    gradebook = Gradebook(graded)
    grade, private = gradebook.find("101"), replace(gradebook.assignment, options=GameOptions())
    crashing = replace(grade, result=replace(grade.result, losses={"crash": 1}))
    assert "Run <code" in feedback_page(crashing, private, gradebook.settings.game)


def test_an_estimate_is_not_worded_as_lost_games(graded):
    gradebook = Gradebook(graded)
    grade, assignment = gradebook.find("101"), gradebook.assignment
    figures = {"distribution": {3: 10}, "losses": {"unplayed": 30}, "estimated": True}
    grade = replace(grade, result=replace(grade.result, **figures))
    page = feedback_page(grade, assignment, gradebook.settings.game)
    assert "Your bot won 10 of 10 games" in page
    for text in (page, str(points_text(grade, assignment)) + advice_text(grade, assignment)):
        assert "10 of the 40 games" in text
        assert "as lost" not in text
        assert "Not played" not in text


@pytest.mark.slow
def test_a_bad_scheduler_address_gets_one_line(graded, run):
    pytest.importorskip("distributed", reason="needs the cluster extra")
    roster = ("--roster", "roster.csv")
    (line,) = run(*AGAIN, *roster, "--scheduler", "no://x", status=2).splitlines()
    assert "Cannot reach a Dask scheduler" in line


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("nowhere.zip", "--out", "new"), "does not exist"),
        (("roster.csv", "--out", "new"), "neither a folder nor a whole zip"),
        (("empty", "--out", "new"), "holds no submissions"),
        (("empty", "--out", "empty"), "a folder of their own"),
        (("submissions.zip", "--out", "mine"), "Will not overwrite"),
        (("submissions.zip", "--out", "words.txt"), "Cannot make"),
        (("submissions.zip", "--out", "out", "--seed", 8), "another seed"),
        (("submissions.zip", "--out", "out", "--roster", "mine/grades.csv"), "Nobody in"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(graded, run, arguments, complaint):
    Path("empty").mkdir()
    write(Path("mine/grades.csv"), "id,name\n1,Someone Else\n")
    before = {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}
    assert complaint in run("grade", *arguments, status=2).splitlines()[-1]
    assert {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")} == before


def test_two_commands_cannot_write_to_one_folder(graded, run):
    with Store(graded).locked():
        assert "Another wordypy command" in run(*AGAIN, status=2)


@pytest.mark.slow
def test_awkward_submissions_each_get_a_true_row(tmp_path, run):
    borrower = "from wordypy.bots.first_bot import FirstBot\nclass MyBot(FirstBot): pass"
    download = {
        "<b>al.py": classes.GOOD,
        "twin.py": classes.GOOD,
        "empty/": "",
        "damaged.zip": "not a zip",
        "borrower.py": borrower,
        "looper.py": classes.GOOD.replace("return", "while True: pass\n        return"),
        "garbled.py": "THE-DOWNLOAD-GOES-BAD-HERE",
    }
    source = write(tmp_path / "c.zip", zipped(download).replace(b"GOES-BAD", b"goes-bad"))
    assignment = classes.write_assignment(tmp_path, "[limits]\nload_time = 0.5\ntime = 2")
    out = tmp_path / "out"
    printed = run("grade", source, "--out", out, "--assignment", assignment, status=3)

    grades = read_grades(out)
    assert {who: grades[who]["score"] for who in ("empty", "damaged", "borrower", "garbled")} == {
        "empty": "0",
        "damaged": "0",
        "borrower": "0",
        "garbled": "",
    }
    assert grades["garbled"]["status"] == "not_graded"
    assert grades["looper"]["win_rate"] == "0"
    assert grades["twin"]["score"] == grades["<b>al"]["score"] != ""
    assert re.search("twin: .*\n    Handed in the same files as <b>al.", printed)
    assert len(list(out.glob("feedback/*.html"))) == len(download)
    assert not any("<b>al" in page.read_text(encoding="utf-8") for page in out.rglob("*.html"))
    assert Gradebook(out).register.seed >= 2**64


@pytest.mark.slow
def test_a_private_list_stays_out_of_all_that_students_see(tmp_path, run):
    secret = ["QZ" + word[2:] for word in classes.WORDS]
    write(tmp_path / "secret.txt", "\n".join(secret))
    leak = "print(self.word_list); raise ValueError(self.word_list)\n        for place"
    at_load = "raise SystemExit(open('words.txt').read())\n"
    download = {
        "a_1_51_bot.py": classes.GOOD.replace("for place", leak),
        "b_2_52_bot.py": classes.CONSTANT,
        "c_3_53_bot.py": classes.GOOD + at_load,
    }
    assignment = classes.write_assignment(tmp_path, "[private]\nwords = 'secret.txt'")
    out = tmp_path / "out"
    run("grade", write_folder(tmp_path / "c", download), "--out", out, "--assignment", assignment)
    run("export", out, "--to", "canvas")

    assert "QZ" in str(saved_results(out))
    seen = classes.unzipped(out / "canvas-feedback.zip")
    seen |= {path: path.read_bytes() for path in (*out.rglob("*.html"), *out.glob("*.csv"))}
    seen["show"] = run("show", out, "1").encode()
    assert [name for name, content in seen.items() if re.search(rb"QZ[A-Z]{3}", content)] == []
    assert b"ValueError" in seen[out / "feedback/1.html"]
    assert b"Repeated a guess" in seen[out / "feedback/2.html"]
    seed = str(Gradebook(out).register.seed).encode()
    assert [name for name, content in seen.items() if seed in content] == ["show"]


@pytest.mark.skipif(sys.platform == "win32", reason="file modes are for Unix")
def test_the_records_are_closed_to_other_users(graded):
    assert (graded / "records").stat().st_mode & 0o077 == 0


@pytest.mark.slow
def test_no_assignment_file_is_needed(tmp_path, wordypy):
    write_folder(tmp_path / "class", {"al.py": classes.GREENS_ONLY})
    done = wordypy("class", "grade", "class", "--out", "class/out")
    assert done.returncode == 0, done.stderr
    assert 70 <= float(read_grades(tmp_path / "class/out")["al"]["score"]) < 100
    assert f"{len(WORDS):,} targets" in wordypy("class", "show", "class/out", "al").stdout
    assert "1 student:" in wordypy("class", "grade", "class", "--out", "class/out").stdout


@pytest.mark.slow
def test_the_terminal_shows_the_place_of_a_doubt(tmp_path, run):
    code = classes.GOOD + "\nwhile True:\n    pass\n"
    folder = classes.write_folder(tmp_path / "class", {"al.py": code})
    file = classes.write_assignment(tmp_path)
    printed = run("grade", folder, "--out", tmp_path / "out", "--assignment", file, "--jobs", 1)
    assert "cut off: al.py, line 16: while True:" in " ".join(printed.split())
