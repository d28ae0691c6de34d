"""Mixtures of Gaussians, fitted by expectation-maximization from a start by k-means."""

import warnings
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..checks import (
    Array,
    Names,
    Seed,
    as_count,
    as_queries,
    as_samples,
    as_shares,
    column_names,
    per_feature,
    shared_names,
    varying,
)
from .bandwidth import distinct_values
from .base import Density, logsumexp
from .gaussian import Gaussian
from .kmeans import assign, kmeans_steps, spread_out_centers, trial_rows

TOLERANCE = 1e-7  # in mean log-likelihood; a looser one stops on a plateau


class Parameters(NamedTuple):
    """Weights (k,), means (k, d), covariances (k, d, d), and which are held at the floor."""

    weights: Array
    means: Array
    covs: Array
    collapsed: Array


class Mixture(Density):
    """p(x) = Σ_j weight_j N(x; mean_j, cov_j), from Gaussian `.components` and their `.weights`.

    After a fit, `.collapsed` lists the components that shrank onto a point or a line.

    >>> lk.Mixture.fit(lk.data.old_faithful().eruptions, 2).weights.round(2)
    array([0.35, 0.65])
    """

    @staticmethod
    def e_step(x: Array, now: Parameters) -> tuple[Array, Array]:
        """Each component's responsibility for each point, and each point's log density."""
        log_weights = np.log(now.weights.clip(1e-300))
        log_joint = log_weights[:, None] + Gaussian.formula(x, now.means, now.covs)
        log_density = logsumexp(log_joint, axis=0)
        return np.exp(log_joint - log_density), log_density

    @staticmethod
    def m_step(x: Array, responsibilities: Array, floor: Array) -> Parameters:
        """Refit each Gaussian to the points, weighted by its responsibility for them."""
        sizes = responsibilities.sum(axis=1).clip(1e-300)
        means = responsibilities @ x / sizes[:, None]
        offsets = x.T - means[..., None]
        covs = (responsibilities[:, None] * offsets) @ offsets.mT / sizes[:, None, None]
        return Parameters(sizes / sizes.sum(), means, *_held_above(covs, floor))

    def __init__(
        self, weights: ArrayLike, components: Sequence[Gaussian], collapsed: Sequence[int] = ()
    ) -> None:
        self.components, self.collapsed = tuple(components), tuple(collapsed)
        dimensions = {part.d if isinstance(part, Gaussian) else 0 for part in self.components}
        if len(dimensions) != 1 or 0 in dimensions:
            raise ValueError("The components must be lk.Gaussian objects of one dimension.")
        self.d, self.features = dimensions.pop(), shared_names(self.components)
        self.weights = as_shares(weights, len(self.components), "weights")
        means, covs = (np.array(a) for a in zip(*((p.mean, p.cov) for p in self.components)))
        self._now = Parameters(self.weights, means, covs, np.isin(range(len(means)), collapsed))

    @classmethod
    def fit(cls, x: ArrayLike, n_components: int, seed: int = 0, warn: bool = True) -> "Mixture":
        """The best of four runs of EM, with components ordered along the first feature.

        No component gets narrower than the data's resolution. One that tries is reported
        in `.collapsed` and, unless `warn` is off, in a warning.
        """
        x, names, rng = as_samples(x), column_names(x), np.random.default_rng(seed)
        k, origin = as_count(n_components, "n_components", len(x)), np.median(x, axis=0)
        floor, trial, runs = _resolution(x, names), trial_rows(x - origin, k, rng), {}
        scaled = (trial - trial.mean(axis=0)) / np.maximum(trial.std(axis=0), floor)
        for _ in range(4):
            labels = kmeans_steps(scaled, spread_out_centers(scaled, k, rng), keep=1)[0].labels
            partition = frozenset(np.bincount(labels, np.arange(len(labels)) + 1.0))
            if partition not in runs:  # k-means often finds the same start again
                start = cls.m_step(trial, np.eye(k)[labels].T, floor)
                runs[partition] = deque(_em(trial, start, floor), 1)[0]
        best, _ = max(runs.values(), key=lambda run: (-run[0].collapsed.sum(), run[1]))
        if len(trial) < len(x):
            best, _ = deque(_em(x - origin, best, floor), 1)[0]
        order = np.argsort(best.means[:, 0])
        fitted = _as_mixture(Parameters(*(field[order] for field in best)), origin, names)
        if warn and fitted.collapsed:
            warnings.warn(
                f"Component(s) {list(fitted.collapsed)} collapsed onto a point or a line and "
                "are held at the floor. Look for outliers or ties, or fit fewer components.",
                stacklevel=2,
            )
        return fitted

    @classmethod
    def from_centers(
        cls, x: ArrayLike, centers: ArrayLike, width: float | None = None
    ) -> "Mixture":
        """Radial basis functions: one round Gaussian a center, weighted by its share of points.

        `width` is their standard deviation; the default is the points' own about the centers.
        """
        x, names = as_samples(x), column_names(x)
        centers, labels, error = assign(x, as_queries(centers, x.shape[1], names))
        spread = np.sqrt(error / x.size) if width is None else width
        variances = per_feature(spread, x.shape[1], "width", names) ** 2
        shares = np.bincount(labels, minlength=len(centers)) / len(x)
        return cls(shares, [Gaussian(center, variances, names) for center in centers])

    def em_steps(
        self, x: ArrayLike, max_steps: int = 200, floor: float | None = None
    ) -> list["Mixture"]:
        """This mixture, then its successor after each step of EM on x, until it converges.

        `floor` is the least standard deviation allowed; the default is the data's resolution.
        """
        x, names = as_samples(self._queries(x)), self.features or column_names(x)
        least = (
            _resolution(x, names) if floor is None else per_feature(floor, self.d, "floor", names)
        )
        origin = np.median(x, axis=0)  # so that a large offset costs no digits
        start = self._now._replace(means=self._now.means - origin)
        states = _em(x - origin, start, least, as_count(max_steps, "max_steps"))
        return [_as_mixture(state, origin, names) for state, _ in states]

    def responsibilities(self, q: ArrayLike) -> Array:
        """The probability that each query row came from each component, one column each."""
        return self.e_step(self._queries(q), self._now)[0].T

    def _logpdf(self, q: Array) -> Array:
        return self.e_step(np.asfortranarray(q), self._now)[1]

    def cdf(self, q: ArrayLike) -> Array:
        """The probability of a value at most q, in one dimension."""
        return self.weights @ np.array([part.cdf(q) for part in self.components])

    def sample(self, n: int, seed: Seed = 0) -> Array:
        """n draws, of shape (n,) on a line and (n, d) otherwise."""
        return sample_by_source(self.weights, self.components, n, seed)[0]


