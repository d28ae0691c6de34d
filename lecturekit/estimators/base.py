"""What every estimator shares: it never changes, and it works in blocks of bounded size."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from .checks import Array, as_queries
from .names import Names

BLOCK_SIZE = 2**16  # numbers; a block this small stays in the processor's cache


def blocks(rows: int, columns: int, size: int = BLOCK_SIZE) -> Iterator[slice]:
    """Slices of rows, so that a rows × columns table is never held whole."""
    step = max(1, size // max(1, columns))
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def first_true(flags: Array) -> Array:
    """The first row that is True in each column, or -1; quicker than argmax across few rows."""
    rows = len(flags)
    countdown = np.arange(rows, 0, -1, dtype=np.min_scalar_type(rows))[:, None]
    return np.append(-1, np.arange(rows)[::-1]).take((flags * countdown).max(axis=0))


class Immutable:
    """Attributes are set once, and arrays among them become read-only."""

    def __setattr__(self, name: str, value: object) -> None:
        if name in self.__dict__:
            raise AttributeError(f"{name} cannot change; build a new {type(self).__name__}.")
        for part in value if isinstance(value, tuple) else [value]:
            if isinstance(part, np.ndarray):
                part.setflags(write=False)
        super().__setattr__(name, value)


class Density(Immutable, ABC):
    """A density in `d` dimensions. Subclasses give its logarithm at checked queries."""

    d: int
    features: Names = None  # the columns' names, if the data had them

    @abstractmethod
    def _logpdf(self, q: Array) -> Array: ...

    def logpdf(self, q: ArrayLike) -> Array:
        """The logarithm of the density at each query row, right even where `pdf` underflows."""
        with np.errstate(divide="ignore"):  # log 0 = -inf is an answer here
            return self._logpdf(as_queries(q, self.d, self.features))

    def pdf(self, q: ArrayLike) -> Array:
        """The density at each query row."""
        return np.exp(self.logpdf(q))
