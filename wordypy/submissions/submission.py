"""A submission: a student's files, held in memory so that the originals are never touched."""

import hashlib
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from wordypy.errors import InputError
from wordypy.files import decode, read_bytes
from wordypy.submissions.archives import (
    MAX_MEGABYTES,
    Files,
    is_archive,
    most_megabytes,
    read_folder,
    unpack,
)
from wordypy.submissions.readings import PLAIN_READING, Reading

# Also finds the imports in a notebook, whose lines are JSON strings.
_IMPORTS = re.compile(
    r'(?:^|"|\\n)[ \t]*(?:from +\.?([\w.]*) +import +(\w*)|import +([\w., ]+))', re.MULTILINE
)
_RUNS = re.compile(r"""(?:%run|['"]run['"],) +(?:-\w+ +)*['"\\]*(?:\./)?([\w-]+)""")


@dataclass(frozen=True)
class Choice:
    """What was passed over, and whether that could have changed the grade."""

    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Submission:
    """Files by relative path. The loader finds the bot among them, unless it is named here."""

    name: str
    files: Files = field(repr=False)
    entry: str | None = None  # Any one of the paths.
    class_name: str | None = None
    # How the bot was chosen, for the report. None until it has been.
    choice: Choice | None = None
    reading: Reading = PLAIN_READING

    @property
    def sha256(self) -> str:
        """The hash of its one file, or else of every path and content."""
        if len(self.files) == 1:
            return hashlib.sha256(*self.files.values()).hexdigest()
        listing = [(path, hashlib.sha256(data).hexdigest()) for path, data in self.files.items()]
        return hashlib.sha256(ascii(sorted(listing)).encode()).hexdigest()

    def beside_the_bot(self, given: Iterable[tuple[str, bytes]]) -> Files:
        """These files, by the paths that they would have in the folder of the bot's own file."""
        if self.entry is None:
            return {}
        folder = self.entry.removesuffix(self.entry.rpartition("/")[2])
        return {folder + name: content for name, content in given if folder + name != self.entry}


def gather(name: str, files: Files) -> Submission:
    """A submission from loose files. Raises InputError if they are damaged or past a limit."""
    files = unpack(files)
    # Zipping a folder wraps everything in it; the student's paths start inside.
    while len({path.partition("/")[:2] for path in files}) == 1 and "/" in min(files):
        files = {path.partition("/")[2]: content for path, content in files.items()}
    return Submission(name, files)


def read_submission(location: str) -> Submission:
    """Read a file, FILE:Class, a folder or an archive. A file brings the neighbours it imports."""
    path, class_name = split_class(location)
    name = class_name or (path.resolve().name if path.is_dir() else path.stem)
    if path.is_dir():
        return replace(gather(name, read_folder(path)), class_name=class_name)
    content = read_bytes(path, most_megabytes(path.name))
    if is_archive(path.name, content, is_alone=True) or path.suffix == ".gz":
        unpacked = gather(name.removesuffix(".tar"), {path.name.lstrip("."): content})
        return replace(unpacked, class_name=class_name)
    return Submission(name, _with_imports(path, content), path.name, class_name)


def split_class(location: str) -> tuple[Path, str | None]:
    """The two halves of FILE:Class. The colon of a Windows drive is left alone."""
    if not location:
        raise InputError("The name of the bot is empty.")
    path, _, class_name = location.rpartition(":")
    if len(path) > 1 and class_name.isidentifier() and not os.path.exists(location):
        return Path(path), class_name
    return Path(location), None


def _with_imports(entry: Path, content: bytes) -> Files:
    """The file, with the modules and packages beside it that it imports or runs, and so on."""
    folder, files, unread = entry.parent, {entry.name: content}, [content]
    while unread:
        text = decode(unread.pop())
        paths = [
            folder / f"{stem}{end}" for stem in _RUNS.findall(text) for end in (".py", ".ipynb")
        ]
        for module in re.findall(r"\w+", " ".join(map(" ".join, _IMPORTS.findall(text)))):
            paths += _sources_of(module, folder)
        for path in filter(_is_plain_file, paths):
            if (name := path.relative_to(folder).as_posix()) not in files:
                files[name] = read_bytes(path, MAX_MEGABYTES)
                unread.append(files[name])
    return files


def _sources_of(module: str, folder: Path) -> list[Path]:
    file, package = folder / f"{module}.py", folder / module
    if not os.path.isdir(package):
        return [file]
    if module == "wordypy":
        return []
    return [file] if _is_plain_file(file) or package.is_symlink() else list(package.glob("*.py"))


def _is_plain_file(path: Path) -> bool:
    return os.path.isfile(path) and not path.is_symlink()
