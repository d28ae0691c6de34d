"""Bayes' rule: choose the class with the largest prior × density."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree
from scipy.special import softmax

from ..checks import Array, as_labels, as_samples, as_shares, by_name, column_names, slack
from ..progress import progress
from .bandwidth import as_widths
from .base import Estimator
from .parzen import Parzen

UNDECIDED = -1
MAX_ROWS_TO_CHOOSE_H = 20_000


class Classifier(Estimator, ABC):
    """Rows of X are samples, y has their labels, and `.classes` is sorted."""

    def __init__(self, X: ArrayLike, y: ArrayLike) -> None:
        self._x = self._take(X)
        self.classes, self._codes = as_labels(y, self.n, X)

    @abstractmethod
    def predict_proba(self, q: ArrayLike) -> Array:
        """One row a query and one column a class. An undecided query has a row of NaN."""

    @abstractmethod
    def decide(self, q: ArrayLike) -> Array:
        """The winner's index in `.classes` for each query row, or -1 where undecided."""

    def predict(self, q: ArrayLike, undecided: Any = None) -> Array:
        """The winning label for each query row, and `undecided` where every density is zero."""
        winners = self.decide(q)
        if not (empty := winners == UNDECIDED).any():
            return self.classes[winners]
        if undecided is None:
            raise ValueError(
                f"{empty.sum()} of {len(empty)} queries are undecided, first in row "
                f"{empty.argmax()}: the window there is empty for every class. "
                "Widen it, or give undecided= as the label to use."
            )
        # Text beside numbers must not turn the numbers into text.
        mixed = isinstance(undecided, str) != isinstance(self.classes[0], str)
        return np.array([*self.classes.tolist(), undecided], object if mixed else None)[winners]

    def error_rate(self, X: ArrayLike, y: ArrayLike) -> float:
        """The share of rows labeled wrongly. An undecided row is wrong."""
        winners = self.decide(X)
        classes, codes = as_labels(y, len(winners), X)
        # A test set may hold a new class, or lack one. Both at once means renamed labels.
        known, given = set(self.classes.tolist()), set(classes.tolist())
        if given - known and known - given:
            raise ValueError(
                f"The labels {sorted(given - known)[:5]} match none of the classes "
                f"{sorted(known)[:20]}. Write them as in training: '1' is not 1."
            )
        return float(np.mean((winners == UNDECIDED) | (self.classes[winners] != classes[codes])))


def winners_of(scores: Array, q: Array, nearest: Callable[[Array], Array]) -> Array:
    """Each column's best row. A tie goes to the class with the nearer point.

    `nearest(tied)` gives each class's least distance from the queries in those columns.
    """
    leading = scores >= scores.max(axis=0) * (1 - 1e-12)
    leaders = leading.sum(axis=0)
    winners = np.where(leaders == 0, UNDECIDED, np.arange(len(scores), dtype=float) @ leading)
    if len(tied := np.flatnonzero(leaders > 1)):
        distances = np.where(leading[:, tied], nearest(tied), np.inf)
        least = distances.min(axis=0)
        winners[tied] = (distances <= least + slack(abs(q[tied]).sum(axis=1), least)).argmax(0)
    return winners.astype(int)


