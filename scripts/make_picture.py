"""Draw the README's picture from a real run of the web page: `python -m scripts.make_picture`."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from scripts.bootstrap import ROOT

BOT = """\
import random
from wordypy import Bot


class MyBot(Bot):
    def make_guess(self):
        return random.choice(self.word_list)

    def record_guess_results(self, guess, guess_results):
        for place, result in enumerate(guess_results):
            letter, words = result.letter, self.word_list
            if result.is_in_correct_place():
                self.word_list = [w for w in words if w[place] == letter]
            elif result.is_in_word():
                word_list = [w for w in words if letter in w and w[place] != letter]
            else:
                self.word_list = [w for w in words if letter not in w]
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        file = Path(folder, "homework.html")
        subprocess.run([sys.executable, "-m", "wordypy", "web", "--out", file], check=True)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1320, "height": 680})
        page.goto(file.as_uri())
        page.locator(".cm-content").press("Control+a")
        page.keyboard.insert_text(BOT)
        page.click("#grade")
        page.wait_for_selector("#report[aria-busy=false]", timeout=600_000)
        page.screenshot(path=ROOT / "docs/page.png")


if __name__ == "__main__":
    main()
