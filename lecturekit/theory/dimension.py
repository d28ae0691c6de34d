"""The exact error of the Gaussian Parzen estimate at the peak of N(0, I) in d dimensions."""

import math

import numpy as np
from scipy.optimize import minimize_scalar

from ..checks import as_count, per_feature


def relative_mse_at_mode(n: int, h: float, d: int) -> float:
    """E[(estimate - p(0))²] / p(0)² over all samples of size n; inf if it exceeds a float.

    >>> round(relative_mse_at_mode(n=100, h=0.5, d=1), 5)
    0.01648
    """
    n, h, d = as_count(n, "n"), per_feature(h, 1, "h")[0], as_count(d, "d")
    bias_squared, log_variance = _one_window(h, d)
    with np.errstate(over="ignore"):
        return float(bias_squared + np.exp(log_variance - math.log(n)))


def samples_needed(d: int, relative_mse: float = 0.1) -> int:
    """The smallest N at which the best h brings `relative_mse_at_mode` down to that level.

    The default gives Table 4.2 of Silverman (1986). Only the first 12 digits or so are exact.

    >>> [samples_needed(d) for d in (1, 2, 5, 10)]
    [4, 19, 768, 841566]
    """
    d, target = as_count(d, "d"), per_feature(relative_mse, 1, "relative_mse")[0]
    if target >= 1:
        raise ValueError(f"relative_mse must be under 1, which guessing zero scores; not {target}.")
    # Past this h the bias alone is over the target.
    widest = np.sqrt(np.expm1(-2 / d * np.log1p(-np.sqrt(target))))

    def log_n(share: float) -> float:
        bias_squared, log_variance = _one_window(share * widest, d)
        return log_variance - math.log(target - bias_squared)

    least = minimize_scalar(log_n, bounds=(0, 1), options={"xatol": 1e-10}).fun
    if least > math.log(1e300):
        raise ValueError("That takes over 1e300 samples. Lower d or raise relative_mse.")
    return max(1, math.ceil(math.exp(least)))


def _one_window(h: float, d: int) -> tuple[float, float]:
    """The squared bias and the log of the variance for N = 1, both relative to p(0)².

    One window's height at 0, over p(0), has mean (1 + h²)^(-d/2) and mean square
    (h² (h² + 2))^(-d/2).
    """
    log_mean = -d / 2 * np.log1p(h**2)
    with np.errstate(divide="ignore"):
        # log(mean square / mean²), arranged so that neither a tiny nor a huge h loses it.
        excess = d / 2 * np.logaddexp(0, -2 * np.log(h) - np.log(h**2 + 2))
        log_variance = 2 * log_mean + excess + np.log(-np.expm1(-excess))
    return float(np.expm1(log_mean) ** 2), float(log_variance)
