"""K nearest neighbors: the density (K - 1)/(NV), and the vote K_c/K."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from ..checks import Array, as_count, per_feature, slack
from . import fast
from .base import Density
from .bayes import Classifier, Selection, select, winners_of
from .metrics import log_unit_ball


class KNNDensity(Density):
    """p(q) = (K - 1)/(NV), or K/(NV) with `corrected=False`. Its integral is infinite.

    V is the volume of the smallest "euclidean" ball, "manhattan" diamond or "chebyshev" cube
    about q that holds K samples. Where K samples coincide with q, the estimate is infinite.

    >>> estimate = lk.KNNDensity([0, 1, 3, 7], k=3)
    >>> estimate.radius([1]), estimate.volume([1]), estimate.pdf([1]).round(3)
    (array([2.]), array([4.]), array([0.125]))
    """

    def _logpdf(self, q: Array) -> Array:
        count = self.k - 1 if self.corrected else self.k
        return np.log(count / self.n) - self._log_volume(q)

    def _log_volume(self, q: Array) -> Array:
        return log_unit_ball(self.d, self.metric) + self.d * np.log(self._search.radius(q, self.k))

    def radius(self, q: ArrayLike) -> Array:
        """The distance from each query row to its K-th nearest sample."""
        return self._search.radius(self._queries(q), self.k)

    @np.errstate(divide="ignore", over="ignore")
    def volume(self, q: ArrayLike) -> Array:
        """V at each query row; 0 or inf where it is beyond float64, as in many dimensions."""
        return np.exp(self._log_volume(self._queries(q)))

    def __init__(
        self, x: ArrayLike, k: int, metric: str = "euclidean", corrected: bool = True
    ) -> None:
        self._search = fast.NeighborSearch(self._take(x), metric)
        self.k, self.metric, self.corrected = as_count(k, "k", self.n), metric, corrected
        if corrected and self.k == 1:
            raise ValueError("(K-1)/(NV) is zero everywhere at K = 1. Give corrected=False.")


class KNNClassifier(Classifier):
    """The K nearest samples vote, by "euclidean", "manhattan" or "chebyshev" distance.

    Each feature is multiplied by its entry of `feature_weights` first. Points tied at the
    K-th distance share the remaining votes, and a tied vote goes to the class with the
    nearer point, so the order of the rows never matters.

    >>> rule = lk.KNNClassifier([0, 1, 2, 7, 8], list("aaabb"), k=3)
    >>> rule.predict([6]).tolist(), rule.predict_proba([6]).round(2)
    (['b'], array([[0.33, 0.67]]))
    """

    def vote(self, near: fast.Neighbors, k: int) -> Array:
        """K_c: each class's votes, one column a query. Neighbors come in rows, nearest first."""
        radius = near.kth_distance(k)
        margin = slack(near.sizes, radius)
        of_class = near.copies * (near.labels == np.arange(near.classes)[:, None, None])
        inside = (of_class * (near.distances < radius - margin)).sum(axis=1)
        on_edge = (of_class * (near.distances <= radius + margin)).sum(axis=1) - inside
        return inside + (k - inside.sum(axis=0)) * on_edge / on_edge.sum(axis=0)

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        k: int,
        metric: str = "euclidean",
        feature_weights: ArrayLike | None = None,
    ) -> None:
        super().__init__(X, y)
        self.k, self.metric = as_count(k, "k", self.n), metric
        weights = 1 if feature_weights is None else feature_weights
        self.feature_weights = per_feature(weights, self.d, "feature_weights", self.features, True)
        self._search = fast.NeighborSearch(self._x * self.feature_weights, metric, self._codes)

    def predict_proba(self, q: ArrayLike) -> Array:
        q = self._queries(q) * self.feature_weights
        proba = np.empty((len(q), len(self.classes)))
        for rows, near in self._search.around(q, self.k):
            proba[rows] = self.vote(near, self.k).T / self.k
        return proba

    def decide(self, q: ArrayLike) -> Array:
        return self.decide_each_k(q, [self.k])[0].astype(int)

    def decide_each_k(self, q: ArrayLike, ks: Iterable[int]) -> Array:
        """`decide` for every K in `ks`, one row each, from a single search."""
        return self._winners(self._queries(q), ks, leave_out=False)

    def leave_one_out_errors(self, ks: Iterable[int]) -> Array:
        """For every K in `ks`, the share of samples that the other N - 1 label wrongly."""
        return np.mean(self._winners(self._x, ks, leave_out=True) != self._codes, axis=1)

    def leave_one_out_error(self) -> float:
        """The share of samples that the other N - 1 label wrongly."""
        return float(self.leave_one_out_errors([self.k])[0])

    def _winners(self, q: Array, ks: Iterable[int], leave_out: bool) -> Array:
        if not (ks := [as_count(k, "k", self.n - leave_out) for k in ks]):
            raise ValueError("Give at least one value of k.")
        q = q * self.feature_weights
        winners = np.empty((len(ks), len(q)), np.min_scalar_type(-len(self.classes)))
        for rows, near in self._search.around(q, max(ks), leave_out):
            for which, votes in fast.votes_for_each_k(self.vote, near, ks):
                winners[which, rows] = winners_of(votes, near.queries, near.nearest_by_class)
        return winners


def choose_k(
    X: ArrayLike,
    y: ArrayLike,
    ks: Iterable[int] | None = None,
    metric: str = "euclidean",
    feature_weights: ArrayLike | None = None,
) -> Selection:
    """The K with the least leave-one-out error, by default among the odd K up to 49.

    >>> lk.choose_k([0, 1, 2, 3, 1.4, 7, 8, 9, 10], list("aaaabbbbb"), [1, 3]).best
    3
    """
    rule = KNNClassifier(X, y, 1, metric, feature_weights)
    ks = list(range(1, min(50, rule.n), 2) if ks is None else ks)
    return select(np.array(ks), rule.leave_one_out_errors(ks))
