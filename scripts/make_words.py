"""Make words.txt from SCOWL: `apt-get install scowl`, then `python scripts/make_words.py`."""

import codecs
import re
import sys
from pathlib import Path

HERE = Path(__file__).parent
DEBIAN_SCOWL = Path("/usr/share/dict/scowl")
SPELLINGS = ("english", "american")
SIZES = (10, 20, 35, 40, 50)


def five_letter_words(scowl: Path) -> set[str]:
    lists = (scowl / f"{spelling}-words.{size}" for spelling in SPELLINGS for size in SIZES)
    words = (word for path in lists for word in path.read_text(encoding="latin-1").split())
    return {word for word in words if re.fullmatch("[a-z]{5}", word)}


def unfit_words() -> set[str]:
    lines = (HERE / "unfit_words.txt").read_text(encoding="ascii").splitlines()
    return {codecs.decode(line, "rot13") for line in lines if not line.startswith("#")}


def main() -> None:
    scowl = Path(sys.argv[1]) if len(sys.argv) > 1 else DEBIAN_SCOWL
    if not scowl.is_dir():
        sys.exit(f"{scowl} is not a folder. Install scowl, or name the folder of its lists.")
    found = five_letter_words(scowl)
    kept = sorted(found - unfit_words())
    (HERE.parent / "words.txt").write_bytes("".join(f"{word}\n" for word in kept).encode())
    print(f"Kept {len(kept):,} of {len(found):,} words.")


if __name__ == "__main__":
    main()
