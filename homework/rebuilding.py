"""Putting a student's work into a fresh copy of the set, so that each question and test is ours."""

import copy
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import is_grade, is_solution

from .filling import GUIDE

# The marker's page has the instructor's login, so a student's HTML stays text.
TAG = re.compile(r"<(?!/?(?:b|i|br|sub|sup) ?/?>)(?=[A-Za-z/!?])")
STYLE = "<style>img { max-width: 100% }</style>"  # a phone's photo is several screens wide


class Rebuild(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: dict) -> tuple[NotebookNode, dict]:
        name = resources["nbgrader"]["assignment"]
        released, source = (
            nbformat.read(Path(folder, name, f"{name}.ipynb"), 4)
            for folder in ["release", "source"]
        )
        return rebuild(nb, released, source), resources


def match_cells(submitted: NotebookNode, released: NotebookNode) -> list[NotebookNode | None]:
    """The released cell that each submitted cell is a version of, if any."""
    by_name = {_name(cell): cell for cell in released.cells}
    by_opening = {_opening(cell): cell for cell in released.cells}
    by_function = {
        function: cell
        for cell in filter(is_solution, released.cells)
        for function in _functions(cell)
    }
    return [
        by_name.get(cell.metadata.get("was"))
        or by_opening.get(_opening(cell))
        or next((by_function[name] for name in _functions(cell) if name in by_function), None)
        for cell in submitted.cells
    ]


def rebuild(submitted: NotebookNode, released: NotebookNode, source: NotebookNode) -> NotebookNode:
    """The set with the student's answers, the cells that they added, and the marking guides."""
    answers: dict[str, NotebookNode] = {}
    added: dict[str | None, list[NotebookNode]] = {}
    notes, place = [], None
    for cell, ours in zip(submitted.cells, match_cells(submitted, released)):
        place = _name(ours) if ours else place
        if not cell.source.strip() or (ours and _words(cell) == _words(ours)):
            continue
        if ours and is_solution(ours) and cell.cell_type == ours.cell_type:
            if answers.setdefault(place, cell) is cell:
                continue
            if cell.cell_type == "code" and set(_functions(cell)) & set(_functions(answers[place])):
                notes.append(f"{place} is there twice, and the later one counts")
        elif ours and is_solution(ours):
            notes.append(f"{place} is in a {cell.cell_type} cell")
        elif ours and cell.cell_type == "markdown":
            notes.append(f"the text of {place} differs from this class's")
        added.setdefault(place, []).append(cell)

    notebook = copy.deepcopy(released)
    fresh = {_name(cell): cell for cell in notebook.cells}
    notebook.cells = [nbformat.v4.new_markdown_cell(STYLE), *map(_as_added, added.get(None, []))]
    for original in source.cells:
        if GUIDE in original.metadata.get("tags", []):
            notebook.cells.append(original)
            continue
        name = _name(original)
        cell = fresh[name]
        if name in answers:
            cell.source = _safe_source(answers[name])
        elif is_solution(cell) and is_grade(cell) and added:
            # nbgrader gives an untouched answer 0 without showing it to anyone.
            cell.source = "*Left blank, but the answer may be in a cell that the student added.*"
        notebook.cells += [cell, *map(_as_added, added.get(name, []))]
    notebook.metadata.notes = notes
    return notebook


def _name(cell: NotebookNode) -> str:
    return cell.metadata.nbgrader.grade_id


def _opening(cell: NotebookNode) -> str:
    return cell.source.strip().partition("\n")[0].strip()


def _words(cell: NotebookNode) -> list[str]:
    return cell.source.split()


def _functions(cell: NotebookNode) -> list[str]:
    return re.findall(r"(?m)^def (\w+)", cell.source)


def _as_added(cell: NotebookNode) -> NotebookNode:
    new = nbformat.v4.new_code_cell if cell.cell_type == "code" else nbformat.v4.new_markdown_cell
    return new(_safe_source(cell))


def _safe_source(cell: NotebookNode) -> str:
    """Pictures go into the text, because nbconvert refuses a page with a lost attachment."""

    def inline(match: re.Match) -> str:
        formats: dict[str, Any] = cell.get("attachments", {}).get(unquote(match[1]), {})
        for kind, encoded in formats.items():
            return f"](data:{kind};base64,{''.join(''.join(encoded).split())})"
        return "](missing) *(This picture was not in the file.)*"

    if cell.cell_type == "code":
        return cell.source
    text = re.sub(
        r"\]\(<?attachment:((?:[^()>]|\([^()]*\))*?)>?(?: \"[^\"]*\")?\)", inline, cell.source
    )
    return TAG.sub("< ", text.replace("attachment:", "attachment: "))
