"""One or two columns of a table, made ready to draw: gaps dropped, scales and limits found."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..checks import Array, as_samples, slack, varying
from ..display import colors
from ..estimators.bandwidth import distinct_values, robust_deviation, rounding_step
from ..estimators.base import Immutable

FEWEST_ROWS = 4
FAR = 15  # robust standard deviations from the median


class Columns(Immutable):
    """Samples `.X` with their `.names`, and labels `.y` or None. `pick_columns` makes one.

    `.scale` is each feature's spread, unmoved by outliers; `.steps` its rounding step or 0;
    `.limits` its (low, high) on a plot; `.notes` says what was left out or changed.
    """

    def __init__(
        self, X: Array, y: Array | None, names: list[str], notes: list[str], steps: Any = None
    ) -> None:
        self.X, self.y, self.names = varying(X, tuple(names)), y, names
        self.d, self._notes = X.shape[1], notes
        self.scale = np.array([robust_deviation(values) for values in X.T])
        self.steps = np.array([rounding_step(values) for values in X.T]) if steps is None else steps
        far = (abs(X - np.median(X, axis=0)) > FAR * self.scale).any(axis=1)
        # A few far points are outliers; many are a cluster, and belong on the plot.
        near = X[~far] if far.sum() <= max(1, 0.02 * len(X)) else X
        margin = np.maximum(0.08 * np.ptp(near, axis=0), np.maximum(self.steps, self.scale / 2))
        for j in np.flatnonzero(self.steps):  # so that the limits fall between recorded values
            margin[j] = self.steps[j] * (np.floor(margin[j] / self.steps[j]) + 0.5)
        self.limits = np.column_stack([near.min(axis=0) - margin, near.max(axis=0) + margin])
        outside = len(X) - len(self.in_view(X))
        self.notes = " · ".join(notes + [f"{outside:,} far outside the axes"] * (outside > 0))

    @cached_property
    def unrounded(self) -> Array:
        """X with rounded values spread evenly over the intervals that they stand for."""
        return self.X + self.steps * np.random.default_rng(0).uniform(-0.5, 0.5, self.X.shape)

    def in_view(self, rows: Array) -> Array:
        """Those of these rows that lie within `.limits`."""
        return rows[((rows >= self.limits[:, 0]) & (rows <= self.limits[:, 1])).all(axis=1)]

    def subsample(self, most: int) -> Array:
        """The indices of about `most` random rows, among them a few of every class."""
        if len(self.X) <= most:
            return np.arange(len(self.X))
        rng = np.random.default_rng(0)
        chosen = rng.choice(len(self.X), most, replace=False)
        for rows in self._rows_by_class:
            if np.isin(chosen, rows).sum() < 5:
                chosen = np.r_[chosen, rng.choice(rows, 5)]
        return np.unique(chosen)

    @cached_property
    def _rows_by_class(self) -> list[Array]:
        return [] if self.y is None else [np.flatnonzero(self.y == c) for c in np.unique(self.y)]

    def shown(self, log: bool | None = None, classify: bool = False) -> "Shown":
        """These rows as `explore` draws them, with long tails on a `log` axis unless told."""
        return Shown(self, log, classify)


class Shown(Columns):
    """Columns whose `.logs` features are log₁₀ of the values. A density leaves out a pile of zeros.

    `.share` of the rows are left, `.place(q)` takes a query onto the axes, and `.grain` is the
    rounding step there.
    """

    def __init__(self, data: Columns, log: bool | None, classify: bool) -> None:
        X, notes = data.X, list(data._notes)
        can, long = (X >= 0).all(axis=0), np.array([_has_long_tail(values) for values in X.T])
        if log and not can.any():
            raise ValueError(f"{data.names[0]!r} has negative values, which no log axis can show.")
        self.logs: Array = np.array(can if log and not long.any() else long) & (log is not False)
        piles = self.logs | [_has_pile_of_zeros(values) for values in X.T]
        kept = classify | (X[:, piles] != 0).all(axis=1)
        if kept.sum() < FEWEST_ROWS:
            raise ValueError("Too few rows are above 0 for a log axis.")
        self.share, X, y = kept.mean(), X[kept], None if data.y is None else data.y[kept]
        self._floor = np.where(X > 0, X, np.inf).min(axis=0) / 2
        if self.share < 1:
            notes += [f"{1 - self.share:.1%} have an exact zero, and are apart from the estimate"]
        for j in np.flatnonzero(self.logs):
            zeros = f", with 0 put at {self._floor[j]:g}" if (X[:, j] == 0).any() else ""
            notes.append(f"{data.names[j]} is on a log axis{zeros}")
        rest = data if kept.all() else Columns(X, y, data.names, [])
        typical = np.maximum(np.median(X, axis=0), self._floor)
        self.grain = rest.steps / np.where(self.logs, typical * np.log(10), 1)
        if not classify:
            notes += [_rounding_note(v, step) for v, step in zip(X.T, rest.steps) if step]
            X = np.where(self.logs, rest.unrounded, X)
        steps = None if self.logs.any() else rest.steps  # they differ once logged
        super().__init__(self.place(X), y, data.names, list(dict.fromkeys(notes)), steps)

    def place(self, q: ArrayLike) -> Array:
        """Queries in the features' own units, as rows on the axes."""
        rows = np.array(q, float).reshape(-1, len(self.logs))
        rows[:, self.logs] = np.log10(np.maximum(rows, self._floor)[:, self.logs])
        return rows


