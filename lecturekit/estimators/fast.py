"""Quicker routes to what the plain formulas give. Each says what needs it.

tests/test_fast.py holds them against the formulas, and the benchmark `routes` times each.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from ..checks import Array, one_of, slack
from .metrics import METRICS, squared_length

BLOCK = 2**16  # numbers; so few stay in the processor's cache


def blocks(rows: int, columns: int, size: int = BLOCK) -> Iterator[slice]:
    """Slices of rows, so that a rows × columns table is never held whole."""
    step = max(1, size // max(1, columns))
    return (slice(start, start + step) for start in range(0, rows, step))


def within_reach(
    estimate: Any, q: Array, wanted: Array, leave_out: bool
) -> Iterator[tuple[Array, Array, Array]]:
    """Small groups of the wanted queries, each with the points and weights that it can feel."""
    if not wanted.any():
        return
    order, rows = np.argsort(estimate.points[:, 0]), np.flatnonzero(wanted)
    x, weights = np.asfortranarray(estimate.points[order]), estimate.weights[order]
    rows, h = rows[np.argsort(q[rows, 0])], estimate.h[0]
    at, reach = q[rows, 0], estimate.window.radius * h
    if np.isinf(reach) and (estimate.d == 1 or estimate.d <= 3 and len(x) > 300):
        # Terms e⁵⁰ times under the nearest point's add nothing.
        search = NeighborSearch(x / estimate.h, "euclidean")
        nearest = search.radius(q[rows] / estimate.h, min(1 + leave_out, len(x)))
        reach = h * np.hypot(nearest, 10)
    reach = reach + 2 * slack(abs(q[rows] / estimate.h).sum(axis=1) * h, reach + h)
    first, last = x[:, 0].searchsorted(at - reach), x[:, 0].searchsorted(at + reach, "right")
    pending = [(0, len(rows))]
    while pending:
        start, stop = pending.pop()
        near = slice(first[start:stop].min(), last[start:stop].max())
        if stop - start > 1 and (stop - start) * x[near].size > BLOCK:
            pending += [(start, (start + stop) // 2), ((start + stop) // 2, stop)]
        else:
            yield rows[start:stop], x[near], weights[near]


def window_sums(estimate: Any, q: Array) -> Array:
    """Parzen's formula by a shortcut, exact to rounding or else under 1e-130; NaN where none is."""
    routes = [_running_sums] * (estimate.d == 1)
    if estimate.kernel == "gaussian":
        routes = {1: [_blurred_twice], 2: [_on_grid, _by_product]}.get(estimate.d, [_by_product])
    for route in routes * (len(q) >= 100):
        if (sums := route(estimate, q)) is not None:
            return sums
    return np.full(len(q), np.nan)


def _blurred_twice(estimate: Any, q: Array) -> Array | None:
    """For wide windows: a Gaussian is two of width h/√2 in turn, with few nodes between them."""
    x, h = estimate.points - estimate.points[0], estimate.h
    q, step = q - estimate.points[0], h[0] / 3  # at which the sum is the integral to 1e-19
    low, high = min(x.min(), q.min()) - 5 * h[0], max(x.max(), q.max()) + 5 * h[0]
    pairs_in_reach = len(x) * len(q) * min(1, 20 * h[0] / (high - low))
    if (high - low) / step * (len(x) + len(q)) > pairs_in_reach / 1.5:
        return None
    nodes, weights = low + step * np.arange((high - low) / step)[:, None], estimate.weights
    for places, points in [(nodes, x), (q, nodes)]:
        parts = (places[rows] for rows in blocks(len(places), len(points)))
        weights = np.hstack([estimate.formula(p, points, weights, h / 2**0.5) for p in parts])
    return weights * step / h[0] * np.sqrt(2 / np.pi)


