"""`read_table`: a text file or a workbook as a pandas DataFrame."""

import csv
import io
import os
import re
import warnings
from itertools import islice, zip_longest
from pathlib import Path

import numpy as np
import pandas as pd

from ...checks import Array, as_count
from ...progress import progress
from .cells import COMMON_GAPS, UNIT, decimal_mark, is_gap, is_word, to_number
from .files import MAX_CELLS, MAX_TEXTS, SeveralSheets, check_size, read_lines
from .layout import Layout
from .rows import dialect, find_separator, single_spaced, split
from .summaries import summary_lines

CELLS_PER_CHUNK = 1_000_000


def read_table(
    path: str | os.PathLike[str],
    decimal: str | None = None,
    header: bool | int | None = None,
    sheet: str | None = None,
    last_line: int | None = None,
) -> pd.DataFrame:
    """The table in a text file or a workbook, with numbers as floats and all else as text.

    It finds the separator, the `decimal` mark, the `header` (True, False or its line) and the
    table's `last_line`; where the file is ambiguous it says which to give. A warning names the
    lines that it skipped, and any typo, which leaves its column as text. `.attrs` keeps these
    as "skipped", "typos" and "remarks".

    >>> lk.read_table(lk.data.path("old_faithful")).shape
    (272, 2)
    """
    file = Path(path).expanduser()
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    header = as_count(header, "header") if header and header is not True else header
    last_line = None if last_line is None else as_count(last_line, "last_line")
    try:
        lines, separator = read_lines(file, sheet)
        separator = separator or find_separator(lines, decimal)
        lines = list(map(single_spaced, lines)) if separator == " " else lines
        layout = Layout(lines, separator, header, last_line)
        table = _read_body(layout, decimal or _decimal(layout), last_line is None)
    except SeveralSheets:
        raise
    except (ValueError, OSError, csv.Error) as error:
        raise ValueError(f"{file.name or file}: {error}") from None
    report = list(table.attrs["remarks"])
    if skipped := table.attrs["skipped"]:
        shown = "".join(f"\n  line {n}: {text[:80]}" for n, text in islice(skipped.items(), 20))
        report.append(f'Skipped {len(skipped)} line(s), all in .attrs["skipped"]:{shown}')
    if report:
        warnings.warn("\n".join(report), stacklevel=2)
    return table


def _decimal(layout: Layout) -> str:
    """From the first rows that have a fraction, however late they come."""
    marked = (layout.lines[i] for i in layout.body if re.search(r"\d[.,]\d", layout.lines[i]))
    rows = (split(line, layout.separator) for line in marked)
    cells = (cell for cells in rows for j, cell in enumerate(cells) if j in layout.numeric)
    return decimal_mark(dict.fromkeys(islice(cells, 10_000)), layout.separator)


def _read_body(layout: Layout, decimal: str, find_summaries: bool) -> pd.DataFrame:
    raw = _parse(layout, decimal)
    parsed = {j: _as_numbers(raw[j], decimal) for j in sorted(layout.numeric)}
    numbers = pd.DataFrame({j: values for j, (values, _) in parsed.items()}, raw.index)
    texts = raw.select_dtypes(exclude="number")
    summaries = summary_lines(numbers, texts, layout.remarks) if find_summaries else []
    kept = ~raw.index.isin(summaries)
    mark = _gap_mark(layout, numbers[kept])
    columns: dict[str, pd.Series] = {}
    typos = {}
    for j, given in zip_longest(raw, layout.names, fillvalue=""):
        name = base = " ".join(given.split()) or f"column {len(columns) + 1}"
        copies = 1
        while name in columns:
            name, copies = f"{base} ({copies + 1})", copies + 1
        odd = raw[j][parsed[j][1] & kept] if j in parsed else None
        column = numbers[j][kept] if odd is not None and odd.empty else _as_text(raw[j][kept], mark)
        if odd is not None and 0 < len(odd) <= numbers[j].count():
            typos[name] = (
                f"Column {name!r} holds numbers, but line {odd.index[0]} has "
                f"{str(odd.iloc[0]).strip()!r}. Correct or empty that cell."
            )
            if len(odd) <= 2 + len(raw) / 20:  # with more, it is a column of codes
                layout.remarks.append(typos[name])
        if given or column.notna().any():
            columns[name] = column
    table = pd.DataFrame(columns, copy=False).reset_index(drop=True)
    skipped = sorted([*(i + 1 for i in layout.skipped), *summaries])
    table.attrs = {"skipped": {n: layout.lines[n - 1] for n in skipped}}
    table.attrs |= {"typos": typos, "remarks": layout.remarks}
    return table


