"""The exact error of Parzen and histogram estimates of a normal mixture on a line."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..checks import Array, as_count, as_line, one_of, per_feature
from ..estimators.bandwidth import best_width
from ..estimators.gaussian import Gaussian
from ..estimators.histogram import Histogram
from ..estimators.mixture import Mixture
from ..estimators.parzen import WINDOWS, Parzen

Truth = Gaussian | Mixture

NODES, WEIGHTS = np.polynomial.legendre.leggauss(4)  # exact for polynomials up to degree 7
MAX_PIECES = 20_000


class Error(NamedTuple):
    """Integrated squared bias, integrated variance, and their sum."""

    bias_squared: float
    variance: float
    mise: float


def parzen_error(truth: Truth, n: int, h: float, kernel: str = "gaussian") -> Error:
    """The error of `Parzen`, averaged over all samples of size n (Marron and Wand, 1992).

    >>> round(parzen_error(lk.Gaussian(0, 1), n=100, h=0.4455).mise, 5)
    0.00541
    """
    n, h = as_count(n, "n"), per_feature(h, 1, "h")[0]
    # With p̄ the mean estimate, these are ∫p², ∫p·p̄ and ∫p̄².
    if one_of(kernel, WINDOWS, "kernel") == "gaussian":
        plain, once, twice = (_overlap(truth, 0, blur * h**2) for blur in (0, 1, 2))
        window_square = 1 / (2 * np.sqrt(np.pi) * h)
    else:
        # The integrands are even in the distance t between two places, so take t ≥ 0 twice.
        radius, window = WINDOWS[kernel].radius * h, Parzen([0], h, kernel)
        cuts = _cuts(truth, 0, min(2 * radius, np.ptp(support(truth))))
        t, weights = quadrature(np.r_[cuts, radius, 2 * radius])
        mass = 2 * weights * _overlap(truth, t)
        plain, once = _overlap(truth, 0), mass @ window.pdf(t)
        shared = _window_overlap(window, radius, np.r_[0, t])
        window_square, twice = shared[0], mass @ shared[1:]
    return _error(plain - 2 * once + twice, (window_square - twice) / n)


def histogram_error(truth: Truth, n: int, width: float, origin: float = 0.0) -> Error:
    """The error of a histogram over the whole line, with an edge at `origin`.

    >>> round(histogram_error(lk.Gaussian(0, 1), n=100, width=0.764).mise, 4)
    0.017
    """
    n, width = as_count(n, "n"), per_feature(width, 1, "width")[0]
    low, high = (support(truth)[0] - origin) / width
    masses = np.diff(truth.cdf(origin + width * np.arange(np.floor(low), np.ceil(high) + 1)))
    mean_square = masses @ masses / width
    return _error(_overlap(truth, 0) - mean_square, (1 / width - mean_square) / n)


def best_h(truth: Truth, n: int, kernel: str = "gaussian") -> float:
    """The h with the least MISE. It takes the truth, so no real analysis can use it.

    >>> round(best_h(lk.Gaussian(0, 1), n=100), 3)
    0.445
    """
    low, high = _plausible_widths(truth, n)
    return best_width(lambda h: parzen_error(truth, n, h, kernel).mise, low, high) or high


def best_bin_width(truth: Truth, n: int, origin: float = 0.0) -> float:
    """The bin width with the least MISE.

    >>> round(best_bin_width(lk.Gaussian(0, 1), n=100), 3)
    0.764
    """
    low, high = _plausible_widths(truth, n)
    return best_width(lambda w: histogram_error(truth, n, w, origin).mise, low, high, 24) or high


def parzen_mean(truth: Truth, h: float) -> Mixture:
    """The average Gaussian Parzen estimate over all samples: the truth, blurred by h.

    >>> parzen_mean(lk.Gaussian(0, 1), h=2).components[0].cov
    array([[5.]])
    """
    weights, means, variances = _components(truth)
    return Mixture(weights, list(map(Gaussian, means, variances + per_feature(h, 1, "h") ** 2)))


def parzen_ise(truth: Truth, x: ArrayLike, h: float, kernel: str = "gaussian") -> float:
    """∫(estimate - truth)² over the whole line, for the Parzen estimate from this sample.

    >>> round(parzen_ise(lk.Gaussian(0, 1), [0], h=1), 9)
    0.0
    """
    x, h = np.sort(as_line(x, "The exact error")), per_feature(h, 1, "h")[0]
    if one_of(kernel, WINDOWS, "kernel") == "gaussian":
        # On a lattice of step h/2, out to 6h from the samples, a sum is the integral to 1e-15.
        lattice = np.unique(np.unique(np.round((x - x[0]) * 2 / h))[:, None] + np.arange(-13, 14))
        heights = Parzen(x - x[0], h).pdf(lattice * h / 2)
        square, cross = heights @ heights * h / 2, parzen_mean(truth, h).pdf(x).mean()
    else:
        # Between two window edges the estimate is a polynomial.
        radius = WINDOWS[kernel].radius * h
        q, weights = quadrature(np.r_[x - radius, x + radius, _cuts(truth, *support(truth)[0])])
        heights = Parzen(x, h, kernel).pdf(q)
        square, cross = weights @ heights**2, weights @ (heights * truth.pdf(q))
    return max(float(square - 2 * cross + _overlap(truth, 0)), 0.0)


def histogram_ise(truth: Truth, histogram: Histogram) -> float:
    """∫(estimate - truth)² over the whole line, for this one histogram.

    >>> round(histogram_ise(lk.Gaussian(0, 1), lk.Histogram([0], 1, range=(-1, 1))), 4)
    0.0994
    """
    if histogram.d != 1:
        raise ValueError(f"The exact error takes a histogram of one feature, not {histogram.d}.")
    edges, heights, square = histogram.edges[0], histogram.heights, _overlap(truth, 0)
    cross = heights @ np.diff(truth.cdf(edges))
    return float(heights**2 @ np.diff(edges) - 2 * cross + square)


def gaussian_ise(truth: Truth, estimate: Truth) -> float:
    """∫(estimate - truth)² over the whole line, for a fitted Gaussian or mixture.

    >>> round(gaussian_ise(lk.data.marron_wand("separated bimodal"), lk.Gaussian(0, 2.5)), 4)
    0.1409
    """
    cross = _overlap(truth, 0, other=estimate)
    return max(float(_overlap(truth, 0) - 2 * cross + _overlap(estimate, 0)), 0.0)


def peaks(heights: ArrayLike) -> Array:
    """The indices of a curve's local maxima, ends included. A flat top gives its middle.

    >>> peaks([3, 1, 2, 2, 2, 0]).tolist()
    [0, 3]
    """
    heights = np.asarray(heights, float)
    steps = np.diff(heights, prepend=-np.inf, append=-np.inf)
    moves = np.flatnonzero(abs(steps) > 1e-9 * abs(heights[np.isfinite(heights)]).max(initial=0))
    tops = (steps[moves[:-1]] > 0) & (steps[moves[1:]] < 0)
    return (moves[:-1] + moves[1:] - 1)[tops] // 2


def support(truth: Truth, deviations: float = 8.0) -> Array:
    """(low, high) for each feature, that many standard deviations beyond every component.

    >>> support(lk.Gaussian(1, 4), deviations=3)
    array([[-5.,  7.]])
    """
    parts = truth.components if isinstance(truth, Mixture) else [truth]
    means = np.array([part.mean for part in parts])
    reach = deviations * np.sqrt([part.cov.diagonal() for part in parts])
    return np.column_stack([(means - reach).min(axis=0), (means + reach).max(axis=0)])


def narrowest(truth: Truth) -> float:
    """The least standard deviation of a component, on a line."""
    return np.sqrt(_components(truth)[2].min())


def _error(bias_squared: ArrayLike, variance: ArrayLike) -> Error:
    parts = np.maximum(np.array([bias_squared, variance]), 0).tolist()
    return Error(parts[0], parts[1], sum(parts))


def _components(truth: Truth) -> tuple[Array, Array, Array]:
    """Weights, means and variances."""
    if not isinstance(truth, Truth) or truth.d != 1:
        raise ValueError("The exact error needs a lk.Gaussian or lk.Mixture of one feature.")
    mixture = truth if isinstance(truth, Mixture) else Mixture([1], [truth])
    means, variances = np.array([(c.mean[0], c.cov[0, 0]) for c in mixture.components]).T
    return mixture.weights, means, variances


def _overlap(
    truth: Truth, shift: ArrayLike, blur: float = 0.0, other: Truth | None = None
) -> Array:
    """∫ p(x) other(x + shift) dx, with `blur` added to the variances; other is p by default."""
    first = _components(truth)
    second = first if other is None else _components(other)
    gaps = np.subtract.outer(first[1], second[1]).ravel() + np.asarray(shift)[..., None]
    variances = np.add.outer(first[2], second[2]).ravel() + blur
    normal = np.exp(-(gaps**2) / (2 * variances)) / np.sqrt(2 * np.pi * variances)
    return normal @ np.outer(first[0], second[0]).ravel()


def _cuts(truth: Truth, low: float, high: float) -> Array:
    """Places from low to high, close enough to follow the narrowest component."""
    pieces = 2 * (high - low) / narrowest(truth)
    return np.linspace(low, high, 2 + int(min(pieces, MAX_PIECES)))


def quadrature(edges: Array, rule: tuple[Array, Array] = (NODES, WEIGHTS)) -> tuple[Array, Array]:
    """Nodes and weights to integrate a function that is smooth between these edges."""
    edges, (nodes, weights) = np.unique(edges), rule
    half = np.diff(edges)[:, None] / 2
    return (edges[:-1, None] + half * (nodes + 1)).ravel(), (half * weights).ravel()


def _window_overlap(window: Parzen, radius: float, t: Array) -> Array:
    """∫ window(u - t/2) window(u + t/2) du, for each t from 0 to twice the radius."""
    reach = radius - t / 2
    heights = window.pdf((reach[:, None] * NODES + t[:, None] / 2).ravel()).reshape(len(t), -1)
    return reach * ((heights * heights[:, ::-1]) @ WEIGHTS)


def _plausible_widths(truth: Truth, n: int) -> tuple[float, float]:
    return narrowest(truth) / as_count(n, "n") ** (1 / 3) / 2, float(np.ptp(support(truth, 4)))
