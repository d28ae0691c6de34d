"""From lines to rows of cells: finding the separator, and joining the lines of a quoted cell."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain, islice
from typing import Any

from .cells import is_number

COMMENT = re.compile(r"^#+( +(?!of )|$)")
_DECIMAL_COMMAS = re.compile(r"(?=.*[;\t])(?:[^,]|(?<=\d),(?=\d))*+")
ONE_COLUMN = "\x1f"  # a separator that no file holds
SEPARATORS = ["\t", ";", "|", ",", " ", ONE_COLUMN]  # in a tie the earlier wins


def split(line: str, separator: str) -> list[str]:
    """The stripped cells of one row."""
    cells = next(csv.reader([line], **dialect(separator))) if '"' in line else line.split(separator)
    return [cell.strip() for cell in cells]


def single_spaced(line: str) -> str:
    """Aligned columns, as columns with one space between them."""
    return re.sub(r"[ \t]{2,}|\t", " ", line).strip()


def usual_width(rows: Iterable[list[str]]) -> int:
    """The number of cells in the rows that hold most of the numbers, or else most of the text."""
    weights: Counter[int] = Counter()
    for cells in rows:
        weights[len(cells)] += 1 + 1000 * sum(map(is_number, cells[:50]))
    return weights.most_common(1)[0][0]


def find_separator(lines: list[str], decimal: str | None) -> str:
    """The one that cuts the most rows with numbers, and a header above them, into one shape."""
    head = list(islice((line for line in lines if line.strip() and not COMMENT.match(line)), 400))
    head = head[: 20 + 300_000 // max(map(len, head), default=1)] or [""]

    fits = {separator: _fit(head, separator) for separator in SEPARATORS}
    best = max(fits, key=fits.__getitem__)
    # A line like 4,5 or 1 200 is one number or two, which only names above it can settle.
    alone, whole = fits[ONE_COLUMN][0], [line.strip() for line in head if is_number(line.strip())]
    rival = next((s for s in ", " if fits[s][0] == alone > 0), None)
    if rival == ",":
        if decimal:
            return ONE_COLUMN if decimal == "," else ","
        if any(", " in line for line in head):  # as in the one name "Height, m"
            best = ONE_COLUMN
    commas = [line for line in whole if "," in line]
    if best == ONE_COLUMN and decimal is None and (commas or (rival and whole)):
        raise ValueError(
            f"{(commas or whole)[0]!r} could be two columns, or one number with a decimal comma "
            'or thousands. Name both columns, or choose the decimal mark (decimal="," or ".").'
        )
    return best


def _fit(head: list[str], separator: str) -> tuple[float, bool, float]:
    """The rows of one width with numbers, whether names fit above them, and how many numbers."""
    rows = [split(single_spaced(line) if separator == " " else line, separator) for line in head]
    if separator == ",":  # beside a semicolon or a tab, commas between digits are decimal ones
        rows = [[s] if _DECIMAL_COMMAS.fullmatch(s) else row for s, row in zip(head, rows)]
    width = usual_width(rows)
    body = [i for i, cells in enumerate(rows) if len(cells) == width and any(map(is_number, cells))]
    if width == 1 and separator != ONE_COLUMN:
        return -1, False, 0
    # Rows of mere text count a little less, and not at all where any sentence would do.
    texts = 0 if separator in (" ", ONE_COLUMN) else 0.9 * sum(len(row) == width for row in rows)
    if not body or texts > len(body) + 3:
        return texts, separator == ONE_COLUMN, 0
    above = len(rows[body[0] - 1]) if body[0] else 0
    return len(body), above == width, sum(map(is_number, rows[body[-1]])) / width


def join_and_measure(lines: list[str], separator: str) -> list[int]:
    """Each line's number of cells: 0 if it is blank, -1 if it was joined to the row above."""
    blank = f' \t"{separator}'
    if not any('"' in line for line in lines):
        return [line.count(separator) + 1 if line.strip(blank) else 0 for line in lines]
    widths: list[int] = []
    # The added line shows up a quote that is still open at the end of the file.
    reader = csv.reader(chain(lines, [""]), **dialect(separator))
    try:
        for cells in reader:
            parts = lines[len(widths) : reader.line_num]
            if reader.line_num > len(widths) + 1:
                next(csv.reader(parts, strict=True, **dialect(separator)))
                if all(part.count(separator) == len(cells) - 1 > 1 for part in parts):
                    raise csv.Error  # each line is a whole row, as between two ditto marks
                lines[len(widths)] = "\n".join(parts)
                widths += [len(cells)] + [-1] * (len(parts) - 1)
            else:
                widths.append(len(cells) if parts and parts[0].strip(blank) else 0)
    except csv.Error:
        cause = "has a quotation mark that is never closed, or that swallows the next rows"
        raise ValueError(f"Line {len(widths) + 1} {cause}. Remove or close it.") from None
    return widths


def dialect(separator: str) -> dict[str, Any]:
    """The options that the csv module and pandas share."""
    return {"delimiter": separator, "skipinitialspace": separator != " "}