def _parse(layout: Layout, decimal: str) -> pd.DataFrame:
    """The body's columns by position, with each row's line in the file as its index."""
    body, numeric = layout.body, layout.numeric
    columns = range(max(len(layout.names), layout.widths[body].max()))
    check_size(len(body) * len(columns), MAX_CELLS, "cells")
    texts = sum(map(is_word, {cell for cells in layout.rows.values() for cell in cells}))
    check_size(len(body) * texts // len(layout.rows), MAX_TEXTS, "or so different texts")
    step = max(1, CELLS_PER_CHUNK // len(columns))
    chunks = [
        pd.read_csv(
            io.BytesIO("\n".join([layout.lines[i] for i in body[start : start + step]]).encode()),
            decimal=decimal,
            names=columns,
            dtype={j: object for j in columns if j not in numeric},
            # "None" and "NA" are gaps among numbers, but can be fair labels among words.
            na_values={j: COMMON_GAPS if j in numeric else [""] for j in columns},
            keep_default_na=False,
            low_memory=False,
            **dialect(layout.separator),
        )
        for start in progress(range(0, len(body), step), "Reading", len(body) > 3 * step)
    ]
    return pd.concat(chunks).set_axis(np.array(body) + 1)


def _as_numbers(column: pd.Series, decimal: str) -> tuple[Array, Array]:
    """The values, and which cells are neither gaps nor numbers in the column's own unit."""
    if column.dtype.kind in "iuf":
        return column.to_numpy(float), np.isinf(column.to_numpy(float))
    codes, cells = _distinct_cells(column)
    written = [isinstance(cell, str) for cell in column.unique() if cell == cell] + [False]
    values = [to_number(cell, decimal if text else ".") for cell, text in zip(cells, written)]
    units = np.array([UNIT.findall(cell)[:1] or [""] for cell in cells])[:, 0]
    # A plain 5 may stand among $7 and $9, but not among 7% and 9%, and €5 may not either.
    units[(units == "") & ("%" in units) & np.array([bool(value) for value in values])] = "plain"
    usual = next(iter(pd.Series(units[codes])[lambda used: used != ""].mode()), "")
    odd = np.array([value is None and not is_gap(cell) for value, cell in zip(values, cells)])
    odd |= np.isinf(np.array(values, float))
    return np.array(values, float)[codes], (odd | ((units != "") & (units != usual)))[codes]


def _as_text(column: pd.Series, gap_mark: str) -> pd.Series:
    codes, cells = _distinct_cells(column)
    texts = np.array([None if cell in ("", gap_mark) else cell for cell in cells], object)
    return pd.Series(texts[codes], column.index)


def _distinct_cells(column: pd.Series) -> tuple[Array, list[str]]:
    """Each row's index into the stripped texts, whose last is that of an empty cell."""
    codes, found = pd.factorize(column)
    return codes, [c.strip() if isinstance(c, str) else f"{c:.15g}" for c in found] + [""]


def _gap_mark(layout: Layout, numbers: pd.DataFrame) -> str:
    """The one way that the numbers show a gap; or NA, if all other text is quoted."""
    used = numbers.dropna(axis=1, how="all")
    lines = used.index[used.isna().any(axis=1)][:200]
    rows = (split(layout.lines[line - 1], layout.separator) for line in lines)
    marks = {cells[j] for cells in rows for j in used if j < len(cells) and is_gap(cells[j])}
    first = [layout.lines[i] for i in layout.body[:20]]
    words = [(c, line) for line in first for c in split(line, layout.separator) if is_word(c)]
    quoting = bool(words) and all(f'"{word}"' in line for word, line in words)
    if not marks and quoting and not any('"NA"' in line for line in layout.lines):
        return "NA"
    return marks.pop() if len(marks) == 1 else ""
