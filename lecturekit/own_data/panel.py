"""The workbench: choose a file, its columns and a method; get an explorer and its code."""

import contextlib
import os
import re
import warnings
from collections.abc import Callable
from functools import partial
from html import escape
from itertools import islice
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import ipywidgets as widgets
from IPython.core.getipython import get_ipython

from ..checks import one_of
from ..data import bundled
from ..data.tables.files import SeveralSheets
from ..data.tables.reader import read_table
from ..display.notebook import close_view, display_widget, open_view
from ..display.view import button_row, close_widgets, control_row
from ..paths import unused_path
from .columns import pick_columns
from .methods import METHODS, OwnExplorer
from .upload import Upload, uploads

# A menu whose value is None goes blank, so these stand for it.
NONE, FIND = ("(none)", ""), ("find it", "")


class Workbench:
    """The widgets of `workbench`. `.data` has the chosen columns, and `.table` them all."""

    def __init__(self, path: Path, choices: dict[str, Any]) -> None:
        self.view: Any = None
        self.table: Any = None
        self.data: Any = None
        self.path = widgets.Text(str(path), description="or a path", continuous_update=False)
        self.uploads = _menu("uploaded before", [NONE])
        lines = [(f"line {n}", n) for n in range(1, 100)]
        self.reading = {
            "sheet": _menu("sheet", [NONE]),
            "decimal": _menu("decimal mark", [FIND, ("point", "."), ("comma", ",")]),
            "header": _menu("header", [FIND, ("none", False), *lines]),
            "last_line": widgets.Text(
                placeholder="find it",
                description="last line",
                continuous_update=False,
                layout={"width": "11em"},
            ),
        }
        self.menus = {name: _menu(name, [NONE]) for name in ["x", "y", "label"]}
        self.menus["method"] = _menu("method", [(name, name) for name in METHODS])
        self.log = widgets.Checkbox(description="log axis", indent=False)
        self.preview, self.status, self._stage = widgets.HTML(), widgets.HTML(), widgets.VBox()
        self.code = widgets.Textarea(rows=8, layout={"width": "min(800px, 99%)"})
        self.save, self._busy = widgets.Button(description="Save figure"), False
        source = control_row([Upload(self.open), self.uploads, self.path])
        reading = _aside(control_row(self.reading.values()), self.preview)
        menus = control_row([*self.menus.values(), self.log])
        keeping = _aside(button_row([self.save]), self.code.add_class("lk-code"))
        self.box = widgets.VBox([source, reading, menus, self.status, self._stage, keeping])
        self.box.add_class("lk-explorer")
        self._attempt(self._read, partial(self._choose, choices), self._show)
        self.is_used = False
        self.path.observe(lambda _: self.open(Path(self.path.value.strip().strip('"'))), "value")
        self.path.on_msg(lambda *_: self._attempt(self._read, self._show))  # Enter: read it again
        self.uploads.observe(lambda change: self.open(change.new) if change.new else None, "value")
        for menu in self.reading.values():
            menu.observe(lambda _: self._attempt(self._read, self._show), "value")
        for name, menu in self.menus.items():
            menu.observe(partial(self._on_menu, name), "value")
        self.log.observe(partial(self._on_menu, "log"), "value")
        self.save.on_click(lambda _: self._save())

    def open(self, path: Path) -> None:
        """Turn to another file, keeping the chosen columns if it has them."""

        def reset() -> None:
            self.path.value, self.reading["sheet"].options = str(path), [NONE]
            for control in self.reading.values():
                control.value = ""

        self._attempt(reset, self._read, self._show)

    def close(self) -> None:
        """Release the widgets and the table."""
        self._clear()
        close_widgets(self.box)

    def _on_menu(self, name: str, _: Any) -> None:
        """New features get the axis that suits them."""
        self._attempt(partial(self._show, None if name in ("x", "y") else self.log.value))

    def _attempt(self, *steps: Callable[[], None]) -> None:
        """Run the steps, ignoring the menu changes that they cause; show what goes wrong."""
        if self._busy:
            return
        self._busy = self.is_used = True
        self._say("Working…")
        self._clear()
        bars: Any = SimpleNamespace(
            write=lambda bar: self._say(bar.strip() or "Working…"), flush=int
        )
        try:
            with contextlib.redirect_stderr(bars):
                for step in steps:
                    step()
            self._say("")
        except Exception as error:  # raised from a widget's callback, it would reach only a log
            known = isinstance(error, ValueError)
            self._say(str(error) if known else f"{type(error).__name__}: {error}", problem=True)
        finally:
            self._busy = False

    def _read(self) -> None:
        self.table, self.data, self.preview.value = None, None, ""
        earlier = [(path.name, path) for path in uploads()]
        _offer(self.uploads, [NONE, *earlier], Path(self.path.value))
        try:
            with warnings.catch_warnings(action="ignore"):  # the preview has all that they say
                self.table = read_table(self.path.value, **self._reading_options())
        except SeveralSheets as several:
            sheets = [(name, name) for name in several.names]
            _offer(self.reading["sheet"], [("choose a sheet", ""), *sheets], "")
            raise
        self.preview.value = _preview(self.table)
        columns, numbers = [(name, name) for name in self.table], self.table.select_dtypes("number")
        if (x := self.menus["x"].value) not in self.table:
            # Row numbers rise in even steps, and are no measurement.
            measured = (name for name in numbers if numbers[name].diff().nunique() > 1)
            x = next(measured, [*self.table.attrs["typos"], *numbers, *self.table][0])
        _offer(self.menus["x"], columns, x)
        for name in ["y", "label"]:
            _offer(self.menus[name], [NONE, *columns], self.menus[name].value)
        if not self.menus["label"].value and "classifier" in self.menus["method"].value:
            self.menus["method"].index = 0

    def _choose(self, choices: dict[str, str]) -> None:
        for name, value in choices.items():
            menu = self.menus[one_of(name, self.menus, "menu")]
            menu.label = one_of(value, [caption for caption, _ in menu.options], name)

    def _show(self, log: bool | None = None) -> None:
        if self.table is None:
            self._read()
        self.data = pick_columns(self.table, *self._columns())
        self.view = open_view(OwnExplorer(self.data, self.menus["method"].value, log, {}))
        self._stage.children, self.log.value = [self.view.box], self.view.explorer.log
        for control in self.view.inputs.values():
            control.observe(lambda _: self._write_code(), "value")
        self._write_code()

    def _clear(self) -> None:
        """No picture is better than one of other columns than the menus name."""
        self._stage.children, self.code.value = [], ""
        if self.view:
            close_view(self.view)
        self.view = None

    def _write_code(self) -> None:
        path, explorer = Path(self.path.value), self.view.explorer
        features, label = self._columns()
        is_bundled = path.parent == bundled.path("penguins").parent
        source = f"lk.data.path({path.stem!r})" if is_bundled else repr(path.as_posix())
        options, start = (
            "".join(f", {name}={value!r}" for name, value in named.items())
            for named in [self._reading_options(), {"log": explorer.log, **explorer.values}]
        )
        self.code.value = (
            "import lecturekit as lk\n"
            f"table = lk.read_table({source}{options})\n"
            f"data = lk.pick_columns(table, {features!r}, label={label!r})\n"
            f"explorer = lk.explore(data, {self.menus['method'].value!r}{start})\n"
        ) + explorer.code.format(**explorer.values)

    def _save(self) -> None:
        if self.view:
            try:
                self.view.explorer.save(path := unused_path(Path("figure.png")))
                self._say(f"Saved {path} beside this notebook.")
            except OSError as error:
                self._say(f"Could not save the figure: {error}", problem=True)

    def _columns(self) -> tuple[list[str], str | None]:
        x, y, label = (self.menus[name].value for name in ["x", "y", "label"])
        return [x, y] if y else [x], label or None

    def _reading_options(self) -> dict[str, Any]:
        given = {name: menu.value for name, menu in self.reading.items() if menu.value != ""}
        if given.get("last_line", "").strip().isdecimal():
            given["last_line"] = int(given["last_line"])
        return given

    def _say(self, text: str, problem: bool = False) -> None:
        look = 'class="lk-notice" role="alert"' if problem else 'role="status"'
        self.status.value = f"<div {look}>{_as_html(text)}</div>" if text else ""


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
        extras = ["the upload", "the menus"]
        display_widget(bench.box, explorer, bench.close, lambda: bench.is_used, extras)
    return bench


