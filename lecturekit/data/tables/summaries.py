"""Telling rows of totals, averages or full marks from data, by arithmetic wherever it can."""

import re

import numpy as np
import pandas as pd

from .cells import is_word

_TOTAL = re.compile(r"(grand |sub-?)?(totals?|sum|mean|average|median):?", re.IGNORECASE)
_SURELY = re.compile(r"(\w+\s){0,3}(sub-?)?totals?:?", re.IGNORECASE)  # "Average" can be a grade
_STATISTIC = re.compile(r"(min|max)(imum)?|sd|std.*|count", re.IGNORECASE)
_FULL_MARKS = re.compile(  # "Max" alone can be a student
    r"(?i)((points|marks) (possible|available)|(max\S*|full|possible) (points|marks?|score)"
    r"|maximum|out of):?"
)


def summary_lines(numbers: pd.DataFrame, texts: pd.DataFrame, remarks: list[str]) -> list[int]:
    """The lines that describe the others. Any that only may do so get a remark."""
    lines: list[int] = []
    for find in [_full_marks, _closing_lines, _subtotals]:
        if found := find(numbers, texts, remarks):
            numbers, texts, lines = numbers.drop(found), texts.drop(found), lines + found
    return lines


def _marked(texts: pd.DataFrame, pattern: re.Pattern[str]) -> list[int]:
    """The lines that have such a label in one of the first three columns of text."""
    lines: set[int] = set()
    for _, column in texts.iloc[:, :3].items():
        if labels := [
            c for c in column.head(100_000).unique() if pattern.fullmatch(str(c).strip())
        ]:
            lines.update(column.index[column.isin(labels)])
    return sorted(lines)


def _full_marks(numbers: pd.DataFrame, texts: pd.DataFrame, _: list[str]) -> list[int]:
    """A gradebook's points possible: named so, or a first row with top scores and no identity."""
    if len(numbers) < 3:
        return []
    labels = texts.head(200).drop(columns=numbers.columns, errors="ignore")
    gaps = labels.join(numbers.head(200)).isna()
    anonymous = (gaps.iloc[0] & ~gaps.iloc[1:].any()).sum() >= 3
    scores = numbers.iloc[0].dropna()
    if anonymous and 2 * (scores < numbers[scores.index].max()).sum() < len(scores):
        return numbers.index[:1].tolist()
    named = _marked(texts.head(200), _FULL_MARKS)
    return named if len(named) == 1 else []


@np.errstate(invalid="ignore", over="ignore")
def _subtotals(numbers: pd.DataFrame, texts: pd.DataFrame, remarks: list[str]) -> list[int]:
    """Lines marked as totals, if they add up the rows on one side. "Total" can also be a class."""
    if not (lines := _marked(texts, _SURELY)):
        return []
    marked = numbers.index.isin(lines)
    blocks = numbers[~marked].groupby(marked.cumsum()[~marked]).sum(min_count=2)
    sums, totals = blocks.reindex(range(len(lines) + 1)).to_numpy(), numbers[marked].to_numpy()
    filled = np.maximum((abs(totals) > 0).sum(axis=1), 1)
    for parts in [sums[:-1], sums[1:], numbers[~marked].sum().to_numpy()]:
        # Years and rates do not add up, so half of the columns will do.
        if np.mean(2 * (abs(parts - totals) < abs(totals) / 200).sum(axis=1) >= filled) >= 0.5:
            return lines
    remarks.append(f"Rows marked as totals are no sums and were kept, from line {lines[0]}.")
    return []


@np.errstate(invalid="ignore", over="ignore")
def _closing_lines(numbers: pd.DataFrame, texts: pd.DataFrame, remarks: list[str]) -> list[int]:
    """The last lines, from the first that is the sum or mean of those above."""
    words = texts.tail(200).map(lambda c: c.strip() if isinstance(c, str) and is_word(c) else "")
    values, cells = numbers.tail(200).to_numpy(), words.to_numpy()
    decimals = np.sum([abs(np.round(values, n) - values) > 0 for n in range(10)], axis=0)
    usual = np.percentile(decimals, 70, axis=0, method="higher")
    all_sums, all_counts = numbers.sum().to_numpy(), numbers.count().to_numpy()
    chance = 1.0

    def marked(row: int, pattern: re.Pattern[str]) -> bool:
        return any(pattern.fullmatch(word) and (cells == word).sum() == 1 for word in cells[row])

    for row in range(-min(10, len(values) - 3), 0):
        sums = all_sums - np.nansum(values[row:], axis=0)
        means = sums / np.maximum(all_counts - np.isfinite(values[row:]).sum(axis=0), 1)
        margin = 0.505 * 10.0 ** -np.maximum(decimals[row], usual)  # what rounding allows
        near = abs(np.array([means, sums])[:, None] - values) <= margin
        close = near[:, row] & (near[:, :row].mean(axis=1) <= 0.2)  # and most rows above are not
        close &= (np.diff(values[row - 2 :][:3], axis=0) != 1).any(axis=0)  # no row numbers
        # How likely data is to come so close by accident. A sum is far out, so hardly at all.
        spread = pd.DataFrame(values[:row]).std().fillna(0).to_numpy()
        beyond = abs(sums) > np.nan_to_num(abs(values[:row])).max(axis=0)
        room = close * [spread, 20 * abs(sums) * beyond]
        most_fit = 2 * close.any(axis=0).sum() >= np.isfinite(values[row]).sum()
        chance = (margin / np.maximum(room.max(axis=0), margin)).prod() if most_fit else 1
        odd = any(map(_stands_out, cells[row], cells[:row].T)) or (decimals[row] > usual + 1).any()
        totaled = marked(row, _TOTAL) and (row == -1 or close.any() or marked(row, _SURELY))
        named = totaled or (row == -2 and marked(-2, _STATISTIC) and marked(-1, _STATISTIC))
        if named or chance < (0.1 if odd else 1e-3) / row**2:
            while -row < len(cells) - 2 and marked(row - 1, _STATISTIC):
                row -= 1
            return numbers.index[row:].tolist()
    if chance < 0.02:
        remarks.append(
            f"Line {numbers.index[-1]} was kept, but equals the sum or mean of those above. "
            f"If it is a summary, set the last line (last_line={numbers.index[-2]})."
        )
    return []


def _stands_out(label: str, others: np.ndarray) -> bool:
    """Whether a new label is missing, or follows ones that repeat or are all numbered."""
    repeat = 3 * len(set(others)) <= len(others) or not any(others)
    numbered = all(re.search(r"\d", other) for other in others) and not re.search(r"\d", label)
    return label not in others and (repeat or numbered or not label)
