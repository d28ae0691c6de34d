"""What a method hands back to be shown, and the parts that all methods draw alike."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..checks import Array
from ..display import colors, draw
from ..display.controls import Preset, Slider
from ..display.figures import figure
from .columns import Columns

SHOWN_POINTS = 1_000
MAP_SIDE = 90


class Plan(NamedTuple):
    """A drawing function with its slider, and the estimator as code with {slider} to fill in."""

    draw: Callable[..., str]
    controls: dict[str, Slider]
    presets: dict[str, Preset]
    estimator: str
    note: str = ""


def axes_for(data: Columns, height: str, by_class: bool) -> tuple[Figure, Axes]:
    """Axes that fit the data, with the points on them. `height` is the y label on a line."""
    names = [draw.literal(name if len(name) < 45 else f"{name[:42]}…") for name in data.names]
    fig, ax = figure(xlim=data.limits[0], xlabel=names[0], ylabel=[*names, height][1])
    shown = data.subsample(SHOWN_POINTS)
    X, size = data.X[shown], 7 if len(shown) < 400 else 4
    if data.d == 2:
        ax.set_ylim(*data.limits[1])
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
    return fig, ax


def subsample_of(data: Columns, array: str, most: int) -> tuple[Array, str, str]:
    """The rows that a slow method uses: their indices, the code for them, and a note."""
    rows = data.subsample(most)
    if len(rows) == len(data.X):
        return rows, f"data.{array}", ""
    note = f"uses a random {len(rows):,} of the rows"
    return rows, f"data.{array}[data.subsample({most})]", note


def in_units(data: Columns, h: Any) -> str:
    """A width in units of `scale`, as a width along each named feature."""
    return ", ".join(f"{width:.3g} along {name}" for width, name in zip(h * data.scale, data.names))
