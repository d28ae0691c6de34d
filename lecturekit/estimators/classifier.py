"""What every classifier shares: labels, tied votes, undecided queries and the error rate."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .base import Immutable, first_true
from .checks import Array, as_labels, as_queries, as_samples
from .names import check_same_rows, column_names
from .rounding import slack

UNDECIDED = -1  # what first_true gives where no class leads


class Classifier(Immutable, ABC):
    """Rows of X are samples, y has their labels, and `.classes` is sorted."""

    def __init__(self, X: ArrayLike, y: ArrayLike) -> None:
        check_same_rows(X, y)
        self._x, self.features = as_samples(X), column_names(X)
        self.d = self._x.shape[1]
        self.classes, self._codes = as_labels(y, len(self._x))

    @abstractmethod
    def _proba(self, q: Array) -> Array: ...

    @abstractmethod
    def _decide(self, q: Array) -> Array: ...

    def predict_proba(self, q: ArrayLike) -> Array:
        """One row a query and one column a class. An undecided query has a row of NaN."""
        return self._proba(as_queries(q, self.d, self.features))

    def decide(self, q: ArrayLike) -> Array:
        """The winner's index in `.classes` for each query row, or -1 where undecided."""
        return self._decide(as_queries(q, self.d, self.features))

    def predict(self, q: ArrayLike, undecided: Any = None) -> Array:
        """The winning label for each query row, and `undecided` where every density is zero."""
        winners = self.decide(q)
        empty = winners == UNDECIDED
        if not empty.any():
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
        check_same_rows(X, y)
        winners = self.decide(X)
        classes, codes = as_labels(y, len(winners))
        # A test set may hold a new class, or lack one. Both at once means renamed labels.
        known, given = set(self.classes.tolist()), set(classes.tolist())
        if given - known and known - given:
            raise ValueError(
                f"The labels {sorted(given - known)[:5]} match none of the classes "
                f"{self.classes.tolist()[:20]}. Write them as in training: '1' is not 1."
            )
        return float(np.mean((winners == UNDECIDED) | (self.classes[winners] != classes[codes])))


def leaders(scores: Array) -> Array:
    """Which classes have the top score, to within rounding; one row a class."""
    return scores >= scores.max(axis=0) * (1 - 1e-12)


def nearest_leader(leading: Array, nearest: Array, position: Array) -> Array:
    """Of the leading classes, the one with the nearest point; the first in a perfect tie."""
    distances = np.where(leading, nearest, np.inf)
    least = distances.min(axis=0)
    return first_true(distances <= least + slack(position, least))
