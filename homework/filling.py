"""Turning a master into one class's version: its numbers, its figures and its hidden tests."""

import base64
import io
import re
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

MASTERS = Path(__file__).parent / "masters"
sys.path.insert(0, str(MASTERS))  # where a master's own kernel finds it

import hidden_tests  # noqa: E402

GUIDE = "marking-guide"
HEADING = re.compile(r"## (\S+) · .*\n+\*Lessons? ([^·]*)·")
PICTURE = re.compile(r"\]\(«(\w+)»\)")
FIELD = re.compile("«(.*?)»")


def fill(master: Path, seed: int, lessons: list[int]) -> tuple[NotebookNode, dict[str, Any]]:
    """The notebook for nbgrader's `source` folder, and its hidden tests."""
    notebook = nbformat.read(master, 4)
    hidden_tests.seed, hidden_tests.stored = seed, {}
    names: dict[str, Any] = {}
    kept = []
    for section in _sections(notebook.cells, lessons):
        for cell in section:
            if cell.cell_type == "code" and "demo" not in cell.metadata.get("tags", []):
                _run(cell, names, master.stem)
        for cell in section:
            for_students = "nbgrader" in cell.metadata
            if cell.cell_type == "markdown":
                _fill_text(cell, names)
                if not for_students:
                    cell.metadata.tags = [GUIDE]
            if for_students or cell.cell_type == "markdown":
                kept.append(cell)
    notebook.cells = kept
    return notebook, hidden_tests.stored


def _sections(cells: list[NotebookNode], lessons: list[int]) -> list[list[NotebookNode]]:
    """The opening cells, and each problem that needs only these lessons, or any if none."""
    sections: list[list[NotebookNode]] = [[]]
    wanted = True
    for cell in cells:
        if cell.cell_type == "markdown" and (heading := HEADING.match(cell.source)):
            needs = set(map(int, re.findall(r"\d+", heading[2])))
            wanted = not lessons or needs <= set(lessons)
            sections.append([])
        if wanted:
            sections[-1].append(cell)
    return sections


def _run(cell: NotebookNode, names: dict[str, Any], name: str) -> None:
    """Run a cell. In a test, the master's own solution must earn every point."""
    code = compile(cell.source, f"{name}, cell {cell.id}", "exec")
    with redirect_stdout(io.StringIO()) as printed:
        exec(code, names)
    if points := cell.metadata.get("nbgrader", {}).get("points"):
        report = printed.getvalue()
        parts = re.findall(r"(?m)^(\d+)/(\d+) ", report)
        if "Not yet" in report or any(sum(map(int, side)) != points for side in zip(*parts)):
            raise ValueError(
                f"In {name}, the solution misses {cell.id}'s {points} points:\n{report}"
            )


def _fill_text(cell: NotebookNode, names: dict[str, Any]) -> None:
    def attach(match: re.Match) -> str:
        picture = io.BytesIO()
        names[match[1]].savefig(picture, format="png", dpi=130)
        encoded = base64.b64encode(picture.getvalue()).decode()
        cell.setdefault("attachments", {})[f"{match[1]}.png"] = {"image/png": encoded}
        return f"](attachment:{match[1]}.png)"

    def evaluate(match: re.Match) -> str:
        return eval(f'f"""{{{match[1]}}}"""', names)

    cell.source = FIELD.sub(evaluate, PICTURE.sub(attach, cell.source))