def _on_grid(estimate: Any, q: Array) -> Array | None:
    """For maps: exp(-(u² + v²)/2) factors, so a grid of queries is one matrix product."""
    x, ticks = estimate.points, [np.unique(along) for along in q.T]
    if len(ticks[0]) * len(ticks[1]) > 4 * len(q):
        return None
    table = np.zeros([len(along) for along in ticks])
    for rows in blocks(len(x), sum(table.shape)):
        u, v = ((ticks[j][:, None] - x[rows, j]) / estimate.h[j] for j in (0, 1))
        # Factors stop at exp(-350): smaller products are subnormal, and very slow.
        table += np.exp(-(u**2).clip(0, 700) / 2) @ np.exp(-(v**2).clip(0, 700) / 2).T
    return table[ticks[0].searchsorted(q[:, 0]), ticks[1].searchsorted(q[:, 1])]


def _by_product(estimate: Any, q: Array) -> Array | None:
    """For scattered queries: -|u - v|²/2 = u·v - |u|²/2 - |v|²/2 is one matrix product."""
    u, v = ((rows - estimate.points.mean(axis=0)) / estimate.h for rows in (q, estimate.points))
    uu, vv = squared_length(u), squared_length(v)
    if max(uu.max(), vv.max()) > 2000:  # then rounding would show
        return None
    left, right = np.c_[u, -uu / 2, np.ones(len(u))], np.c_[v, np.ones(len(v)), -vv / 2].T.copy()
    return np.hstack([np.exp(left[rows] @ right).sum(axis=1) for rows in blocks(len(u), len(v))])


