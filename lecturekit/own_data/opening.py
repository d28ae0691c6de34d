"""Where a density's slider opens: by cross-validation, on a subsample if all rows would be slow."""

from contextlib import suppress

import numpy as np

from ..checks import Array
from ..estimators.bandwidth import bandwidth, least_squares_cv
from ..estimators.metrics import log_unit_ball
from ..estimators.mixture import Mixture
from ..estimators.parzen import Parzen
from ..progress import progress
from .columns import Shown


def widths(data: Shown, n: int) -> Array:
    """Each feature's h for n rows: `bandwidth`'s "lscv", kept wider than the rounding."""
    used, found = data.subsample(5_000 if data.d == 1 else 1_000), None
    step, if_normal = (data.grain / data.scale).max(), n ** (-1 / (data.d + 4))
    # Favorite values, such as round prices, can draw cross-validation to a comb of spikes.
    if data.d == 2:
        rows = np.unique(data.unrounded[used], axis=0) / data.scale
        found = least_squares_cv(rows, if_normal / 3 if step else 1e-4, 4)
    else:
        with suppress(ValueError):  # ties can leave a rule without an answer
            x = data.X[used] / data.scale
            found = bandwidth(x, "sheather-jones") if step else None
            if (crossed := bandwidth(x, "lscv")) > (found or 0) / 2:
                found = crossed
    h = found * (len(used) / n) ** (1 / (data.d + 4)) if found else if_normal
    return max(h, 0.7 * step, min(2 * step, if_normal)) * data.scale


def bins(data: Shown) -> int:
    """Bins that stand to h as the best bins do to the best h for a normal density."""
    n, spans = len(data.X), np.diff(data.limits)[:, 0]
    if data.d == 1 and spans[0] < 15 * data.steps[0]:  # ratings, small counts: a bin a value
        return round(spans[0] / data.steps[0])
    best = 3.3 * widths(data, n) * n ** (1 / (data.d + 4) - 1 / (data.d + 2))
    return max(2, round((spans / best).max()))


def neighbors(data: Shown, n: int) -> int:
    """The number of n rows that lie within h of a typical one."""
    rows, h = data.unrounded[data.subsample(1_000)], widths(data, n)
    volume = np.exp(log_unit_ball(data.d)) * h.prod()
    within = n * volume * Parzen(rows, h, "ball").pdf(rows).mean()
    return int(np.clip(within, max(2, np.sqrt(n)), n))


def components(data: Shown, most: int) -> int:
    """The fewest components whose held-out log-likelihood is within noise of the best."""
    distinct = np.unique(data.in_view(data.unrounded[data.subsample(1_000)]), axis=0)
    rows = np.random.default_rng(0).permutation(distinct)
    counts = range(1, min(most, len(rows) // (3 * data.d + 3)) + 1)
    if len(counts) < 2:
        return 1
    # A third is held out. In a small sample each third takes its turn.
    thirds = np.arange(len(rows)) % 3
    folds = [thirds == third for third in range(3 if len(rows) < 150 else 1)]

    def held_out(n: int) -> Array:
        return np.hstack([Mixture.fit(rows[~f], n, warn=False).logpdf(rows[f]) for f in folds])

    scores = np.array([held_out(n) for n in progress(counts, "Cross-validating", len(rows) > 50)])
    behind = scores[scores.mean(axis=1).argmax()] - scores
    close = behind.mean(axis=1) <= behind.std(axis=1) / np.sqrt(scores.shape[1])
    # One wild held-out point can make a far worse fit look merely noisy.
    return counts[int(np.argmax(close & (behind.mean(axis=1) < 0.1)))]
