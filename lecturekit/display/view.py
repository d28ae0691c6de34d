"""An explorer's widgets: its controls and buttons, and the picture that follows them."""

import base64
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from ..errors import describe_error
from .controls import NewSample, Values
from .explorer import Explorer, Frame
from .figures import encode, pixel_size
from .handles import Handles

MAX_SCALE = 3.0


def source(name: str) -> str:
    """A script or style sheet from this folder."""
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


class Picture(anywidget.AnyWidget):
    """The image with its readout, its draggable handles and any error."""

    _esm = source("kernel.js") + source("picture.js") + source("handles.js")
    _css = source("picture.css")

    alt = traitlets.Unicode().tag(sync=True)
    size = traitlets.List[int]().tag(sync=True)
    frame = traitlets.Dict().tag(sync=True)
    # Whole lists of points rather than moves: the browser merges updates that wait their
    # turn, and merging states loses nothing.
    handles = traitlets.Dict().tag(sync=True, echo_update=False)


class View:
    """Keeps the picture in step with the controls. `.box` is the widget to display.

    ipywidgets sends a control's next value only when the kernel has dealt with its last, so
    frames never queue, and the last value always arrives.
    """

    def __init__(self, explorer: Explorer) -> None:
        self.explorer = explorer
        self._serial, self._setting = 0, False
        self._handles = {n: c for n, c in explorer.controls.items() if isinstance(c, Handles)}
        self.picture = Picture(alt=explorer.alt, size=list(pixel_size(explorer.fig)))
        self.picture.handles = self._rows()
        self.picture.observe(self._on_handles, "handles")
        self.picture.on_msg(self._on_request)
        self.inputs: dict[str, widgets.Widget] = {}
        actions: dict[str, Callable[[], Values]] = {
            caption: partial(explorer.preset, caption) for caption in explorer.presets
        }
        for name, control in explorer.controls.items():
            if widget := control.widget(explorer.label(name)):
                widget.observe(partial(self._on_input, name), "value")
                self.inputs[name] = widget
            elif isinstance(control, NewSample):
                actions[explorer.label(name)] = partial(self._next_seed, name)
        actions["Reset"] = explorer.opening.copy
        self.buttons = {caption: self._button(caption, act) for caption, act in actions.items()}
        rows = [control_row(self.inputs.values()), button_row(self.buttons.values())]
        self.box = widgets.VBox([*rows, self.picture]).add_class("lk-explorer")
        self._redraw()

    def set(self, values: Values) -> None:
        """Move several controls, and redraw once."""
        self._setting = True
        try:
            for name in values.keys() & self.inputs.keys():
                with self.inputs[name].hold_sync():
                    self.explorer.controls[name].move(self.inputs[name], values[name])
            self.explorer.values.update(values)
            self.picture.handles = self._rows()
        finally:
            self._setting = False
        self._redraw()

    def _rows(self) -> dict[str, Any]:
        return {name: c.to_rows(self.explorer.values[name]) for name, c in self._handles.items()}

    def _next_seed(self, name: str) -> Values:
        return {name: self.explorer.values[name] + 1}

    def _button(self, caption: str, action: Callable[[], Values]) -> widgets.Button:
        def press(_: widgets.Button) -> None:
            try:
                self.set(action())
            except Exception as error:
                self._report(error)

        button = widgets.Button(description=caption)
        button.on_click(press)
        return button

    def _on_input(self, name: str, change: Any) -> None:
        self.explorer.values[name] = change.new
        if not self._setting:
            self._redraw()

    def _on_handles(self, change: Any) -> None:
        if not self._setting:
            for name, control in self._handles.items():
                self.explorer.values[name] = control.from_rows(change.new[name])
            self._redraw()

    def _on_request(self, _: Picture, request: dict[str, Any], buffers: list[bytes]) -> None:
        if "ping" in request:
            self.picture.send({"pong": True})
        elif request.get("sharpen") == self._serial:  # else the controls have moved on
            self._redraw(min(float(request["scale"]), MAX_SCALE))

    def _redraw(self, sharp_scale: float | None = None) -> None:
        """Send a quick JPEG, or a lossless frame at the screen's own resolution."""
        try:
            scale = sharp_scale if sharp_scale and sharp_scale > 1 else None
            self._send(self.explorer.render(scale, **self.explorer.values), bool(sharp_scale))
        except Exception as error:
            self._report(error)

    def _send(self, frame: Frame, sharp: bool) -> None:
        kind, options = ("png", {"compress_level": 1}) if sharp else ("jpeg", {"quality": 85})
        image = encode(frame.image, kind, **options)
        axes, self._serial = self.explorer.fig.axes, self._serial + 1
        self.picture.frame = {
            "serial": self._serial,
            "image": f"data:image/{kind};base64,{base64.b64encode(image).decode()}",
            "sharp": sharp,
            "readout": frame.readout,
            "geometry": {
                name: control.geometry(axes[control.panel]) | {"label": self.explorer.label(name)}
                for name, control in self._handles.items()
            },
        }

    def _report(self, error: Exception) -> None:
        """Show the error under the last good picture, with the drawing function's line."""
        self._serial += 1
        report = {"serial": self._serial, "error": describe_error(error, self.explorer.function)}
        self.picture.frame = self.picture.frame | report


def close_widgets(widget: widgets.Widget) -> None:
    """Close a widget with its children, its layout and its style."""
    parts = [
        *getattr(widget, "children", []),
        *(getattr(widget, n, None) for n in ["layout", "style"]),
    ]
    widget.close()
    for part in filter(None, parts):
        close_widgets(part)


def control_row(controls: Iterable[widgets.Widget]) -> widgets.Box:
    """Controls side by side, wrapping in a narrow window."""
    return widgets.Box(list(controls)).add_class("lk-controls")


def button_row(buttons: Iterable[widgets.Widget]) -> widgets.Box:
    """Buttons side by side, wrapping in a narrow window."""
    return widgets.Box(list(buttons)).add_class("lk-buttons")
