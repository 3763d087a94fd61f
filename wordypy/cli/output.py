"""Output files: refused before the work starts if they would destroy something."""

import json
import os
import sys
from collections.abc import Iterable

from wordypy.errors import InputError
from wordypy.files import FilePath, write_whole
from wordypy.words import SHIPPED_WORDS

STANDARD_OUTPUT = "-"
_PROGRAM_SUFFIXES = (".py", ".ipynb")


def check_outputs(outputs: Iterable[str | None], inputs: Iterable[FilePath | None]) -> None:
    """Refuse an output that is an input, a program, another output, or cannot be written."""
    named = [output for output in outputs if output is not None]
    sources = [path for path in (*inputs, SHIPPED_WORDS) if path and os.path.exists(path)]
    if len({os.path.realpath(output) for output in named}) < len(named):
        raise InputError("Two outputs would go to the same place. Give each its own file.")
    for output in named:
        if output == STANDARD_OUTPUT:
            continue
        real = os.path.realpath(output)
        if any(name.lower().endswith(_PROGRAM_SUFFIXES) for name in (output, real)):
            raise InputError(
                f"Will not write a report to {output}, which names a program. "
                "The word after an output option is the file to write, such as result.json."
            )
        if os.path.isdir(real):
            raise InputError(f"Cannot write {output!r}: it is a folder.")
        if os.path.exists(output):
            if any(os.path.samefile(output, source) for source in sources):
                raise InputError(f"Will not overwrite {output}, which is an input.")
        elif not os.path.isdir(os.path.dirname(real)):
            raise InputError(f"Cannot write {output}: its folder does not exist.")
        elif not os.access(os.path.dirname(real), os.W_OK):
            raise InputError(f"Cannot write {output}: its folder is not writable.")


def write_output(output: str, text: str) -> None:
    if output == STANDARD_OUTPUT:
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode("utf-8", errors="replace"))
        sys.stdout.buffer.flush()
    else:
        write_whole(output, text)


def write_json(output: str | None, document: object) -> None:
    if output is not None:
        write_output(output, json.dumps(document) + "\n")
