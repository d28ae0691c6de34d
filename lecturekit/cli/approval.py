"""The code that may run by itself in a course folder, because the user named its course.

It is noted among the user's Jupyter data, never in the folder, whose files anyone may have written.
"""

import hashlib
import json
from importlib.machinery import all_suffixes
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_data_dir

from ..paths import write_whole
from .lessons import cells_in, course_files, lessons_in


def code_of(course: Path) -> dict[str, Any]:
    """Each lesson's code cells, and the digest of each file that an import could load."""
    modules = filter(is_loadable, course_files(course))
    return {
        "lessons": {lesson.stem: code_cells(lesson) for lesson in lessons_in(course)},
        "modules": {name: digest(course / name) for name in modules},
    }


def code_cells(notebook: Path) -> list[dict[str, Any]]:
    """The cells with code, as JupyterLab's extension compares them."""
    return [
        {"source": source, "folded": (cell["metadata"].get("jupyter") or {}).get("source_hidden")}
        for cell in cells_in(notebook.read_bytes() if notebook.is_file() else b"")
        if cell["cell_type"] == "code" and (source := cell["source"].strip())
    ]


def is_loadable(name: str) -> bool:
    """Whether Python or matplotlib might load it. Libraries try many names, so any counts."""
    return name.lower().endswith((*all_suffixes(), "matplotlibrc"))


def digest(path: Path) -> str:
    """A hash of every byte."""
    return hashlib.sha256(path.read_bytes()).hexdigest()


def approve(course: Path, folder: Path, source: str | None) -> None:
    """Let the code that `course` has now run in `folder`, whose updates come from `source`."""
    write_whole(_note(folder), json.dumps(code_of(course) | {"source": source}).encode())


def approved_for(folder: Path) -> dict[str, Any]:
    """What `approve` last noted."""
    note = _note(folder)
    return json.loads(note.read_bytes()) if note.is_file() else {"lessons": {}, "modules": {}}


def _note(folder: Path) -> Path:
    name = hashlib.sha256(bytes(folder.resolve())).hexdigest()
    return Path(jupyter_data_dir(), "lecturekit", f"{name}.json")
