"""The files of a download, zipped or not. Each is read only when its student's turn comes."""

import os
import stat
import unicodedata
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from wordypy.errors import InputError
from wordypy.files import decode
from wordypy.submissions.archives import (
    ZIP_ERRORS,
    is_clutter,
    member_path,
    read_file,
    read_member,
)

GIT = ".git/"
_UTF8_NAME = 0x800


@dataclass(frozen=True)
class Entry:
    """A file of the download. A folder's path ends in "/": even an empty one can be a student."""

    path: str
    size: int = 0
    read: Callable[[], bytes] = bytes

    @property
    def top(self) -> str:
        return self.path.partition("/")[0]

    @property
    def inner(self) -> str:
        return self.path.partition("/")[2]

    @property
    def is_folder(self) -> bool:
        return self.path.endswith("/")

    def text(self) -> str:
        with suppress(InputError):  # Whoever reads the submission itself reports that.
            return decode(self.read())
        return ""


def listed(entry: Entry) -> list[Entry]:
    """The entry, unless it is clutter. Git's own folder is listed, empty, to mark a clone."""
    clone, git, _ = entry.path.partition(f"/{GIT}")
    if git and not is_clutter(clone):
        return [Entry(clone + git)]
    return [] if is_clutter(entry.path) else [entry]


@dataclass
class Listing:
    """`left_out` says, for each file that cannot be used, which and why."""

    is_zip: bool
    entries: list[Entry] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


@contextmanager
def open_source(path: Path, own_files: Collection[Path] = ()) -> Iterator[Listing]:
    """List a zip or a folder, apart from the instructor's `own_files` that lie in it."""
    if path.is_dir():
        yield _list_folder(path, {file.resolve() for file in own_files})
        return
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    if path.suffix.lower() in (".py", ".ipynb"):
        raise InputError(f"{path} is one bot, not a class. Grade it with `wordypy grade`.")
    try:
        archive = zipfile.ZipFile(path)
    except ZIP_ERRORS:
        raise InputError(
            f"{path} is neither a folder nor a whole zip file. Download it again."
        ) from None
    with archive:
        yield _list_zip(archive)


def _list_zip(archive: zipfile.ZipFile) -> Listing:
    source = Listing(is_zip=True)
    for member in archive.infolist():
        name = _member_name(member)
        try:
            path = member_path(name)
        except InputError as error:
            source.left_out.append(f"{name}: {error}")
            continue
        if not path or is_clutter(path):
            source.entries += listed(Entry(path)) if path else []
            continue
        if stat.S_ISLNK(member.external_attr >> 16):
            source.left_out.append(f"{path}: it is a link.")
        elif name.endswith(("/", "\\")):
            source.entries.append(Entry(path + "/"))
        else:
            read = partial(read_member, archive, member)
            source.entries.append(Entry(path, member.file_size, read))
    return source


def _member_name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        # Many zippers write UTF-8 without saying so, and zipfile then reads it as cp437.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    return _tidy(name)


def _list_folder(folder: Path, own_files: set[Path]) -> Listing:
    source = Listing(is_zip=False)

    def refuse(error: OSError) -> None:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.")

    top = folder.resolve()
    for parent, folders, names in os.walk(top, onerror=refuse):
        found = [Path(parent, name) for name in sorted(folders + names) if not is_clutter(name)]
        folders.clear()
        for file in (file for file in found if file not in own_files):
            path, status = _tidy(file.relative_to(top).as_posix()), file.lstat()
            if stat.S_ISDIR(status.st_mode):
                folders.append(file.name)
                source.entries.append(Entry(path + "/"))
                if os.path.exists(file / GIT):
                    source.entries.append(Entry(f"{path}/{GIT}"))
            elif stat.S_ISREG(status.st_mode):
                read = partial(read_file, file, status.st_size)
                source.entries.append(Entry(path, status.st_size, read))
            else:
                source.left_out.append(f"{path}: it is a link or a device, not a file.")
    return source


def _tidy(name: str) -> str:
    """One spelling of each accent (macOS stores them apart), and no bytes that are not text."""
    return unicodedata.normalize("NFC", name.encode("utf-8", errors="replace").decode("utf-8"))