def _running_sums(estimate: Any, q: Array) -> Array | None:
    """For exact errors on a line: a window with edges holds a run of the sorted points."""
    x, at, h = np.sort(estimate.points[:, 0]), q[:, 0], estimate.h[0]
    reach = estimate.window.radius * (h + 2 * slack(at, h) * (estimate.kernel != "epanechnikov"))
    first, last = x.searchsorted(at - reach), x.searchsorted(at + reach, "right")
    if estimate.kernel != "epanechnikov":
        return (last - first).astype(float)
    u, v = ((places - x[len(x) // 2]).clip(-1e9 * h, 1e9 * h) / h for places in (x, at))
    ones, squares = np.r_[0, u.cumsum()], np.r_[0, (u**2).cumsum()]
    sums = (last - first) * (1 - v**2) + 2 * v * (ones[last] - ones[first])
    sums -= squares[last] - squares[first]
    # In smaller sums rounding would show, above all once a point's own 1 is taken off.
    return np.where(sums > 2 + 1e-5 * (squares[-1] + len(x)), sums, np.nan)


class Lattices:
    """For `BinnedParzen`: each value's weight, split between the two nearest nodes."""

    def __init__(self, x: Array) -> None:
        self.n = len(x)
        self._by_step: dict[float, Any] = {0: (np.sort(x)[:, None], np.ones(len(x)))}

    def finer_than(self, spacing: float) -> tuple[Array, Array]:
        """The occupied nodes and their weights. Powers of two nest, so a finer lattice serves."""
        step = 2.0 ** np.floor(np.log2(spacing))
        if step not in self._by_step:
            x, weights = self._by_step[max(known for known in self._by_step if known < step)]
            cells = np.floor(x[:, 0] / step)
            starts = np.flatnonzero(np.diff(cells, prepend=-np.inf))
            right = np.add.reduceat(weights * (x[:, 0] / step - cells), starts)
            nodes, index = np.unique(np.r_[cells[starts], cells[starts] + 1], return_inverse=True)
            totals = np.bincount(index, np.r_[np.add.reduceat(weights, starts) - right, right])
            self._by_step[step] = step * nodes[totals > 0, None], totals[totals > 0]
        return self._by_step[step]


def pair_distances(x: Array) -> tuple[Array, Array]:
    """For bandwidth rules: the squared distances of all pairs i ≠ j, and how often each occurs.

    Those that agree to three digits are pooled at their mean, which moves a sum by about 1e-7.
    """
    points, counts = np.unique(x, axis=0, return_counts=True)
    pairs, totals = np.zeros((2, 200_000))
    for rows in blocks(len(points), len(points), 2**18):
        squares = cdist(points[rows], points[rows.start :], "sqeuclidean")
        weights = np.triu(2.0 * np.outer(counts[rows], counts[rows.start :]), 1)
        pool = (1000 * (np.log(squares.clip(1e-43, 1e43)) + 100)).astype(int).ravel()
        pairs += np.bincount(pool, weights.ravel(), len(pairs))
        totals += np.bincount(pool, (weights * squares).ravel(), len(pairs))
    twins = counts @ (counts - 1)
    return np.r_[0, totals[pairs > 0] / pairs[pairs > 0]], np.r_[twins, pairs[pairs > 0]]


class Neighbors(NamedTuple):
    """One column a query and one row a neighbor, nearest first; and the number of `classes`."""

    queries: Array
    sizes: Array  # of the queries, which bound the rounding error of a distance
    distances: Array
    labels: Array
    copies: Array  # how many samples each stands for
    classes: int
    merged: bool = False  # if not, each stands for one

    def of(self, columns: Array) -> "Neighbors":
        queries, sizes = self.queries[columns], self.sizes[columns]
        tables = self.distances[:, columns], self.labels[:, columns], self.copies[:, columns]
        return Neighbors(queries, sizes, *tables, self.classes, self.merged)

    def kth_distance(self, k: int) -> Array:
        if not self.merged:
            return self.distances[k - 1]
        return np.where(self.copies.cumsum(axis=0) >= k, self.distances, np.inf).min(axis=0)

    def nearest_by_class(self, columns: Array) -> Array:
        nearest, places = np.full((self.classes, len(columns)), np.inf), np.arange(len(columns))
        near = self.of(columns)
        np.minimum.at(nearest, (near.labels, places), np.where(near.copies, near.distances, np.inf))
        return nearest


class NeighborSearch:
    """The first few of each query's sorted distances, by a tree or, with many features, a scan."""

    def __init__(self, x: Array, metric: str, labels: Array | None = None) -> None:
        self._p, self._copies = METRICS[one_of(metric, METRICS, "metric")], None
        if labels is not None and len(np.unique(x @ np.cos(range(x.shape[1])))) < len(x) / 4:
            # Few yes/no features or ratings: each distinct sample stands for all its copies.
            rows, self._own, self._copies = np.unique(
                np.c_[x, labels], axis=0, return_inverse=True, return_counts=True
            )
            x, labels = rows[:, :-1], rows[:, -1]
        self._x, self._labels = x, np.asarray(0 if labels is None else labels, np.int32)
        self._use_tree = x.shape[1] <= 3 or x.shape[1] < np.log2(len(x) / 40)

    def radius(self, q: Array, k: int) -> Array:
        """The K-th distance."""
        if q.shape[1] == 1:  # the K nearest are a run, which moves on at these midpoints
            x, at = self._sorted, q[:, 0]
            first = np.searchsorted((x[:-k] + x[k:]) / 2, at)
            return np.maximum(at - x[first], x[first + k - 1] - at)
        if self._use_tree:
            return self._tree.query(q, [k], p=self._p)[0][:, 0]
        parts = blocks(len(q), len(self._x), 2**20)
        return np.hstack([[], *(self._scan(q[rows], k)[0][:, k - 1] for rows in parts)])

    def around(
        self, q: Array, k: int, leave_out: bool = False
    ) -> Iterator[tuple[Array, Neighbors]]:
        """Blocks of queries, with their K nearest and all that tie with the K-th."""
        n, classes, sizes = len(self._x), self._labels.max() + 1, abs(q) @ np.ones(q.shape[1])
        k = min(k + leave_out, n)
        pending = [(np.arange(len(q)), k + 1)]
        while pending:
            rows, count = pending.pop()
            by_tree = self._use_tree and (count == k + 1 or count < n / 10)
            cost = max(count if by_tree else n // 4, classes * count // 4)
            for part in blocks(len(rows), cost, 2**18):
                at = rows[part]
                if by_tree:
                    distances, index = self._tree.query(q[at], count, p=self._p)
                    radius = distances[:, k - 1]
                    tied = distances[:, -1] <= radius + slack(sizes[at], radius)
                    if tied.any():  # so there may be more at that distance
                        pending.append((at[tied], 4 * count))
                        at, distances, index = at[~tied], distances[~tied], index[~tied]
                else:
                    distances, index = self._scan(q[at], k)
                if leave_out and self._copies is None:
                    others, shape = index != at[:, None], (len(at), index.shape[1] - 1)
                    distances, index = (t[others].reshape(shape) for t in (distances, index))
                copies = np.ones(index.T.shape, bool)
                if self._copies is not None:
                    own = self._own.ravel()[at] == index.T if leave_out else 0
                    copies = self._copies.take(index.T, mode="clip") - own
                tables = distances.T.copy(), self._labels.take(index.T, mode="clip"), copies
                yield at, Neighbors(q[at], sizes[at], *tables, classes, self._copies is not None)

    def _scan(self, q: Array, k: int) -> tuple[Array, Array]:
        """Sorted distances and indices, as many as the query with the most ties needs."""
        if self._p == 2:
            distances, index = self._candidates(q, k)
        else:
            distances = cdist(q, self._x, "cityblock" if self._p == 1 else "chebyshev")
            kth = np.partition(distances, k - 1)[:, k - 1, None]
            count = (distances <= kth + slack(abs(q).sum(1, keepdims=True), kth)).sum(1).max()
            if count > len(self._x) / 4:  # mostly ties, which a stable sort passes over quickly
                return np.sort(distances)[:, :count], distances.argsort(kind="stable")[:, :count]
            index = np.argpartition(distances, count - 1)[:, :count]
            distances = np.take_along_axis(distances, index, 1)
        order = distances.argsort(kind="stable")
        return np.take_along_axis(distances, order, 1), np.take_along_axis(index, order, 1)

    def _candidates(self, q: Array, k: int) -> tuple[Array, Array]:
        """|x|² - 2 q·x in float32 picks a few points, which are then measured exactly."""
        center, unit, factors = self._factors
        scaled = ((q - center) / unit).clip(-1e15, 1e15)
        rough = np.c_[scaled, np.ones(len(q))].astype("f4") @ factors
        norms, kth = squared_length(scaled), np.partition(rough, k - 1)[:, k - 1]
        error = 4e-7 * (len(factors) + 4) * (3 * norms + 2 * abs(kth + norms)) + 1e-30
        error += 8 * slack(abs(q).sum(axis=1) / unit) * (np.sqrt(abs(kth + norms)) + 1)
        chosen = np.flatnonzero(rough <= (kth + error).astype("f4")[:, None])
        rows, columns = np.divmod(chosen, len(self._x))
        found = np.bincount(rows)
        filled = np.arange(found.max()) < found[:, None]
        distances, index = np.full(filled.shape, np.inf), np.full(filled.shape, -1)
        exact = (q[rows[part]] - self._x[columns[part]] for part in blocks(len(rows), q.shape[1]))
        distances[filled] = np.sqrt(np.hstack(list(map(squared_length, exact))))
        index[filled] = columns
        return distances, index

    @cached_property
    def _sorted(self) -> Array:
        return np.sort(self._x[:, 0])

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self._x, leafsize=16, balanced_tree=False)

    @cached_property
    def _factors(self) -> tuple[Array, float, Array]:
        center = np.median(self._x[:: len(self._x) // 50 + 1], axis=0)
        unit = np.ptp(self._x) or 1.0
        scaled = ((self._x - center) / unit).astype("f4")
        return center, unit, np.c_[-2 * scaled, (scaled**2).sum(axis=1)].T


def votes_for_each_k(
    vote: Callable[[Neighbors, int], Array], near: Neighbors, ks: list[int]
) -> Iterator[tuple[int, Array]]:
    """For sliders and `choose_k`: unless the K-th ties, add the new neighbors to the last tally."""
    tally, counted = np.zeros((near.classes, len(near.sizes))), 0
    for which in np.argsort(ks).tolist():
        if (k := ks[which]) >= len(near.distances) or len(ks) == 1 or near.merged:
            yield which, vote(near, k)
            continue
        tally += (near.labels[counted:k] == np.arange(near.classes)[:, None, None]).sum(axis=1)
        votes, counted, edge = tally.copy(), k, near.distances[k - 1]
        if len(shared := np.flatnonzero(near.distances[k] <= edge + slack(near.sizes, edge))):
            votes[:, shared] = vote(near.of(shared), k)
        yield which, votes
