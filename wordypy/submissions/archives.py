"""Archives and folders, read into memory within stated limits. Nothing is ever extracted."""

import importlib
import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from wordypy.errors import InputError
from wordypy.files import MEGABYTE, FilePath, read_bytes
from wordypy.submissions.sources import closed_format

MAX_MEGABYTES = 50
_MAX_BYTES = MAX_MEGABYTES * MEGABYTE
# An archive may be larger, since much of what it holds may be left out.
MAX_ARCHIVE_MEGABYTES = 500
MAX_FILES = 1000
MAX_FOLDER_DEPTH = 20
MAX_ZIP_DEPTH = 3
# A tar archive has no index, so even what is left out must be read past.
_MAX_TAR_MEGABYTES, _MAX_TAR_MEMBERS = 2000, 200_000

LEFT_OUT = b"This file was left out, since it is large and no bot needs it.\n"
_NEVER_NEEDED = re.compile(
    r"\.(?:mp4|m4[av]|mov|avi|mkv|webm|wmv|mpe?g|flv|gif|mp3|wav|pdf|docx?|pptx?|od[tp]|key)$",
    re.IGNORECASE,
)

# What Python's zipfile raises for archives that are damaged, encrypted or oddly packed.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "venv", "Thumbs.db"}
# These unpack without bound before their size can be checked.
_UNBOUNDED = (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
_ARCHIVE_SUFFIX = re.compile(r"\.(?:zip|tar|tgz|tbz2?|txz|tar ?(?:\(\d+\))?\.\w+)$", re.IGNORECASE)
_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ": "lzma"}
_TOO_LARGE = f"The submission is larger than the limit of {MAX_MEGABYTES} MB."

Files = dict[str, bytes]


def is_clutter(path: str) -> bool:
    """Is this something that an editor, a system or a package manager left behind?"""
    return any(part.startswith(".") or part in _CLUTTER for part in path.split("/"))


def is_left_out(path: str, size: int) -> bool:
    """Is this a large video, recording or document? It keeps its name, and holds LEFT_OUT."""
    return size > MEGABYTE and bool(_NEVER_NEEDED.search(path))


def most_megabytes(path: str) -> int:
    """The limit for one file of this name."""
    return MAX_ARCHIVE_MEGABYTES if _ARCHIVE_SUFFIX.search(path) else MAX_MEGABYTES


def member_path(name: str) -> str:
    """A relative path that stays inside its folder, whatever system wrote the archive."""
    parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".")]
    if name.startswith(("/", "\\")) or ".." in parts or name[1:3] in (":/", ":\\"):
        raise InputError(f"The archive holds {name!r}, which points outside its folder.")
    if len(parts) > MAX_FOLDER_DEPTH:
        raise InputError(f"Folders are nested deeper than the limit of {MAX_FOLDER_DEPTH}.")
    return "/".join(parts).replace(":", "_")


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """One file of an archive. No more is unpacked than the size that the archive declares."""
    if is_left_out(member.filename, member.file_size):
        return LEFT_OUT
    if member.file_size > (limit := most_megabytes(member.filename)) * MEGABYTE:
        raise InputError(f"{member.filename} is larger than the limit of {limit} MB.")
    if member.flag_bits & 1:
        raise InputError(f"{member.filename} needs a password. Zip it again without one.")
    if member.compress_type in _UNBOUNDED:
        raise InputError(f"{member.filename} is packed in an unusual way. Make an ordinary zip.")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except ZIP_ERRORS as error:
        raise InputError(f"{member.filename} is damaged in its archive: {error}.") from None


@dataclass
class Tally:
    """Counts the files of one submission, and raises InputError once they pass a limit."""

    files: int = 0
    size: int = 0
    size_of_archives: int = 0

    def add(self, path: str, size: int) -> None:
        self.files += 1
        if _ARCHIVE_SUFFIX.search(path):
            self.size_of_archives += size
        elif not is_left_out(path, size):
            self.size += size
        if self.files > MAX_FILES:
            raise InputError(f"The submission has more than the limit of {MAX_FILES:,} files.")
        if self.size > _MAX_BYTES:
            raise InputError(_TOO_LARGE)
        if self.size_of_archives > MAX_ARCHIVE_MEGABYTES * MEGABYTE:
            raise InputError(
                f"The archives are larger than the limit of {MAX_ARCHIVE_MEGABYTES} MB."
            )


def read_folder(folder: FilePath) -> Files:
    """The ordinary files in a folder. Links are not followed: they could lead anywhere."""
    files: Files = {}
    tally = Tally()
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_clutter(name)]
        for path in (os.path.join(parent, name) for name in names if not is_clutter(name)):
            status = os.lstat(path)
            if stat.S_ISREG(status.st_mode):
                tally.add(path, status.st_size)
                files[member_path(os.path.relpath(path, folder))] = read_file(path, status.st_size)
    return files


def read_file(path: FilePath, size: int) -> bytes:
    """One file of a folder, which has this size."""
    name = os.fspath(path)
    return LEFT_OUT if is_left_out(name, size) else read_bytes(path, most_megabytes(name))