def _em(
    x: Array, now: Parameters, floor: Array, max_steps: int = 2_000
) -> Iterator[tuple[Parameters, float]]:
    """The start and each later state with its mean log-likelihood, until that stops rising."""
    x, previous = np.asfortranarray(x), -np.inf
    for _ in range(max_steps + 1):
        responsibilities, log_density = Mixture.e_step(x, now)
        yield now, log_density.mean()
        if abs(log_density.mean() - previous) < TOLERANCE:
            return
        now, previous = Mixture.m_step(x, responsibilities, floor), log_density.mean()


def _held_above(covs: Array, floor: Array) -> tuple[Array, Array]:
    """Covariances with no principal deviation under the floor, and which had to be lifted."""
    units = np.outer(floor, floor)
    variances, axes = np.linalg.eigh(covs / units)
    lifted = covs + (axes * np.maximum(1 - variances, 0)[:, None]) @ axes.mT * units
    # The last factor keeps one invertible even when it is stretched to a far outlier.
    return lifted * (1 + 1e-12 * np.eye(len(floor))), variances[:, 0] < 1


def _resolution(x: Array, names: Names) -> Array:
    """For each feature, the standard deviation of rounding to its typical gap between values."""
    gaps = [np.diff(distinct_values(values)[0]) for values in varying(x, names).T]
    return np.array([np.quantile(gap, 0.5, method="lower") for gap in gaps]) / np.sqrt(12)


def _as_mixture(state: Parameters, origin: Array, names: Names) -> Mixture:
    components = [Gaussian(origin + mean, cov, names) for mean, cov in zip(state.means, state.covs)]
    return Mixture(state.weights, components, np.flatnonzero(state.collapsed).tolist())


def sample_by_source(
    shares: Array, sources: Sequence[Any], n: int, seed: Seed
) -> tuple[Array, Array]:
    """n draws, each from a source chosen at random, and the index of each one's source."""
    rng = np.random.default_rng(seed)
    chosen = rng.choice(len(sources), as_count(n, "n"), p=shares)
    draws = np.empty(len(chosen) if sources[0].d == 1 else (len(chosen), sources[0].d))
    for index, count in enumerate(np.bincount(chosen).tolist()):
        if count:
            draws[chosen == index] = sources[index].sample(count, rng)
    return draws, chosen
