"""The histogram estimate: count / (N × bin volume)."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .base import Density, blocks
from .checks import Array, as_count, as_numbers, as_samples, one_of
from .names import Names, by_name, column_names, row_names
from .rounding import interquartile_range, rounding_step, slack

MAX_BINS = 10_000_000

# The bin width that each rule asks for.
BIN_RULES: dict[str, Callable[[Array], float]] = {
    "fd": lambda x: 2 * (interquartile_range(x) or 1.349 * x.std()) / len(x) ** (1 / 3),
    "scott": lambda x: (24 * np.sqrt(np.pi) / len(x)) ** (1 / 3) * x.std(),
    "sturges": lambda x: np.ptp(x) / (np.log2(len(x)) + 1),
    "sqrt": lambda x: np.ptp(x) / np.sqrt(len(x)),
}


class Histogram(Density):
    """Equal bins, with `.counts`, `.heights` and `.edges` (one array a feature).

    `bins` is a count, one count a feature, or a rule: "fd", "scott", "sturges" or "sqrt".
    `range` is (low, high), or one such pair a feature. A value on an edge, to within
    rounding, goes to the bin on its right; the last bin keeps both of its edges. N includes
    the points outside the range, so the area is the share of the points inside.

    >>> lk.Histogram([0.5, 1.5, 5, 6], bins=2, range=(0, 2)).pdf([0.5, 9])
    array([0.25, 0.  ])
    """

    def __init__(
        self, x: ArrayLike, bins: int | str | Sequence[int] = 10, range: ArrayLike | None = None
    ) -> None:
        x, self.features = as_samples(x), column_names(x)
        bins, range = by_name(bins, self.features, "bins"), _pairs_by_name(range, self.features)
        n, self.d = x.shape
        bins_by_feature = list(bins) if np.ndim(bins) else [bins] * self.d  # type: ignore[arg-type]
        if len(bins_by_feature) != self.d:
            raise ValueError(f"bins must be a count, a rule, or {self.d} count(s); not edges.")
        layouts = list(map(_layout, x.T, bins_by_feature, _ranges(range, self.d)))
        shape = tuple(count for _, _, count in layouts)
        if math.prod(shape) > MAX_BINS:
            raise ValueError(
                f"bins={bins!r} asks for {math.prod(shape):,} bins and the limit is "
                f"{MAX_BINS:,}. Give fewer, or a range that leaves out far outliers."
            )
        self.edges = tuple(np.linspace(low, high, count + 1) for low, high, count in layouts)
        cells = self._locate(x)
        size = math.prod(shape)
        self.counts = np.bincount(cells, minlength=size + 1)[:size].reshape(shape)
        volume = math.prod((high - low) / count for low, high, count in layouts)
        self.heights = self.counts / (n * volume)

    def _locate(self, points: Array) -> Array:
        """Each point's index among the flattened bins; one past the last if it is in none."""
        cells = np.zeros(len(points), dtype=np.intp)
        for rows in blocks(len(points), 2):
            block, outside = cells[rows], np.False_
            for values, edges in zip(points[rows].T, self.edges):
                low, high, count = edges[0], edges[-1], len(edges) - 1
                width = (high - low) / count
                nudge = min(float(slack(max(abs(low), abs(high)), width)), width / 4)
                outside = outside | (values < low - nudge) | (values > high + nudge)
                place = values - (low - nudge)
                place *= 1 / width
                block *= count
                block += np.clip(place, 0, count - 1, out=place).astype(np.intp)
            block[outside] = math.prod(len(edges) - 1 for edges in self.edges)
        return cells

    def _logpdf(self, q: Array) -> Array:
        return np.log(np.append(self.heights, 0)[self._locate(q)])


def _pairs_by_name(given: Any, names: Names) -> Any:
    """A dict or Series of pairs, or a DataFrame with a row or a column for each feature."""
    if column_names(given):
        by_row = set(row_names(given) or ()) == set(names or ())
        return by_name(given.T if by_row else given, names, "the range").T
    one_pair = row_names(given) and given.dtype != object  # such as x.quantile([0.01, 0.99])
    pairs = given if one_pair else by_name(given, names, "the range")
    return list(pairs) if row_names(pairs) else pairs


def _ranges(given: ArrayLike | None, d: int) -> list[Array | None]:
    if given is None:
        return [None] * d
    pairs = as_numbers(given, "the range")
    if pairs.shape not in [(2,), (d, 2)] or (pairs[..., 0] >= pairs[..., 1]).any():
        raise ValueError("range must be (low, high) with low < high, or one such pair a feature.")
    return list(np.broadcast_to(pairs, (d, 2)))


def _layout(values: Array, bins: object, limits: Array | None) -> tuple[float, float, int]:
    """The low edge, high edge and number of bins for one feature."""
    least, most = values.min(), values.max()
    low, high = (least, most) if limits is None else limits
    constant = most - least <= slack(least)
    if constant and (limits is None or isinstance(bins, str)):
        raise ValueError("All values of a feature are equal; give a bin count and a range.")
    if not isinstance(bins, str):
        return low, high, as_count(bins, "bins")
    width = BIN_RULES[one_of(bins, BIN_RULES, "bin rule")](values)
    step = rounding_step(values)
    if step and limits is None:
        # Bins that hold unequal numbers of the recordable values would draw a comb.
        width = step * max(1, round(width / step))
        count = math.ceil((high - low + step / 2) / width)
        return low - step / 2, low - step / 2 + count * width, count
    return low, high, math.ceil((high - low) / max(width, step))
