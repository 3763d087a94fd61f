"""Draw the README's picture from a real run of its bot: `python -m scripts.make_picture`."""

import io
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from rich.console import Console
from rich.text import Text

from scripts.bootstrap import ROOT

COLUMNS = 90


def main() -> None:
    bot = (ROOT / "README.md").read_text("utf-8").split("```python\n")[1].split("```")[0]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    terminal = {"FORCE_COLOR": "1", "TERM": "xterm-256color", "COLUMNS": str(COLUMNS), "PATH": path}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "my_bot.py").write_text(bot, "utf-8")
        command = [sys.executable, str(ROOT / "grader.py"), "my_bot.py"]
        run = subprocess.run(command, cwd=folder, env=os.environ | terminal, capture_output=True)
    run.check_returncode()
    console = Console(record=True, width=COLUMNS, file=io.StringIO())
    console.print(Text.from_ansi(run.stdout.decode().rstrip()))
    picture = console.export_svg(title="python grader.py my_bot.py", unique_id="grade")
    # The reader's own monospace font will do: the picture fetches nothing.
    picture = re.sub(r"@font-face \{.*?\}\s*", "", picture, flags=re.DOTALL)
    (ROOT / "docs/grade.svg").write_text(picture, "utf-8")


if __name__ == "__main__":
    main()
