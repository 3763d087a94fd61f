"""Writes docs/assignment.md: the handout of the default assignment."""

from scripts.bootstrap import ROOT
from wordypy.assignment.file import default_assignment
from wordypy.assignment.pack import handout_text

if __name__ == "__main__":
    (ROOT / "docs/assignment.md").write_bytes(handout_text(default_assignment()))
