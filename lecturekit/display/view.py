"""An explorer's widgets: its controls and buttons, and the picture that follows them."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from ..errors import describe_error
from .backlog import Backlog
from .controls import NewSample, Values
from .explorer import Explorer
from .figures import encode, pixel_size
from .handles import Handles

MAX_SCALE = 3.0

# The browser's form of the values: a number, an index, a bool or rows of points for each control.
State = dict[str, Any]

_backlog = Backlog()


def source(*names: str) -> str:
    """Scripts or style sheets from this folder, joined."""
    return "\n".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in names)


class Picture(anywidget.AnyWidget):
    """The image with its readout, its draggable handles and any error."""

    _esm = source("picture.js", "supply.js", "handles.js", "pad.js")
    _css = source("picture.css")

    alt = traitlets.Unicode().tag(sync=True)
    size = traitlets.List[int]().tag(sync=True)
    opening = traitlets.Dict().tag(sync=True)
    inputs = traitlets.Dict().tag(sync=True)  # the model of each control that has a widget
    # The state of the others. Handles send whole lists of points rather than moves: the browser
    # merges updates that wait their turn, and merging states loses nothing.
    rest = traitlets.Dict().tag(sync=True)


class View:
    """Draws the frames that the picture asks for. `.box` is the widget to display.

    The browser reads the controls itself, and shows a frame only for the state that it names. So
    picture and controls agree, in whatever order messages arrive.
    """

    def __init__(self, explorer: Explorer) -> None:
        self.explorer = explorer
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
        self.picture = Picture(
            alt=explorer.alt,
            size=list(pixel_size(explorer.fig)),
            opening=self.frame(self.state),
            inputs={name: widget.model_id for name, widget in self.inputs.items()},
            rest=self._rest(),
        )
        self.picture.observe(self._on_rest, "rest")
        self.picture.on_msg(self._on_request)
        self.buttons = {caption: self._button(caption, act) for caption, act in actions.items()}
        rows = [control_row(self.inputs.values()), button_row(self.buttons.values())]
        self.box = widgets.VBox([*rows, self.picture]).add_class("lk-explorer")

    @property
    def state(self) -> State:
        """What the controls show, as far as the kernel has heard."""
        values, controls = self.explorer.values, self.explorer.controls
        state = {name: control.to_browser(values[name]) for name, control in controls.items()}
        return {name: setting for name, setting in state.items() if setting is not None}

    def has_moved_points(self) -> bool:
        """Whether the user has arranged points, or drawn something."""
        return any(
            self.state[name] != control.to_browser(control.value)
            for name, control in self.explorer.controls.items()
            if isinstance(control, Handles) and not control.is_probe
        )

    def set(self, values: Values) -> None:
        """Move several controls. Their frame goes first, so that the browser need not ask."""
        self.explorer.values.update(values)
        self._send(self.state)
        for name in values.keys() & self.inputs.keys():
            with self.inputs[name].hold_sync():
                self.explorer.controls[name].move(self.inputs[name], values[name])
        self.picture.rest = self._rest()

    def frame(self, state: State, scale: float | None = None) -> dict[str, Any]:
        """A quick JPEG or, given the screen's `scale`, a lossless picture; or else an error."""
        explorer, frame = self.explorer, {"state": state, "sharp": bool(scale)}
        kind, options = ("png", {"compress_level": 1}) if scale else ("jpeg", {"quality": 80})
        try:
            values = {name: explorer.controls[name].from_browser(state[name]) for name in state}
            larger = min(scale, MAX_SCALE) if scale and scale > 1 else None
            image, readout = explorer.render(larger, **values)
        except Exception as error:
            return frame | {"error": describe_error(error, explorer.function)}
        geometry = {
            name: control.geometry(explorer.axes[control.panel]) | {"label": explorer.label(name)}
            for name, control in explorer.controls.items()
            if isinstance(control, Handles)
        }
        picture = {"image": encode(image, kind, **options), "kind": kind}
        return frame | picture | {"readout": readout, "geometry": geometry}

    def _send(self, state: State, scale: float | None = None, turn: int = 0) -> None:
        if self.picture.comm:  # else its cell ran again
            frame = self.frame(state, scale) | {"turn": turn}
            image = frame.pop("image", b"")
            self.picture.send(frame, [image])

    def _on_request(self, _: Picture, request: dict[str, Any], buffers: list[bytes]) -> None:
        for state in request.pop("ahead", []):
            _backlog.later(partial(self._send, state))
        if request:
            _backlog.urgent(self, partial(self._send, **request))

    def _rest(self) -> State:
        return {name: setting for name, setting in self.state.items() if name not in self.inputs}

    def _on_rest(self, change: Any) -> None:
        for name, setting in change.new.items():
            self.explorer.values[name] = self.explorer.controls[name].from_browser(setting)

    def _on_input(self, name: str, change: Any) -> None:
        self.explorer.values[name] = self.explorer.controls[name].from_browser(change.new)

    def _next_seed(self, name: str) -> Values:
        return {name: self.explorer.values[name] + 1}

    def _button(self, caption: str, action: Callable[[], Values]) -> widgets.Button:
        def press(_: widgets.Button) -> None:
            try:
                self.set(action())
            except Exception as error:
                self.picture.send({"error": describe_error(error, self.explorer.function)})

        button = widgets.Button(description=caption)
        button.on_click(press)
        return button


def close_widgets(widget: widgets.Widget) -> None:
    """Close a widget with its children, its layout and its style."""
    looks = [getattr(widget, name, None) for name in ["layout", "style"]]
    parts = [*getattr(widget, "children", []), *looks]
    widget.close()
    for part in filter(None, parts):
        close_widgets(part)


def control_row(controls: Iterable[widgets.Widget]) -> widgets.Box:
    """Controls side by side, wrapping in a narrow window."""
    return widgets.Box(list(controls)).add_class("lk-controls")


def button_row(buttons: Iterable[widgets.Widget]) -> widgets.Box:
    """Buttons side by side, wrapping in a narrow window."""
    return widgets.Box(list(buttons)).add_class("lk-buttons")
