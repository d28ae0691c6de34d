"""Error rates on a population whose densities are known, by quadrature."""

import numpy as np

from ..checks import Array
from ..data.known import Exponential, Population, Uniform
from ..estimators.gaussian import Gaussian
from ..estimators.mixture import Mixture
from .smoothing import support


def class_masses(population: Population, cells: int | None = None) -> tuple[Array, Array]:
    """Points of a fine grid that covers the population, and each class's probability at each.

    `cells` is the number along each feature. A class that is narrow beside the others gets
    more of its own. Sums over these masses stand for integrals.

    >>> points, masses = class_masses(lk.data.Population([lk.Gaussian(0, 1), lk.Gaussian(2, 1)]))
    >>> masses.sum(axis=0).round(6)
    array([0.5, 0.5])
    """
    if population.d > 2:
        raise ValueError(f"Quadrature covers one or two features, not {population.d}.")
    cells = cells or (20_000 if population.d == 1 else 600)
    spans = np.array([span for density in population.densities for span in _spans(density)])
    edges = [_edges(spans[:, feature], cells) for feature in range(population.d)]
    if any(isinstance(density, Uniform | Exponential) for density in population.densities):
        edges = [np.union1d(edges[0], spans)]  # no cell may straddle a jump
    centers = np.meshgrid(*[(along[1:] + along[:-1]) / 2 for along in edges])
    points = np.stack(centers, axis=-1).reshape(-1, population.d)
    volumes = np.prod(np.meshgrid(*map(np.diff, edges)), axis=0).reshape(-1, 1)
    masses = population.joint(points) * volumes
    lost = abs(masses.sum(axis=0) - population.priors) > 1e-3 * population.priors
    if lost.any():
        raise ValueError(
            f"Class {lost.argmax()} is too thin for a grid of {cells} cells a side. "
            "Give more cells, or estimate the error from a large sample."
        )
    return points, masses


def bayes_error(population: Population, cells: int | None = None) -> float:
    """The least error that any rule can have: the mass of the classes that lose at each x.

    >>> two = lk.data.Population([lk.Gaussian(-1, 1), lk.Gaussian(1, 1)], priors=[0.9, 0.1])
    >>> round(bayes_error(two), 5)
    0.07006
    """
    _, masses = class_masses(population, cells)
    return float(masses.sum() - masses.max(axis=1).sum())


def _spans(density: object) -> list[Array]:
    """For each part of a density, (low, high) along each feature."""
    if isinstance(density, Gaussian | Mixture):
        return [support(part, 6) for part in getattr(density, "components", [density])]
    if isinstance(density, Uniform):
        return [np.array([[density.low, density.high]])]
    if isinstance(density, Exponential):
        return [np.array([[0, 21 * density.mean]])]
    raise ValueError("Each class must be a Gaussian, a Mixture, a Uniform or an Exponential.")


def _edges(spans: Array, cells: int) -> Array:
    """Even cells over all the spans, and finer ones over each span that gets few of them."""
    edges = np.linspace(spans.min(), spans.max(), cells + 1)
    for low, high in spans[np.diff(spans)[:, 0] < np.ptp(spans) / 8]:
        edges = np.union1d(edges, np.linspace(low, high, cells // 2 + 1))
    return edges
