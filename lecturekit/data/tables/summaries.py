"""Telling a row of totals or averages from a row of data, by arithmetic and not by language."""

import re

import numpy as np
import pandas as pd

from .cells import is_word

_TOTAL = re.compile(r"(grand |sub-?)?(totals?|sum|mean|average):?", re.IGNORECASE)
_STATISTIC = re.compile(r"(min|max)(imum)?|median|sd|std.*|count|n", re.IGNORECASE)


def summary_lines(numbers: pd.DataFrame, texts: pd.DataFrame, remarks: list[str]) -> list[int]:
    """The last lines, from the first that sums up those above. A doubtful one gets a remark."""
    words = texts.tail(200).map(lambda c: c.strip() if isinstance(c, str) and is_word(c) else "")
    values, cells = numbers.tail(200).to_numpy(), words.to_numpy()
    decimals = np.sum([abs(np.round(values, n) - values) > 0 for n in range(10)], axis=0)
    usual = np.percentile(decimals, 70, axis=0, method="higher")
    all_sums, all_counts = numbers.sum().to_numpy(), numbers.count().to_numpy()
    chance = 1.0
    for row in range(-min(10, len(values) - 3), 0):
        sums = all_sums - np.nansum(values[row:], axis=0)
        means = sums / np.maximum(all_counts - np.isfinite(values[row:]).sum(axis=0), 1)
        margin = 0.505 * 10.0 ** -np.maximum(decimals[row], usual)  # what rounding allows
        near = abs(np.array([means, sums])[:, None] - values) <= margin
        close = near[:, row] & (near[:, :row].mean(axis=1) <= 0.2)  # and most rows above are not
        # How likely data is to come so close by accident. A sum is far out, so hardly at all.
        spread = pd.DataFrame(values[:row]).std().fillna(0).to_numpy()
        beyond = abs(sums) > np.nan_to_num(abs(values[:row])).max(axis=0)
        room = close * [spread, 20 * abs(sums) * beyond]
        most_fit = 2 * close.any(axis=0).sum() >= np.isfinite(values[row]).sum()
        chance = (margin / np.maximum(room.max(axis=0), margin)).prod() if most_fit else 1
        odd = any(map(_stands_out, cells[row], cells[:row].T)) or (decimals[row] > usual + 1).any()
        named = any(_TOTAL.fullmatch(word) and (cells == word).sum() == 1 for word in cells[row])
        if named or chance < (0.1 if odd else 1e-3) / row**2:
            while -row < len(cells) - 2 and any(map(_STATISTIC.fullmatch, cells[row - 1])):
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