class BayesClassifier(Classifier):
    """P(class | q) = prior × density(q) / the sum of that over all classes.

    `density` turns one class's rows into anything with `logpdf`. `priors` is a list in the
    order of `.classes`, or maps each label to its prior; the default is the class frequencies.

    >>> lk.BayesClassifier([0, 1, 2, 6, 8, 10], list("aaabbb"), lk.Gaussian.fit).predict([1.5, 7])
    array(['a', 'b'], ...)
    """

    def predict_proba(self, q: ArrayLike) -> Array:
        return self._posterior(self._log_densities(self._queries(q))).T

    def _log_densities(self, q: Array) -> list[Array]:
        return [np.ravel(density.logpdf(q)) for density in self.densities]

    @np.errstate(divide="ignore", invalid="ignore")
    def _posterior(self, log_densities: ArrayLike) -> Array:
        finite = np.minimum(log_densities, 1e300)  # a K-NN estimate is infinite on K equal points
        return softmax(np.log(self.priors)[:, None] + finite, axis=0)

    def __init__(
        self, X: ArrayLike, y: ArrayLike, density: Callable[[Array], Any], priors: Any = None
    ) -> None:
        super().__init__(X, y)
        labels = self.classes.tolist()
        priors = np.bincount(self._codes) / self.n if priors is None else priors
        self.priors = as_shares(by_name(priors, labels, "priors"), len(labels), "priors")
        self._rows = [self._x[self._codes == code] for code in range(len(labels))]
        densities = []
        for label, rows in zip(labels, self._rows):
            try:
                densities.append(density(rows))
            except ValueError as error:
                raise ValueError(f"In class {label!r}: {error}") from None
        self.densities = tuple(densities)

    def decide(self, q: ArrayLike) -> Array:
        q = self._queries(q)
        posterior = self._posterior(self._log_densities(q))
        return winners_of(posterior, q, lambda tied: self._nearest(q[tied], None))

    def _nearest(self, q: Array, own_codes: Array | None) -> Array:
        """A sample that is left out is not its own class's nearest."""
        two = np.array([KDTree(rows).query(q, [1, 2])[0] for rows in self._rows])
        return np.where(np.arange(len(two))[:, None] == own_codes, two[..., 1], two[..., 0])


class ParzenClassifier(BayesClassifier):
    """Bayes' rule over Parzen estimates with one kernel and one h: the largest raw sum wins.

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
        x, codes, logs = self._x, self._codes, np.empty((len(self.classes), self.n))
        for code, density in enumerate(self.densities):
            logs[code, codes != code] = density.logpdf(x[codes != code])
            smaller_prior = np.log(max(density.n - 1, 1) / density.n)
            logs[code, codes == code] = density.leave_one_out_logpdf() + smaller_prior
        winners = winners_of(self._posterior(logs), x, lambda t: self._nearest(x[t], codes[t]))
        return float(np.mean(winners != codes))


class Selection(NamedTuple):
    """The `best` of the `candidates`, with the leave-one-out `errors` of all."""

    best: Any
    candidates: Array
    errors: Array


def select(candidates: Array, errors: Array) -> Selection:
    """Error counts often tie over a stretch of candidates; take the middle one."""
    equally_good = np.sort(candidates[errors == errors.min()])
    return Selection(equally_good[len(equally_good) // 2].item(), candidates, errors)


def choose_h(
    X: ArrayLike, y: ArrayLike, hs: Iterable[float] | None = None, kernel: str = "gaussian"
) -> Selection:
    """The h with the least leave-one-out error, by default among 25 that span the data's scales.

    >>> lk.choose_h([0, 1, 2, 3, 1.4, 7, 8, 9, 10], list("aaaabbbbb"), [0.01, 2]).best
    2.0
    """
    x = as_samples(X)
    if len(x) > MAX_ROWS_TO_CHOOSE_H:
        raise ValueError(
            f"choose_h visits every pair and takes at most {MAX_ROWS_TO_CHOOSE_H:,} rows, "
            f"not {len(x):,}. Give it a random subsample."
        )
    if hs is None and len(points := np.unique(x, axis=0)) > 1:
        gap = np.median(KDTree(points).query(points, [2])[0])
        spread = np.median(np.linalg.norm(points - np.median(points, axis=0), axis=1))
        hs = np.geomspace(gap / 2, 3 * max(spread, gap), 25)
    if hs is None or not (hs := list(hs)):
        raise ValueError("Give at least one value of h; none can be found from equal samples.")
    tried = progress(hs, "Choosing h", len(x) > 1000)
    errors = [ParzenClassifier(X, y, h, kernel).leave_one_out_error() for h in tried]
    return select(np.array(hs), np.array(errors))