def _preview(table: Any) -> str:
    """What was read: the size, the first rows, and all that the reader left out or doubts."""
    skipped, first = table.attrs["skipped"], table.head(4)
    lines = "\n".join(escape(f"{n}: {line[:200]}") for n, line in islice(skipped.items(), 5_000))
    return (
        f'<div class="lk-preview">Read {len(table):,} rows and {table.shape[1]:,} columns:'
        + first.to_html(
            index=False, na_rep="", max_cols=60, float_format="{:.10g}".format, border=0
        )
        + "".join(f"<p>{_as_html(remark)}</p>" for remark in table.attrs["remarks"])
        + (f"<p>Skipped {len(skipped):,} line(s):</p><pre>{lines}</pre>" if skipped else "")
        + "</div>"
    )


def _as_html(message: str) -> str:
    """Where a message offers one of `read_table`'s arguments, point to its control instead."""
    return escape(re.sub(r" \((decimal|header|sheet|last_line)=[^()]*\)", " above", message))


def _aside(*parts: widgets.Widget) -> widgets.Box:
    return widgets.VBox(parts).add_class("lk-aside")


def _menu(description: str, options: list[tuple[str, Any]]) -> widgets.Dropdown:
    return widgets.Dropdown(options=options, index=0, description=description)


def _offer(menu: widgets.Dropdown, options: list[tuple[str, Any]], wanted: Any) -> None:
    menu.options = options
    menu.index = next((i for i, (_, value) in enumerate(options) if value == wanted), 0)
