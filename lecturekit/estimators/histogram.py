"""The histogram estimate, and the rules that choose its bins."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..checks import Array, as_count, as_ranges, by_name, one_of, slack
from .bandwidth import interquartile_range, rounding_step
from .base import Density

MAX_BINS = 10_000_000


class Histogram(Density):
    """p = K / (N V) in each bin of volume V, with `.counts`, `.heights` and `.edges`.

    `bins` is a count, one a feature, or "fd", "scott", "sturges" or "sqrt". `range` is
    (low, high), or one such pair a feature. A value on an edge goes to the bin on its right,
    but the last bin keeps both edges. N includes the points outside the range.

    >>> lk.Histogram([0.5, 1.5, 5, 6], bins=2, range=(0, 2)).pdf([0.5, 9])
    array([0.25, 0.  ])
    """

    def __init__(self, x: ArrayLike, bins: Any = 10, range: ArrayLike | None = None) -> None:
        x = self._take(x)
        ranges = as_ranges(range, self.d, self.features)
        self.edges = _edges(x, by_name(bins, self.features, "bins"), ranges)
        self.bins = tuple(len(along) - 1 for along in self.edges)
        _, numbers = self._locate(x)
        self.counts = np.bincount(numbers, minlength=math.prod(self.bins)).reshape(self.bins)
        volume = math.prod(np.ptp(along) / (len(along) - 1) for along in self.edges)
        self.heights = self.counts / (self.n * volume)

    def _locate(self, points: Array) -> tuple[Array, Array]:
        """Which points are in a bin, and the numbers of their bins."""
        inside, number = np.ones(len(points), bool), np.zeros(len(points), int)
        for values, edges, count in zip(points.T, self.edges, self.bins):
            low, high, width = edges[0], edges[-1], np.ptp(edges) / count
            nudge = min(float(slack(abs(edges).max(), width)), width / 4)  # 0.3 is on 3 × 0.1
            inside &= (low - nudge <= values) & (values <= high + nudge)
            along = np.clip((values - (low - nudge)) / width, 0, count - 1).astype(int)
            number = number * count + along
        return inside, number[inside]

    def _logpdf(self, q: Array) -> Array:
        heights, (inside, number) = np.zeros(len(q)), self._locate(q)
        heights[inside] = self.heights.flat[number]
        return np.log(heights)

    def outline(self) -> tuple[Array, Array]:
        """The x and y of the bars' corners, for a histogram on a line."""
        return np.repeat(self.edges[0], 2), np.r_[0, np.repeat(self.heights, 2), 0]


BIN_WIDTHS: dict[str, Callable[[Array], float]] = {
    "fd": lambda x: 2 * (interquartile_range(x) or 1.349 * x.std()) / len(x) ** (1 / 3),
    "scott": lambda x: (24 * np.sqrt(np.pi) / len(x)) ** (1 / 3) * x.std(),
    "sturges": lambda x: np.ptp(x) / (np.log2(len(x)) + 1),
    "sqrt": lambda x: np.ptp(x) / np.sqrt(len(x)),
}


def _edges(x: Array, bins: Any, ranges: list[Array | None]) -> tuple[Array, ...]:
    each = list(bins) if np.ndim(bins) else [bins] * len(ranges)
    if len(each) != len(ranges):
        raise ValueError(f"bins must be a count, a rule, or {len(ranges)} count(s); not edges.")
    layouts = list(map(_layout, x.T, each, ranges))
    if (total := math.prod(count for _, _, count in layouts)) > MAX_BINS:
        raise ValueError(
            f"bins={bins!r} asks for {total:,} bins and the limit is {MAX_BINS:,}. "
            "Give fewer, or a range that leaves out far outliers."
        )
    return tuple(np.linspace(low, high, count + 1) for low, high, count in layouts)


def _layout(values: Array, bins: object, limits: Array | None) -> tuple[float, float, int]:
    """The low edge, high edge and number of bins for one feature."""
    if (limits is None or isinstance(bins, str)) and np.ptp(values) <= slack(values[0]):
        raise ValueError("All values of a feature are equal; give a bin count and a range.")
    low, high = (values.min(), values.max()) if limits is None else limits
    if not isinstance(bins, str):
        return low, high, as_count(bins, "bins")
    width, step = BIN_WIDTHS[one_of(bins, BIN_WIDTHS, "bin rule")](values), rounding_step(values)
    if step and limits is None:
        # Bins that hold unequal numbers of the recordable values would draw a comb.
        width = step * max(1, round(width / step))
        count = math.ceil((high - low + step / 2) / width)
        return low - step / 2, low - step / 2 + count * width, count
    return low, high, math.ceil((high - low) / max(width, step))
