"""The three things a student can ask for: a check, a hint and the solution."""

import html
import inspect
from collections import Counter
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from ..display import colors, draw
from ..display.figures import figure, show
from .catalog import find

_COLORS = {"right": colors.THIRD, "untouched": colors.UNDECIDED}
_hints_given: Counter[str] = Counter()


def check(name: str, answer: Any) -> None:
    """Say whether a function or a value is right and, if it can tell, what went wrong.

    >>> lk.check("05-by-hand", ...)
    Not attempted yet. ...
    """
    task = find(name)
    status, message, curves = task.grade(answer)
    if status == "right":
        message += f' For the reasoning, run lk.solution("{name}").'
    elif status == "untouched":
        message += f' Replace the dots. For help, run lk.hint("{name}").'
    font = "font-family: monospace;" if "\n" in message else ""
    box = f"border-left: 4px solid {_COLORS.get(status, colors.RIVAL)}; padding: 2px 10px; {font}"
    # The class keeps MathJax away from dollar signs in the student's own text.
    opening = f'<div class="mathjax_ignore" style="{box} white-space: pre-wrap">'
    _say(message, f"{opening}{html.escape(message)}</div>")
    if curves:
        x, target, theirs = curves
        fig, ax = figure(size=(640, 280), xlabel=task.plot)
        draw.curve(ax, x, theirs, fill=False, label="yours")
        ax.plot(x, target, "--", color=colors.TRUTH, label="expected")
        show(fig, alt="Your curve over the expected one")


def hint(name: str) -> None:
    """Show the hints seen so far and one more.

    >>> lk.hint("05-by-hand")
    **Hint 1 of ...
    """
    hints = find(name).hints
    _hints_given[name] += 1
    given = hints[: _hints_given[name]]
    parts = [f"**Hint {i} of {len(hints)}.** {text}" for i, text in enumerate(given, 1)]
    last = f'That was the last hint. `lk.solution("{name}")` shows a worked solution.'
    parts.append(last if len(given) == len(hints) else "Run this again for another.")
    _say("\n\n".join(parts))


def solution(name: str) -> None:
    """Show the very code that the check uses, and what its result means.

    >>> lk.solution("05-by-hand")
    ```python
    def ...
    """
    task = find(name)
    _say(f"```python\n{task.source}\n```\n\n{inspect.cleandoc(task.explanation)}")


def _say(text: str, as_html: str | None = None) -> None:
    rich = {"text/html": as_html} if as_html else {"text/markdown": text}
    if get_ipython() is None:
        print(text)
    else:
        display({"text/plain": text, **rich}, raw=True)
