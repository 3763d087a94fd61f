"""Reading files as people save them, and writing files whole or not at all."""

import codecs
import os
import stat

from wordypy.errors import InputError

FilePath = str | os.PathLike[str]
MEGABYTE = 1024 * 1024
PACKAGE_FOLDER = os.path.dirname(os.path.abspath(__file__))

# UTF-32 first: its little-endian mark begins with UTF-16's.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: FilePath, max_megabytes: int) -> bytes:
    """The content of a file, or an InputError that says why it cannot be had."""
    if os.path.isdir(path):
        raise InputError(f"{path} is a folder, not a file.")
    try:
        with open(path, "rb") as file:
            content = file.read(MEGABYTE)
            if len(content) == MEGABYTE:  # Asking for the limit at once would reserve all of it.
                content += file.read((max_megabytes - 1) * MEGABYTE + 1)
    except FileNotFoundError:
        raise InputError(f"{path} does not exist.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(content) > max_megabytes * MEGABYTE:
        raise InputError(f"{path} is larger than the limit of {max_megabytes} MB.")
    return content


def decode(content: bytes) -> str:
    """Text in any encoding that editors and spreadsheets commonly write."""
    encoding = unicode_encoding(content) or "cp1252"
    return content.removeprefix(codecs.BOM_UTF8).decode(encoding, errors="replace")


def unicode_encoding(content: bytes) -> str | None:
    """None for an older code page: nothing in such a file says which one it is."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return encoding
    head = content[:200]
    for zeros, encoding in ((head[1::2], "utf-16-le"), (head[0::2], "utf-16-be")):
        if zeros.count(0) * 2 > len(zeros):
            return encoding
    try:
        content.decode("utf-8")
    except UnicodeDecodeError:
        return None
    return "utf-8"


def write_whole(path: FilePath, content: str | bytes) -> None:
    """Write a file so that a kill at any moment leaves either the old content or the new."""
    data = content.encode("utf-8", errors="replace") if isinstance(content, str) else content
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as device:  # Such as /dev/null, which must not be replaced.
                device.write(data)
        else:
            _replace(os.path.realpath(path), data)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def _replace(path: str, data: bytes) -> None:
    draft = f"{path}.{os.urandom(4).hex()}.part"
    try:
        with open(draft, "wb") as file:
            if os.path.exists(path):  # A private gradebook must stay private.
                os.chmod(draft, stat.S_IMODE(os.stat(path).st_mode) | stat.S_IWUSR)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        if os.path.exists(draft):
            os.remove(draft)
