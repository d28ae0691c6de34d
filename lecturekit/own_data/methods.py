"""Any method by name, as an explorer on the user's columns."""

from dataclasses import replace
from functools import wraps
from typing import Any

from ..checks import as_count, one_of, per_feature
from ..display.explorer import Explorer
from ..display.notebook import display_explorer
from . import classifiers, densities
from .columns import Columns
from .plan import axes_for

DENSITIES = {
    "Parzen": densities.parzen,
    "histogram": densities.histogram,
    "K-NN density": densities.knn,
    "mixture": densities.mixture,
}
CLASSIFIERS = {
    "K-NN classifier": classifiers.knn,
    "Parzen classifier": classifiers.parzen,
    "Gaussian classifier": classifiers.gaussian,
}
METHODS = DENSITIES | CLASSIFIERS


def explore(data: Columns, method: str, **start: float) -> Explorer:
    """Display one of `METHODS` on `pick_columns`'s result, with a slider that fits the data.

    The slider opens at a cross-validated value, unless `start` gives h, bins, k or components.

    >>> data = lk.pick_columns(lk.read_table(lk.data.path("old_faithful")), "waiting")
    >>> lk.explore(data, "Parzen", h=3).render().readout.splitlines()[0]
    'h = 3 along waiting'
    """
    explorer, _ = build(data, method, start)
    display_explorer(explorer)
    return explorer


def build(data: Columns, method: str, start: dict[str, float]) -> tuple[Explorer, str]:
    """The explorer, and its estimator as code with the slider's value to fill in."""
    if not isinstance(data, Columns):
        raise ValueError("explore takes the result of lk.pick_columns(table, features).")
    classifies = one_of(method, METHODS, "method") in CLASSIFIERS
    fig, ax = axes_for(data, "probability of each class" if classifies else "density", classifies)
    plan = METHODS[method](data, ax)
    controls = dict(plan.controls)
    for name, value in start.items():
        control = controls[one_of(name.lower(), controls, "slider")]
        value = as_count(value, name) if control.integer else float(per_feature(value, 1, name)[0])
        if not control.low <= value <= control.high:
            ends = " to ".join(map(control.caption, control.stops()))
            raise ValueError(f"For this data {name} runs from {ends}; {value} is outside that.")
        controls[name.lower()] = replace(control, value=value)
    notes = [data.notes, plan.note]
    if data.steps.any() and not classifies:
        steps = ", ".join(dict.fromkeys(f"{step:.3g}" for step in data.steps if step))
        notes.append(f"values rounded to {steps} are spread over that interval")
    footer = " · ".join(filter(None, notes))

    @wraps(plan.draw)
    def draw_with_notes(ax: Any, **values: float) -> str:
        return f"{plan.draw(ax, **values)}\n{footer}"

    alt = f"{method} on {' and '.join(data.names)}"
    return Explorer(fig, draw_with_notes, controls, alt, plan.presets), plan.estimator