def is_archive(path: str, content: bytes, *, is_alone: bool) -> bool:
    """Is it to be unpacked? Among other files it must be named so, as NumPy's data are zips too."""
    if closed_format(content):
        return False
    if _ARCHIVE_SUFFIX.search(path):
        return True
    if not is_alone:
        return False
    is_zip = content.startswith(b"PK") and zipfile.is_zipfile(io.BytesIO(content))
    is_document = b"[Content_Types].xml" in content or content.startswith(b"mimetype", 30)
    return (is_zip and not is_document) or _is_tar(content)


def unpack(files: Files) -> Files:
    """The files without clutter, and with each zip or tar archive replaced by what it holds."""
    unpacked = _unpack(files, Tally(), depth=0)
    if sum(map(len, unpacked.values())) > _MAX_BYTES:  # A file may only be named as an archive.
        raise InputError(_TOO_LARGE)
    return dict(sorted(unpacked.items()))


def _unpack(files: Files, tally: Tally, depth: int) -> Files:
    unpacked: Files = {}
    for path, content in files.items():
        if is_clutter(path):
            continue
        if path.lower().endswith((".py.gz", ".ipynb.gz")):
            path, content = path[: -len(".gz")], _decompressed(content, _MAX_BYTES + 1)
            tally.add(path, len(content))
        if not is_archive(path, content, is_alone=len(files) == 1):
            if depth == 0:
                tally.add(path, len(content))
            unpacked[path] = LEFT_OUT if is_left_out(path, len(content)) else content
            continue
        if depth == MAX_ZIP_DEPTH:
            raise InputError(f"Archives are nested deeper than the limit of {MAX_ZIP_DEPTH}.")
        read = _read_tar if _is_tar(content) else _read_zip
        inner = _unpack(read(path, content, tally), tally, depth + 1)
        folder = "" if len(files) == 1 else _ARCHIVE_SUFFIX.sub("", path) + "/"
        unpacked |= {member_path(folder + name): data for name, data in inner.items()}
    return unpacked


def _read_zip(name: str, content: bytes, tally: Tally) -> Files:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except ZIP_ERRORS:
        raise InputError(f"{name} is damaged, or is not a zip or tar file.") from None
    files: Files = {}
    for member in archive.infolist():
        path = member_path(member.filename)
        is_folder = member.filename.endswith(("/", "\\")) or not path
        if not (is_folder or is_clutter(path) or stat.S_ISLNK(member.external_attr >> 16)):
            tally.add(path, member.file_size)
            files[path] = read_member(archive, member)
    return files


def _is_tar(content: bytes) -> bool:
    return _decompressed(content, 512).startswith(b"ustar", 257)


def _opened(content: bytes) -> Any:
    """A file from which to read the content without its compression, if it has any."""
    name = next((name for mark, name in _COMPRESSIONS.items() if content.startswith(mark)), None)
    file = io.BytesIO(content)
    return importlib.import_module(name).open(file) if name else file


def _decompressed(content: bytes, size: int) -> bytes:
    """At most so many bytes, or none if the file is damaged."""
    try:
        with _opened(content) as file:
            return bytes(file.read(size))
    except Exception:  # Each of the three modules has errors of its own.
        return b""


class _BoundedFile:
    """What tarfile reads from. It would otherwise believe any size that a header claims."""

    def __init__(self, content: bytes) -> None:
        self._file = _opened(content)
        self.tell = self._file.tell

    def read(self, size: int) -> bytes:
        if size > _MAX_BYTES:
            raise InputError(_TOO_LARGE)
        self.seek(self.tell())
        return bytes(self._file.read(max(size, 0)))

    def seek(self, position: int) -> None:
        if position > _MAX_TAR_MEGABYTES * MEGABYTE:
            raise InputError(f"A tar archive is larger than the limit of {_MAX_TAR_MEGABYTES} MB.")
        self._file.seek(position)


def _read_tar(name: str, content: bytes, tally: Tally) -> Files:
    import tarfile  # Only a tar archive pays for it.

    files: Files = {}
    bounded: Any = _BoundedFile(content)
    try:
        with tarfile.open(fileobj=bounded, mode="r:", errors="replace") as archive:
            for count, member in enumerate(archive):
                if count > _MAX_TAR_MEMBERS:
                    raise InputError(f"{name} lists over the limit of {_MAX_TAR_MEMBERS:,} files.")
                path = member_path(member.name) if member.isfile() else ""
                if path and not is_clutter(path) and (file := archive.extractfile(member)):
                    tally.add(path, max(member.size, 0))
                    files[path] = LEFT_OUT if is_left_out(path, member.size) else file.read()
    except InputError:
        raise
    except Exception:  # Each kind of compression has errors of its own.
        raise InputError(f"{name} is damaged. Pack it again.") from None
    return files


def zip_bytes(files: Files, executable: Collection[str] = ()) -> bytes:
    """A zip that is the same, byte for byte, whenever its files are."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in files.items():
            member = zipfile.ZipInfo(path, date_time=(2020, 1, 1, 0, 0, 0))
            member.create_system = 3  # Unix, so that the modes count even if Windows wrote them.
            member.external_attr = (stat.S_IFREG | (0o755 if path in executable else 0o644)) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
