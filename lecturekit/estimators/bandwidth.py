"""Rules that choose h for the Gaussian window, and what they must know of rounded data."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq, minimize_scalar

from ..checks import Array, Names, as_line, one_of, per_feature, slack
from . import fast


def silverman(x: Array) -> float:
    """What would be best if the data were about normal."""
    return 0.9 * robust_deviation(x[:, 0], 1.34) * len(x) ** (-1 / 5)


def least_squares_cv(x: Array, low: float, high: float) -> float | None:
    """Minimize ∫p̂² - (2/N) Σ_i p̂_without_i(x_i), the squared error up to a constant."""
    (n, d), (squares, pairs) = x.shape, fast.pair_distances(x)

    def score(h: float) -> float:
        integral_of_square = (n + pairs @ np.exp(-squares / (4 * h**2))) / (n**2 * 2 ** (d / 2))
        left_out = pairs @ np.exp(-squares / (2 * h**2)) / (n * (n - 1))
        return (integral_of_square - 2 * left_out) / h**d

    return best_width(score, low, high)


def likelihood_cv(x: Array, low: float, high: float) -> float | None:
    """Maximize Σ_i log p̂_without_i(x_i)."""
    from .parzen import Parzen  # which itself takes a rule for h

    # At an optimum h² is a mean of squared distances, so at least that of the nearest ones.
    nearest = fast.NeighborSearch(x, "euclidean").radius(x, 2)
    low = max(low, np.sqrt(np.mean(nearest**2)) / 2)
    return best_width(lambda h: -Parzen(x, h).leave_one_out_logpdf().sum(), low, high, 3)


def sheather_jones(x: Array, low: float, high: float) -> float | None:
    """Solve h = (1 / (2√π N ∫p''²))^(1/5), estimating ∫p''² with a pilot width tied to h."""
    n, (squares, pairs) = len(x), fast.pair_distances(x)

    def roughness(derivative: int, width: float) -> float:
        hermite = {2: [1, -6, 3], 3: [-1, 15, -45, 15]}[derivative]
        u2 = (squares / width**2).clip(0, 1e3)
        total = n * hermite[-1] + pairs @ (np.polyval(hermite, u2) * np.exp(-u2 / 2))
        return total / (n * (n - 1) * width ** (2 * derivative + 1) * np.sqrt(2 * np.pi))

    ratio = roughness(2, 1.24 * n ** (-1 / 7)) / roughness(3, 1.23 * n ** (-1 / 9))

    def excess(h: float) -> float:
        pilot = 1.357 * ratio ** (1 / 7) * h ** (5 / 7)
        return (2 * np.sqrt(np.pi) * n * roughness(2, pilot)) ** (-1 / 5) - h

    h = min(high, 100.0)  # come down from far too smooth: ties add false solutions at small h
    while h > low:
        h, above = max(h / 1.2, low), h
        if excess(h) > 0 >= excess(above):
            return brentq(excess, h, above, xtol=1e-9 * h)
    return None


# Each of these visits every pair, and takes at most so many distinct values.
SEARCHES = {
    "sheather-jones": (sheather_jones, 20_000),
    "lscv": (least_squares_cv, 20_000),
    "likelihood-cv": (likelihood_cv, 5_000),
}


def bandwidth(x: ArrayLike, rule: str) -> float:
    """h by "silverman", "sheather-jones", "lscv" or "likelihood-cv"; at least half a rounding step.

    >>> round(lk.bandwidth(lk.data.old_faithful().eruptions, "silverman"), 4)
    0.3348
    """
    values, counts = distinct_values(as_line(x, "A bandwidth rule"))
    x = np.repeat(values, counts)
    if len(values) == 1:
        raise ValueError("All values are equal, so no rule can find a width. Give h yourself.")
    step, unit = rounding_step(x), robust_deviation(x)
    if one_of(rule, ["silverman", *SEARCHES], "bandwidth rule") == "silverman":
        return max(silverman(x[:, None]), step / 2)
    search, most = SEARCHES[rule]
    if len(values) > most:
        raise ValueError(
            f"{rule!r} visits every pair and takes at most {most:,} distinct values, "
            f"not {len(values):,}. Use 'silverman', or a random subsample."
        )
    # The searches see data of spread near 1, so that no power of h overflows.
    low, high = (step or np.diff(values).min() / 10) / 2, 4 * np.ptp(values)
    if h := search((x[:, None] - np.median(values)) / unit, low / unit, high / unit):
        return float(h * unit)
    raise ValueError(
        f"{rule!r} finds no width because of ties: {len(x)} values, only {len(values)} "
        "distinct. Use 'silverman', or give h yourself."
    )


def as_widths(x: Array, h: ArrayLike | str, kernel: str, names: Names) -> Array:
    """One h for each feature, from a number, a list or the name of a rule."""
    if isinstance(h, str) and kernel != "gaussian":
        raise ValueError(f"The rules are for the Gaussian kernel; give the {kernel} a number.")
    h = bandwidth(x, h) if isinstance(h, str) else h
    return per_feature(h, x.shape[1], "h", names)


def best_width(
    score: Callable[[float], float], low: float, high: float, per_doubling: int = 6
) -> float | None:
    """The lowest local minimum of `score` between `low` and `high`, if it has one."""
    logs = np.linspace(np.log(low), np.log(high), 4 + int(per_doubling * np.log2(high / low)))
    logs = np.insert(logs, 1, logs[0] + 1e-3)  # to see a minimum just above `low`
    scores = np.array([score(width) for width in np.exp(logs)])
    dips = 1 + np.flatnonzero((scores[1:-1] < scores[:-2]) & (scores[1:-1] <= scores[2:]))
    minima = [
        minimize_scalar(lambda log: score(np.exp(log)), bounds=(logs[i - 1], logs[i + 1]))
        for i in dips[np.argsort(scores[dips])][:3]
    ]
    return float(np.exp(min(minima, key=lambda found: found.fun).x)) if minima else None


def distinct_values(x: Array) -> tuple[Array, Array]:
    """The sorted values of one feature and their counts; 0.1 + 0.2 counts as 0.3."""
    ordered = np.sort(x)
    starts = np.flatnonzero(np.r_[True, np.diff(ordered) > slack(ordered[1:])])
    return ordered[starts], np.diff(np.r_[starts, len(x)])


def rounding_step(x: Array) -> float:
    """The step to which one feature was rounded, or 0 if its ties show none."""
    values, counts = distinct_values(x)
    repeated = counts > 1
    if len(values) < 2 or not repeated.any():
        return 0.0
    gaps = np.diff(values)

    def misfit(step: float) -> Array:
        return abs(gaps / step - np.maximum(np.round(gaps / step), 1))

    # Usually a repeated value has a neighbor one step away. The fit may be loose: inches
    # converted to centimeters and rounded again are 2.5 or 2.6 apart.
    to_neighbor = np.minimum(np.r_[np.inf, gaps], np.r_[gaps, np.inf])
    typical = float(np.median(np.repeat(to_neighbor[repeated], counts[repeated])))
    fits = misfit(typical) < 0.1
    if np.average(fits, weights=counts[1:] + counts[:-1]) > 0.75 and fits.mean() > 0.5:
        return float(np.median(gaps[abs(gaps / typical - 1) < 0.1].tolist() or [typical]))
    # With few distinct values, look for a step that divides every gap.
    divisors = gaps.min() / np.arange(1, 21)
    return next((float(step) for step in divisors if misfit(step).max() < 1e-4), 0.0)


def interquartile_range(x: Array) -> float:
    """The distance between the quartiles, with rounding noise taken as zero."""
    lower, upper = np.percentile(x, [25, 75])
    return float(upper - lower) if upper - lower > slack(upper) else 0.0


def robust_deviation(x: Array, normal_iqr: float = 1.349) -> float:
    """The standard deviation, or what the quartiles suggest for it if that is less."""
    deviation = float(np.std(x - x[0], ddof=1))
    return min(deviation, interquartile_range(x) / normal_iqr) or deviation
