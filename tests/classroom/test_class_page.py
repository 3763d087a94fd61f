"""The class page, its list of things to do, and the pages for markers."""

import base64
import html
import json
import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest

from tests.classroom import classes
from tests.classroom.classes import read_grades, write
from wordypy.classroom.pages.concerns import concerns
from wordypy.classroom.pages.feedback import feedback_page
from wordypy.classroom.pages.marker_page import write_marker_pages
from wordypy.classroom.pages.reports import publish_overview
from wordypy.classroom.pages.shown_files import parts
from wordypy.classroom.pages.to_do import command_text, settling_commands
from wordypy.classroom.record.gradebook import Gradebook

pytestmark = classes.SHARES_THE_CLASS


def read(path):
    return path.read_text(encoding="utf-8")


def entries(out):
    """The HTML of each entry under "Needs a look", by id, in order."""
    section = read(out / "class.html").partition("Needs a look</h2>")[2].partition("</section>")[0]
    return {re.search(r"feedback/(\w+)", one)[1]: one for one in section.split("<li>")[1:]}


def commands(entry):
    """Each command's arguments after `wordypy class`."""
    return [shlex.split(html.unescape(text))[2:] for text in re.findall("<code>(.*?)<", entry)]


def doubted(grade):
    return replace(grade, result=replace(grade.result, doubts=["It holds two bots."]))


def test_the_most_points_at_stake_come_first(graded):
    gradebook = Gradebook(graded)
    jose, eve, lee = map(gradebook.find, ("101", "102", "103"))
    publish_overview(gradebook, [doubted(jose), doubted(eve), lee])
    listed = entries(graded)
    assert list(listed) == ["103", "102", "101"]
    assert "0 of 100, with 100 at stake" in listed["103"] and "Did not load" in listed["103"]
    assert f"with {100 - eve.points:g} at stake" in listed["102"]
    assert "100 of 100, which could only fall" in listed["101"]


def test_the_command_on_the_page_takes_a_student_off_the_list(graded, run):
    run("show", "out")
    assert list(entries(graded)) == ["103"]  # Eve plays badly, but her grade is not in doubt.
    repair, checked = commands(entries(graded)["103"])
    assert repair == ["repair", "out", "103", "FILE"]
    run(*checked)
    assert entries(graded) == {}
    assert "No grade is in doubt" in read(graded / "class.html")
    assert list(read_grades(graded)["103"].items())[-1] == ("checked", "yes")


def test_the_terminal_has_the_same_list(graded, run):
    printed = run("grade", "submissions.zip", "--out", "out").partition("Needs a look")[2]
    assert "Lee, Bo (103): 0 of 100, with 100 at stake" in printed
    assert "class checked out 103" in printed and str(Path("out/feedback/103.html")) in printed
    assert "Eve" not in printed.partition("Files that")[0]


def test_an_override_settles_a_doubt_until_it_swallows_a_mark(graded, run):
    run("override", "out", "103", "61", "--reason", "A stray bracket")
    assert entries(graded) == {}
    run("marks", "out", write(Path("sheet.csv"), "id,adjustment\n103,5"))
    entry = entries(graded)["103"]
    assert "does not count: adjustment" in entry and "with 56 at stake" in entry
    run(*commands(entry)[0])
    assert read_grades(graded)["103"]["score"] == "5"


def test_a_command_by_hand_draws_only_the_pages_that_change_or_are_missing(graded, run):
    kept, lost = graded / "feedback/101.html", graded / "feedback/102.html"
    kept.write_text("As it was")
    lost.unlink()
    run("override", "out", "103", "61", "--reason", "A stray bracket")
    assert "61 of 100" in read(graded / "feedback/103.html")
    assert (read(kept), lost.is_file()) == ("As it was", True)
    run("show", "out")
    assert "100 of 100" in read(kept)


@pytest.mark.parametrize("who", ["--undo", "a b; rm x", "$(id)'"])
def test_an_id_stays_one_argument(graded, who):
    gradebook = Gradebook(graded)
    lee = gradebook.find("103")
    odd = replace(lee, student=replace(lee.student, id=who))
    found = concerns([odd], gradebook.assignment)[who]
    arguments = settling_commands(found, Path("out"))["If the grade is right"]
    expected = ["--", who] if who.startswith("-") else [who]
    assert shlex.split(command_text(arguments))[4:] == expected


