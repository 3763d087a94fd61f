"""Plain text that every view shares."""

import re
import sys

# Control characters, lone surrogates, and marks that reorder the text around them.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """Someone else's text, with anything that a terminal or XML would act on spelled out."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def note(text: str) -> None:
    """Tell the user something on standard error, where it cannot get into a piped result.

    A notebook would paint that red, as if it were an error, so there it goes to standard output.
    """
    print(printable(text), file=sys.stdout if in_notebook() else sys.stderr)


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def counted(count: int, noun: str, plural: str = "") -> str:
    """Such as "1 game" or "4,400 games"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def percent(share: float) -> str:
    """To one decimal. 100.0% means all and 0.0% means none: neither comes from rounding."""
    if 0 < share < 1:
        share = min(max(share, 0.001), 0.999)
    return f"{share:.1%}"
