"""The assignment as one web page. `desk.py` runs inside it, and the other modules make it."""

from pathlib import Path

BOT_FILE = "my_bot.py"
# Only the page's copy of WordyPy has this. It holds the assignment's Settings and Rubric.
ASSIGNMENT_FILE = Path(__file__).with_name("assignment.pickle")
