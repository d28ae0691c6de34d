"""The normal density, and its maximum-likelihood fit."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from ..checks import Array, Names, Seed, as_count, as_moments, as_samples, column_names, varying
from .base import Density


class Gaussian(Density):
    """p(x) = exp(-(x - μ)ᵀ Σ⁻¹ (x - μ) / 2) / √|2πΣ|, with μ as `.mean` and Σ as `.cov`.

    `cov` is a matrix, one variance a feature, or one for all: never a standard deviation.

    >>> lk.Gaussian.fit([1, 2, 3, 4, 5])
    Gaussian(d=1, mean=[3.], cov=[[2.]])
    """

    @staticmethod
    def formula(x: Array, mean: Array, cov: Array) -> Array:
        """log p at each row of x. Given several means and covariances, one row for each."""
        root = np.linalg.cholesky(cov)  # Σ = root rootᵀ
        z = np.linalg.inv(root) @ (x.T - mean[..., None])  # so |z|² = (x - μ)ᵀ Σ⁻¹ (x - μ)
        log_normalizer = np.log(np.sqrt(2 * np.pi) * root.diagonal(0, -2, -1)).sum(axis=-1)
        return -(z**2).sum(axis=-2) / 2 - log_normalizer[..., None]

    @classmethod
    def fit(cls, x: ArrayLike) -> "Gaussian":
        """The maximum-likelihood Gaussian. Its covariance divides by N, not N - 1."""
        x, features = as_samples(x), column_names(x)
        n, d = x.shape
        if n <= d:
            raise ValueError(f"The covariance is singular: {n} row(s) are too few. Give over {d}.")
        mean = x[0] + (varying(x, features) - x[0]).mean(axis=0)  # an offset costs no digits
        return cls(mean, (x - mean).T @ (x - mean) / n, features)

    def __init__(self, mean: ArrayLike, cov: ArrayLike, features: Names = None) -> None:
        self.mean, self.cov, self.features = as_moments(mean, cov, features)
        self.d = len(self.mean)

    def _logpdf(self, q: Array) -> Array:
        return self.formula(np.asfortranarray(q), self.mean, self.cov)

    def cdf(self, q: ArrayLike) -> Array:
        """The probability of a value at most q, in one dimension."""
        return ndtr((self._limits(q) - self.mean[0]) / np.sqrt(self.cov[0, 0]))

    def sample(self, n: int, seed: Seed = 0) -> Array:
        """n draws, of shape (n,) on a line and (n, d) otherwise."""
        noise = np.random.default_rng(seed).standard_normal((as_count(n, "n"), self.d))
        draws = self.mean + noise @ np.linalg.cholesky(self.cov).T
        return draws[:, 0] if self.d == 1 else draws
