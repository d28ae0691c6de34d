"""The four density estimates, each as an explorer that fits the user's columns."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..checks import Array
from ..display import draw
from ..display.controls import log_slider, slider, smoothing_presets
from ..estimators.histogram import Histogram
from ..estimators.knn import KNNDensity
from ..estimators.mixture import Mixture
from ..estimators.parzen import BinnedParzen, Parzen
from ..progress import progress
from . import tuning
from .columns import Columns
from .plan import MAP_SIDE, Plan, in_units, subsample_of

EXACT_ROWS = 2_000
PLANE_ROWS = {"parzen": 5_000, "knn": 1_000}
MIXTURE_ROWS = 2_000
MOST_COMPONENTS = 5


def histogram(data: Columns, ax: Axes) -> Plan:
    """Bins over the range of the axes."""
    most = int(np.clip(4 * len(data.X) ** (1 / data.d), 20, 2000 if data.d == 1 else 150))
    best = tuning.best_bins(data, most // 2)
    opening = Histogram(data.unrounded, best, data.limits)
    top = _set_height(data, ax, opening.heights)

    def own_histogram(ax: Axes, bins: int) -> str:
        estimate = Histogram(data.unrounded, bins, data.limits)
        if data.d == 1:
            draw.histogram(ax, estimate)
        else:
            draw.density_map(ax, estimate.heights.T, top, smooth=False)
        return f"bin width {in_units(data, np.diff(data.limits)[:, 0] / bins / data.scale)}"

    control = log_slider(1, min(most, 20 * best), best, integer=True)
    code = "lk.Histogram(data.unrounded, {bins}, data.limits)"
    return Plan(own_histogram, {"bins": control}, smoothing_presets("bins", best, 1 / 4), code)


def parzen(data: Columns, ax: Axes) -> Plan:
    """h is in the feature's own unit on a line, and in units of each `scale` in the plane."""
    most = PLANE_ROWS["parzen"] if data.d == 2 else len(data.X)
    indices, source, note = subsample_of(data, "unrounded", most)
    rows = data.unrounded[indices]
    best = tuning.best_h(data, len(rows)) * (data.scale[0] if data.d == 1 else 1)
    build: Callable[[Any], Any] = lambda h: Parzen(rows, h)  # noqa: E731
    code, peaks = f"lk.Parzen({source}, {{h}})", np.unique(np.round(rows[:, 0] * 20 / best))
    if data.d == 2:
        code = f"lk.Parzen({source}, {{h}} * data.scale)"
    elif len(rows) > EXACT_ROWS:
        build, note = BinnedParzen(rows, best / 20).with_h, "binned, to 0.05% of one window's peak"
        code = f"lk.BinnedParzen({source}, {{h}})"

    def heights(h: float) -> tuple[Array, Array]:
        if data.d == 1:
            grid = draw.line_grid(ax, around=peaks * best / 20, width=h)
            return grid, build(h).pdf(grid)
        # A window narrower than a cell of the map could fall between the cells' centers.
        cell = np.diff(data.limits)[:, 0] / MAP_SIDE
        grid = draw.plane_grid(ax, MAP_SIDE)
        return grid, build(np.maximum(h * data.scale, cell / 2)).pdf(grid)

    top = _set_height(data, ax, heights(best)[1])

    def own_parzen(ax: Axes, h: float) -> str:
        _draw_density(data, ax, *heights(h), top)
        return f"h = {in_units(data, h if data.d == 2 else h / data.scale)}"

    control = log_slider(best / 20, best * 20, best)
    return Plan(own_parzen, {"h": control}, smoothing_presets("h", best), code, note)


def knn(data: Columns, ax: Axes) -> Plan:
    """Distances are measured after dividing each feature by its `scale`."""
    most = PLANE_ROWS["knn"] if data.d == 2 else 200_000
    indices, source, note = subsample_of(data, "unrounded", most)
    rows = data.unrounded[indices] / data.scale
    best = tuning.best_k(data, len(rows))
    if data.d == 1:
        rows = np.sort(rows, axis=0)
        grid = np.union1d(draw.line_grid(ax), rows[:: len(rows) // 300 + 1] * data.scale)[:, None]
    else:
        grid = draw.plane_grid(ax, 50)

    def heights(k: int) -> Array:
        return KNNDensity(rows, k).pdf(grid / data.scale) / data.scale.prod()

    top = _set_height(data, ax, heights(best))

    def own_knn(ax: Axes, k: int) -> str:
        _draw_density(data, ax, grid[:, 0], heights(k), top)
        return f"K = {k:,} of {len(rows):,}; the area under this estimate is infinite"

    control = log_slider(2, min(len(rows), 6 * best), best, integer=True, label="K")
    code = f"lk.KNNDensity({source} / data.scale, {{k}})  # query it with q / data.scale"
    return Plan(own_knn, {"k": control}, smoothing_presets("k", best), code, note)


def mixture(data: Columns, ax: Axes) -> Plan:
    """Every number of components is fitted beforehand; one component is the plain Gaussian."""
    indices, source, note = subsample_of(data, "unrounded", MIXTURE_ROWS)
    rows = data.in_view(data.unrounded[indices])
    if len(rows) < len(indices):  # one far value would stretch a Gaussian flat
        source, note = f"data.in_view({source})", f"{note or 'fitted'} without the far ones"
    counts = range(1, min(MOST_COMPONENTS, len(np.unique(rows, axis=0))) + 1)
    best = tuning.best_components(data, len(counts))
    fits = [Mixture.fit(rows, n, warn=False) for n in progress(counts, "Fitting", len(rows) > 50)]

    def heights(fit: Mixture) -> tuple[Array, Array]:
        grid = draw.plane_grid(ax, MAP_SIDE) if data.d == 2 else draw.line_grid(ax)
        for part in fit.components if data.d == 1 else []:
            grid = np.union1d(
                grid, draw.line_grid(ax, around=part.mean, width=part.cov[0, 0] ** 0.5)
            )
        return grid, fit.pdf(grid)

    top = _set_height(data, ax, heights(fits[best - 1])[1])

    def own_mixture(ax: Axes, components: int) -> str:
        fit = fits[components - 1]
        _draw_density(data, ax, *heights(fit), top)
        for part in fit.components if data.d == 2 else []:
            draw.ellipse(ax, part, linewidth=1.4)
        collapsed = f"; {len(fit.collapsed)} collapsed, held at the floor" if fit.collapsed else ""
        return f"weights {', '.join(f'{weight:.2f}' for weight in fit.weights)}{collapsed}"

    controls = {"components": slider(1, len(counts), best)}
    return Plan(own_mixture, controls, {}, f"lk.Mixture.fit({source}, {{components}})", note)


def _set_height(data: Columns, ax: Axes, heights: Array) -> float:
    """Fix the density scale by the opening estimate, with room for rougher ones."""
    peak = float(heights[np.isfinite(heights)].max())
    if data.d == 1:
        ax.set_ylim(0, 1.5 * peak)
    return peak


def _draw_density(data: Columns, ax: Axes, grid: Array, heights: Array, top: float) -> None:
    if data.d == 1:
        draw.curve(ax, grid, heights)
    else:
        draw.density_map(ax, heights, top)
