"""The K-nearest-neighbor vote: the posterior of class c is K_c / K."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from .base import blocks, first_true
from .checks import Array, as_count, as_queries, one_of, per_feature
from .classifier import Classifier, leaders, nearest_leader
from .metrics import METRICS
from .rounding import slack

NEIGHBORS_PER_BLOCK = 2**18


class KNNClassifier(Classifier):
    """The K nearest samples vote, by "euclidean", "manhattan" or "chebyshev" distance.

    Each feature is multiplied by its entry of `feature_weights` first. Points tied at the
    K-th distance share the remaining votes, and a tied vote goes to the class with the
    nearer point, so the order of the rows never matters.

    >>> rule = lk.KNNClassifier([0, 1, 2, 7, 8], list("aaabb"), k=3)
    >>> rule.predict([6]).tolist(), rule.predict_proba([6]).round(2)
    (['b'], array([[0.33, 0.67]]))
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        k: int,
        metric: str = "euclidean",
        feature_weights: ArrayLike | None = None,
    ) -> None:
        super().__init__(X, y)
        self.k, self.metric = as_count(k, "k", len(self._x)), one_of(metric, METRICS, "metric")
        weights = 1 if feature_weights is None else feature_weights
        self.feature_weights = per_feature(
            weights, self.d, "feature_weights", self.features, allow_zero=True
        )
        self._tree = KDTree(self._x * self.feature_weights, leafsize=16, balanced_tree=False)

    def decide_each_k(self, q: ArrayLike, ks: Iterable[int]) -> Array:
        """`decide` for every K in `ks`, one row each, from a single neighbor search."""
        ks = [as_count(k, "k", len(self._x)) for k in ks]
        return self._winners(as_queries(q, self.d, self.features), ks)

    def leave_one_out_errors(self, ks: Iterable[int]) -> Array:
        """For every K in `ks`, the share of samples that the other N - 1 label wrongly."""
        ks = [as_count(k, "k", len(self._x) - 1) for k in ks]
        return np.mean(self._winners(self._x, ks, leave_out=True) != self._codes, axis=1)

    def leave_one_out_error(self) -> float:
        """The share of samples that the other N - 1 label wrongly."""
        return float(self.leave_one_out_errors([self.k])[0])

    def _decide(self, q: Array) -> Array:
        return self._winners(q, [self.k])[0].astype(int)

    def _proba(self, q: Array) -> Array:
        proba = np.empty((len(q), len(self.classes)))
        for rows, _, votes, _ in self._elections(q, [self.k]):
            proba[rows] = votes.T / self.k
        return proba

    def _winners(self, q: Array, ks: list[int], leave_out: bool = False) -> Array:
        if not ks:
            raise ValueError("Give at least one value of k.")
        winners = np.empty((len(ks), len(q)), dtype=np.min_scalar_type(-len(self.classes)))
        for rows, which, _, winner in self._elections(q, ks, leave_out):
            winners[which, rows] = winner
        return winners

    def _elections(
        self, q: Array, ks: list[int], leave_out: bool = False
    ) -> Iterator[tuple[slice, int, Array, Array]]:
        """For each block of queries and each K: its index, each class's votes, the winners."""
        q = q * self.feature_weights
        classes = np.arange(len(self.classes))[:, None, None]
        for rows in blocks(len(q), max(ks) * max(len(classes) // 2, 1), NEIGHBORS_PER_BLOCK):
            # One more than K, to see whether the K-th has a twin outside.
            distances, codes = self._neighbors(q, rows, max(ks) + 1, leave_out)
            position = abs(q[rows]).sum(axis=1)
            is_class = codes == classes
            tally, counted = np.zeros((len(classes), len(position))), 0
            for which in np.argsort(ks):
                k = ks[which]
                tally += is_class[:, counted:k].sum(axis=1, dtype=np.int32)
                votes, counted, radius = tally.copy(), k, distances[k - 1]
                margin = slack(position, radius)
                shared = np.flatnonzero(distances[k] - radius <= margin)
                if len(shared):
                    own = self._codes[rows][shared] if leave_out else None
                    votes[:, shared] = self._shared_votes(
                        q[rows][shared], k, radius[shared], margin[shared], own
                    )
                leading = leaders(votes)
                winner = first_true(leading)
                tied = np.flatnonzero(leading.sum(axis=0) > 1)
                nearest = np.where(is_class[:, :k, tied], distances[:k, tied], radius[tied])
                winner[tied] = nearest_leader(leading[:, tied], nearest.min(axis=1), position[tied])
                yield rows, int(which), votes, winner

    def _neighbors(self, q: Array, rows: slice, count: int, leave_out: bool) -> tuple[Array, Array]:
        """Distances and class codes, one row a rank. Past the last sample they are inf and -1."""
        distances, index = self._tree.query(q[rows], count + leave_out, p=METRICS[self.metric])
        if leave_out:
            # Among duplicates a point need not come first: swap it to the front, then drop it.
            itself = index == np.arange(rows.start, rows.stop)[:, None]
            distances, index = distances[:, 1:], np.where(itself, index[:, :1], index)[:, 1:]
        codes = np.append(self._codes, -1).astype(np.int32)[index]
        return distances.T, np.ascontiguousarray(codes.T)

    def _shared_votes(
        self, q: Array, k: int, radius: Array, margin: Array, own_codes: Array | None
    ) -> Array:
        """Votes where more points lie at the K-th distance than there are votes left."""
        tree, members = self._sites
        count = k + 4
        while True:
            count = min(count, tree.n)
            distances, sites = tree.query(q, range(1, count + 1), p=METRICS[self.metric])
            beyond = distances - radius[:, None]
            if count == tree.n or (beyond[:, -1] > margin).all():
                break
            count *= 2
        inside, on_edge = (
            np.einsum("qs,qsc->cq", where, members[sites])
            for where in [beyond < -margin[:, None], abs(beyond) <= margin[:, None]]
        )
        if own_codes is not None:
            own = own_codes, np.arange(len(q))
            inside[own] -= radius > margin
            on_edge[own] -= radius <= margin
        return inside + (k - inside.sum(axis=0)) * on_edge / on_edge.sum(axis=0)

    @cached_property
    def _sites(self) -> tuple[KDTree, Array]:
        """The distinct points and their class counts, so that duplicates cost nothing."""
        sites, site_of = np.unique(self._tree.data, axis=0, return_inverse=True)
        members = np.zeros((len(sites), len(self.classes)))
        np.add.at(members, (site_of.ravel(), self._codes), 1)
        return KDTree(sites), members
