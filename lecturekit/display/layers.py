"""Repainting only what a frame adds, with the same result as repainting everything.

matplotlib paints a figure's artists one over another. Here each unbroken run of background
artists in that order is painted once and kept as a layer; a frame is those layers with the
other artists painted between them. So z-order holds, and ticks and labels cost nothing.
"""

from collections.abc import Callable, Iterator
from itertools import groupby
from operator import methodcaller
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from PIL import Image

from .figures import pixel_size

MAX_LAYERS = 24


class Layers:
    """Paints a figure with plain axes, whose background never changes."""

    def __init__(self, fig: Figure) -> None:
        self._fig, self._renderer = fig, RendererAgg(*pixel_size(fig), fig.dpi)
        self._layers: dict[tuple[Artist, ...], Callable[[], None]] = {}

    def paint(self, is_background: Callable[[Artist], bool]) -> Image.Image:
        """The figure as it is now. The pixels are overwritten by the next call."""
        if len(self._layers) > MAX_LAYERS:
            self._layers = {}
        self._renderer.clear()
        for index, (kept, artists) in enumerate(groupby(self._paint_order(), is_background)):
            run = tuple(artists)
            if not kept:
                for artist in run:
                    artist.draw(self._renderer)
                continue
            if run not in self._layers:
                self._layers[run] = self._layer(run, bottom=index == 0)
            self._layers[run]()
        pixels: Any = self._renderer.buffer_rgba()
        return Image.frombuffer("RGBX", pixel_size(self._fig), pixels, "raw", "RGBX", 0, 1)

    def _paint_order(self) -> Iterator[Artist]:
        by_zorder = methodcaller("get_zorder")
        yield self._fig.patch
        for child in sorted(self._fig.get_children()[1:], key=by_zorder):
            if type(child) is not Axes:
                yield child
            elif child.get_visible():
                hidden: list[Artist] = [child.patch]
                if child.axison and child.get_frame_on():
                    yield child.patch
                else:
                    hidden += child.spines.values()
                if not child.axison:
                    hidden += [child.xaxis, child.yaxis]
                shown = [artist for artist in child.get_children() if artist not in hidden]
                yield from sorted(shown, key=by_zorder)

    def _layer(self, run: tuple[Artist, ...], bottom: bool) -> Callable[[], None]:
        """Paint these artists by themselves; return a function that adds them to a frame."""
        target, sheet = self._renderer, RendererAgg(*pixel_size(self._fig), self._fig.dpi)
        for artist in run:
            artist.draw(sheet)
        pixels = np.asarray(sheet.buffer_rgba())
        box = Image.fromarray(pixels[..., 3]).getbbox()
        if box is None:
            return lambda: None
        if bottom:
            return lambda: np.copyto(np.asarray(target.buffer_rgba()), pixels)
        left, top, right, lower = box
        patch, above_bottom = pixels[top:lower, left:right][::-1].copy(), len(pixels) - lower
        context = target.new_gc()
        return lambda: target.draw_image(context, left, above_bottom, patch)
