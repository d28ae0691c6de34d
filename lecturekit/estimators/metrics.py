"""The three distances of the course, and the volumes of their balls."""

import numpy as np
from scipy.special import gammaln

from ..checks import Array

# The p of (sum of |difference|^p)^(1/p).
METRICS = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": np.inf}


def squared_length(u: Array) -> Array:
    """|u|², for each vector along the last axis."""
    return np.einsum("...j,...j", u, u)


def log_unit_ball(d: int, metric: str = "euclidean") -> float:
    """The logarithm of the volume within distance 1 of a point: a ball, diamond or cube."""
    p = METRICS[metric]
    return float(d * (np.log(2) + gammaln(1 + 1 / p)) - gammaln(1 + d / p))