@pytest.mark.parametrize("state", ["running", "stopped"])
def test_an_unfinished_run_says_what_it_lacks(graded, state):
    gradebook = Gradebook(graded)
    gradebook.run = state
    jose, eve, lee = map(gradebook.find, ("101", "102", "103"))
    early = replace(jose, checks=None, score=None, provisional=True, is_run_unfinished=True)
    waiting = replace(eve, result=None, checks=None, score=None, is_run_unfinished=True)
    publish_overview(gradebook, [early, waiting, lee])
    page = read(graded / "class.html").partition("<body>")[2]
    assert "no result yet: 1 student" in page and "Provisional: 1 student" in page
    assert ("The run was stopped" in page) == (state == "stopped")
    assert "about 100.0%" in page and page.split('class="view"')[1].count(">not run<") == 2
    assert not re.search("median|>not graded|[Hh]anded in nothing|histogram", page)
    assert list(entries(graded)) == ["103"]
    assert "Not yet listed: 2 bots" in read(graded / "leaderboard.html")
    for grade in (early, waiting):
        own = feedback_page(grade, gradebook.assignment, gradebook.settings.game)
        assert "not been graded yet" in own and "still hand in" not in own


def test_the_leaderboard_marks_an_estimate(graded):
    gradebook = Gradebook(graded)
    jose = gradebook.find("101")
    assert "estimated" not in read(graded / "leaderboard.html")
    sampled = replace(jose.result, estimated=True, losses={"unplayed": 60})
    publish_overview(gradebook, [replace(jose, result=sampled)])
    assert re.search("estimated<.*from 40 of 100 games", read(graded / "leaderboard.html"))


def test_a_student_in_two_sections_is_under_both(graded):
    gradebook = Gradebook(graded)
    both = replace(gradebook.find("103"), sections=["Evening", "Morning"])
    grades = [gradebook.find("101"), both]
    publish_overview(gradebook, grades)
    views = read(graded / "class.html").split('class="view"')[2:]
    assert [set(re.findall(r"feedback/(\w+)", view)) for view in views] == [{"103"}, {"101", "103"}]
    write_marker_pages(gradebook, grades)
    assert re.findall(r'<a href="(\d+)', read(graded / "marking/index.html")) == [
        "103",
        "103",
        "101",
    ]


def test_next_and_previous_follow_the_markers_index(graded, run):
    run("marks", "out", "--template", "blank.csv")
    listed = re.findall(r'<a href="(.*?)"', read(graded / "marking/index.html"))
    assert sorted(listed) == [f"{who}.html" for who in (101, 102, 103, 104)]
    for relation, expected in (("next", listed), ("prev", listed[::-1])):
        seen = expected[:1]
        while link := re.search(
            f'href="([^"]*)" rel="{relation}"', read(graded / "marking" / seen[-1])
        ):
            seen.append(link[1])
        assert seen == expected


def test_a_notebooks_saved_pictures_and_errors_are_shown():
    drawing = "<svg><script>alert(1)</script></svg>"
    trace = ["\x1b[0;31m----> 3\x1b[0m words[9]", "IndexError: too far"]
    outputs = [
        {"data": {"image/jpeg": "/9j/", "text/plain": "<Figure>"}},
        {"data": {"image/svg+xml": [drawing]}},
        {"data": {"text/html": "<script>alert(1)</script>", "text/plain": "a table"}},
        {"output_type": "error", "ename": "IndexError", "evalue": "too far", "traceback": trace},
    ]
    cells = [
        {"cell_type": "markdown", "source": "", "attachments": {"a.png": {"image/png": "iVBO"}}},
        {"cell_type": "code", "source": "", "outputs": outputs},
    ]
    shown = parts("a.ipynb", json.dumps({"cells": cells}).encode(), is_bot=True)
    assert [part[:2] for part in shown if not part.label.startswith("Cell")] == [
        ("picture", "data:image/png;base64,iVBO"),
        ("picture", "data:image/jpeg;base64,/9j/"),
        ("picture", f"data:image/svg+xml;base64,{base64.b64encode(drawing.encode()).decode()}"),
        ("output", "a table"),
        ("error", "----> 3 words[9]\nIndexError: too far"),
    ]


@pytest.mark.slow
def test_the_table_is_sorted_by_any_column_from_the_keyboard(graded, browser):
    page = browser.new_page(offline=True)
    page.goto((graded / "class.html").as_uri())
    table = page.locator(".view:visible .students")

    def after_pressing(heading, key="Enter"):
        table.get_by_role("button", name=heading).press(key)
        return table.locator("td:nth-child(2) > .faint:first-of-type:is(span)").all_text_contents()

    assert after_pressing("Score") == ["103", "102", "101", "104"]
    assert after_pressing("Score", "Space") == ["101", "102", "103", "104"]
    assert table.locator("[aria-sort=descending]").text_content() == "Score"
    assert after_pressing("Student") == ["102", "104", "103", "101"]
    assert after_pressing("Status")[-2:] == ["104", "103"]
    assert after_pressing("Mean guesses")[:2] == ["102", "101"]
    page.close()
