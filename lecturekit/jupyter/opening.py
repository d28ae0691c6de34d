"""Telling JupyterLab which cells may run by themselves when a notebook is opened.

They are those of the installed package and of a course that the user named. Nothing in the folder
has a say, so it is the server's configuration that names the course folder, not a file in it.
"""

import os
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import traitlets
from jupyter_server.base.handlers import APIHandler
from jupyter_server.utils import url_path_join
from tornado import web
from traitlets.config import Configurable

from ..cli.approval import approved_for, code_cells, code_of, digest, is_loadable
from ..cli.lessons import SPARE_COPY, cloned_folder, shipped_folder
from ..cli.start import update

_installed_code = cache(code_of)


class Course(Configurable):
    """The settings under `c.Course`."""

    folder = traitlets.Unicode(help="Lessons in this folder open live.").tag(config=True)
    source = traitlets.Unicode(help="A course to update it from at each start.").tag(config=True)


def course_code(notebook: Path, folder: Path | None, kernel_folder: Path) -> dict[str, Any]:
    """The code cells that this notebook came with, if it is safe to run them there."""
    if folder is None or not folder == notebook.parent.resolve() == kernel_folder.resolve():
        return {}
    courses = [approved_for(folder)]
    # In an editable install the shipped lessons can themselves be opened, edited and saved.
    if folder != (originals := _originals().resolve()):
        courses.append(_installed_code(originals))
    if not (cells := _lesson_of(notebook, courses)):
        return {}
    if stranger := _stranger_in(folder, courses):
        return {"refusal": f"This lesson did not start by itself, as that could run {stranger}."}
    return {"cells": cells}


def _lesson_of(notebook: Path, courses: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The likest lesson among those that have the notebook's name, or most of their code in it."""
    present = {cell["source"] for cell in code_cells(notebook)}

    def kept(cells: list[dict[str, Any]]) -> int:
        return sum(cell["source"] in present for cell in cells)

    likely = [
        cells
        for course in courses
        for name, cells in course["lessons"].items()
        if name == SPARE_COPY.sub("", notebook.stem) or 2 * kept(cells) > len(cells) > 1
    ]
    return max(likely, key=kept, default=[])


def _originals() -> Path:
    """The copy that pip installed, even where the server imported this code from a clone."""
    installed = Path(str(distribution("lecturekit").locate_file("lecturekit/notebooks")))
    return installed if installed.is_dir() else shipped_folder()


def _stranger_in(folder: Path, courses: list[dict[str, Any]]) -> str | None:
    """A file that an import could load, and that no course has byte for byte."""
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name.isidentifier() and name != "__pycache__"]
        links = [name for name in folders if Path(parent, name).is_symlink()]
        for path in [Path(parent, name) for name in [*filter(is_loadable, files), *links]]:
            name = path.relative_to(folder).as_posix()
            known = [course["modules"][name] for course in courses if name in course["modules"]]
            if not (known and path.is_file() and digest(path) in known):
                return name
            for compiled in path.parent.glob(f"__pycache__/{path.stem}.*.pyc"):
                compiled.unlink(missing_ok=True)  # Python would believe it over the checked file
    return None


class _CourseCode(APIHandler):
    def initialize(self, folder: Path | None) -> None:
        self._folder = folder

    @web.authenticated
    def get(self) -> None:
        notebook = Path(self.contents_manager.root_dir, self.get_argument("path"))
        kernel_folder = Path(self.get_argument("folder", str(notebook.parent)))
        self.finish(course_code(notebook, self._folder, kernel_folder))


def serve_course_code(server: Any) -> None:
    """The folder that `start` names, or else the clone's lessons, as on Binder."""
    course = Course(parent=server)
    folder = Path(course.folder).expanduser().resolve() if course.folder else cloned_folder()
    route = url_path_join(server.base_url, "lecturekit/course-code")
    server.web_app.add_handlers(".*$", [(route, _CourseCode, {"folder": folder})])
    if course.source:  # as on a hub, where no student types `start`
        if not course.folder or folder is None:
            raise ValueError("c.Course.source needs c.Course.folder, to copy the lessons into.")
        for news in update(folder, Path(course.source).expanduser()):
            server.log.info(news)
