"""Reading files as people save them, and writing files whole or not at all."""

import codecs
import math
import os
import stat
from contextlib import suppress
from typing import TYPE_CHECKING

from wordypy.errors import InputError

if TYPE_CHECKING:
    from pathlib import Path

FilePath = str | os.PathLike[str]
MEGABYTE = 1024 * 1024
PACKAGE_FOLDER = os.path.dirname(os.path.abspath(__file__))

# Given every encoding to choose from, charset-normalizer reads Muñoz as Muńoz.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
# Nearly any bytes are some Chinese in these, so they are offered only for a file with zero bytes.
_WITHOUT_MARK = ["utf_16_le", "utf_16_be"]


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
    has_zeros = b"\0" in content
    with suppress(UnicodeDecodeError):
        if not has_zeros:
            content.decode("utf-8")
            return "utf_8"  # Most files end here, so a bot's process need not import the library.
    from charset_normalizer import from_bytes

    choices = _ENCODINGS + _WITHOUT_MARK if has_zeros else _ENCODINGS
    # With the usual threshold, a short file of accented names is taken for no text at all.
    best = from_bytes(content, cp_isolation=choices, threshold=math.inf).best()
    return best.encoding if best and best.encoding != "cp1252" else None


def cache_folder() -> "Path":
    """Where to keep what can be made again."""
    from pathlib import Path  # A bot's process needs neither.

    import platformdirs

    home = os.environ.get("WORDYPY_HOME")
    return Path(home, "cache").expanduser() if home else platformdirs.user_cache_path("wordypy")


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
