"""What a method hands back to be shown, and the parts that all methods draw alike."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import LogLocator

from ..checks import Array
from ..display import colors, draw
from ..display.controls import Slider
from ..display.figures import figure
from .columns import Shown

MAP_SIDE = 90


class Plan(NamedTuple):
    """A drawing function with its slider, and the estimator as code with {slider} to fill in."""

    draw: Callable[..., str]
    controls: dict[str, Slider]
    code: str
    rows: Array  # the indices of those in use
    height: str = "model.pdf(shown.place(q))"  # a density at q, as code


def axes_for(data: Shown, by_class: bool) -> Axes:
    """Axes that fit the data, with the points on them, and beside them any share of zeros."""
    names = [draw.literal(name if len(name) < 45 else f"{name[:42]}…") for name in data.names]
    height = "density per factor of 10" if data.logs[0] else "density"
    names.append("probability of each class" if by_class else height)
    panels = [{"xlim": data.limits[0], "xlabel": names[0], "ylabel": names[1]}]
    if data.share < 1:
        panels.append({"xlim": (-1, 1), "ylim": (0, 115), "yticks": [], "frame_on": False})
    ax, *beside = figure(panels, widths=[12, 1][: len(panels)])[0].axes
    for bar in beside:
        zeros = bar.bar("exactly 0", 100 * (1 - data.share), 1, color=colors.DATA)
        bar.bar_label(zeros, fmt="%.3g%%\nof rows")
    if data.d == 2:
        ax.set_ylim(*data.limits[1])
    for j in np.flatnonzero(data.logs):
        _tick_in_powers_of_ten([ax.xaxis, ax.yaxis][j], *data.limits[j])
    shown = data.subsample(1_000)
    X, size = data.X[shown], 7 if len(shown) < 400 else 4
    if by_class and data.y is not None:
        codes = np.unique(data.y[shown], return_inverse=True)[1]
        places = X if data.d == 2 else np.c_[X, -0.04 * (codes + 1)]
        draw.classes(ax, places, data.y[shown], markersize=size)
        if data.d == 1:
            ax.set(ylim=(-0.04 * (codes.max() + 2), 1.05), yticks=[0, 0.5, 1])
    elif data.d == 2:
        ax.plot(*X.T, ".", color=colors.TRUTH, markersize=size * 0.6, alpha=0.6)
    else:
        draw.rug(ax, X)
    return ax


def _tick_in_powers_of_ten(axis: Axis, low: float, high: float) -> None:
    """The axis holds logarithms, so that an area under the curve is still a share of the rows."""
    locator = LogLocator(subs=(1, 2, 5) if high - low < 3 else (1,), numticks=8)
    ticks = [
        tick for tick in locator.tick_values(10**low, 10**high) if low <= np.log10(tick) <= high
    ]
    axis.set_ticks(np.log10(ticks), [f"{tick:,.9g}" for tick in ticks])
    axis.set_label_text(f"{axis.get_label_text()} (log axis)")


def subsample_of(data: Shown, most: int) -> tuple[Array, str]:
    """The rows that a slow method uses: their indices, and the code that picks them."""
    rows = data.subsample(most)
    return rows, "" if len(rows) == len(data.X) else f"[shown.subsample({most})]"


def in_units(data: Shown, widths: Any) -> str:
    """A width along each named feature."""
    names = [f"log₁₀ {name}" if log else name for name, log in zip(data.names, data.logs)]
    return ", ".join(f"{width:.3g} along {name}" for width, name in zip(widths, names))
