"""The four density estimates, each as an explorer that fits the user's columns."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..checks import Array
from ..display import draw
from ..display.controls import log_slider, slider
from ..estimators.histogram import Histogram
from ..estimators.knn import KNNDensity
from ..estimators.mixture import Mixture
from ..estimators.parzen import BinnedParzen, Parzen
from ..progress import progress
from . import opening
from .columns import Shown
from .plan import MAP_SIDE, Plan, in_units, subsample_of

Heights = Callable[[Any], tuple[Array, Array]]


def parzen(data: Shown, ax: Axes) -> Plan:
    """h is in the axis's own unit on a line, and in units of each `scale` in the plane."""
    used, part = subsample_of(data, 5_000 if data.d == 2 else len(data.X))
    rows, unit = data.unrounded[used], data.scale if data.d == 2 else np.ones(1)
    best = float((opening.widths(data, len(rows)) / unit)[0])
    code = f"lk.Parzen(shown.unrounded{part}, {{h}}{' * shown.scale' * (data.d - 1)})"
    binned = BinnedParzen(rows, best / 20) if len(rows) > 5_000 and data.d == 1 else None
    occupied = np.unique(np.round(rows[:, 0] * 20 / best)) * best / 20
    # A window narrower than half a cell of the map could fall between the cells' centers.
    least = np.diff(data.limits)[:, 0] / MAP_SIDE / 2

    def heights(h: float) -> tuple[Array, Array]:
        if data.d == 1:
            grid = draw.line_grid(ax, around=occupied, width=h)
            return grid, (binned.with_h(h) if binned else Parzen(rows, h)).pdf(grid)
        grid = draw.plane_grid(ax, MAP_SIDE)
        return grid, Parzen(rows, np.maximum(h * unit, least)).pdf(grid)

    paint = _painter(data, ax, heights, best)

    def own_parzen(h: float) -> str:
        paint(h)
        if data.d == 2 and (h * unit < least).any():
            return f"h = {in_units(data, np.maximum(h * unit, least))}; widened to show on the map"
        return f"h = {in_units(data, h * unit)}{'; binned' if binned else ''}"

    code = code.replace("lk.", "lk.Binned") if binned else code
    return Plan(own_parzen, {"h": log_slider(best / 20, best * 20, best)}, code, used)


def histogram(data: Shown, ax: Axes) -> Plan:
    """Bins over the range of the axes."""
    most = int(np.clip(4 * len(data.X) ** (1 / data.d), 20, 2000 if data.d == 1 else 150))
    best = min(opening.bins(data), most * 3 // 4)

    def heights(bins: int) -> tuple[Array, Array]:
        estimate = Histogram(data.unrounded, bins, data.limits)
        return estimate.outline() if data.d == 1 else (estimate.edges[0], estimate.heights.T)

    paint = _painter(data, ax, heights, best, smooth=False)

    def own_histogram(bins: int) -> str:
        paint(bins)
        return f"bin width {in_units(data, np.diff(data.limits)[:, 0] / bins)}"

    controls = {"bins": log_slider(1, min(most, 20 * best), best, integer=True)}
    code = "lk.Histogram(shown.unrounded, {bins}, shown.limits)"
    return Plan(own_histogram, controls, code, np.arange(len(data.X)))


def knn(data: Shown, ax: Axes) -> Plan:
    """In the plane, distances are measured after dividing each feature by its `scale`."""
    used, part = subsample_of(data, 1_000 if data.d == 2 else 200_000)
    rows, best = data.unrounded[used] / data.scale, opening.neighbors(data, len(used))
    if data.d == 1:
        rows, code = np.sort(rows, axis=0), f"lk.KNNDensity(shown.unrounded{part}, {{k}})"
        grid = np.union1d(draw.line_grid(ax), rows[:: len(rows) // 300 + 1] * data.scale)[:, None]
    else:
        code = f"lk.KNNDensity(shown.unrounded{part} / shown.scale, {{k}})"
        grid = draw.plane_grid(ax, 50)

    def heights(k: int) -> tuple[Array, Array]:
        return grid[:, 0], KNNDensity(rows, k).pdf(grid / data.scale) / data.scale.prod()

    paint = _painter(data, ax, heights, best)

    def own_knn(k: int) -> str:
        paint(k)
        return f"K = {k:,} of {len(rows):,}; the area under this estimate is infinite"

    control = log_slider(2, min(len(rows), 6 * best), best, integer=True, label="K")
    plan = Plan(own_knn, {"k": control}, code, used)
    scaled = "model.pdf(shown.place(q) / shown.scale) / shown.scale.prod()"
    return plan if data.d == 1 else plan._replace(height=scaled)


def mixture(data: Shown, ax: Axes) -> Plan:
    """Every number of components is fitted beforehand, without the far outliers."""
    used, part = subsample_of(data, 2_000)
    rows = data.in_view(data.unrounded[used])  # one far value would stretch a Gaussian flat
    counts = range(1, min(5, len(np.unique(rows, axis=0))) + 1)
    best = opening.components(data, len(counts))
    fits = [Mixture.fit(rows, n, warn=False) for n in progress(counts, "Fitting", len(rows) > 50)]

    far = "; fitted without the far ones" if len(rows) < len(used) else ""

    def heights(components: int) -> tuple[Array, Array]:
        parts = fits[components - 1].components
        grids = (draw.line_grid(ax, around=p.mean, width=p.cov[0, 0] ** 0.5) for p in parts)
        grid = draw.plane_grid(ax, MAP_SIDE) if data.d == 2 else np.unique(np.hstack(list(grids)))
        return grid, fits[components - 1].pdf(grid)

    paint = _painter(data, ax, heights, best)

    def own_mixture(components: int) -> str:
        fit = fits[components - 1]
        paint(components)
        for component in fit.components if data.d == 2 else []:
            draw.ellipse(ax, component, linewidth=1.4)
        collapsed = f"; {len(fit.collapsed)} collapsed, held at the floor" if fit.collapsed else ""
        return f"weights {', '.join(f'{weight:.2f}' for weight in fit.weights)}{collapsed}{far}"

    code = f"lk.Mixture.fit(shown.in_view(shown.unrounded{part}), {{components}})"
    return Plan(own_mixture, {"components": slider(1, len(counts), best)}, code, used)


def _painter(
    data: Shown, ax: Axes, heights: Heights, first: float, smooth: bool = True
) -> Callable[[float], None]:
    """Draws `heights` at a setting, on a scale that the first one fixes with room for rougher."""
    peak = float(np.ma.masked_invalid(heights(first)[1]).max())
    if data.d == 2:
        return lambda setting: draw.density_map(ax, heights(setting)[1], peak, smooth=smooth)
    ax.set_ylim(0, 1.5 * peak * data.share)

    def paint(setting: float) -> None:
        grid, density = heights(setting)
        draw.curve(ax, grid, density * data.share)

    return paint
