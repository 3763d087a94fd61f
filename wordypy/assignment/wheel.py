"""A wheel of the running WordyPy, which is on no index. It is made without pip or a network."""

import base64
import configparser
import hashlib
import re
from importlib import metadata
from pathlib import Path

from wordypy import __version__
from wordypy.assignment.found import VOUCHER
from wordypy.errors import GraderError
from wordypy.evaluation.ladder import LADDER_FILE
from wordypy.submissions.archives import Files, is_clutter, zip_bytes
from wordypy.submissions.reference import ANSWERS, BOTS_FOLDER, reference_paths
from wordypy.words import SHIPPED_WORDS

_WHEEL = "wordypy-{}-py3-none-any.whl"
WHEEL_NAME = _WHEEL.format(__version__)

_PACKAGE = Path(__file__).parent.parent
_LICENCES = ("LICENSE", "LICENSE-SCOWL")
_NO_SOLVER = b"from wordypy.errors import NoSolverError\n\nraise NoSolverError\n"
_TAGS = "Wheel-Version: 1.0\nGenerator: wordypy\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
_COMMANDS = "[console_scripts]\nwordypy = wordypy.cli:main\n"


def wheel_name(version: str) -> str:
    return _WHEEL.format(version)


def build_wheel(
    version: str = __version__, *, with_answers: bool = True, added: Files | None = None
) -> bytes:
    """The answers are the solver and the reference bots. `added` files go into the package."""
    info = f"wordypy-{version}.dist-info"
    is_checkout = BOTS_FOLDER.parent.resolve() != _PACKAGE.resolve()
    about = _about_checkout(BOTS_FOLDER.parent) if is_checkout else _about_installed()
    line = f"Version: {version}".encode()
    about["METADATA"] = re.sub(rb"(?m)^Version: \S+", line, about["METADATA"], count=1)
    about |= {"WHEEL": _TAGS.encode(), "entry_points.txt": _COMMANDS.encode()}
    files = _package_files()
    files.pop(in_wheel(VOUCHER), None)  # That of the pack which this copy came from.
    if not with_answers:
        files = _without_answers(files)
    files |= added or {}
    files |= {f"{info}/{name}": content for name, content in about.items()}
    record = [f"{path},sha256={_hash(data)},{len(data)}\n" for path, data in files.items()]
    return zip_bytes(files | {f"{info}/RECORD": "".join([*record, f"{info}/RECORD,,\n"]).encode()})


def in_wheel(path: Path) -> str:
    """The name that this file of the package, or of bots/, has in a wheel."""
    top = BOTS_FOLDER.parent if path.parent == BOTS_FOLDER else _PACKAGE
    return f"wordypy/{path.relative_to(top).as_posix()}"


def _without_answers(files: Files) -> Files:
    """The reference bots' figures stay. A module that says what is lacking stands for the rest."""
    kept = {in_wheel(LADDER_FILE): LADDER_FILE.read_bytes()}
    for path, content in files.items():
        if path.split("/")[1].removesuffix(".py") not in ANSWERS:
            kept[path] = content
    return kept | {"wordypy/solver.py": _NO_SOLVER, "wordypy/match.py": _NO_SOLVER}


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
