"""What the masters use to draw a class's numbers, and to set and score hidden tests.

A test's inputs and right answers are worked out at release and stored, so nothing that a
student's notebook defines, changes or deletes takes part in them.
"""

import copy
import os
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any, Literal, NamedTuple

import numpy as np

CASES_A_PART = 4

seed = 0  # for a master that is opened by itself; a release sets the class's own
stored: dict[str, list[dict[str, Any]]] = {}


class Part(NamedTuple):
    name: str
    points: int
    draw_arguments: Callable[[], tuple]
    item: int | None = None  # judge only this item of the result
    up_to: Literal["order", "factor"] | None = None  # judge only the ranking, or the proportions


def numbers(problem: str) -> np.random.Generator:
    """Each problem has its own stream, so editing one leaves the others' numbers alone."""
    return np.random.default_rng([seed, *problem.encode()])


def hide(problem: str, reference: Callable, *parts: Part) -> None:
    """Store each part's inputs with the answers of `reference`, an independent solution."""
    stored[problem] = []
    for part in parts:
        inputs = [part.draw_arguments() for _ in range(CASES_A_PART)]
        cases = [(arguments, reference(*arguments)) for arguments in inputs]
        stored[problem].append(part._replace(draw_arguments=None)._asdict() | {"cases": cases})


def score(problem: str, function: Callable) -> int:
    """Report on each part, and return the points. A part needs all its cases right."""
    earned = 0
    for part in stored[problem]:
        fault = _first_fault(function, part)
        points = 0 if fault else part["points"]
        print(f"{points}/{part['points']}  {part['name']}" + (f": {fault}" if fault else ""))
        earned += points
    return earned


def _first_fault(function: Callable, part: dict[str, Any]) -> str | None:
    for arguments, expected in part["cases"]:
        try:
            got = _judged(_call_quietly(function, copy.deepcopy(arguments)), part)
        except (Exception, SystemExit) as error:
            return f"{type(error).__name__}: {error}"[:200]
        wanted = _judged(expected, part)
        if got.size != wanted.size:
            return f"{got.size} numbers in place of {wanted.size}"
        if not np.allclose(got, wanted, rtol=1e-4, atol=1e-7):
            return "a wrong value"
    return None


def _call_quietly(function: Callable, arguments: tuple) -> Any:
    with (
        open(os.devnull, "w", encoding="utf-8") as nowhere,
        redirect_stdout(nowhere),
        redirect_stderr(nowhere),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        return function(*arguments)


def _judged(result: Any, part: dict[str, Any]) -> np.ndarray:
    if result is None:
        raise ValueError("the function returned nothing")
    values = np.asarray(result if part["item"] is None else result[part["item"]], float).ravel()
    if part["up_to"] == "order":
        return values.argsort()
    return values / (values.sum() or 1) if part["up_to"] == "factor" else values
