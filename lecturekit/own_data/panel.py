"""The workbench: choose a file, its columns and a method; get an explorer and its code."""

import contextlib
import html
import io
import os
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from IPython.core.getipython import get_ipython

from ..checks import one_of
from ..data import bundled
from ..data.tables.files import SeveralSheets
from ..data.tables.reader import read_table
from ..display.notebook import close_view, display_widget, open_view
from ..display.view import View, button_row, close_widgets, control_row
from ..paths import unused_path
from .columns import pick_columns
from .methods import METHODS, build
from .upload import Upload

NONE = ("(none)", None)
FIND = ("find it", None)


class _Lines(io.StringIO):
    """Passes on each state of a progress bar."""

    def __init__(self, show: Callable[[str], None]) -> None:
        super().__init__()
        self._show = show

    def write(self, text: str) -> int:
        self._show(text.strip() or "Working…")
        return len(text)


class Workbench:
    """The widgets of `workbench`. `.data` has the chosen columns, and `.table` them all."""

    def __init__(self, path: Path, choices: dict[str, Any]) -> None:
        self.view: View | None = None
        self.table: Any = None
        self.data: Any = None
        self.path = widgets.Text(str(path), description="or a path", continuous_update=False)
        self.reading = {
            "decimal": _menu("decimal mark", [FIND, ("point", "."), ("comma", ",")]),
            "header": _menu("header", [FIND, ("first row", True), ("none", False)]),
            "sheet": _menu("sheet", [FIND]),
        }
        self.menus = {name: _menu(name, [NONE]) for name in ["x", "y", "label"]}
        self.menus["method"] = _menu("method", [(name, name) for name in METHODS])
        self.status, self._stage = widgets.HTML(), widgets.VBox()
        self.code = widgets.Textarea(rows=6, layout={"width": "min(800px, 99%)"})
        self.code.add_class("lk-code")
        self.save = widgets.Button(description="Save figure")
        self._busy, self._estimator = False, ""
        self.box = widgets.VBox(
            [
                control_row([Upload(self.open), self.path]),
                control_row(self.reading.values()).add_class("lk-aside"),
                control_row(self.menus.values()),
                self.status,
                self._stage,
                widgets.VBox([button_row([self.save]), self.code]).add_class("lk-aside"),
            ]
        ).add_class("lk-explorer")
        self._attempt(self._read, partial(self._choose, choices), self._show)
        self.path.observe(lambda _: self.open(Path(self.path.value.strip().strip('"'))), "value")
        for menu in self.reading.values():
            menu.observe(lambda _: self._attempt(self._read, self._show), "value")
        for menu in self.menus.values():
            menu.observe(lambda _: self._attempt(self._show), "value")
        self.save.on_click(lambda _: self._save())

    def open(self, path: Path) -> None:
        """Start afresh on another file."""

        def reset() -> None:
            self.path.value, self.reading["sheet"].options = str(path), [FIND]
            for menu in [*self.reading.values(), self.menus["method"]]:
                menu.index = 0

        self._attempt(reset, self._read, self._show)

    def close(self) -> None:
        """Release the widgets and the table."""
        self._clear()
        close_widgets(self.box)

    def _attempt(self, *steps: Callable[[], None]) -> None:
        """Run the steps, ignoring the menu changes that they cause; show what goes wrong."""
        if self._busy:
            return
        self._busy = True
        self._say("Working…")
        self._clear()
        try:
            with contextlib.redirect_stderr(_Lines(self._say)):
                for step in steps:
                    step()
            self._say("")
        except Exception as error:  # raised from a widget's callback, it would reach only a log
            known = isinstance(error, ValueError)
            self._say(str(error) if known else f"{type(error).__name__}: {error}", problem=True)
        finally:
            self._busy = False

    def _read(self) -> None:
        self.table = self.data = None
        for name in ["x", "y", "label"]:
            self.menus[name].options = [NONE]
        try:
            with warnings.catch_warnings(action="ignore"):  # a typo matters once its column does
                self.table = read_table(self.path.value, **self._reading_options())
        except SeveralSheets as several:
            self.reading["sheet"].options = [FIND, *zip(several.names, several.names)]
            raise
        columns = [(name, name) for name in self.table.columns]
        self.menus["x"].options = columns
        for name in ["y", "label"]:
            self.menus[name].options = [NONE, *columns]
            self.menus[name].index = 0
        numbers = self.table.select_dtypes("number")
        measured = [name for name in numbers if numbers[name].diff().nunique() > 1]  # not row ids
        self.menus["x"].value = [*measured, *self.table.attrs["typos"], *numbers, *self.table][0]

    def _choose(self, choices: dict[str, str]) -> None:
        for name, value in choices.items():
            menu = self.menus[one_of(name, self.menus, "menu")]
            menu.value = one_of(value, [caption for caption, _ in menu.options], name)

    def _show(self) -> None:
        if self.table is None:
            self._read()
        self.data = pick_columns(self.table, *self._columns())
        explorer, self._estimator = build(self.data, self.menus["method"].value, {})
        self.view = open_view(explorer)
        self._stage.children = [self.view.box]
        self.view.picture.observe(lambda change: self._write_code(change.new["sharp"]), "frame")
        self._write_code()

    def _clear(self) -> None:
        """No picture is better than one of other columns than the menus name."""
        self._stage.children, self.code.value = [], ""
        if self.view:
            close_view(self.view)
        self.view = None

    def _write_code(self, at_rest: bool = True) -> None:
        if not (self.view and at_rest):
            return
        path, values = Path(self.path.value), self.view.explorer.values
        is_bundled = path.parent == bundled.path("penguins").parent
        source = f"lk.data.path({path.stem!r})" if is_bundled else repr(path.as_posix())
        options, start = (
            "".join(f", {name}={value!r}" for name, value in named.items() if value is not None)
            for named in [self._reading_options(), values]
        )
        features, label = self._columns()
        self.code.value = (
            "import lecturekit as lk\n"
            f"table = lk.read_table({source}{options})\n"
            f"data = lk.pick_columns(table, {features!r}, label={label!r})\n"
            f"explorer = lk.explore(data, {self.menus['method'].value!r}{start})\n"
            f"model = {self._estimator.format(**values)}"
        )

    def _save(self) -> None:
        if self.view:
            path = unused_path(Path("figure.png"))
            try:
                self.view.explorer.save(path)
                self._say(f"Saved {path} beside this notebook.")
            except OSError as error:
                self._say(f"Could not save the figure: {error}", problem=True)

    def _columns(self) -> tuple[list[str], str | None]:
        features = [self.menus[name].value for name in "xy" if self.menus[name].value is not None]
        return features, self.menus["label"].value

    def _reading_options(self) -> dict[str, Any]:
        return {name: menu.value for name, menu in self.reading.items()}

    def _say(self, text: str, problem: bool = False) -> None:
        look = 'class="lk-notice" role="alert"' if problem else 'role="status"'
        self.status.value = f"<div {look}>{html.escape(text)}</div>" if text else ""


def workbench(path: str | os.PathLike[str], **choices: str) -> Workbench:
    """Display menus for a file, its columns and a method, above that method's explorer.

    It opens on the table at `path`. `choices` may preset x, y, label and method.

    >>> bench = lk.workbench(lk.data.path("penguins"), x="body_mass_g", method="histogram")
    >>> bench.data.notes
    '342 rows · 2 dropped for missing values'
    >>> bench.close()
    """
    if not isinstance(path, str | os.PathLike):
        raise ValueError("workbench takes a file's path. For a DataFrame, see lk.pick_columns.")
    bench = Workbench(Path(path), choices)
    if get_ipython() is not None:
        explorer = bench.view.explorer if bench.view else None
        display_widget(bench.box, explorer, bench.close, ["the upload", "the menus"])
    return bench


def _menu(description: str, options: list[tuple[str, Any]]) -> widgets.Dropdown:
    return widgets.Dropdown(options=options, index=0, description=description)
