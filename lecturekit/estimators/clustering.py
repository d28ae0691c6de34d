"""k-means: assign each point to its nearest center, move each center to its points' mean."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from .base import blocks, first_true
from .checks import Array, as_count, as_queries, as_samples
from .names import column_names

RESTARTS = 10
MAX_STEPS = 300
TRIAL_ROWS = 5_000  # restarts compete on this many rows; the winner then sees them all


class Clustering(NamedTuple):
    """`centers` (k, d), each point's nearest as `labels`, and the summed squared distance."""

    centers: Array
    labels: Array
    squared_error: float


def kmeans(x: ArrayLike, k: int, seed: int = 0) -> Clustering:
    """The best of ten runs of k-means, each from a k-means++ start.

    >>> sorted(lk.kmeans([0, 1, 2, 7, 8, 9], 2).centers.ravel().tolist())
    [1.0, 8.0]
    """
    x, rng = as_samples(x), np.random.default_rng(seed)
    trial = trial_rows(x, as_count(k, "k", len(x)), rng)
    runs = [settle(trial, spread_out_centers(trial, int(k), rng), 1e-4) for _ in range(RESTARTS)]
    return settle(x, min(runs, key=lambda run: run.squared_error).centers)


def kmeans_steps(x: ArrayLike, centers: ArrayLike) -> list[Clustering]:
    """Every state of k-means, from the given centers until no point changes cluster.

    >>> [step.squared_error for step in lk.kmeans_steps([0, 2, 8, 10], [0, 2])]
    [100.0, 16.888..., 4.0]
    """
    x, features = as_samples(x), column_names(x)
    return list(_lloyd(x, as_queries(centers, x.shape[1], features)))


def settle(x: Array, centers: Array, tolerance: float = 0.0) -> Clustering:
    """The last state of k-means, or the first that gains less than this share of the error."""
    for before, state in pairwise(_lloyd(x, centers)):
        if state.squared_error > (1 - tolerance) * before.squared_error:
            break
    return state


def assign(x: Array, centers: Array) -> Clustering:
    """Give each point to its nearest center."""
    labels, error = np.empty(len(x), dtype=np.intp), 0.0
    for rows in blocks(len(x), len(centers)):
        squares = cdist(centers, x[rows], "sqeuclidean")
        least = squares.min(axis=0)
        labels[rows], error = first_true(squares == least), error + least.sum()
    return Clustering(centers, labels, float(error))


def _lloyd(x: Array, centers: Array) -> Iterator[Clustering]:
    origin = np.median(x[:: len(x) // 50 + 1], axis=0)  # so a large offset costs no digits
    columns, state = np.ascontiguousarray((x - origin).T), assign(x, centers)
    yield state
    for _ in range(MAX_STEPS):
        centers, labels = state.centers, state.labels
        sizes = np.bincount(labels, minlength=len(centers))[:, None]
        sums = np.transpose([np.bincount(labels, column, len(centers)) for column in columns])
        state = assign(x, np.where(sizes > 0, origin + sums / np.maximum(sizes, 1), centers))
        yield state
        if np.array_equal(state.labels, labels):
            return


def trial_rows(x: Array, k: int, rng: np.random.Generator) -> Array:
    """Rows to try starts on: sorted, so their order cannot matter, and with k distinct."""
    ordered = x[np.lexsort(x.T)] if x.shape[1] > 1 else np.sort(x, axis=0)
    firsts = np.flatnonzero(np.r_[True, np.diff(ordered, axis=0).any(axis=1)])
    if len(firsts) < k:
        raise ValueError(f"There are only {len(firsts)} distinct points; ask for at most that.")
    if len(x) <= TRIAL_ROWS:
        return ordered
    return ordered[np.union1d(rng.choice(len(x), TRIAL_ROWS), rng.choice(firsts, k, False))]


def spread_out_centers(x: Array, k: int, rng: np.random.Generator) -> Array:
    """k-means++: each new center is drawn in proportion to its squared distance from the rest."""
    chosen, squares = [int(rng.integers(len(x)))], np.full(len(x), np.inf)
    while len(chosen) < k:
        squares = np.minimum(squares, cdist(x[chosen[-1:]], x, "sqeuclidean")[0])
        chosen.append(rng.choice(len(x), p=squares / squares.sum()))
    return x[chosen]
