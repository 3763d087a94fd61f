"""The licence notices of all that a page holds."""

import io
import json
import zipfile
from collections import defaultdict
from importlib import metadata
from pathlib import Path

# Pyodide's package has no licence file, so its notices are kept here.
_PYODIDES = Path(__file__).with_name("licences")
_NOT_BUNDLED = ("pyodide", "ws", "@types/emscripten")
_OWN = {"LICENSE": "WordyPy", "LICENSE-SCOWL": "SCOWL, from which WordyPy's word list comes"}


def notices(bundled: Path, wheel: bytes, packages: list[metadata.Distribution]) -> dict[str, str]:
    """The text of each, by what it covers."""
    found = {}
    with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
        for path in archive.namelist():
            if title := _OWN.get(path.rpartition("/")[2]):
                found[title] = archive.read(path).decode()
    for file in sorted(_PYODIDES.iterdir(), reverse=True):
        found[file.stem] = file.read_text("utf-8")
    for package in packages:
        texts = (file.read_text() for file in package.files or [] if "LICENSE" in file.name)
        found[f"{package.name} {package.version}"] = "\n".join(texts)
    return found | _editors_notices(bundled)


def _editors_notices(bundled: Path) -> dict[str, str]:
    names_by_text = defaultdict(list)
    for locked in json.loads((bundled / "deno.lock").read_bytes())["npm"]:
        name = locked.rpartition("@")[0]
        if name not in _NOT_BUNDLED:
            folder = bundled / "node_modules/.deno" / locked.replace("/", "+") / "node_modules"
            names_by_text[next((folder / name).glob("LICENSE*")).read_text("utf-8")].append(name)
    return {f"CodeMirror: {', '.join(names)}": text for text, names in names_by_text.items()}
