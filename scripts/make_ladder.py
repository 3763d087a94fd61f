"""Measure the reference bots on the default game again: `python -m scripts.make_ladder`."""

import json

from wordypy.evaluation.ladder import LADDER_FILE, ladder_document
from wordypy.files import write_whole
from wordypy.options import GameOptions

if __name__ == "__main__":
    game, _ = GameOptions().load()
    write_whole(LADDER_FILE, json.dumps(ladder_document(game), indent=1) + "\n")
