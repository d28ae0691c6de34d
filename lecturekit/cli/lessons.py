"""Which folder is the course, and what it holds."""

import json
import os
import re
from importlib.metadata import distribution
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

DEFAULT_FOLDER = Path("density-course")
RECORD = ".lecturekit.json"  # in a folder that `start` filled: what it copied there
MANIFEST = ".lecturekit-export.json"  # in a folder that `export` filled: what it wrote there
MOST_FILES, MOST_BYTES = 1000, 1_000_000_000
# The stem of a new version beside an edited lesson, or of JupyterLab's "Duplicate".
SPARE_COPY = re.compile(r"(\.new(-\d+)?|-Copy\d+)$")


def shipped_folder() -> Path:
    """The lessons inside an installed package, or beside the package in a clone."""
    package = Path(__file__).parent.parent
    return (
        package / "notebooks" if (package / "notebooks").is_dir() else package.parent / "notebooks"
    )


def cloned_folder() -> Path | None:
    """`notebooks` in the clone that pip installed this package from, if it was a clone."""
    source = json.loads(distribution("lecturekit").read_text("direct_url.json") or "{}")
    if "dir_info" not in source:
        return None
    return Path(url2pathname(urlsplit(source["url"]).path)).resolve() / "notebooks"


def lessons_in(folder: Path) -> list[Path]:
    """The numbered notebooks of a folder, in order."""
    numbered = folder.glob("[0-9][0-9]_*.ipynb")
    return sorted(path for path in numbered if not SPARE_COPY.search(path.stem))


def require_lessons(course: Path) -> list[Path]:
    """The lessons of a folder that was named as a course."""
    if lessons := lessons_in(course):
        return lessons
    inner = next(course.glob("*/[0-9][0-9]_*.ipynb"), None)
    guess = f" Did you mean {inner.parent}?" if inner else ""
    raise ValueError(f"{course} has no notebooks with names like 01_title.ipynb.{guess}")


def course_folder() -> Path:
    """The current folder or `density-course`, if it has lessons, or else the shipped course."""
    return next(filter(lessons_in, [Path(), DEFAULT_FOLDER]), shipped_folder()).resolve()


def course_files(course: Path) -> list[str]:
    """All but hidden files, spare copies, uploads, and folders that `start` or `export` filled."""
    require_lessons(course)
    found: list[Path] = []
    for parent, folders, files in os.walk(course):
        is_filled = Path(parent) != course and {RECORD, MANIFEST} & set(files)
        if is_filled or Path(parent) == course / "uploads":
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith((".", "__"))]
        paths = (Path(parent, name) for name in files if not name.startswith("."))
        found += [path for path in paths if path.is_file() and not SPARE_COPY.search(path.stem)]
        if len(found) > MOST_FILES or sum(path.stat().st_size for path in found) > MOST_BYTES:
            raise ValueError(f"{course} has over {MOST_FILES:,} files or 1 GB. Keep only a course.")
    return sorted(path.relative_to(course).as_posix() for path in found)


def find_lesson(name: str) -> Path:
    """The notebook at a path, or the course's lesson with a number."""
    if Path(name).is_file() and name.endswith(".ipynb"):
        return Path(name).resolve()
    lessons = lessons_in(folder := course_folder())
    matches = [path for path in lessons if name.isdecimal() and int(path.name[:2]) == int(name)]
    if len(matches) > 1:
        raise ValueError(f"Lesson {name} could be {' or '.join(map(str, matches))}; give a path.")
    if not matches:
        numbers = ", ".join(path.name[:2] for path in lessons)
        raise ValueError(f"{name!r} is neither a notebook's path nor one of {numbers} in {folder}.")
    return matches[0]


def cells_in(notebook: bytes) -> list[dict[str, Any]]:
    """The cells, each with its source in one string; none, if it is damaged or no notebook."""
    try:
        return [
            cell
            | {"cell_type": cell["cell_type"], "source": "".join(cell["source"])}
            | {"metadata": {**(cell.get("metadata") or {})}}  # some editors write null
            for cell in json.loads(notebook)["cells"]
        ]
    except (ValueError, KeyError, TypeError):
        return []


def sources_in(notebook: Path, kind: str | None = None) -> list[str]:
    """The text of each cell, or of each cell of one kind."""
    cells = cells_in(notebook.read_bytes()) if notebook.is_file() else []
    return [cell["source"] for cell in cells if kind in (None, cell["cell_type"])]
