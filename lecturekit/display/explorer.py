"""An explorer without its widgets: values go in, a picture and a readout come out."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.figure import Figure
from PIL import Image

from .controls import Control, Preset, Slider, Values
from .handles import Handles
from .painter import Painter
from .scope import Scope


class Frame(NamedTuple):
    """A picture, and the line of text that goes under it."""

    image: Image.Image
    readout: str


class Explorer:
    """A figure, a function that draws on it, and the controls that feed that function.

    `lk.live` makes one and displays it. `.values` holds what the controls show now.

    >>> fig, ax = lk.figure(xlim=(0, 1), ylim=(0, 1))
    >>> def level(ax, y):
    ...     ax.axhline(y)
    ...     return f"y = {y}"
    >>> explorer = lk.Explorer(fig, level, {"y": lk.slider(0, 1, 0.5)}, alt="A level line")
    >>> frame = explorer.render(y=0.25)
    >>> frame.image.size, frame.readout
    ((800, 400), 'y = 0.25')
    """

    def __init__(
        self,
        fig: Figure,
        function: Callable[..., str | None],
        controls: Mapping[str, Control],
        alt: str,
        presets: Mapping[str, Preset] | None = None,
    ) -> None:
        for name, control in controls.items():
            if not isinstance(control, Control):
                raise ValueError(f"{name} is not a control. For data, write {name}=lk.fixed(...).")
            if isinstance(control, Handles) and not 0 <= control.panel < len(fig.axes):
                raise ValueError(f"{name} is on panel {control.panel}, which the figure lacks.")
        if not alt.strip():
            raise ValueError("Give alt: a sentence on what the picture shows.")
        self.fig, self.function, self.alt = fig, function, alt
        self.controls, self.presets = dict(controls), dict(presets or {})
        self.opening = {name: control.value for name, control in controls.items()}
        self.values = dict(self.opening)
        # An earlier run of the cell left its explorer among the names, and must not live on.
        self._scope, self.axes = Scope(function, without=Explorer), tuple(fig.axes)
        self._drawn: Values | None
        self._start()

    @property
    def main(self) -> str | None:
        """The name of the first slider, which also works in the exported site."""
        return next((name for name, c in self.controls.items() if isinstance(c, Slider)), None)

    def render(self, scale: float | None = None, /, **values: Any) -> Frame:
        """The frame for these values, with the opening ones for the rest.

        With a `scale`, matplotlib redraws everything at that multiple of the figure's size.
        """
        unknown = values.keys() - self.controls.keys()
        if unknown:
            raise ValueError(f"No control is named {unknown.pop()!r}; see {list(self.controls)}.")
        self._draw(self.opening | values)
        return Frame(self._painter.paint(scale).convert("RGB"), self._readout)

    def save(self, path: str | Path | None = None, /, **values: Any) -> None:
        """Write the picture for `values`, as in `render`, or else as the controls show it now.

        The ending picks PNG, PDF or SVG.
        """
        if not (path := path or values.pop("path", None)):
            raise ValueError('Name the file to write, as in save("figure.pdf").')
        self._write(path, self.render(**(values or self.values)).readout)

    def erase(self) -> None:
        """Take the function's drawing off the figure, so that another explorer can use it."""
        self._drawn = None
        self._painter.erase()

    def enlarge(self, scale: float) -> None:
        """Make all later frames that many times as large."""
        self.erase()
        self.fig.dpi *= scale
        self._start()

    def preset(self, caption: str) -> Values:
        """The values that this preset's button would set now."""
        preset = self.presets[caption]
        wanted = self._scope.call(lambda: preset(dict(self.values))) if callable(preset) else preset
        return {name: self.controls[name].nearest(value) for name, value in wanted.items()}

    def stops(self, name: str) -> list[Any]:
        """Values that take one control to its ends or through its choices."""
        control = self.controls[name]
        if isinstance(control, Handles):
            return control.stops_on(self.axes[control.panel])
        return control.stops()

    def label(self, name: str) -> str:
        """What one control is called on the screen."""
        return self.controls[name].label or name

    def _write(self, path: str | Path, readout: str) -> None:
        self.fig.savefig(path, dpi=200)

    def _start(self) -> None:
        self._drawn = None
        self._painter = Painter(self.fig, lambda: self._call(self.opening))
        self._draw(self.opening)

    def _draw(self, values: Values) -> None:
        if self._drawn is None or any(values[name] is not self._drawn[name] for name in values):
            self._drawn = None
            readout = self._painter.draw(lambda: self._call(values))
            self._drawn, self._readout = values, readout if isinstance(readout, str) else ""

    def _call(self, values: Values) -> Any:
        target = self.axes[0] if len(self.axes) == 1 else self.axes
        return self._scope.call(lambda: self.function(target, **values))
