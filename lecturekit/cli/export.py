"""`lecturekit export`: the course as a static site, whose main sliders need no kernel."""

import importlib.util
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from .lessons import course_folder, require_lessons
from .pages import read_page, run_lesson, write_page
from .site.links import Links
from .site.manifest import publish, require_room

SETTINGS = Path(__file__).with_name("site")
SPHINX_WRITES = ["index.html", "search.html", "searchindex.js", "objects.inv", ".buildinfo"]


def export(folder: Path, source: Path | None = None) -> None:
    """Build the site in `folder` from the lessons in `source`, and what they link to."""
    if not all(map(importlib.util.find_spec, ["myst_nb", "furo", "sphinx-mathjax-offline"])):
        raise ValueError('This needs the extra "site". In a clone: pip install ".[site]"')
    source = (source or course_folder()).resolve()
    lessons = require_lessons(source)
    with tempfile.TemporaryDirectory() as scratch:
        pages, site = Path(scratch, "pages"), Path(scratch, "site")
        links = Links(source, lessons)
        _draft_pages(links, pages)  # which finds their names, and broken links, before the wait
        frames = [f"frames/{lesson.stem}" for lesson in lessons]
        require_room(folder, [*SPHINX_WRITES, *links.names()], ["_static", *frames])
        with ThreadPoolExecutor(2) as kernels:
            ran = kernels.map(partial(run_lesson, site=site), lessons)
            for lesson, notebook in zip(lessons, ran):
                write_page(notebook, lesson, links, pages)
        _draft_pages(links, pages)  # an output may link to a page too
        links.copy_files(site)
        shutil.copy(SETTINGS / "index.md", pages)
        options = ["--quiet", "--conf-dir", SETTINGS, "--doctree-dir", Path(scratch, "trees")]
        sphinx = [sys.executable, "-m", "sphinx", *options, pages, site]
        if subprocess.run(list(map(str, sphinx))).returncode:
            raise ValueError("Sphinx could not build the site; its message is above.")
        publish(site, folder)
    print(f"Open {(folder / 'index.html').resolve()}")


def _draft_pages(links: Links, pages: Path) -> None:
    while links.unread:
        path = links.unread.pop(0)
        write_page(read_page(path), path, links, pages)
