"""A wheel of the running WordyPy, which is on no index. It is made without pip or a network."""

import base64
import configparser
import hashlib
from importlib import metadata
from pathlib import Path

from wordypy import __version__
from wordypy.errors import GraderError
from wordypy.submissions.archives import Files, is_clutter, zip_bytes
from wordypy.submissions.reference import BOTS_FOLDER, reference_paths
from wordypy.words import SHIPPED_WORDS

WHEEL_NAME = f"wordypy-{__version__}-py3-none-any.whl"

_PACKAGE = Path(__file__).parent.parent
_INFO = f"wordypy-{__version__}.dist-info"
_LICENCES = ("LICENSE", "LICENSE-SCOWL")
_SOLUTIONS = "wordypy/bots/"
_TAGS = "Wheel-Version: 1.0\nGenerator: wordypy\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
_COMMANDS = "[console_scripts]\nwordypy = wordypy.cli:main\n"


def build_wheel(ladder: bytes | None = None) -> bytes:
    """Given the reference bots' figures, it holds those in place of any finished bot."""
    is_checkout = BOTS_FOLDER.parent.resolve() != _PACKAGE.resolve()
    about = _about_checkout(BOTS_FOLDER.parent) if is_checkout else _about_installed()
    about |= {"WHEEL": _TAGS.encode(), "entry_points.txt": _COMMANDS.encode()}
    files = _package_files()
    if ladder is not None:
        files = {path: data for path, data in files.items() if not path.startswith(_SOLUTIONS)}
        files["wordypy/bots/ladder.json"] = ladder
    files |= {f"{_INFO}/{name}": content for name, content in about.items()}
    record = [f"{path},sha256={_hash(data)},{len(data)}\n" for path, data in files.items()]
    return zip_bytes(
        files | {f"{_INFO}/RECORD": "".join([*record, f"{_INFO}/RECORD,,\n"]).encode()}
    )


def _package_files() -> Files:
    found = {path.relative_to(_PACKAGE).as_posix(): path for path in _PACKAGE.rglob("*")}
    paths = {name: path for name, path in found.items() if not name.startswith(("bots/", "docs/"))}
    # Only our own bots: the instructor's solution, or a student's, may lie beside them.
    bots = [*reference_paths(), BOTS_FOLDER / "__init__.py", *BOTS_FOLDER.glob("*.json")]
    paths |= {f"bots/{path.name}": path for path in bots} | {"words.txt": Path(SHIPPED_WORDS)}
    return {
        f"wordypy/{name}": path.read_bytes()
        for name, path in sorted(paths.items())
        if path.is_file() and not is_clutter(name)
    }


def _about_checkout(root: Path) -> Files:
    setup = configparser.ConfigParser(interpolation=None)
    setup.read(root / "setup.cfg", encoding="utf-8")
    lines = ["Metadata-Version: 2.1", "Name: wordypy", f"Version: {__version__}"]
    lines.append(f"Summary: {setup['metadata']['description']}")
    lines.append(f"Requires-Python: {setup['options']['python_requires']}")
    lines += [f"Requires-Dist: {need}" for need in _listed(setup["options"]["install_requires"])]
    for extra, needs in setup["options.extras_require"].items():
        lines.append(f"Provides-Extra: {extra}")
        for need in _listed(needs):
            lines.append(
                f'Requires-Dist: {need}{" and" if ";" in need else ";"} extra == "{extra}"'
            )
    licences = {name: (root / name).read_bytes() for name in _LICENCES}
    return {"METADATA": "\n".join([*lines, ""]).encode()} | licences


def _about_installed() -> Files:
    for installed in metadata.distributions(name="wordypy", path=[str(_PACKAGE.parent)]):
        files = (file for file in installed.files or [] if file.name in ("METADATA", *_LICENCES))
        return {"/".join(file.parts[1:]): file.read_binary() for file in files}
    raise GraderError("This copy of WordyPy lacks its metadata. Install it again with pip.")


def _listed(value: str) -> list[str]:
    return [line.strip() for line in value.splitlines() if line.strip()]


def _hash(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
