"""Short ways to draw what many lessons draw, each a few plain matplotlib calls."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba, to_rgba_array
from matplotlib.patches import Polygon
from numpy.typing import ArrayLike

from ..checks import Array
from ..estimators.histogram import Histogram
from ..estimators.metrics import METRICS
from . import colors
from .edges import mark_outside as mark_outside
from .figures import use_fonts_for
from .raster import Raster, centers, last_tiling, tile


def line_grid(ax: Axes, count: int = 600, around: ArrayLike = (), width: float = np.inf) -> Array:
    """Evenly spaced values across the x axis.

    Bumps of a `width` finer than that spacing would lose their area, so the grid gets more
    values `around` the places given.

    >>> lk.draw.line_grid(lk.figure(xlim=(0, 1))[1], 3)
    array([0. , 0.5, 1. ])
    """
    low, high = ax.get_xlim()
    grid, step = np.linspace(low, high, count), width / 2
    if step >= (high - low) / count:
        return grid
    places = np.ravel(around)
    nodes = np.unique(np.round((places[(places > low) & (places < high)] - low) / step))
    return np.union1d(grid, low + step * np.unique(nodes[:, None] + np.arange(-12, 13)))


def literal(text: object) -> str:
    """Text that matplotlib shows as it is, even with dollar signs or in another script.

    >>> print(lk.draw.literal("$5 to $9"))
    \\$5 to \\$9
    """
    use_fonts_for(str(text))
    escaped = str(text).replace("$", r"\$")
    return f"\u200b{escaped}" if escaped.startswith("_") else escaped


def plane_grid(ax: Axes, side: int = 120) -> Array:
    """The centers of side × side cells that tile the axes, one a row, for the maps below.

    >>> lk.draw.plane_grid(lk.figure(xlim=(0, 2), ylim=(0, 4))[1], 2).tolist()
    [[0.5, 1.0], [1.5, 1.0], [0.5, 3.0], [1.5, 3.0]]
    """
    return centers(tile(ax), side)


def curve(ax: Axes, x: ArrayLike, y: ArrayLike, fill: bool = True, **style: Any) -> None:
    """An estimate: a line with a tint beneath. Infinite values leave through the top.

    >>> fig, ax = lk.figure()
    >>> lk.draw.curve(ax, [0, 1, 2], [0, np.inf, 0.5])
    >>> ax.lines[0].get_ydata().tolist()
    [0.0, 10.0, 0.5]
    """
    x, y = np.asarray(x, float), np.asarray(y, float)
    y = np.where(np.isposinf(y), 10 * ax.get_ylim()[1], y)
    (line,) = ax.plot(x, y, **{"color": colors.ESTIMATE, **style})
    if fill:
        shade(ax, np.r_[x[0], x, x[-1]], np.r_[0, y, 0], facecolor=line.get_color(), alpha=0.15)


def shade(ax: Axes, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
    """Fill the polygon with these corners, as `ax.fill` does but several times as quickly.

    >>> fig, ax = lk.figure()
    >>> lk.draw.shade(ax, [0, 1, 1], [0, 0, 1], color=lk.colors.PROBE)
    >>> ax.patches[0].get_path().contains_points([(0.8, 0.2), (0.2, 0.8)]).tolist()
    [True, False]
    """
    ax.add_artist(Polygon(np.column_stack([x, y]), **{"linewidth": 0, **style}))


def truth(ax: Axes, density: Any, **style: Any) -> None:
    """A known density on a line, dashed.

    >>> fig, ax = lk.figure()
    >>> lk.draw.truth(ax, lk.Gaussian(0, 1))
    >>> ax.lines[0].get_xydata()[-1].round(3).tolist()
    [1.0, 0.242]
    """
    grid = line_grid(ax, 800)
    look = {"color": colors.TRUTH, "linestyle": "--", "linewidth": 1.6, "label": "true density"}
    ax.plot(grid, density.pdf(grid), **{**look, "zorder": 3, **style})


def histogram(ax: Axes, estimate: Histogram, **style: Any) -> None:
    """The bars of a histogram on a line.

    >>> fig, ax = lk.figure()
    >>> lk.draw.histogram(ax, lk.Histogram([0, 1, 1, 2], bins=2))
    >>> ax.lines[0].get_ydata().tolist()
    [0.0, 0.25, 0.25, 0.75, 0.75, 0.0]
    """
    curve(ax, *estimate.outline(), **{"linewidth": 1.8, **style})


def rug(ax: Axes, x: ArrayLike, **style: Any) -> None:
    """A tick for each point along the bottom of the axes.

    >>> fig, ax = lk.figure()
    >>> lk.draw.rug(ax, [0.7, 0.2, 0.7])
    >>> ax.lines[0].get_xdata().tolist()
    [0.2, 0.7]
    """
    x = np.unique(x)
    look = {"color": colors.DATA, "marker": "|", "markersize": 9, "linestyle": ""}
    ax.plot(x, np.full(len(x), 0.02), transform=ax.get_xaxis_transform(), **{**look, **style})


def curves(ax: Axes, x: ArrayLike, ys: ArrayLike, **style: Any) -> None:
    """Many thin lines, one a row of `ys`, far quicker than a `plot` call for each.

    >>> fig, ax = lk.figure()
    >>> lk.draw.curves(ax, [0, 1], [[2, 3], [4, 5]])
    >>> ax.collections[0].get_segments()[1].tolist()
    [[0.0, 4.0], [1.0, 5.0]]
    """
    lines = np.stack(np.broadcast_arrays(x, ys), axis=-1)
    look = {"color": colors.ESTIMATE, "linewidth": 1, "alpha": 0.5}
    ax.add_collection(LineCollection(list(lines), **{**look, **style}), autolim=False)


def classes(
    ax: Axes, X: ArrayLike, y: ArrayLike, names: Sequence[str] | None = None, **style: Any
) -> None:
    """Labeled points in the plane, each class with its own color and marker.

    Colors go by sorted label, as a classifier's `.classes` and `decision_map` do. `names` gives
    each class its legend entry, and text labels are their own names. Labels that are indices
    into `names` keep their colors even when a class has no points.

    >>> fig, ax = lk.figure()
    >>> lk.draw.classes(ax, [[0, 0], [5, 5]], [1, -1], names=["A", "B"])
    >>> ax.lines[0].get_label(), ax.lines[0].get_xdata().tolist()
    ('A', [5])
    """
    X, labels = np.asarray(X), np.asarray(y)
    found, codes = np.unique(labels, return_inverse=True)
    if names is None:
        legend = [None if labels.dtype.kind in "iu" else literal(label) for label in found]
    else:
        legend = list(names)
        if set(found.tolist()) <= set(range(len(legend))):
            codes = labels
        elif len(found) != len(legend):
            raise ValueError(f"There are {len(legend)} names for the classes {found.tolist()}.")
    look = {"linestyle": "", "markersize": 7, "markeredgecolor": "white", "markeredgewidth": 0.6}
    for code, name in enumerate(legend):
        turn = code % len(colors.CLASSES)
        own = {"color": colors.CLASSES[turn], "marker": colors.MARKERS[turn]}
        ax.plot(*X[codes == code].T, **{**look, **own, "label": name, "zorder": 3, **style})


def decision_map(ax: Axes, winners: ArrayLike) -> None:
    """Tint each cell of `plane_grid` by its class index, as from `decide`; -1 is grey.

    >>> fig, ax = lk.figure()
    >>> lk.draw.decision_map(ax, [0, 1, 1, -1])
    >>> ax.artists[0].image.getpixel((1, 1))[:3]  # the top right cell
    (181, 181, 181)
    """
    tints = np.vstack([0.27 * to_rgba_array(colors.CLASSES) + 0.73, to_rgba(colors.UNDECIDED)])
    codes = _square(winners)
    turns = np.where(codes < 0, -1, codes % len(colors.CLASSES))
    pixels = (255 * tints).round().astype(np.uint8).take(turns, axis=0)
    ax.add_artist(Raster(pixels, last_tiling(ax), smooth=False))


def density_map(
    ax: Axes,
    heights: ArrayLike,
    top: float | None = None,
    color: str = colors.ESTIMATE,
    smooth: bool = True,
) -> None:
    """Shade each cell of `plane_grid` from white at zero to full color at `top`.

    >>> fig, ax = lk.figure()
    >>> lk.draw.density_map(ax, [0, 0.1, 0.2, 0.4], top=0.4, color="red")
    >>> ax.artists[0].image.getpixel((1, 1))[:3]  # the top right cell
    (255, 0, 0)
    """
    table = _square(heights)
    top = top or table[np.isfinite(table)].max(initial=0) or 1
    shades = 255 + np.linspace(0, 255, 256)[:, None] * (np.array(to_rgba(color)) - 1)
    levels = (255 * np.minimum(table / top, 1)).astype(np.intp)
    pixels = shades.round().astype(np.uint8).take(levels, axis=0)
    ax.add_artist(Raster(pixels, last_tiling(ax), smooth))


def gallery(ax: Axes, pictures: ArrayLike, captions: Sequence[Any] = ()) -> None:
    """Rows of 8×8 pixels from 0 to 16 as pictures, as large as the axes' `box_aspect` allows.

    >>> fig, ax = lk.figure(box_aspect=1)
    >>> lk.draw.gallery(ax, lk.data.digits()[0][:4], captions="abcd")
    >>> [round(text.get_position()[0], 1) for text in ax.texts]
    [0.1, 0.5, 0.8, 0.1]
    """
    tiles, shape = np.reshape(pictures, (-1, 8, 8)), ax.get_box_aspect() or 1
    width = 8 + (len(tiles) > 1)
    height, columns = width + 3 * bool(len(captions)), 1
    while columns * (round(columns * width * shape) // height) < len(tiles):
        columns += 1
    sheet = np.full((round(columns * width * shape), columns * width, 4), 255, np.uint8)
    for index, ink in enumerate(tiles):
        top, left = index // columns * height, index % columns * width
        sheet[top : top + 8, left : left + 8, :3] = 240 - 15 * ink.clip(0, 16)[..., None]
        if len(captions):
            place = (left + 4) / (columns * width), 1 - (top + 8.3) / len(sheet)
            ax.text(*place, captions[index], ha="center", va="top", transform=ax.transAxes)
    ax.add_artist(Raster(sheet[::-1], tile(ax), smooth=False))


def contour(ax: Axes, heights: ArrayLike, levels: Sequence[float] = (0,), **style: Any) -> None:
    """Lines where values on `plane_grid` cross `levels`, such as a decision boundary.

    >>> fig, ax = lk.figure()
    >>> lk.draw.contour(ax, [-1, 3, -1, 3])
    >>> ax.lines[0].get_xdata()[1:3].tolist()
    [0.375, 0.375]
    """
    table = _square(heights).astype(float)
    grid = centers(last_tiling(ax), len(table)).reshape(*table.shape, 2)
    tracer = contour_generator(grid[..., 0], grid[..., 1], table, line_type="ChunkCombinedNan")
    pieces: list[Any] = [tracer.lines(level)[0][0] for level in levels]
    gap = np.full((1, 2), np.nan)
    path = np.vstack([gap, *(np.vstack([piece, gap]) for piece in pieces if piece is not None)])
    ax.plot(*path.T, **{"color": colors.TRUTH, "linewidth": 1.6, **style})


def ball(
    ax: Axes, center: ArrayLike, radius: float, metric: str = "euclidean", **style: Any
) -> None:
    """The region within `radius` of a point in the plane: a disk, a diamond or a square.

    >>> fig, ax = lk.figure()
    >>> lk.draw.ball(ax, (0, 0), 1, "manhattan")
    >>> ax.patches[0].get_path().contains_points([(0.9, 0), (0.6, 0.6)]).tolist()
    [True, False]
    """
    rim = _circle() / np.linalg.norm(_circle(), METRICS[metric], axis=1, keepdims=True)
    color = style.pop("color", colors.PROBE)
    look = {"edgecolor": color, "facecolor": to_rgba(color, 0.15), "linewidth": 2}
    ax.add_artist(Polygon(np.asarray(center) + radius * rim, **{**look, **style}))


def ellipse(ax: Axes, gaussian: Any, deviations: float = 2.0, **style: Any) -> None:
    """The contour of a 2-D Gaussian at that many standard deviations from its mean.

    >>> fig, ax = lk.figure()
    >>> lk.draw.ellipse(ax, lk.Gaussian([1, 0], [9, 1]))
    >>> ax.lines[0].get_xydata().max(axis=0).tolist()
    [7.0, 2.0]
    """
    rim = gaussian.mean + deviations * _circle() @ np.linalg.cholesky(gaussian.cov).T
    ax.plot(*rim.T, **{"color": colors.ESTIMATE, **style})


def _circle() -> Array:
    angles = np.linspace(0, 2 * np.pi, 97)
    return np.c_[np.cos(angles), np.sin(angles)]


def _square(values: ArrayLike) -> Array:
    side = round(np.size(values) ** 0.5)
    if side * side != np.size(values):
        raise ValueError(f"Expected one value a row of plane_grid, not {np.size(values)} values.")
    return np.reshape(values, (side, side))
