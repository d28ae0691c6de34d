"""Any method by name, as an explorer on the user's columns."""

import textwrap
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any

import numpy as np

from ..checks import as_count, one_of, per_feature
from ..display.controls import Slider, smoothing_presets
from ..display.draw import literal, mark_outside
from ..display.explorer import Explorer
from ..display.notebook import display_explorer
from . import classifiers, densities
from .columns import Columns
from .plan import axes_for

METHODS = {
    "Parzen": densities.parzen,
    "histogram": densities.histogram,
    "K-NN density": densities.knn,
    "mixture": densities.mixture,
    "K-NN classifier": classifiers.knn,
    "Parzen classifier": classifiers.parzen,
    "Gaussian classifier": classifiers.gaussian,
}


class OwnExplorer(Explorer):
    """`.code` builds its estimator from `data`, and `.log` says whether an axis is logarithmic."""

    def __init__(self, data: Columns, method: str, log: bool | None, start: dict[str, Any]) -> None:
        classify = one_of(method, METHODS, "method").endswith("classifier")
        shown = data.shown(log, classify)
        ax, self.log = axes_for(shown, classify), bool(shown.logs.any())
        plan, beside, notes = METHODS[method](shown, ax), "", shown.notes
        if len(plan.rows) < len(shown.X):
            notes += f" · uses a random {len(plan.rows):,} of the rows"
        if classify and shown.y is not None:
            labels, counts = np.unique(shown.y[plan.rows], return_counts=True)
            commonest = labels[counts.argmax()].item()
            beside = f"; always guessing {commonest!r} errs {1 - counts.max() / counts.sum():.1%}"
        answer = "model.predict(shown.place(q))" if classify else f"shown.share * {plan.height}"
        self.code = (
            f"shown = data.shown(log={self.log}, classify={classify})\n"
            f"model = {plan.code}\n# As drawn at q: {answer}"
        )
        controls, presets = dict(plan.controls), {}
        for name in controls.keys() - {"components"}:
            presets = smoothing_presets(name, controls[name].value, 1 / 4 if name == "bins" else 4)
        for name, value in start.items():
            name = one_of(name.lower(), controls, "slider")
            most = {"bins": 2_000, "k": 0 if classify else len(plan.rows)}.get(name, 0)
            controls[name] = _opening_at(controls[name], name, value, most)

        @wraps(plan.draw)
        def with_notes(_: Any, **values: float) -> str:
            readout = plan.draw(**values)
            mark_outside(ax)
            return f"{readout}{beside}\n{notes}"

        figure: Any = ax.figure
        alt = f"{method} on {' and '.join(data.names)}"
        super().__init__(figure, with_notes, controls, alt, presets)

    def _write(self, path: str | Path, readout: str) -> None:
        """Write the picture, with its method, setting and notes under it."""
        lines = f"{self.alt}: {readout}".splitlines()
        text = literal("\n".join(textwrap.fill(line, 100) for line in lines))
        caption = self.fig.text(0.01, 0, text, va="top", size=10)
        try:
            self.fig.savefig(path, dpi=200, bbox_inches="tight")
        finally:
            caption.remove()


def _opening_at(control: Slider, name: str, value: float, most: int) -> Slider:
    """The slider stretches to any h, and to a count of up to `most`."""
    value = as_count(value, name) if control.integer else float(per_feature(value, 1, name)[0])
    if control.integer and not control.low <= value <= (high := max(control.high, most)):
        raise ValueError(f"For this data {name} runs from {control.low} to {high}.")
    return replace(control, value=value, low=min(value, control.low), high=max(value, control.high))


def explore(data: Columns, method: str, log: bool | None = None, **start: float) -> Explorer:
    """Display one of `METHODS` on `pick_columns`'s result, with a slider that fits the data.

    It opens at a cross-validated value, with long tails on a log axis. `start` may give h,
    bins, k or components instead, which mean the plain axis unless `log` is True.

    >>> data = lk.pick_columns(lk.read_table(lk.data.path("old_faithful")), "waiting")
    >>> lk.explore(data, "Parzen", h=3).render().readout.splitlines()[0]
    'h = 3 along waiting'
    """
    if not isinstance(data, Columns):
        raise ValueError("explore takes the result of lk.pick_columns(table, features).")
    explorer = OwnExplorer(data, method, bool(log) if start else log, start)
    display_explorer(explorer)
    return explorer
