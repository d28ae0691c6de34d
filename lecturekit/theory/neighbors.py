"""The K-NN classifier's error on two known classes, averaged over training sets, by quadrature.

A tied vote is settled by a coin here, whereas `KNNClassifier` gives it to the nearer point.
The two agree for every odd K.
"""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from scipy.special import betainc, betaincinv, chdtri, chndtr, ndtr, softmax

from ..checks import Array, as_count
from ..data.known import Population
from ..estimators.gaussian import Gaussian
from .decisions import class_masses
from .smoothing import quadrature

# Gauss-Hermite nodes, as quantiles: an average over any smooth distribution from seven values.
_SCORES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(7)
_QUANTILES, _QUANTILE_WEIGHTS = ndtr(_SCORES), _WEIGHTS / _WEIGHTS.sum()


def limiting_error(population: Population, ks: Iterable[int]) -> Array:
    """The error for each K in `ks` as N grows without end, with one or two features.

    The neighbors close in on the query, so each votes by the posterior at the query itself.

    >>> two = lk.data.Population([lk.Gaussian(-1, 1), lk.Gaussian(1, 1)])
    >>> limiting_error(two, [1, 3]).round(4)
    array([0.2248, 0.1915])
    """
    _check_two_classes(population)
    _, masses = class_masses(population, 2000 if population.d == 1 else 200)
    masses = masses[masses.sum(axis=1) > 0]
    posterior = masses[:, 1] / masses.sum(axis=1)
    return np.array([_error(masses, _majority(k, posterior)) for k in _as_ks(ks)])


def expected_error(population: Population, n: int, ks: Iterable[int]) -> Array:
    """The error for each K in `ks` with n samples and Euclidean distance, good to about 1e-4.

    The classes must be round Gaussians about one center, in any dimension. The ball out to
    neighbor K + 1 has a mass that is Beta(K + 1, n - K). Given that ball, the K points inside
    are independent, and each is of a class with that class's share of the ball's mass.

    >>> two = lk.data.Population([lk.Gaussian([0, 0], 1), lk.Gaussian([0, 0], 4)])
    >>> expected_error(two, 100, [1, 9]).round(3)
    array([0.365, 0.324])
    """
    n = as_count(n, "n")
    k = _as_ks(ks, n)[:, None]
    masses, balls = _balls(population)
    mass = np.where(k < n, betaincinv(k + 1, np.maximum(n - k, 1), _QUANTILES), 1)
    shares = np.stack([np.interp(np.log(mass), *ball) for ball in balls], axis=-1)
    return _error(masses, _QUANTILE_WEIGHTS @ _majority(k[..., None], shares))


def best_k(population: Population, n: int) -> int:
    """The odd K with the least `expected_error`. The minimum is flat: its neighbors do as well.

    >>> best_k(lk.data.Population([lk.Gaussian([0, 0], 1), lk.Gaussian([0, 0], 4)]), 300)
    21
    """
    low, high = 1, (as_count(n, "n") - 1) | 1
    while True:
        ks = np.unique(np.geomspace(low, high, 7).round().astype(int) | 1)
        best = int(expected_error(population, n, ks).argmin())
        if len(ks) > (high - low) // 2:  # no odd K was skipped
            return int(ks[best])
        low, high = ks[max(best - 1, 0)], ks[min(best + 1, len(ks) - 1)]


def _majority(k: int | Array, share: Array) -> Array:
    """The chance that class 1 wins K votes, each of which it gets with probability `share`."""
    needed = (k + 1) // 2  # with a coin for ties, an even K does exactly as K - 1 does
    return betainc(needed, needed, share)


def _error(masses: Array, wins: Array) -> Array:
    """Class 0 is labeled wrongly where class 1 wins, and class 1 where it loses."""
    return wins @ masses[:, 0] + (1 - wins) @ masses[:, 1]


@lru_cache(maxsize=8)
def _balls(population: Population) -> tuple[Array, list[tuple[Array, Array]]]:
    """Each class's mass on shells about the center, and the balls about a query on each shell.

    A query's balls are given as the logarithms of their masses and class 1's shares of them.
    """
    d, priors, variances = population.d, population.priors, _variances(population)
    offsets, masses = _shells(d, priors, variances)
    reach = 2 * offsets[-1]
    radii = np.geomspace(1e-3 * variances.min() ** 0.5, reach, int(400 * d**0.5))[:, None]
    balls = []
    for offset in offsets:
        inside = priors * chndtr(radii**2 / variances, d, offset**2 / variances)
        inside = inside[inside.sum(axis=1) > 1e-100]
        balls.append((np.log(inside.sum(axis=1)), inside[:, 1] / inside.sum(axis=1)))
    return masses, balls


def _shells(d: int, priors: Array, variances: Array) -> tuple[Array, Array]:
    """Gauss-Legendre distances from the center, and each class's mass at each.

    They crowd at the Bayes boundary, where the vote of a large K turns abruptly.
    """
    log_odds = np.diff(np.log(priors) - d / 2 * np.log(variances))[0]
    boundary = 2 * log_odds / np.diff(1 / variances)[0]
    ends = variances * chdtri(d, 1e-7)
    breaks = np.sqrt([0, np.clip(boundary, 0, ends.max()), *ends])
    offsets, weights = quadrature(breaks, np.polynomial.legendre.leggauss(int(14 * d**0.5)))
    log_volumes = np.log(weights) + (d - 1) * np.log(offsets)
    return offsets, priors * softmax(log_volumes - offsets**2 / (2 * variances[:, None]), axis=1).T


def _variances(population: Population) -> Array:
    _check_two_classes(population)
    first, second = population.densities
    if isinstance(first, Gaussian) and isinstance(second, Gaussian):
        variances = np.array([first.cov[0, 0], second.cov[0, 0]])
        round_covs = variances[:, None, None] * np.eye(population.d)
        if (
            np.array_equal([first.cov, second.cov], round_covs)
            and np.array_equal(first.mean, second.mean)
            and variances[0] != variances[1]
        ):
            return variances
    raise ValueError(
        "The error at finite n needs two round Gaussians with one mean and different variances. "
        "For other classes, average error_rate over many samples."
    )


def _check_two_classes(population: Population) -> None:
    if len(population.priors) != 2 or not population.priors.all():
        raise ValueError(
            f"Give two classes with positive priors, not the priors {population.priors.tolist()}."
        )


def _as_ks(ks: Iterable[int], n: int | None = None) -> Array:
    counts = [as_count(k, "k", n) for k in ks] if np.iterable(ks) else []
    if not counts:
        raise ValueError("Give a list with at least one value of k, such as [1, 3].")
    return np.array(counts)
