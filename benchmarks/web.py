"""The web page beside one native core: python -m benchmarks.web

Each bot is graded under one assignment, by the page's Grade and by `grade --jobs 1`, by the wall
clock. It needs Playwright, and Chromium on the PATH.
"""

import argparse
import inspect
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks import students
from scripts.bootstrap import ROOT

README_BOT = (ROOT / "README.md").read_text("utf-8").split("```python\n")[1].split("```")[0]
RESCANNING = "import random\nfrom wordypy import Letter\n" + "".join(
    [
        inspect.getsource(students.Typical).split("    def make_guess")[0],
        inspect.getsource(students.Rescanning),
    ]
)


def started(browser: Browser, file: Path) -> Page:
    page = browser.new_context(offline=True).new_page()
    page.set_default_timeout(600_000)
    began = perf_counter()
    page.goto(file.as_uri(), wait_until="commit")
    page.locator(".cm-content").press_sequentially("# Hello")
    page.get_by_text("# Hello").wait_for()
    typed = perf_counter() - began
    page.get_by_text("Python is ready").wait_for()
    ready, megabytes = perf_counter() - began, file.stat().st_size / 1e6
    print(f"{megabytes:.1f} MB. Typed in after {typed:.1f} s. Python ready after {ready:.1f} s.")
    return page


def in_the_page(page: Page, code: str) -> tuple[float, str]:
    """The seconds, and the report's first line."""
    page.locator(".cm-content").press("Control+a")
    page.keyboard.insert_text(code)
    began = perf_counter()
    page.click("#grade")
    page.wait_for_selector("#report[aria-busy=false]")
    seconds = perf_counter() - began
    # The bar has this label once the next Python has started.
    page.wait_for_selector("#progress[aria-label='Games played']", state="attached")
    return seconds, page.inner_text("#report h2")


def native(folder: Path, *arguments: str) -> tuple[float, str]:
    began = perf_counter()
    command = [sys.executable, "-m", "wordypy", *arguments, "--assignment", "assignment.toml"]
    done = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)
    return perf_counter() - began, done.stdout.partition("\n")[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=3)
    parser.add_argument("--bot", type=Path, metavar="FILE", help="instead of the rescanning one")
    options = parser.parse_args()
    slow = options.bot.read_text("utf-8") if options.bot else RESCANNING
    bots = {"The README's bot": (README_BOT, 4405), "The slow bot": (slow, 400)}
    with tempfile.TemporaryDirectory() as temporary, sync_playwright() as playwright:
        folder = Path(temporary)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, (code, games) in bots.items():
            sample = f"[game]\nsample = {games}" if games < 4405 else ""
            (folder / "assignment.toml").write_text(f"format = 2\n{sample}")
            (folder / "my_bot.py").write_text(code)
            native(folder, "web", "--out", "page.html")
            page, times = started(browser, folder / "page.html"), []
            for _ in range(options.pairs):
                there, verdict = in_the_page(page, code)
                here, own_verdict = native(folder, "grade", "my_bot.py", "--jobs", "1")
                if verdict != own_verdict:
                    raise SystemExit(f"The page says {verdict!r}, the terminal {own_verdict!r}.")
                times.append((there / here, there, here))
            ratio, there, here = map(median, zip(*times, strict=True))
            print(f"{name}, {games:,} games: {there:.1f} s against {here:.1f} s, {ratio:.2f} times")
            page.close()


if __name__ == "__main__":
    main()
