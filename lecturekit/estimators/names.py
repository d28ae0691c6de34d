"""Matching pandas' labels by name, where numpy would go by position."""

from collections.abc import Mapping, Sequence
from typing import Any

Names = tuple[Any, ...] | None


def column_names(x: Any) -> Names:
    """A DataFrame's column names; None for anything else."""
    return tuple(x.columns) if hasattr(x, "columns") else None


def row_names(x: Any) -> Names:
    """The index of a Series or a DataFrame; None for anything else."""
    return tuple(x.index) if hasattr(x, "iloc") else None


def shared_names(densities: Sequence[Any]) -> Names:
    """The feature names of several densities, which must not disagree."""
    found = {getattr(density, "features", None) for density in densities} - {None}
    if len(found) > 1:
        raise ValueError(f"The densities' features differ in name or order: {list(found)}.")
    return next(iter(found), None)


def by_name(values: Any, names: Sequence[Any] | None, what: str) -> Any:
    """A DataFrame's columns, or the entries of a Series or a dict, in the order of `names`."""
    if isinstance(values, Mapping):
        if names is None or set(values) != set(names):
            raise ValueError(f"{what} must name exactly {list(names or [])}, not {list(values)}.")
        return [values[name] for name in names]
    given = column_names(values) or row_names(values)
    if given is None or names is None or given == tuple(names):
        return values
    if _unnamed(given) and set(given) != set(names):
        return values
    if set(given) >= set(names) and len(set(given)) == len(given):
        return values.loc[:, list(names)] if column_names(values) else values.loc[list(names)]
    if _unnamed(names) and column_names(values):
        return values
    raise ValueError(
        f"Expected the names {list(names)} in {what}, not {list(given)}. "
        "Rename them, or go by position with .to_numpy()."
    )


def check_same_rows(X: Any, y: Any) -> None:
    """Refuse labels whose index says that they are the samples' own, in another order."""
    if not (hasattr(X, "iloc") and hasattr(y, "iloc")) or X.index.equals(y.index):
        return
    if set(X.index) == set(y.index):
        raise ValueError(
            "The samples and their labels have the same index in different orders. "
            "Match them with y.loc[X.index], or go by position with y.to_numpy()."
        )


def _unnamed(names: Sequence[Any]) -> bool:
    """Whether these are just pandas' own 0, 1, 2, ..."""
    return list(names) == list(range(len(names)))
