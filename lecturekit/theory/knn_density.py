"""Exact answers for the K-NN estimate (K - 1)/(NV) on a line, and trials to hold them against.

The mass of the ball that holds K of N samples is Beta(K, N - K + 1) under every density. So,
with A(w) the average of p over the ball about x0 whose mass is w,

    E[estimate]  = E[A(W)],                                W ~ Beta(K - 1, N - K + 1)
    E[estimate²] = E[A(W)²] (K - 1)(N - 1) / (N (K - 2)),  W ~ Beta(K - 2, N - K + 1)

Unlike 1/V, A is bounded wherever p is, which makes both easy to integrate.
"""

from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from ..checks import Array, Seed, as_count, as_line, as_numbers
from ..estimators.base import Immutable
from ..estimators.knn import KNNDensity
from .smoothing import Truth, narrowest, support

LOG_RADIUS_LIMIT = 70.0  # radii from 1e-30 to 1e30 can be found
HALVINGS = 36  # of that range, which leaves a relative error of 1e-9


class Known(Protocol):
    """Any distribution on a line that has a cdf and can be sampled."""

    def cdf(self, q: ArrayLike) -> Array: ...

    def sample(self, n: int, seed: Seed = 0) -> Array: ...


class Moments(NamedTuple):
    """The mean and variance of an estimate over all samples."""

    mean: float
    variance: float


class Trials(Immutable):
    """`count` independent samples of size n, one a row of `.samples`, each sorted.

    They are drawn from the truth itself. Nothing here uses the Beta law, so they can test it.

    >>> trials = Trials(lk.data.Uniform(0, 1), n=100, count=10_000)
    >>> print(f"{np.mean(9 / (100 * 2 * trials.radius(0.5, k=10))):.1f}")
    1.0
    """

    def __init__(self, truth: Known, n: int, count: int = 10_000, seed: Seed = 0) -> None:
        self.n, self.count = as_count(n, "n"), as_count(count, "count")
        draws = as_line(truth.sample(self.n * self.count, seed), "Trials")
        self.samples = np.sort(draws.reshape(self.count, self.n), axis=1)

    def distances(self, x0: float) -> Array:
        """Each trial's distances from x0, nearest first: column K - 1 is the K-th neighbor's.

        >>> Trials(lk.Gaussian(0, 1), n=5, count=3).distances(0).shape
        (3, 5)
        """
        return np.sort(abs(self.samples - _as_place(x0)), axis=1)

    def radius(self, x0: float, k: int) -> Array:
        """Column k - 1 of `distances(x0)`, found without sorting again when x0 moves.

        >>> trials = Trials(lk.Gaussian(0, 1), n=5, count=3)
        >>> np.array_equal(trials.radius(1, k=2), trials.distances(1)[:, 1])
        True
        """
        x0, k, x = _as_place(x0), as_count(k, "k", self.n), self.samples.ravel()
        # The K nearest are consecutive. Bisect for the start of their run in all trials at once.
        first, starts = self.n * np.arange(self.count), self.n - k + 1
        while starts > 1:
            half = starts // 2
            dropped = first + (half - 1)
            first += half * (x0 - x[dropped] > x[dropped + k] - x0)
            starts -= half
        return np.maximum(x0 - x[first], x[first + k - 1] - x0)


def knn_moments(truth: Known, x0: float, n: int, k: int) -> Moments:
    """The mean and variance of (K - 1)/(NV) at x0, to about five digits.

    For K/(NV), multiply the mean by K/(K - 1) and the variance by its square. At K = 2 the
    variance is infinite, unless no sample can fall next to x0.

    >>> normal = lk.Gaussian(0, 1)
    >>> print(f"{knn_moments(normal, 2, n=100, k=10).mean / normal.pdf([2])[0]:.3f}")
    1.224
    """
    n, place = as_count(n, "n"), np.array([_as_place(x0)])
    k = _as_k(k, n)
    mean, square = (m.item() for m in _raw_moments(truth, place, n, np.array([k]), fineness=120))
    if k == 2:
        square = _square_at_two(truth, place, n)
    return Moments(mean, max(square - mean**2, 0.0))


def knn_mise(truth: Truth, n: int, k: int) -> float:
    """The mean integrated squared error of (K - 1)/(NV) over the whole line, to three digits.

    >>> round(knn_mise(lk.Gaussian(0, 1), n=100, k=5), 3)
    0.091
    """
    n = as_count(n, "n")
    return _mise(truth, n, np.array([_as_k(k, n)])).item()


def best_k(truth: Truth, n: int) -> int:
    """The K with the least MISE. It takes the truth, so no real analysis can use it.

    >>> best_k(lk.Gaussian(0, 1), n=100)
    18
    """
    n = as_count(n, "n")
    ks = np.arange(2, _as_k(n, n) + 1)
    return int(ks[_mise(truth, n, ks).argmin()])


def knn_ise(truth: Truth, x: ArrayLike, k: int) -> float:
    """∫(estimate - truth)² over the whole line, for (K - 1)/(NV) from this sample.

    >>> round(knn_ise(lk.Gaussian(0, 1), [-1, 0, 1], k=3), 3)
    0.094
    """
    x, k, kinks = _pieces(x, k)
    spans = [x[gap:] - x[: len(x) - gap] for gap in (k - 1, k)]
    square = ((k - 1) / len(x)) ** 2 * ((1 / spans[0]).sum() - (1 / spans[1]).sum())
    grid = np.union1d(_line_nodes(truth, fineness=100)[0], kinks)
    p = truth.pdf((grid[:-1] + grid[1:]) / 2)
    return float(square + p @ (p * np.diff(grid) - 2 * knn_area(x, k, grid[:-1], grid[1:])))


