"""One or two columns of a table, made ready to draw: gaps dropped, scales and limits found."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from ..checks import Array, as_samples, slack
from ..display import colors
from ..estimators.bandwidth import robust_deviation, rounding_step
from ..estimators.base import Immutable

FEWEST_ROWS = 4
FAR = 15  # robust standard deviations from the median


class Columns(Immutable):
    """Samples `.X` with their `.names`, and labels `.y` or None. `pick_columns` makes one.

    `.scale` is each feature's spread, unmoved by outliers; `.steps` its rounding step or 0;
    `.limits` its (low, high) on a plot; `.notes` says what was left out or changed.
    """

    def __init__(self, X: Array, y: Array | None, names: list[str], dropped: int) -> None:
        # Sorted, so that no subsample depends on the order of the file's rows.
        order = np.lexsort([*([] if y is None else [y]), *X.T[::-1]])
        self.X, self.y, self.names = X[order], None if y is None else y[order], names
        for name, values in zip(names, self.X.T):
            if np.ptp(values) <= slack(values[0]):
                raise ValueError(f"All values of {name!r} are equal. Pick another column.")
        self.d, self.dropped = X.shape[1], dropped
        self.scale = np.array([robust_deviation(values) for values in self.X.T])
        self.steps = np.array([rounding_step(values) for values in self.X.T])
        far = (abs(self.X - np.median(self.X, axis=0)) > FAR * self.scale).any(axis=1)
        # A few far points are outliers; many are a cluster, and belong on the plot.
        near = self.X[~far] if far.sum() <= max(1, 0.02 * len(X)) else self.X
        margin = np.maximum(0.08 * np.ptp(near, axis=0), np.maximum(self.steps, self.scale / 2))
        for j in np.flatnonzero(self.steps):  # so that the limits fall between recorded values
            margin[j] = self.steps[j] * (np.floor(margin[j] / self.steps[j]) + 0.5)
        self.limits = np.column_stack([near.min(axis=0) - margin, near.max(axis=0) + margin])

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
    def notes(self) -> str:
        """One line on the rows that are used and those that are not."""
        notes = [f"{len(self.X):,} rows", f"{self.dropped:,} dropped for missing values"]
        if outside := len(self.X) - len(self.in_view(self.X)):
            notes.append(f"{outside:,} far outside the axes")
        return " · ".join(notes)

    @cached_property
    def _rows_by_class(self) -> list[Array]:
        return [] if self.y is None else [np.flatnonzero(self.y == c) for c in np.unique(self.y)]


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
    names = [features] if isinstance(features, str) else list(features)
    wanted = names + ([] if label is None else [label])
    if len(names) not in (1, 2) or len(set(wanted)) < len(wanted):
        raise ValueError("Pick one or two features and at most one label, all different.")
    for name in wanted:
        if name not in table.columns:
            raise ValueError(f"There is no column {name!r}; the table has {list(table.columns)}.")
        if name in names and table[name].dtype.kind not in "iufb":
            example = table[name].dropna().head(1).tolist()
            text = f"Column {name!r} holds text such as {example}, not numbers. "
            text += "Pick another, or remove units and signs such as $ and % from its cells."
            raise ValueError(table.attrs.get("typos", {}).get(name, text))
    rows = table[wanted].dropna()
    if len(rows) < FEWEST_ROWS:
        raise ValueError(f"Only {len(rows)} rows have all of {wanted}; {FEWEST_ROWS} are needed.")
    X = as_samples(rows[names].to_numpy(float), f"the columns {names}")
    y = None if label is None else _labels(rows[label], label)
    return Columns(X, y, [str(name) for name in names], len(table) - len(rows))


def _labels(column: pd.Series, name: str) -> Array:
    codes, classes = column.factorize()
    if not 2 <= len(classes) <= len(colors.CLASSES):
        raise ValueError(
            f"A label needs 2 to {len(colors.CLASSES)} classes, and {name!r} has {len(classes):,}. "
            "If it is a feature, pick it as one: features are a list, such as ['a', 'b']."
        )
    texts = [f"{c:.15g}" if isinstance(c, float) else str(c) for c in classes]
    if max(map(len, texts)) > 60:
        raise ValueError(f"The values of {name!r} are too long for labels; keep to 60 characters.")
    return np.array(texts)[codes]
