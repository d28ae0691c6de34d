"""Starting values for the density estimates, by cross-validation.

Three of them minimize ∫p̂² - (2/N) Σ_i p̂_without_i(x_i), which is the integrated squared
error up to a constant. It is computed on a subsample where all rows would be slow.
"""

import numpy as np
from scipy.spatial import KDTree

from ..checks import Array
from ..estimators.bandwidth import best_width
from ..estimators.histogram import Histogram
from ..estimators.knn import KNNDensity
from ..estimators.mixture import Mixture
from ..estimators.parzen import Parzen
from ..progress import progress
from .columns import Columns

TUNING_ROWS = 1_000


def tuning_rows(data: Columns) -> Array:
    """Distinct rows on the plot. A row that keeps its twin is not really left out."""
    rows = data.unrounded[data.subsample(TUNING_ROWS)]
    return np.unique(data.in_view(rows), axis=0)


def best_bins(data: Columns, most: int) -> int:
    """The number of bins along each feature."""
    if data.d == 1 and np.ptp(data.limits) < 15 * data.steps[0]:  # ratings, small counts
        return round(np.ptp(data.limits) / data.steps[0])
    rows = data.unrounded[data.subsample(100_000)]
    rows = np.unique(rows, axis=0) if data.d > 1 else np.unique(rows)
    n = len(rows)

    def score(bins: int) -> float:
        counts = Histogram(rows, bins, data.limits).counts
        return bins**data.d * (2 * counts.sum() - (n + 1) / n * (counts**2).sum())

    # Bins much narrower than the best Parzen window would only pick up favorite values.
    finest = (np.diff(data.limits)[:, 0] / data.scale).max() / (1.5 * best_h(data, n))
    best = min(
        np.unique(np.geomspace(2, np.clip(finest, 2, most), 30).astype(int)).tolist(), key=score
    )
    return min(most, round(best * max(1, len(data.X) / 100_000) ** (1 / (data.d + 2))))


def best_h(data: Columns, n: int) -> float:
    """h for a Gaussian Parzen estimate from n rows, in units of each feature's `scale`."""
    rows = tuning_rows(data) / data.scale

    def score(h: float) -> float:
        left_out = np.exp(Parzen(rows, h).leave_one_out_logpdf())
        return Parzen(rows, np.sqrt(2) * h).pdf(rows).mean() - 2 * left_out.mean()

    # Narrower than the gaps between points, or than the rounding, is a comb of spikes.
    low = float(np.median(KDTree(rows).query(rows, [min(4, len(rows))])[0])) or 0.5
    # Favorite values, such as multiples of five, add narrow minima; the widest is the safest.
    best = best_width(score, low, 4 * max(low, 1), per_doubling=3) or low
    best *= _growth(data, n) ** (-1 / (data.d + 4))
    step, if_normal = float((data.steps / data.scale).max()), n ** (-1 / (data.d + 4))
    return max(best, 0.7 * step, min(2 * step, if_normal))


def best_k(data: Columns, n: int) -> int:
    """K for a K-NN estimate from n rows."""
    rows = tuning_rows(data) / data.scale
    size, limits = len(rows), data.limits / data.scale[:, None]
    ticks = np.linspace(limits[:, 0], limits[:, 1], 2000 if data.d == 1 else 50)
    grid = np.stack(np.meshgrid(*ticks.T), axis=-1).reshape(-1, data.d)

    def score(k: int) -> float:
        # A row is its own nearest neighbor, so its K others reach as far as K + 1 rows.
        left_out = (k - 1) / ((size - 1) * KNNDensity(rows, k + 1).volume(rows))
        square = np.mean(KNNDensity(rows, k).pdf(grid) ** 2) * np.diff(limits).prod()
        return square - 2 * left_out.mean()

    ks = np.unique(np.geomspace(np.sqrt(size), max(size / 4, np.sqrt(size)), 8).astype(int))
    best = min((k for k in ks.tolist() if 2 <= k < size), key=score, default=2)
    if data.steps.all():  # the ball must reach well past the commonest recorded value
        ties = np.unique(data.X[data.subsample(TUNING_ROWS)], axis=0, return_counts=True)[1]
        best = max(best, min(2 * ties.max(), size // 3))
    return min(n, round(best * _growth(data, n) ** (4 / (data.d + 4))))


def best_components(data: Columns, most: int) -> int:
    """The fewest components whose held-out log-likelihood is within noise of the best."""
    rows = np.random.default_rng(0).permutation(tuning_rows(data))
    counts = range(1, min(most, len(rows) // (3 * data.d + 3)) + 1)
    if len(counts) < 2:
        return 1
    # A third is held out. In a small sample each third takes its turn.
    thirds = np.arange(len(rows)) % 3
    folds = [thirds == third for third in range(3 if len(rows) < 150 else 1)]
    scores = np.array(
        [
            np.hstack([Mixture.fit(rows[~out], n, warn=False).logpdf(rows[out]) for out in folds])
            for n in progress(counts, "Cross-validating", len(rows) > 50)
        ]
    )
    behind = scores[scores.mean(axis=1).argmax()] - scores
    close = behind.mean(axis=1) <= behind.std(axis=1) / np.sqrt(scores.shape[1])
    # One wild held-out point can make a far worse fit look merely noisy.
    return counts[int(np.argmax(close & (behind.mean(axis=1) < 0.1)))]


def _growth(data: Columns, n: int) -> float:
    """How many times more rows the estimate has than cross-validation had."""
    return n / min(len(data.X), TUNING_ROWS)
