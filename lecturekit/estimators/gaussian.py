"""The normal density, and its maximum-likelihood fit."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from .base import Density
from .checks import Array, as_count, as_limits, as_numbers, as_samples
from .names import Names, by_name, column_names, row_names
from .rounding import slack

Seed = int | np.random.Generator


def log_gaussian(offsets: Array, cov: Array) -> Array:
    """log N(x; mean, cov), from x - mean with one *column* a sample; or a stack of those."""
    root = np.linalg.cholesky(cov)
    whitened = np.linalg.inv(root) @ offsets
    mahalanobis_squared = np.einsum("...ij,...ij->...j", whitened, whitened)
    log_normalizer = np.log(np.sqrt(2 * np.pi) * root.diagonal(0, -2, -1)).sum(axis=-1)
    return -0.5 * mahalanobis_squared - log_normalizer[..., None]


class Gaussian(Density):
    """The normal density with `.mean` of shape (d,) and `.cov` of shape (d, d).

    `cov` is a matrix, one variance a feature, or one variance for all: never a standard
    deviation.

    >>> lk.Gaussian(0, 0.1**2).pdf([0]).round(3)
    array([3.989])
    >>> lk.Gaussian.fit([1, 2, 3, 4, 5]).cov
    array([[2.]])
    """

    def __init__(self, mean: ArrayLike, cov: ArrayLike, features: Names = None) -> None:
        self.features = features or row_names(mean) or column_names(cov)
        cov = by_name(cov, self.features, "the covariance")
        if hasattr(cov, "columns"):  # its rows too
            cov = by_name(np.transpose(cov), self.features, "the covariance")
        self.mean = np.atleast_1d(as_numbers(mean, "the mean"))
        self.d = len(self.mean)
        matrix = as_numbers(cov, "the covariance")
        if self.mean.ndim > 1 or matrix.shape not in [(), (self.d,), (self.d, self.d)]:
            raise ValueError(
                f"A mean of shape {self.mean.shape} does not fit a covariance of shape "
                f"{matrix.shape}; give shapes (d,) and (d, d)."
            )
        self.cov = matrix if matrix.ndim == 2 else matrix * np.eye(self.d)
        _check_covariance(self.cov)

    @classmethod
    def fit(cls, x: ArrayLike) -> "Gaussian":
        """The maximum-likelihood Gaussian. Its covariance divides by N, not N - 1."""
        x, features = as_samples(x), column_names(x)
        n, d = x.shape
        if n <= d:
            raise ValueError(
                f"The covariance of {n} sample(s) with {d} feature(s) is singular. "
                "Give more samples than features, one a row."
            )
        constant = np.ptp(x, axis=0) <= slack(x[0])
        if constant.any():
            raise ValueError(
                f"The covariance is singular: all values of feature {constant.argmax()} "
                "are equal. Drop that column."
            )
        shifted = x - x[0]  # so that a large common offset costs no digits
        offsets = shifted - shifted.mean(axis=0)
        return cls(x[0] + shifted.mean(axis=0), offsets.T @ offsets / n, features)

    def _logpdf(self, q: Array) -> Array:
        return log_gaussian((q - self.mean).T, self.cov)

    def cdf(self, q: ArrayLike) -> Array:
        """The probability of a value at most q, in one dimension."""
        return ndtr((as_limits(q, self.d, self.features) - self.mean[0]) / np.sqrt(self.cov[0, 0]))

    def sample(self, n: int, seed: Seed = 0) -> Array:
        """n draws, of shape (n,) on a line and (n, d) otherwise."""
        noise = np.random.default_rng(seed).standard_normal((as_count(n, "n"), self.d))
        draws = self.mean + noise @ np.linalg.cholesky(self.cov).T
        return draws[:, 0] if self.d == 1 else draws


def _check_covariance(cov: Array) -> None:
    if (cov.diagonal() <= 0).any():
        raise ValueError(f"Every variance must be positive, not {cov.diagonal().tolist()}.")
    # Judged as correlations, so that the features' units do not matter.
    deviations = np.sqrt(cov.diagonal())
    correlation = cov / np.outer(deviations, deviations)
    if abs(correlation - correlation.T).max() > 1e-8:
        raise ValueError("The covariance is not symmetric; cov[i, j] must equal cov[j, i].")
    smallest = np.linalg.eigvalsh(correlation)[0]
    if smallest < -1e-8:
        raise ValueError("The covariance is not positive definite; shrink its off-diagonal part.")
    if smallest < 1e-13:
        raise ValueError(
            "The covariance is singular: one column follows from the others, or one far "
            "outlier lines them up. Drop that column or row."
        )
