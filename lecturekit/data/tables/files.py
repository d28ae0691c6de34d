"""From a file to lines of text, within the limits on size."""

import csv
import io
import re
import zipfile
from pathlib import Path

from bs4 import UnicodeDammit
from python_calamine import CalamineError, CalamineWorkbook

MAX_BYTES = 150_000_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_ROWS = 5_000_000
MAX_CELLS = 30_000_000
MAX_TEXTS = 8_000_000

OTHER_FORMATS = {
    "JSON": r'\A\s*(\{\s*"|\[\s*[{\[]|\[[^\]]*,[^\]]*\]\s*\Z)',
    "ARFF": r"(?im)^@relation\b",
    "HTML or XML": r"(?i)\A\s*<(\?xml|!doctype|html|table)",
    "a PDF": r"\A%PDF",
    "Parquet": r"\APAR1",
    "a compressed file": r"\A(\x1f|BZh\d|Rar!|7z)",
    "not text, or UTF-16 with no byte-order mark": r"\x00",
}


class SeveralSheets(ValueError):
    """A workbook whose sheet must be chosen from `.names`."""

    def __init__(self, names: list[str]) -> None:
        super().__init__(f"Choose a sheet (sheet=name); those with data are {names}.")
        self.names = names


def read_lines(path: Path, sheet: str | None) -> tuple[list[str], str | None]:
    """The file's lines, and their separator if they are a worksheet's rows."""
    if not path.is_file():
        missing = f"There is no such file. Relative paths start from {Path.cwd()}."
        raise ValueError("This is a folder; name a file in it." if path.is_dir() else missing)
    check_size(path.stat().st_size, MAX_BYTES, "bytes")
    content = path.read_bytes()
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):  # xlsx or ods, and xls
        try:
            return _worksheet_lines(io.BytesIO(content), sheet), ","
        except (CalamineError, zipfile.BadZipFile) as error:
            cause = f"This is a zip archive, or a workbook that cannot be read ({error})."
            raise ValueError(f"{cause} Unpack it, or save its table as CSV.") from None
    text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    for name, signature in OTHER_FORMATS.items():
        if re.search(signature, text[:100_000]):
            raise ValueError(f'This is {name}. Save its table as "CSV UTF-8" or as xlsx.')
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    check_size(text.count("\n") - 1, MAX_ROWS, "rows")
    return text.split("\n"), None


def check_size(amount: int, limit: int, unit: str) -> None:
    """Refuse what would not fit in a small server's memory."""
    if amount > limit:
        raise ValueError(f"It has {amount:,} {unit} and the limit is {limit:,}. Save a part of it.")


def _worksheet_lines(file: io.BytesIO, sheet: str | None) -> list[str]:
    if zipfile.is_zipfile(file):
        _check_archive(zipfile.ZipFile(file))
    file.seek(0)
    book = CalamineWorkbook.from_filelike(file)
    names = [sheet] if sheet in book.sheet_names else book.sheet_names
    pages = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in names}
    filled = [name for name, page in pages.items() if page.height]
    if len(filled) > 1 or (filled and sheet not in (None, *filled)):
        raise SeveralSheets(filled)
    text = io.StringIO()
    for page in map(pages.__getitem__, filled):
        check_size(page.height * page.width, MAX_CELLS, "cells")
        rows = (map(_as_text, row) for row in page.iter_rows())
        csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().split("\n")


def _check_archive(archive: zipfile.ZipFile) -> None:
    unpacked = sum(part.file_size for part in archive.infolist())
    check_size(unpacked, MAX_UNPACKED_BYTES, "bytes when unpacked")
    # calamine fills in a sheet's whole rectangle, and by itself refuses only past 1e8 cells.
    for name in (name for name in archive.namelist() if name.startswith("xl/worksheets/sheet")):
        if size := re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)', archive.open(name).read(5000)):
            cells = int(size[2]) * sum(26**i * (c - 64) for i, c in enumerate(size[1][::-1]))
            check_size(cells if cells <= 1e8 else 0, MAX_CELLS, "cells, out to its farthest one")


def _as_text(cell: object) -> str:
    """With no line breaks, so that a line's number is its row's in the sheet."""
    return f"{cell:.15g}" if isinstance(cell, float) else " ".join(str(cell).split())
