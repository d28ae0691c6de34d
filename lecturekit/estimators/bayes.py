"""Bayes' rule over estimated densities: choose the class with the largest prior × density."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from .base import first_true
from .checks import Array, as_samples, as_shares
from .classifier import Classifier, leaders, nearest_leader
from .names import by_name, column_names
from .parzen import Parzen, as_widths


class BayesClassifier(Classifier):
    """One density a class, weighted by `.priors`.

    `density` turns one class's rows into anything with `logpdf`. `priors` is a list in the
    order of `.classes` or a mapping from label to prior; the default is the class frequencies.

    >>> rule = lk.BayesClassifier([0, 1, 2, 6, 8, 10], list("aaabbb"), lk.Gaussian.fit)
    >>> rule.predict([1.5, 7]).tolist()
    ['a', 'b']
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        density: Callable[[Array], Any],
        priors: ArrayLike | Mapping[Any, float] | None = None,
    ) -> None:
        super().__init__(X, y)
        labels = self.classes.tolist()
        if priors is None:
            priors = np.bincount(self._codes) / len(self._codes)
        self.priors = as_shares(by_name(priors, labels, "priors"), len(labels), "priors")
        densities = []
        for code, label in enumerate(labels):
            try:
                densities.append(density(self._x[self._codes == code]))
            except ValueError as error:
                raise ValueError(f"In class {label!r}: {error}") from None
        self.densities = tuple(densities)

    def _log_joint(self, q: Array) -> Array:
        log_joint = np.full((len(self.classes), len(q)), -np.inf)
        for code in np.flatnonzero(self.priors):
            log_density = np.ravel(self.densities[code].logpdf(q))
            log_joint[code] = np.log(self.priors[code]) + log_density
        return log_joint

    def _proba(self, q: Array) -> Array:
        return _posterior(self._log_joint(q)).T

    def _decide(self, q: Array) -> Array:
        return self._winners(self._log_joint(q), q)

    def _winners(self, log_joint: Array, q: Array, own_codes: Array | None = None) -> Array:
        leading = leaders(_posterior(log_joint))
        winners = first_true(leading)
        tied = np.flatnonzero(leading.sum(axis=0) > 1)
        if len(tied):
            two = np.array([tree.query(q[tied], [1, 2])[0] for tree in self._trees])
            nearest = two[..., 0]
            if own_codes is not None:  # a point left out is not its own nearest
                own = own_codes[tied], np.arange(len(tied))
                nearest[own] = two[..., 1][own]
            winners[tied] = nearest_leader(leading[:, tied], nearest, abs(q[tied]).sum(axis=1))
        return winners

    @cached_property
    def _trees(self) -> list[KDTree]:
        return [KDTree(self._x[self._codes == code]) for code in range(len(self.classes))]


class ParzenClassifier(BayesClassifier):
    """Bayes' rule over Parzen estimates that share one kernel and one h.

    The priors are the class frequencies, so this compares the classes' raw kernel sums.

    >>> rule = lk.ParzenClassifier([0, 1, 4, 5], list("aabb"), h=1, kernel="cube")
    >>> rule.predict([0.2, 2.5], undecided="?").tolist()
    ['a', '?']
    """

    def __init__(
        self, X: ArrayLike, y: ArrayLike, h: ArrayLike | str, kernel: str = "gaussian"
    ) -> None:
        self.h, self.kernel = as_widths(as_samples(X), h, kernel, column_names(X)), kernel
        super().__init__(X, y, lambda rows: Parzen(rows, self.h, kernel))

    def leave_one_out_error(self) -> float:
        """The share of samples that the other N - 1 label wrongly or leave undecided."""
        log_sums = np.empty((len(self.classes), len(self._x)))
        for code, density in enumerate(self.densities):
            own = self._codes == code
            log_sums[code, ~own] = np.log(own.sum()) + density.logpdf(self._x[~own])
            log_sums[code, own] = np.log(max(own.sum() - 1, 1)) + density.leave_one_out_logpdf()
        return float(np.mean(self._winners(log_sums, self._x, self._codes) != self._codes))


def _posterior(log_joint: Array) -> Array:
    """Normalize each column. It is NaN where every class has density zero."""
    with np.errstate(invalid="ignore"):
        joint = np.exp(log_joint - log_joint.max(axis=0))
        joint[np.isposinf(log_joint)] = 1  # a K-NN estimate is infinite where K points coincide
        return joint / joint.sum(axis=0)
