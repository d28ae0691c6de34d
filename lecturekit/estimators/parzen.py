"""The Parzen estimate: p(q) = Σ_i φ((q - x_i) / h) / (N h^d)."""

import numpy as np
from numpy.typing import ArrayLike

from .base import Density
from .checks import Array, as_limits, as_samples, one_of, per_feature
from .kernels import KERNELS, log_window_sum
from .names import Names, column_names
from .rules import bandwidth
from .shortcuts import log_gaussian_sum


def as_widths(x: Array, h: ArrayLike | str, kernel: str, names: Names) -> Array:
    """One h for each feature, from a number, a list or the name of a rule."""
    one_of(kernel, KERNELS, "kernel")
    if isinstance(h, str):
        if kernel != "gaussian":
            raise ValueError(f"The rules are for the Gaussian kernel; give the {kernel} a number.")
        h = bandwidth(x, h)
    return per_feature(h, x.shape[1], "h", names)


class Parzen(Density):
    """One window of width `h` on every sample, averaged. Exact to rounding.

    h is the standard deviation of the "gaussian" kernel, the side of the "cube", and the
    radius of the "ball" and of the "epanechnikov". Windows include their edge. Give one
    number, one a feature, or in one dimension a rule of `bandwidth`. `.h` has one a feature.

    >>> lk.Parzen([1, 2, 3], h=2, kernel="cube").pdf([2, 9])
    array([0.5, 0. ])
    """

    def __init__(self, x: ArrayLike, h: ArrayLike | str, kernel: str = "gaussian") -> None:
        x, self.features = as_samples(x), column_names(x)
        self.d, self.kernel, self.h = x.shape[1], kernel, as_widths(x, h, kernel, self.features)
        self._order = np.argsort(x[:, 0])
        self._x = x[self._order]
        self._log_volume = KERNELS[kernel].log_volume(self.d) + np.log(self.h).sum()

    def _logpdf(self, q: Array) -> Array:
        log_sum = np.full(len(q), -np.inf)
        if self.kernel == "gaussian":
            log_sum = log_gaussian_sum(self._x, q, self.h)
        rest = np.isneginf(log_sum)
        log_sum[rest] = self._log_sum(q[rest])
        return log_sum - np.log(len(self._x)) - self._log_volume

    def cdf(self, q: ArrayLike) -> Array:
        """The exact area to the left of each q, in one dimension."""
        limits, (radius, _, cdf) = as_limits(q, self.d, self.features), KERNELS[self.kernel]
        offsets = ((limit - self._x[:, 0]) / self.h for limit in limits)
        return np.array([cdf(np.clip(u, -radius, radius)).mean() for u in offsets])

    def leave_one_out_logpdf(self) -> Array:
        """The log density at each sample, in the order given, from the other N - 1."""
        n = len(self._x)
        log_sum = np.full(n, -np.inf)
        if n > 1:
            with np.errstate(divide="ignore"):
                log_sum[self._order] = self._log_sum(self._x, leave_out=True) - np.log(n - 1)
        return log_sum - self._log_volume

    def _log_sum(self, q: Array, leave_out: bool = False) -> Array:
        return log_window_sum(self._x, q, self.h, self.kernel, np.ones(len(self._x)), leave_out)
