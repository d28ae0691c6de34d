"""Distributions to draw samples from, so that an estimate can be held against the truth."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..checks import Array, Seed, as_count, as_shares, by_name, one_of, per_feature, shared_names
from ..estimators.base import Density, Immutable
from ..estimators.gaussian import Gaussian
from ..estimators.mixture import Mixture, sample_by_source

# Marron and Wand's (1992) first ten test densities, as (weight, mean, standard deviation).
MARRON_WAND: dict[str, list[tuple[float, float, float]]] = {
    "gaussian": [(1, 0, 1)],
    "skewed": [(1 / 5, 0, 1), (1 / 5, 1 / 2, 2 / 3), (3 / 5, 13 / 12, 5 / 9)],
    "strongly skewed": [(1 / 8, 3 * ((2 / 3) ** j - 1), (2 / 3) ** j) for j in range(8)],
    "kurtotic": [(2 / 3, 0, 1), (1 / 3, 0, 1 / 10)],
    "outlier": [(1 / 10, 0, 1), (9 / 10, 0, 1 / 10)],
    "bimodal": [(1 / 2, -1, 2 / 3), (1 / 2, 1, 2 / 3)],
    "separated bimodal": [(1 / 2, -3 / 2, 1 / 2), (1 / 2, 3 / 2, 1 / 2)],
    "skewed bimodal": [(3 / 4, 0, 1), (1 / 4, 3 / 2, 1 / 3)],
    "trimodal": [(9 / 20, -6 / 5, 3 / 5), (9 / 20, 6 / 5, 3 / 5), (1 / 10, 0, 1 / 4)],
    "claw": [(1 / 2, 0, 1), *((1 / 10, j / 2 - 1, 1 / 10) for j in range(5))],
}


def normal_mixture(weights: ArrayLike, means: Sequence[float], sds: Sequence[float]) -> Mixture:
    """A mixture on a line, from weights, means and standard deviations.

    >>> lk.data.normal_mixture([0.5, 0.5], [-2, 2], [1, 1]).cdf([0])
    array([0.5])
    """
    deviations = per_feature(sds, len(means), "sds")
    return Mixture(weights, [Gaussian(mean, sd**2) for mean, sd in zip(means, deviations)])


def marron_wand(name: str) -> Mixture:
    """The test density of that name in `MARRON_WAND`.

    >>> len(lk.data.marron_wand("claw").components)
    6
    """
    return normal_mixture(*zip(*MARRON_WAND[one_of(name, MARRON_WAND, "density")]))


class Uniform(Density):
    """Flat from `low` to `high`, both included.

    >>> lk.data.Uniform(0, 2).pdf([0, 3])
    array([0.5, 0. ])
    """

    d = 1

    def __init__(self, low: float = 0.0, high: float = 1.0) -> None:
        self.low, self.high = low, high
        self._width = per_feature(high - low, 1, "high - low")[0]

    def _logpdf(self, q: Array) -> Array:
        return np.log(((q[:, 0] >= self.low) & (q[:, 0] <= self.high)) / self._width)

    def cdf(self, q: ArrayLike) -> Array:
        """The probability of a value at most q."""
        return np.clip((self._limits(q) - self.low) / self._width, 0, 1)

    def sample(self, n: int, seed: Seed = 0) -> Array:
        """n draws."""
        return np.random.default_rng(seed).uniform(self.low, self.high, as_count(n, "n"))


class Exponential(Density):
    """Waiting times with the given `mean`: highest at zero, and impossible below it.

    >>> lk.data.Exponential(2).pdf([-1, 0])
    array([0. , 0.5])
    """

    d = 1

    def __init__(self, mean: float = 1.0) -> None:
        self.mean = float(per_feature(mean, 1, "the mean")[0])

    def _logpdf(self, q: Array) -> Array:
        return np.where(q[:, 0] >= 0, -q[:, 0] / self.mean - np.log(self.mean), -np.inf)

    def cdf(self, q: ArrayLike) -> Array:
        """The probability of a value at most q."""
        return -np.expm1(-np.maximum(self._limits(q), 0) / self.mean)

    def sample(self, n: int, seed: Seed = 0) -> Array:
        """n draws."""
        return np.random.default_rng(seed).exponential(self.mean, as_count(n, "n"))


class Population(Immutable):
    """Classes 0, 1, ... with known `densities` and `priors` (equal by default).

    >>> two = lk.data.Population([lk.Gaussian(-1, 1), lk.Gaussian(1, 1)])
    >>> X, y = two.sample(200)
    >>> two.decide([-0.1, 0.1])
    array([0, 1])
    """

    def __init__(self, densities: Sequence[Any], priors: ArrayLike | None = None) -> None:
        self.densities, count = tuple(densities), len(densities)
        if len({density.d for density in densities}) != 1:
            raise ValueError("Give one density a class, all of the same dimension.")
        self.d = densities[0].d
        self.features = shared_names(densities)
        priors = [1 / count] * count if priors is None else by_name(priors, range(count), "priors")
        self.priors = as_shares(priors, count, "priors")

    def joint(self, q: ArrayLike) -> Array:
        """prior × density: one row a query and one column a class."""
        return np.column_stack([density.pdf(q) for density in self.densities]) * self.priors

    def decide(self, q: ArrayLike) -> Array:
        """The Bayes rule's class for each query row."""
        with np.errstate(divide="ignore"):
            log_priors = np.log(self.priors)[:, None]
        return np.argmax(log_priors + [density.logpdf(q) for density in self.densities], axis=0)

    def sample(self, n: int, seed: Seed = 0) -> tuple[Array, Array]:
        """n samples and their labels."""
        return sample_by_source(self.priors, self.densities, n, seed)
