"""Colored cells over a rectangle of the plane, for maps that follow a slider."""

from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from PIL import Image

from ..checks import Array


class Span(NamedTuple):
    """The ends of an axis, and its scale's transform, in which cells are equally wide."""

    ends: tuple[float, float]
    scale: Any

    def centers(self, count: int) -> Array:
        """The middles of that many cells."""
        first, last = self.scale.transform(self.ends)
        return self.scale.inverted().transform(
            first + (np.arange(count) + 0.5) / count * (last - first)
        )

    def cell_of(self, places: Array, count: int) -> Array:
        """Which of that many cells holds each place, or -1."""
        first, last = self.scale.transform(self.ends)
        cells = np.floor((self.scale.transform(places) - first) / (last - first) * count)
        return np.where((cells >= 0) & (cells < count), cells, -1).astype(int)


class Tiling(NamedTuple):
    """The rectangle that a map's cells cover."""

    x: Span
    y: Span

    def centers(self, side: int) -> Array:
        """One row a cell, from the bottom left."""
        return np.stack(np.meshgrid(self.x.centers(side), self.y.centers(side)), -1).reshape(-1, 2)


_tilings: WeakKeyDictionary[Axes, Tiling] = WeakKeyDictionary()


def tile(ax: Axes) -> Tiling:
    """What the axes show now. It is remembered, since they may move before the map is drawn."""
    _tilings[ax] = _view(ax)
    return _tilings[ax]


def last_tiling(ax: Axes) -> Tiling:
    """The rectangle that was last tiled on these axes, or else what they show."""
    return _tilings.get(ax) or _view(ax)


def _view(ax: Any) -> Tiling:
    x, y = ax.xaxis.get_transform(), ax.yaxis.get_transform()
    return Tiling(Span(ax.get_xlim(), x), Span(ax.get_ylim(), y))


class Raster(Artist):
    """An RGBA table, bottom row first. `imshow` resamples in floats and takes far longer."""

    def __init__(self, pixels: Array, tiling: Tiling, smooth: bool) -> None:
        super().__init__()
        self.image = Image.frombytes("RGBX", pixels.shape[1::-1], pixels.tobytes())
        self._tiling, self._smooth = tiling, smooth

    def draw(self, renderer: RendererBase) -> None:
        left, bottom, right, top = np.round(self.axes.bbox.extents)  # type: ignore[union-attr]
        size = np.array([right - left, top - bottom]) * renderer.get_image_magnification()
        width, height = size.round().astype(int).tolist()
        view, image = _view(self.axes), self.image
        moved = _outline(view) != _outline(self._tiling)
        if self._smooth or not moved:
            blend = Image.Resampling.BILINEAR if self._smooth else Image.Resampling.NEAREST
            image = image.resize((width, height), blend)
        pixels = np.frombuffer(bytearray(image.tobytes()), np.uint8).reshape(-1, image.width, 4)
        if moved:
            rows = self._tiling.y.cell_of(view.y.centers(height), image.height)
            columns = self._tiling.x.cell_of(view.x.centers(width), image.width)
            # The padding is transparent, and is where cell -1 points.
            pixels = np.pad(pixels, [(0, 1), (0, 1), (0, 0)]).take(rows, 0).take(columns, 1)
        renderer.draw_image(renderer.new_gc(), left, bottom, pixels)


def _outline(tiling: Tiling) -> list[Any]:
    return [(span.ends, type(span.scale)) for span in tiling]
