"""Reads an Excel workbook's cells as the text that saving it as CSV would give."""

import io
import warnings
import zipfile
from pathlib import Path
from typing import Any

from wordypy.errors import InputError
from wordypy.files import MEGABYTE


def is_workbook(content: bytes) -> bool:
    """Does this file begin as every .xlsx file does, whatever its name?"""
    return content.startswith(b"PK\x03\x04")


def read_workbook(path: Path, content: bytes, max_megabytes: int) -> list[list[str]]:
    """The rows of the one visible sheet that holds anything."""
    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
        if unpacked > max_megabytes * MEGABYTE:
            raise InputError(f"{path} unpacks to more than the limit of {max_megabytes} MB.")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Of styles and drop-down lists, which are not read.
            sheets = _sheets(path, content)
    except InputError:
        raise
    except Exception:  # openpyxl lets through whatever its zip and XML readers raise.
        raise InputError(
            f"{path} cannot be read as an .xlsx workbook. Export it again, or save it as CSV."
        ) from None
    if len(sheets) > 1:
        raise InputError(
            f"{path} has several sheets: {', '.join(sheets)}. "
            "Hide or delete all but the one to read, or save that one as CSV."
        )
    return next(iter(sheets.values()), [])


def _sheets(path: Path, content: bytes) -> dict[str, list[list[str]]]:
    import openpyxl  # Slow to import, and most sheets are CSV.

    values = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    formulas = openpyxl.load_workbook(io.BytesIO(content), read_only=True)
    sheets = {}
    for shown, typed in zip(values.worksheets, formulas.worksheets, strict=True):
        if shown.sheet_state != "visible":
            continue
        # Some programs state a sheet's size wrongly, and the rows beyond it would be lost.
        shown.reset_dimensions()
        typed.reset_dimensions()
        rows = []
        for cells, sources in zip(shown.rows, typed.rows, strict=True):
            for cell, source in zip(cells, sources, strict=True):
                if source.data_type == "f" and cell.value is None and cell.data_type == "n":
                    raise InputError(
                        f"{path}, cell {source.coordinate}: the formula has no saved result. "
                        "Open the file in a spreadsheet, and save it."
                    )
            rows.append([_text(cell) for cell in cells])
        if any(map(any, rows)):
            sheets[shown.title] = rows
    return sheets


def _text(cell: Any) -> str:
    if cell.value is None:
        return ""
    if cell.data_type != "n":
        return str(cell.value)
    if "%" in cell.number_format:  # A mark typed as 80% must not pass for 0.8 points.
        return f"{cell.value * 100:.15g}%"
    number = f"{cell.value:.15g}"  # Excel keeps 15 digits.
    if set(cell.number_format) == {"0"}:  # Such as an id that is shown as 007.
        return number.zfill(len(cell.number_format))
    return number
