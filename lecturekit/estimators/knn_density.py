"""The K-nearest-neighbor estimate: p(q) = (K - 1) / (N V), with V grown to hold K points."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from .base import Density
from .checks import Array, as_count, as_queries, as_samples, one_of
from .metrics import METRICS, log_unit_ball
from .names import column_names


class KNNDensity(Density):
    """(K - 1)/(NV), or K/(NV) with `corrected=False`. Its integral is infinite.

    V is the volume of the smallest "euclidean" ball, "manhattan" diamond or "chebyshev" cube
    about the query that holds K samples. Where K samples coincide with the query, V is zero
    and the estimate is infinite.

    >>> estimate = lk.KNNDensity([0, 1, 3, 7], k=3)
    >>> estimate.radius([1]), estimate.volume([1]), estimate.pdf([1]).round(3)
    (array([2.]), array([4.]), array([0.125]))
    """

    def __init__(
        self, x: ArrayLike, k: int, metric: str = "euclidean", corrected: bool = True
    ) -> None:
        x, self.features = as_samples(x), column_names(x)
        self.d, self.k, self.corrected = x.shape[1], as_count(k, "k", len(x)), corrected
        self.metric = one_of(metric, METRICS, "metric")
        if corrected and self.k == 1:
            raise ValueError(
                "(K-1)/(NV) is zero everywhere at K = 1. Use k of 2 or more, or corrected=False."
            )
        self._x = np.sort(x, axis=0) if self.d == 1 else x

    def radius(self, q: ArrayLike) -> Array:
        """The distance from each query row to its K-th nearest sample."""
        return self._radius(as_queries(q, self.d, self.features))

    def volume(self, q: ArrayLike) -> Array:
        """V at each query row; 0 or inf where it is beyond float64, as in many dimensions."""
        with np.errstate(divide="ignore", over="ignore"):
            return np.exp(self._log_volume(as_queries(q, self.d, self.features)))

    def _log_volume(self, q: Array) -> Array:
        return log_unit_ball(self.d, self.metric) + self.d * np.log(self._radius(q))

    def _logpdf(self, q: Array) -> Array:
        count = self.k - 1 if self.corrected else self.k
        return np.log(count / len(self._x)) - self._log_volume(q)

    def _radius(self, q: Array) -> Array:
        if self.d > 1:
            return self._tree.query(q, [self.k], p=METRICS[self.metric])[0][:, 0]
        # On a line the K nearest are consecutive. Their run moves one place to the right
        # when the query passes the midpoint of the point it drops and the point it gains.
        x, at = self._x[:, 0], q[:, 0]
        first = np.searchsorted((x[: -self.k] + x[self.k :]) / 2, at)
        return np.maximum(at - x[first], x[first + self.k - 1] - at)

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self._x, balanced_tree=False)