def knn_area(
    x: ArrayLike, k: int, low: ArrayLike, high: ArrayLike, corrected: bool = True
) -> Array:
    """The exact area under `KNNDensity` from `low` to `high`, which may be arrays.

    >>> knn_area([-1, 1], 2, low=[-9, -99], high=[9, 99]).round(3)
    array([1.151, 2.303])
    """
    x, k, kinks = _pieces(x, k)
    low, high = np.broadcast_arrays(as_numbers(low, "low"), as_numbers(high, "high"))
    if (low > high).any():
        raise ValueError("low is above high; swap them.")
    # Between kinks the radius has slope ±1, so ∫dx/r is the change in log r.
    places = np.union1d(kinks, [low, high])
    swept = np.r_[0, abs(np.diff(np.log(KNNDensity(x, k).radius(places)))).cumsum()]
    between = swept[places.searchsorted(high)] - swept[places.searchsorted(low)]
    return (k - 1 if corrected else k) / (2 * len(x)) * between


def _as_place(x0: float) -> float:
    place = as_numbers(x0, "x0")
    if place.size != 1:
        raise ValueError(f"x0 must be one number, not {place.size}.")
    return place.item()


def _as_k(k: Any, n: int) -> int:
    if as_count(k, "k", n) == 1:
        raise ValueError("(K-1)/(NV) is zero everywhere at K = 1. Use k and n of 2 or more.")
    return int(k)


def _pieces(x: ArrayLike, k: int) -> tuple[Array, int, Array]:
    """The sorted sample, K, and the places where the K-th distance turns."""
    line = np.sort(as_line(x, "The exact integral"))
    n, k = len(line), _as_k(k, len(line))
    if (line[k - 1 :] == line[: n - k + 1]).any():
        raise ValueError(f"{k} samples coincide, so the estimate is infinite there. Raise k.")
    return line, k, np.concatenate([(line[gap:] + line[: n - gap]) / 2 for gap in (k - 1, k)])


def _ball_mass(truth: Known, center: Array, radius: Array) -> Array:
    ends = np.array([center - radius, center + radius])
    below, above = truth.cdf(ends.ravel()).reshape(ends.shape)
    return above - below


def _ball_radius(truth: Known, places: Array, masses: Array) -> Array:
    """The radius of the ball with each mass (columns) about each place (rows), by bisection."""
    log_radius = np.zeros((len(places), len(masses)))
    for step in LOG_RADIUS_LIMIT / 2 ** np.arange(1, HALVINGS + 1):
        too_small = _ball_mass(truth, places[:, None], np.exp(log_radius)) < masses
        log_radius += np.where(too_small, step, -step)
    return np.exp(log_radius)


def _beta_nodes(a: Array, b: Array, n: int, fineness: int) -> tuple[Array, Array]:
    """Masses, and their weights (rows) under each Beta(a, b) (columns).

    The nodes are evenly spaced in the angle of w = sin²θ, in which all these laws are about
    equally wide.
    """
    count = int(fineness * np.sqrt(n + 50))
    angles = (np.arange(count)[:, None] + 0.5) * np.pi / (2 * count)
    logs = (2 * a - 1) * np.log(np.sin(angles)) + (2 * b - 1) * np.log(np.cos(angles))
    weights = np.exp(logs - logs.max(axis=0))
    matter = weights.max(axis=1) > 1e-10
    return np.sin(angles[matter, 0]) ** 2, weights[matter] / weights[matter].sum(axis=0)


def _raw_moments(
    truth: Known, places: Array, n: int, ks: Array, fineness: int
) -> tuple[Array, Array]:
    """E[estimate] and E[estimate²], one row a place and one column a K."""
    spare = np.maximum(ks - 2, 1)  # K = 2 is overwritten below
    masses, weights = _beta_nodes(np.r_[ks - 1, spare], np.tile(n - ks + 1, 2), n, fineness)
    average = masses / (2 * _ball_radius(truth, places, masses))
    for_mean, for_square = np.hsplit(weights, 2)
    square = average**2 @ for_square * (ks - 1) * (n - 1) / (n * spare)
    return average @ for_mean, np.where(ks == 2, np.inf, square)


def _square_at_two(truth: Known, place: Array, n: int) -> float:
    """E[estimate²] at K = 2: infinite, unless a gap about the place keeps V away from zero."""
    masses, weights = _beta_nodes(np.array([2]), np.array([n - 1]), n, fineness=120)
    radii = _ball_radius(truth, place, masses)[0]
    if _ball_mass(truth, place, radii[:1] / 1000)[0] > 0:
        return np.inf
    return float((2 * n * radii) ** -2.0 @ weights[:, 0])


def _line_nodes(truth: Truth, fineness: int) -> tuple[Array, Array]:
    """Nodes and weights for the whole line. x = tan θ suits an integrand with 1/x² tails."""
    finest, (low, high) = narrowest(truth), support(truth, deviations=1)[0]
    scale = (high - low) / 2
    count = int(fineness * (6 + scale / finest))
    slopes = np.tan(np.pi * ((np.arange(count) + 0.5) / count - 0.5))
    return low + scale * (1 + slopes), scale * (1 + slopes**2) * np.pi / count


def _mise(truth: Truth, n: int, ks: Array) -> Array:
    places, weights = _line_nodes(truth, fineness=12)
    mean, square = _raw_moments(truth, places, n, ks, fineness=10)
    p = truth.pdf(places)[:, None]
    return weights @ (square - 2 * p * mean + p**2)
