"""Finding each student's notebook in a download, whatever it has been called."""

import json
import re
from collections import defaultdict
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import is_solution

from .rebuilding import match_cells


def files_by_student(download: Path, pattern: str) -> dict[str, list[Path]]:
    """Each folder or file at the top is a student's, and `pattern` finds the ID in its name."""
    found, spellings = defaultdict(list), {}
    for entry in sorted(download.iterdir()):
        if _is_litter(entry.name):
            continue
        match = re.search(pattern, entry.name if entry.is_dir() else entry.stem)
        if not match or not (name := match[match.re.groups and 1]):
            raise ValueError(f"--id {pattern} finds no student's ID in {entry.name}.")
        # nbgrader puts IDs into glob patterns, and a spreadsheet runs a cell that starts with "=".
        student = re.sub(r"[^\w.@-]+", "_", name).strip("_.@-") or "_"
        if spellings.setdefault(student.lower(), name) != name:
            raise ValueError(
                f"{name} and {spellings[student.lower()]} would share an ID. Rename one."
            )
        found[student] += [
            path
            for path in ([entry] if entry.is_file() else sorted(entry.rglob("*")))
            if path.is_file() and not any(map(_is_litter, path.relative_to(download).parts))
        ]
    return found


def pick_notebook(files: list[Path], released: NotebookNode) -> NotebookNode:
    """The one version of this set among a student's files. Where that is a guess, it refuses."""
    versions = {}
    for path in files:
        notebook = _read(path)
        if notebook and any(is_solution(ours) for ours in match_cells(notebook, released) if ours):
            versions[tuple(cell.source for cell in notebook.cells)] = path.name, notebook
    if len(versions) > 1:
        versions.pop(tuple(cell.source for cell in released.cells), None)
    if len(versions) > 1:
        raise ValueError(f"several versions: {', '.join(name for name, _ in versions.values())}")
    if not versions:
        names = ", ".join(path.name for path in files) or "an empty folder"
        raise ValueError(f"no readable notebook of this set in: {names}")
    return versions.popitem()[1][1]


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def _read(path: Path) -> NotebookNode | None:
    """Only what marking uses, since other editors write metadata that nbformat refuses."""
    notebook = nbformat.v4.new_notebook()
    try:
        for theirs in json.loads(path.read_bytes())["cells"]:
            is_code = theirs["cell_type"] == "code"
            new = nbformat.v4.new_code_cell if is_code else nbformat.v4.new_markdown_cell
            cell = new("".join(theirs["source"]).replace("\r\n", "\n"))
            cell.id = f"cell-{len(notebook.cells)}"
            grading = (theirs.get("metadata") or {}).get("nbgrader") or {}
            cell.metadata.was = str(grading.get("grade_id") or theirs.get("id"))
            if theirs.get("attachments") and not is_code:
                cell.attachments = nbformat.from_dict(theirs["attachments"])
            notebook.cells.append(cell)
    except (ValueError, KeyError, TypeError, AttributeError):
        return None
    return notebook
