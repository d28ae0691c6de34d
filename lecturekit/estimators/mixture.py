"""A mixture of Gaussians: p(x) = Σ_j weight_j N(x; mean_j, cov_j)."""

import warnings
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from . import em
from .base import Density
from .checks import Array, as_count, as_queries, as_samples, as_shares, per_feature
from .clustering import assign
from .gaussian import Gaussian, Seed
from .names import Names, by_name, column_names, shared_names


class Mixture(Density):
    """Gaussian `.components` with `.weights` that sum to 1.

    After a fit, `.collapsed` lists the components that shrank onto a point or a line and are
    held at the floor.

    >>> fitted = lk.Mixture.fit(lk.data.old_faithful().eruptions, 2)
    >>> fitted.weights.round(2)
    array([0.35, 0.65])
    """

    def __init__(
        self, weights: ArrayLike, components: Sequence[Gaussian], collapsed: Sequence[int] = ()
    ) -> None:
        self.components, self.collapsed = tuple(components), tuple(collapsed)
        dimensions = {part.d if isinstance(part, Gaussian) else 0 for part in self.components}
        if len(dimensions) != 1 or 0 in dimensions:
            raise ValueError("The components must be lk.Gaussian objects of one dimension.")
        self.d, self.features = dimensions.pop(), shared_names(self.components)
        self.weights = as_shares(weights, len(self.components), "weights")

    @classmethod
    def fit(cls, x: ArrayLike, n_components: int, seed: int = 0, warn: bool = True) -> "Mixture":
        """EM from several starts, with components ordered along the first feature.

        No component gets narrower than the data's resolution. One that tries is reported
        in `.collapsed` and, unless `warn` is off, in a warning.
        """
        x, features = as_samples(x), column_names(x)
        k, origin = as_count(n_components, "n_components", len(x)), np.median(x, axis=0)
        found = em.best_fit(x - origin, k, em.resolution(x), seed)
        order = np.argsort(found.means[:, 0])
        fitted = _as_mixture(em.Parameters(*(field[order] for field in found)), origin, features)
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
        x, features = as_samples(x), column_names(x)
        clusters = assign(x, as_queries(centers, x.shape[1], features))
        spread = np.sqrt(clusters.squared_error / x.size) if width is None else width
        variances = per_feature(spread, x.shape[1], "width", features) ** 2
        shares = np.bincount(clusters.labels, minlength=len(clusters.centers)) / len(x)
        return cls(shares, [Gaussian(center, variances, features) for center in clusters.centers])

    def em_steps(
        self, x: ArrayLike, max_steps: int = 200, floor: float | None = None
    ) -> list["Mixture"]:
        """This mixture, then its successor after each step of EM on x, until it converges.

        `floor` is the least standard deviation allowed; the default is the data's resolution.
        """
        features = self.features or column_names(x)
        x = as_queries(
            as_samples(by_name(x, features, "the data") if column_names(x) else x), self.d
        )
        least = em.resolution(x) if floor is None else per_feature(floor, self.d, "floor", features)
        origin = np.median(x, axis=0)
        states = em.iterate(
            np.ascontiguousarray((x - origin).T),
            self._parameters(origin),
            least,
            as_count(max_steps, "max_steps"),
        )
        return [_as_mixture(state, origin, features) for state, _ in states]

    def responsibilities(self, q: ArrayLike) -> Array:
        """The probability that each query row came from each component, one column each."""
        return em.expectation(
            as_queries(q, self.d, self.features).T, self._parameters(np.zeros(self.d))
        )[0].T

    def _logpdf(self, q: Array) -> Array:
        terms = np.log(self.weights)[:, None] + [part._logpdf(q) for part in self.components]
        largest = terms.max(axis=0)
        return largest + np.log(np.exp(terms - largest).sum(axis=0))

    def cdf(self, q: ArrayLike) -> Array:
        """The probability of a value at most q, in one dimension."""
        return self.weights @ np.array([part.cdf(q) for part in self.components])

    def sample(self, n: int, seed: Seed = 0) -> Array:
        """n draws, of shape (n,) on a line and (n, d) otherwise."""
        return sample_by_source(self.weights, self.components, n, seed)[0]

    def _parameters(self, origin: Array) -> em.Parameters:
        return em.Parameters(
            self.weights,
            np.array([part.mean - origin for part in self.components]),
            np.array([part.cov for part in self.components]),
            np.isin(np.arange(len(self.weights)), self.collapsed),
        )


def sample_by_source(
    shares: Array, sources: Sequence[Gaussian | Mixture], n: int, seed: Seed
) -> tuple[Array, Array]:
    """n draws, each from a source chosen at random, and the index of each one's source."""
    rng = np.random.default_rng(seed)
    chosen = rng.choice(len(sources), as_count(n, "n"), p=shares)
    draws = np.empty(len(chosen) if sources[0].d == 1 else (len(chosen), sources[0].d))
    for index, count in enumerate(np.bincount(chosen).tolist()):
        if count:
            draws[chosen == index] = sources[index].sample(count, rng)
    return draws, chosen


def _as_mixture(state: em.Parameters, origin: Array, features: Names) -> Mixture:
    components = [
        Gaussian(origin + mean, cov, features) for mean, cov in zip(state.means, state.covs)
    ]
    return Mixture(state.weights, components, np.flatnonzero(state.collapsed).tolist())
