"""Each student's own code as one plain script, for MOSS, JPlag or Dolos."""

import textwrap
from contextlib import suppress
from pathlib import Path

from wordypy.classroom.gradebook import Gradebook
from wordypy.classroom.records import Work
from wordypy.classroom.reports import page_name
from wordypy.classroom.similarity.fingerprints import fingerprint
from wordypy.classroom.similarity.own_code import Piece, own_code
from wordypy.classroom.similarity.ranking import starter_code
from wordypy.classroom.similarity.report import authors
from wordypy.classroom.store import make_folder, write_if_changed
from wordypy.errors import InputError
from wordypy.text import printable

_FIRST_LINE = b"# Written by `wordypy class export`.\n"


def write_sources(gradebook: Gradebook, folder: Path) -> tuple[int, list[str]]:
    """Return how many scripts were written, and a line for each student who is left out."""
    scripts, left_out = {}, []
    for upload, (student, *others) in authors(gradebook.register.students):
        left_out += [f"{one.name} is in the group of {student.name}." for one in others]
        try:
            pieces = own_code(gradebook.store.submission(Work(upload)).files)
        except InputError as error:
            left_out.append(f"{student.name}: {error}")
            continue
        if text := _script(pieces):
            name = Path(page_name(student.id)).with_suffix(".py").name
            scripts[name] = _FIRST_LINE + text.encode(errors="replace")
        else:
            left_out.append(f"{student.name} handed in no code but the starter's.")
    make_folder(folder)
    for path in folder.glob("*.py"):
        with suppress(OSError):
            if path.name not in scripts and path.read_bytes().startswith(_FIRST_LINE):
                path.unlink()
    for name, script in scripts.items():
        write_if_changed(folder / name, script)
    return len(scripts), left_out


def _script(pieces: list[Piece]) -> str:
    """Nothing of a file that is only the starter. Another must stay whole to be valid Python."""
    given, _ = starter_code()
    places = [(piece, {each.place for each in fingerprint([piece])}) for piece in pieces]
    if not any(piece.is_broken or own - given for piece, own in places):
        return ""
    return "".join(_text(piece) for piece, own in places if own - given or not own)


def _text(piece: Piece) -> str:
    spans = dict.fromkeys(map(piece.numbers, piece.statements))
    parts = [textwrap.dedent("\n".join(piece.lines[n - 1] for n in span)) for span in spans]
    code = "\n".join(piece.lines) if piece.is_broken else "\n\n".join(parts)
    return f"\n# {' '.join(printable(piece.name).split())}\n{code}\n"
