"""What every estimator shares: it never changes, checks its queries, and can describe itself."""

import inspect
from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from ..checks import Array, Names, as_queries, as_samples, column_names


class Immutable:
    """Attributes are set once, and arrays among them become read-only."""

    def __setattr__(self, name: str, value: object) -> None:
        if name in self.__dict__:
            raise AttributeError(f"{name} cannot change; build a new {type(self).__name__}.")
        for part in value if isinstance(value, tuple) else [value]:
            if isinstance(part, np.ndarray):
                part.setflags(write=False)
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        names = ["n", "d", *inspect.signature(type(self)).parameters]
        values = {name: value for name in names if (value := vars(self).get(name)) is not None}
        with np.printoptions(precision=4, threshold=20):
            text = ", ".join(
                f"{name}={value}" if isinstance(value, np.ndarray) else f"{name}={value!r}"
                for name, value in values.items()
            )
        return f"{type(self).__name__}({text})".replace("\n", "")


class Estimator(Immutable):
    """It has `d` features, whose names are `features` if the data came with any."""

    d: int
    features: Names = None

    def _take(self, x: ArrayLike) -> Array:
        samples, self.features = as_samples(x), column_names(x)
        self.n, self.d = samples.shape
        return samples

    def _queries(self, q: ArrayLike) -> Array:
        return as_queries(q, self.d, self.features)


class Density(Estimator, ABC):
    """Subclasses give the density's logarithm at checked queries."""

    @abstractmethod
    def _logpdf(self, q: Array) -> Array: ...

    def logpdf(self, q: ArrayLike) -> Array:
        """The logarithm of the density at each query row, right even where `pdf` underflows."""
        with np.errstate(divide="ignore"):  # log 0 = -inf is an answer here
            return self._logpdf(self._queries(q))

    def pdf(self, q: ArrayLike) -> Array:
        """The density at each query row."""
        return np.exp(self.logpdf(q))

    def _limits(self, q: ArrayLike) -> Array:
        if self.d != 1:
            raise ValueError(f"cdf needs a density of one feature, not {self.d}.")
        return self._queries(q)[:, 0]


def logsumexp(logs: Array, axis: int) -> Array:
    """log Σ exp(logs), with the largest term taken out. It is leaner than scipy's."""
    largest = logs.max(axis, keepdims=True)
    relative = logs - largest.clip(-1e308)
    terms = np.exp(relative.clip(-700))  # smaller ones add nothing, and are slow
    return np.log(terms.sum(axis)) + largest.squeeze(axis)
