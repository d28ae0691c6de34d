"""Colored cells over a rectangle of the plane, for maps that follow a slider."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.transforms import Bbox, BboxTransformTo, Transform
from PIL import Image

from ..checks import Array

# A tiling takes the unit square to the data that a map covers.
_tilings: WeakKeyDictionary[Axes, Transform] = WeakKeyDictionary()


def tile(ax: Axes) -> Transform:
    """What the axes show now. It is remembered, since they may move before the map is drawn."""
    _tilings[ax] = _view(ax)
    return _tilings[ax]


def last_tiling(ax: Axes) -> Transform:
    """The rectangle that was last tiled on these axes, or else what they show."""
    return _tilings.get(ax) or _view(ax)


def centers(tiling: Transform, side: int) -> Array:
    """The middles of side × side cells, one a row, from the bottom left."""
    shares = (np.arange(side) + 0.5) / side
    return tiling.transform(np.stack(np.meshgrid(shares, shares), -1).reshape(-1, 2))


def _view(ax: Any) -> Transform:
    scale = ax.transScale.frozen()
    return BboxTransformTo(Bbox(scale.transform(ax.viewLim.get_points()))) + scale.inverted()


class Raster(Artist):
    """An RGBA table, bottom row first. `imshow` takes far longer, so it draws only a moved one."""

    def __init__(self, pixels: Array, tiling: Transform, smooth: bool) -> None:
        super().__init__()
        self.image = Image.frombytes("RGBX", pixels.shape[1::-1], pixels.tobytes())
        self._tiling, self._smooth = tiling, smooth

    def draw(self, renderer: Any) -> None:
        ax: Any = self.axes
        if not np.array_equal(centers(self._tiling, 2), centers(_view(ax), 2)):
            look = "bilinear" if self._smooth else "nearest"
            moved = AxesImage(ax, interpolation=look, origin="lower", extent=(0, 1, 0, 1))
            moved.set(data=self.image.convert("RGB"), transform=self._tiling + ax.transData)
            moved.set(figure=ax.figure, clip_box=ax.bbox)
            return moved.draw(renderer)
        left, bottom, right, top = np.round(ax.bbox.extents)
        size = np.array([right - left, top - bottom]) * renderer.get_image_magnification()
        blend = Image.Resampling.BILINEAR if self._smooth else Image.Resampling.NEAREST
        image = self.image.resize(size.round().astype(int).tolist(), blend)
        pixels = np.frombuffer(bytearray(image.tobytes()), np.uint8).reshape(-1, image.width, 4)
        renderer.draw_image(renderer.new_gc(), left, bottom, pixels)
