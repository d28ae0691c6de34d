"""k-means: give each point to its nearest center, move each center to its points' mean, repeat."""

from collections import deque
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from ..checks import Array, as_count, as_queries, as_samples, column_names

TRIAL_ROWS = 5_000  # restarts compete on this many rows; the winner then sees them all


class Clustering(NamedTuple):
    """`centers` (k, d), each point's nearest as `labels`, and the summed squared distance."""

    centers: Array
    labels: Array
    squared_error: float


def kmeans_steps(x: ArrayLike, centers: ArrayLike, keep: int | None = None) -> list[Clustering]:
    """Every state of k-means until no point changes cluster, or only the last `keep` states.

    >>> [step.squared_error for step in lk.kmeans_steps([0, 2, 8, 10], [0, 2])]
    [100.0, 16.888..., 4.0]
    """
    x, names = as_samples(x), column_names(x)
    states = deque([assign(x, as_queries(centers, x.shape[1], names))], keep)
    for _ in range(300):
        centers, labels, _ = states[-1]
        clusters = [x.compress(labels == j, axis=0) for j in range(len(centers))]
        means = [rows.mean(axis=0) if len(rows) else old for rows, old in zip(clusters, centers)]
        states.append(assign(x, np.array(means)))
        if np.array_equal(states[-1].labels, labels):
            break
    return list(states)


def assign(x: Array, centers: Array) -> Clustering:
    """Give each point to its nearest center."""
    squares = cdist(centers, x, "sqeuclidean")
    return Clustering(centers, squares.argmin(axis=0), float(squares.min(axis=0).sum()))


def kmeans(x: ArrayLike, k: int, seed: int = 0) -> Clustering:
    """The best of ten runs of `kmeans_steps`, each from a k-means++ start.

    >>> sorted(lk.kmeans([0, 1, 2, 7, 8, 9], 2).centers.ravel().tolist())
    [1.0, 8.0]
    """
    x, rng = as_samples(x), np.random.default_rng(seed)
    trial = trial_rows(x, as_count(k, "k", len(x)), rng)
    runs = [kmeans_steps(trial, spread_out_centers(trial, k, rng), keep=1)[0] for _ in range(10)]
    return kmeans_steps(x, min(runs, key=lambda run: run.squared_error).centers, keep=1)[0]


def spread_out_centers(x: Array, k: int, rng: np.random.Generator) -> Array:
    """k-means++: each new center is drawn in proportion to its squared distance from the rest."""
    chosen = [int(rng.integers(len(x)))]
    while len(chosen) < k:
        squares = cdist(x[chosen], x, "sqeuclidean").min(axis=0)
        chosen.append(rng.choice(len(x), p=squares / squares.sum()))
    return x[chosen]


def trial_rows(x: Array, k: int, rng: np.random.Generator) -> Array:
    """Rows to try starts on: sorted, so their order cannot matter, and with k distinct."""
    ordered = x[np.lexsort(x.T)]
    firsts = np.flatnonzero(np.r_[True, np.diff(ordered, axis=0).any(axis=1)])
    if len(firsts) < k:
        raise ValueError(f"There are only {len(firsts)} distinct points; ask for at most that.")
    if len(x) <= TRIAL_ROWS:
        return ordered
    return ordered[np.union1d(rng.choice(len(x), TRIAL_ROWS), rng.choice(firsts, k, False))]