def _has_long_tail(values: Array) -> bool:
    """Whether three quarters of the positive values crowd at one end, and logarithms help."""
    if values.min() < 0 or len(np.unique(positive := values[values > 0])) < 10:
        return False
    ends = np.percentile(positive, [0, 75, 98], method="lower")
    plain, logged = ((b - a) / ((c - a) or np.inf) for a, b, c in [ends, np.log(ends)])
    return plain < 1 / 3 and logged > 1.5 * plain


def _has_pile_of_zeros(values: Array) -> bool:
    counts = np.unique(values[values != 0], return_counts=True)[1]
    return len(counts) > 4 and (values == 0).sum() > max(3 * counts.max(), 0.05 * len(values))


def _rounding_note(values: Array, step: float) -> str:
    gaps = np.diff(distinct_values(values)[0])
    misfit = abs(gaps / float(f"{step:.4g}") - np.round(gaps / step)).max()
    if misfit < 0.01 + slack(values[0]) / step:
        return f"values rounded to {step:.4g} are spread over that interval"
    return f"each value is moved by up to {step / 2:.2g}, to part ties"


def pick_columns(
    table: pd.DataFrame, features: str | Sequence[str], label: str | None = None
) -> Columns:
    """One or two columns of numbers from a DataFrame, and optionally one of labels.

    >>> data = lk.pick_columns(lk.read_table(lk.data.path("penguins")), "body_mass_g", "species")
    >>> data.notes
    '342 rows · 2 dropped for missing values'
    """
    if not isinstance(table, pd.DataFrame):
        raise ValueError("pick_columns takes a table, from lk.read_table(path) or pandas.")
    names = list(features) if pd.api.types.is_list_like(features) else [features]
    wanted = names + ([] if label is None else [label])
    if len(names) not in (1, 2) or len(set(wanted)) < len(wanted):
        raise ValueError("Pick one or two features and at most one label, all different.")
    if absent := [name for name in wanted if name not in table.columns]:
        raise ValueError(f"There is no column {absent[0]!r}; the table has {list(table.columns)}.")
    rows = table[wanted].dropna()
    numbers = [_numbers(rows[name], table.attrs.get("typos", {})) for name in names if len(rows)]
    if len(rows) < FEWEST_ROWS:
        raise ValueError(f"Only {len(rows)} rows have all of {wanted}; {FEWEST_ROWS} are needed.")
    notes = [f"{len(rows):,} rows", f"{len(table) - len(rows):,} dropped for missing values"]
    X, y = np.hstack(numbers), None if label is None else _labels(rows[label], notes)
    # Sorted, so that no subsample depends on the order of the file's rows.
    order = np.lexsort([*([] if y is None else [y]), *X.T[::-1]])
    return Columns(X[order], None if y is None else y[order], list(map(str, names)), notes)


def _numbers(column: pd.Series, typos: dict[str, str]) -> Array:
    kinds = ("integer", "floating", "mixed-integer-float", "boolean", "decimal")
    if pd.api.types.infer_dtype(column.to_numpy()) not in kinds:
        text = f"Column {column.name!r} holds text such as {column.iloc[0]!r}, not numbers."
        raise ValueError(typos.get(column.name, f"{text} Pick another, or remove its units."))
    return as_samples(column.to_numpy(float), f"column {column.name!r}")


def _labels(column: pd.Series, notes: list[str]) -> Array:
    """Spellings that differ only in case or spaces become the commonest of them."""
    codes, found = column.factorize()
    texts = [f"{c:.15g}" if isinstance(c, float) else " ".join(str(c).split()) for c in found]
    usual = {texts[i].casefold(): texts[i] for i in np.bincount(codes).argsort(kind="stable")}
    if 1 < len(usual) <= len(colors.CLASSES):  # AA, Aa and aa are three classes
        notes += [
            f"{t!r} counts as {usual[t.casefold()]!r}" for t in texts if t not in usual.values()
        ]
        texts = [usual[text.casefold()] for text in texts]
    if not 2 <= len(set(texts)) <= len(colors.CLASSES) or max(map(len, texts)) > 60:
        raise ValueError(
            f"A label needs 2 to {len(colors.CLASSES)} classes of up to 60 characters, and "
            f"{column.name!r} has {len(set(texts)):,}. If it is a feature, pick it as one: "
            "features are a list, such as ['a', 'b']."
        )
    return np.array(texts)[codes]
