"""Cells as people write them: decimal commas, thousands, currency, percent, marks for a gap."""

import re
from collections.abc import Iterable

COMMON_GAPS = ["", "NA", "N/A", "NaN", "nan", "null", "NULL", "?", "-", ".", "..", ":", "***"]
_GAP = re.compile(r"[\W_]*|#.*[!?]|\W?(n[./]?a|n\.d|nan|null|none|missing)\W?|\\N", re.IGNORECASE)
UNIT = re.compile(r"[A-Z]{0,2}[$€£¥₹₩₽₺₪฿]|%|USD|EUR|GBP|CHF|kr\.?|zł")


def _pattern(decimal: str, grouping: str) -> re.Pattern[str]:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{grouping} '’\u00a0\u202f]\d{{3}})+)"
    return re.compile(rf"[-+]?({whole}([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?")


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def to_number(cell: str, decimal: str) -> float | None:
    """The value, or None if this is no number. 12% is 12, and ($5) is -5, as in accounts."""
    bare, units = UNIT.subn("", cell.replace("−", "-"), count=1)
    bare = re.sub(r"^\s*\((.*)\)\s*$", r"-\1", bare).strip() if units else bare
    if not _PATTERNS[decimal].fullmatch(bare):
        return None
    return float(re.sub(rf"[^-+\deE{decimal}]", "", bare).replace(",", "."))


def is_number(cell: str) -> bool:
    """Whether this is a number under either decimal mark."""
    return bool(_PATTERNS["."].fullmatch(cell)) or any(to_number(cell, m) is not None for m in ".,")


def is_gap(cell: str) -> bool:
    """Whether this, among numbers, says that one is missing: NA, or mere punctuation."""
    return bool(_GAP.fullmatch(cell))


def is_word(cell: str) -> bool:
    """Whether this is neither a number nor a gap."""
    return not is_number(cell) and not is_gap(cell)


def decimal_mark(cells: Iterable[str], separator: str) -> str:
    """The mark that these cells show. A cell like 1,200 shows neither, and may be refused."""
    numbers = [cell for cell in cells if ("." in cell or "," in cell) and is_number(cell)]
    against = {mark: sum(to_number(cell, mark) is None for cell in numbers) for mark in ".,"}
    if any(against.values()):
        return min(against, key=lambda mark: against[mark])
    # Between commas or spaces, a point is sure to be the decimal mark; so is it after $ or £.
    doubtful = [c for c in numbers if ("," in c or separator not in ", ") and c[0] not in "$£"]
    if doubtful:
        raise ValueError(
            f"{doubtful[0]!r} could be a decimal or a number of thousands, and no other value "
            'settles it. Choose the decimal mark (decimal="." or ",").'
        )
    return "."
