"""Figures in the course's style, made without pyplot so that nothing keeps them alive."""

import base64
import io
from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from cycler import cycler
from IPython.display import display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from PIL import Image

from . import colors
from .legend import add_legend, legend_entries

STORED_SCALE = 1.5  # pictures kept in a notebook: sharp enough, and half the bytes of 2

STYLE: dict[Any, Any] = {
    "font.size": 12,
    "axes.titlesize": 12,
    "legend.fontsize": 11.5,
    "legend.frameon": False,
    "lines.linewidth": 2.2,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=[colors.ESTIMATE, colors.RIVAL, colors.THIRD, colors.PROBE]),
}


def figure(
    panels: int | Sequence[dict[str, Any]] = 1,
    size: tuple[float, float] = (800, 400),
    widths: Sequence[float] | None = None,
    **settings: Any,
) -> tuple[Figure, Any]:
    """A figure of `size` pixels and its axes, or a tuple of axes for several `panels`.

    `settings` go to `Axes.set` of every panel. `panels` is a count, or a list with each
    panel's own settings; `widths` are their relative widths.

    >>> fig, (left, right) = lk.figure([{"title": "A"}, {"title": "B"}], xlim=(0, 5))
    >>> right.get_title()
    'B'
    """
    mpl.rcParams.update(STYLE)
    own_settings = [{}] * panels if isinstance(panels, int) else panels
    fig = Figure((size[0] / 100, size[1] / 100), dpi=100, facecolor="white", layout="constrained")
    FigureCanvasAgg(fig)
    axes = fig.subplots(1, len(own_settings), squeeze=False, width_ratios=widths)[0]
    for ax, own in zip(axes, own_settings):
        ax.set(**{"facecolor": "none", **settings, **own})
    return fig, axes[0] if len(axes) == 1 else tuple(axes)


def use_fonts_for(text: str) -> None:
    """Let matplotlib fall back on installed fonts for the letters that its own lacks."""
    missing = {ord(letter) for letter in text if letter.isprintable() and not letter.isascii()}
    if not missing:
        return
    families = mpl.rcParams["font.family"]
    first = [(name, findfont(FontProperties(family=[name]))) for name in families]
    others = sorted((font.name, font.fname) for font in fontManager.ttflist if font.weight == 400)
    for name, file in [*first, *others]:
        if not missing or "Last Resort" in name:  # which has a box for every letter
            continue
        found = set(filter(get_font(file).get_char_index, missing))
        if found and name not in families:
            families.append(name)
        missing -= found


def show(fig: Figure, alt: str) -> None:
    """Display a still figure. `alt` says what it shows, for readers who cannot see it.

    >>> fig, ax = lk.figure()
    >>> lk.show(fig, alt="Empty axes")
    {...'text/plain': 'Empty axes'...}
    """
    if not fig.legends:
        add_legend(fig, legend_entries(fig))
    fit_margins(fig)
    data, metadata = picture_output(full_redraw(fig, STORED_SCALE), alt)
    display(data, metadata=metadata, raw=True)


def fit_margins(fig: Figure) -> None:
    """One pass of the layout. It can change the ticks, so labels need a second pass to fit."""
    if engine := fig.get_layout_engine():
        engine.execute(fig)


def pixel_size(fig: Figure) -> tuple[int, int]:
    """Width and height."""
    return round(fig.bbox.width), round(fig.bbox.height)


def full_redraw(fig: Figure, scale: float = 1.0) -> Image.Image:
    """The figure as matplotlib itself draws it, at `scale` times its size."""
    pixels = io.BytesIO()
    width = round(fig.bbox.width * scale)
    # The sliver of a pixel keeps matplotlib from rounding the width down.
    dpi = fig.dpi if scale == 1 else (width + 0.01) / fig.get_figwidth()
    with mpl.rc_context({"savefig.bbox": None}):
        fig.savefig(pixels, format="rgba", dpi=dpi)
    return Image.fromarray(np.frombuffer(pixels.getbuffer(), np.uint8).reshape(-1, width, 4))


def encode(image: Image.Image, format: str, **options: Any) -> bytes:
    """The bytes of an image file."""
    file = io.BytesIO()
    (image if image.mode == "RGB" else image.convert("RGB")).save(file, format, **options)
    return file.getvalue()


def picture_output(image: Image.Image, alt: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The data and metadata of a notebook output that every renderer can show."""
    png = base64.b64encode(encode(image, "png")).decode()
    metadata = {"image/png": {"width": round(image.width / STORED_SCALE), "alt": alt}}
    return {"image/png": png, "text/plain": alt}, metadata
