"""Reads a time as learning platforms write it, in digits or with the name of the month."""

import re
from contextlib import suppress
from datetime import datetime, timedelta, timezone

_MONTHS = (  # In English, German, French, Spanish, Portuguese, Italian and Dutch.
    "january januar jänner janvier enero janeiro gennaio januari",
    "february februar février febrero fevereiro febbraio februari",
    "march märz mars marzo março maart",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august août agosto augustus",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dezembro dicembre",
)
_WEEKDAY, _MONTH = r"(?:\D+ )?", r"(?P<month>[^\W\d]{3,})\.?"
_DATES = (
    r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)",
    _WEEKDAY + r"(?P<day>\d\d?)\.? (?:de )?" + _MONTH + r",? (?:de )?(?P<year>\d{4})",
    _WEEKDAY + _MONTH + r" (?P<day>\d\d?),? (?P<year>\d{4})",
)
# A file's name cannot hold a colon, so the parts of a time may be joined by anything, or nothing.
_CLOCK = (
    r"\D{1,5}(?P<hour>\d\d?)[-:_.]?(?P<minute>\d\d)(?:[-:_](?P<second>\d\d)(?:\.\d+)?)?"
    r"\s*(?:(?P<half>[ap])(?:\.?m)?\b\.?)?\s*(?P<zone>[a-z]{1,5}|[-+]\d\d(?:[:_]?\d\d)?)?"
)
# Hours ahead of UTC. PST and AST are North America's. CST, IST and BST each name several zones
# that are in wide use, and so are not here.
_ZONES = {
    "z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3,
    "ast": -4, "adt": -3, "est": -5, "edt": -4, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7,
    "cdt": -5, "akst": -9, "akdt": -8, "hst": -10,
    "wat": 1, "sast": 2, "eat": 3, "msk": 3, "pkt": 5, "hkt": 8, "jst": 9, "kst": 9,
    "awst": 8, "acst": 9.5, "acdt": 10.5, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13,
}  # fmt: skip


def read_time(text: str) -> str | None:
    """The time in ISO form, or None if it cannot be read for certain.

    If the zone's name does not tell which zone it is, the time comes without one.
    """
    text = " ".join(text.lower().split())
    for found in filter(None, (re.fullmatch(date + _CLOCK, text) for date in _DATES)):
        with suppress(ValueError):
            year, day, hour, minute, second = (
                int(found[part] or 0) for part in ("year", "day", "hour", "minute", "second")
            )
            if found["half"]:
                hour = hour % 12 + (12 if found["half"] == "p" else 0)
            month, zone = _month(found["month"]), _zone(found["zone"]) if found["zone"] else None
            return datetime(year, month, day, hour, minute, second, tzinfo=zone).isoformat()
    return None


def _month(text: str) -> int:
    """A name may be cut short. One that fits no month, or two, is a ValueError."""
    if text.isdigit():
        return int(text)
    (month,) = (number for number, names in enumerate(_MONTHS, 1) if f" {text}" in f" {names}")
    return month


def _zone(text: str) -> timezone | None:
    if text.isalpha():
        return timezone(timedelta(hours=_ZONES[text])) if text in _ZONES else None
    minutes = text[3:].lstrip(":_") or "0"
    return timezone(timedelta(hours=int(text[:3]), minutes=int(text[0] + minutes)))
