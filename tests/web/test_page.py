"""The page in Chromium, offline and from file://."""

import re
import sys

import pytest

from tests.classroom.classes import read_grades, run_class, write
from tests.web.homework import MISTAKEN, MISTAKES_LINE, RIGHT, STARTER, WORDS, write_homework

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("page"), pytest.mark.timeout(400)]


@pytest.fixture(scope="module")
def homework(make_page, tmp_path_factory):
    return make_page(write_homework(tmp_path_factory.mktemp("homework")))


@pytest.fixture
def profile(browser):
    """A student's own browser. Any error in a page, or any use of the network, fails the test."""
    context, problems = browser.new_context(offline=True), []
    context.set_default_timeout(150_000)
    context.on("weberror", lambda error: problems.append(error.error))
    context.on("request", lambda sent: sent.url.startswith("http") and problems.append(sent.url))
    yield context
    context.close()
    assert problems == []


@pytest.fixture
def page(profile, homework):
    return opened(profile, homework)


def opened(profile, file):
    page = profile.new_page()
    page.goto(file.as_uri())
    return page


def put(page, code):
    editor = page.get_by_role("textbox", name="Your bot")
    editor.press("Control+a")
    getattr(page, "page", page).keyboard.insert_text(code)


def code_in(page):
    return "\n".join(line.rstrip("\n") for line in page.locator(".cm-line").all_inner_texts())


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, name):
    """The report that it gives."""
    button(page, name).click()
    return page.wait_for_selector("#report[aria-busy=false]").inner_text()


def test_a_mistake_is_named_mended_graded_reloaded_and_downloaded(page, homework, tmp_path):
    assert page.get_by_role("heading", name="Homework <3>").is_visible()
    assert code_in(page) == STARTER
    put(page, MISTAKEN)
    assert f"my_bot.py, line {MISTAKES_LINE}" in press(page, "Grade")
    assert page.inner_text(".named-line") == MISTAKEN.splitlines()[MISTAKES_LINE - 1]

    page.get_by_role("link", name="Start here").first.click()
    page.keyboard.type("self.")
    assert code_in(page) == RIGHT
    report = press(page, "Grade")
    assert "The change helped" in report
    assert "Score to expect" in report
    wins = int(re.search(r"won (\d+) of 120", report)[1])
    assert re.search(r"pass\s+test_opening", press(page, "Check"))

    page.reload()
    assert code_in(page) == RIGHT
    with page.expect_download() as download:
        button(page, "Download").click()
    assert download.value.suggested_filename == "my_bot.py"
    download.value.save_as(tmp_path / "class/ada/my_bot.py")
    options = ["--assignment", homework.parent, "--out", tmp_path / "out", "--seed", 0]
    assert run_class("grade", tmp_path / "class", *options) == 0
    win_rate = float(read_grades(tmp_path / "out")["ada"]["win_rate"])
    assert win_rate == pytest.approx(wins / 120, abs=0.001)


def test_it_works_in_a_sandboxed_frame_and_says_that_it_cannot_save(profile, homework):
    frame = f'<iframe sandbox="allow-scripts" src="{homework.name}" width=1200 height=700></iframe>'
    outer = opened(profile, write(homework.with_name("course.html"), f"{frame}<textarea>"))
    [page] = outer.main_frame.child_frames
    assert "will not save" in page.get_by_role("alert").inner_text()
    put(page, MISTAKEN)
    assert f"line {MISTAKES_LINE}" in press(page, "Check")
    put(page, RIGHT.replace("random.choice(self.word_list)", "set(self.word_list).pop()"))
    assert "puts a set in another order" in press(page, "Grade")
    put(page, RIGHT)
    assert "puts a set" not in press(page, "Grade")
    button(page, "Copy").click()
    outer.locator("textarea").press("Control+v")
    assert outer.input_value("textarea") == RIGHT


def test_no_bot_can_freeze_it(page):
    def with_guess(lines):
        put(page, RIGHT.replace("        return OPENING", f"{lines}\n        return OPENING"))

    with_guess("        while True:\n            try: 0\n            except: pass")
    assert "Took too long" in press(page, "Replay")
    with_guess("        hoard = [bytes(10**7) + b'x' for _ in range(100)]")
    assert "MemoryError" in press(page, "Replay")
    with_guess("        import os; os._exit(1)")
    assert "Python broke off" in press(page, "Replay")

    with_guess("        sum(__import__('itertools').count())")  # This loop is in C.
    assert page.is_hidden("#progress")
    page.wait_for_selector("#progress[aria-label='Games played']", state="attached")
    button(page, "Replay").click()
    page.wait_for_timeout(3000)
    put(page, RIGHT)
    assert page.get_attribute("#report", "aria-busy") == "true"
    assert press(page, "Stop") == "Stopped."
    assert "Won in" in press(page, "Replay")


def test_replay_shows_text_as_text_and_names_a_missing_package(page):
    nasty = "<img src=x onerror=alert(1)>"
    put(page, f"{RIGHT}        print({nasty!r})\n        raise ValueError({nasty!r})\n")
    assert press(page, "Replay").count(nasty) >= 2
    assert page.locator("#report img").count() == 0

    for line, package in [("import numpy", "numpy"), ("display(1)", "IPython")]:
        put(page, f"{line}\n{RIGHT}")
        for name in ("Replay", "Check", "Grade"):
            report = press(page, name)
            assert f"lacks {package}" in report
            assert "python grader.py my_bot.py" in report

    put(page, f"{RIGHT}'''\nIs this a command of IPython?\n'''\nif True\n")
    assert "Add the missing colon" in press(page, "Check")
    assert page.inner_text(".named-line") == "if True"


def test_nothing_outlives_a_run_and_newer_syntax_is_named(page):
    put(page, f"{RIGHT}Bot.extra = 1\n")
    assert "Won in" in press(page, "Replay")
    put(page, f'{RIGHT}        print(f"{{"-".join(guess)}}", self.extra)\n')
    report = press(page, "Replay")
    assert "no attribute 'extra'" in report
    assert ("Do not hand this in" in report) == (sys.version_info < (3, 12))


def test_a_person_plays_by_keyboard(page):
    page.get_by_role("tab", name="Handout").press("ArrowLeft")
    page.get_by_text("You have 12 guesses left").wait_for()
    typed = page.get_by_label("Your guess")
    typed.fill("zzzzz")
    typed.press("Enter")
    page.get_by_text("Try again").wait_for()
    typed.fill(WORDS[0].lower())
    typed.press("Enter")
    page.locator("#board").get_by_text(re.compile("11 guesses left|won in 1")).wait_for()
    assert WORDS[0] in page.inner_text("#board")


def test_no_code_is_lost(profile, homework, page, make_page, tmp_path):
    put(page, "first = 1")
    (file := tmp_path / "old.py").write_text("café = 2", "utf-16")
    page.set_input_files("#chooser", file)
    page.get_by_text("Opened old.py").wait_for()
    assert code_in(page) == "café = 2"
    button(page, "Undo").click()
    assert code_in(page) == "first = 1"
    button(page, "Back to the starter").click()
    assert code_in(page) == STARTER
    page.get_by_role("textbox", name="Your bot").press("Control+z")
    assert code_in(page) == "first = 1"

    other = opened(profile, homework)
    assert code_in(other) == "first = 1"
    put(other, "second = 2")
    put(page, "third = 3")
    other.reload()
    assert code_in(other) == "third = 3"
    button(other, "Open that version").click()
    assert code_in(other) == "second = 2"

    starter = f"# Week 2\n{STARTER}"
    assert code_in(opened(profile, make_page(write_homework(tmp_path, starter=starter)))) == starter
