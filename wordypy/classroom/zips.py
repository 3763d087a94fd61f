"""Writing zip files."""

import io
import stat
import zipfile
from collections.abc import Collection

from wordypy.runner.archives import Files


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
