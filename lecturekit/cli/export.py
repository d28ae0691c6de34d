"""`lecturekit export`: the course as a static site, whose main sliders need no kernel."""

import importlib.util
import json
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from .lessons import course_folder, lessons_in
from .pages import write_page

MANIFEST = ".lecturekit-export.json"
REFERENCE_PAGES = ["glossary.md", "formulas.md"]
DESKTOP_LITTER = {".DS_Store", "Thumbs.db"}


def export(folder: Path, source: Path | None = None) -> None:
    """Build the site in `folder` from the lessons in `source`, or from the user's own copy."""
    _require_replaceable(folder)
    if not all(map(importlib.util.find_spec, ["myst_nb", "furo", "sphinx-mathjax-offline"])):
        raise ValueError('This needs the extra "site". In a clone: pip install ".[site]"')
    lessons = lessons_in((source or course_folder()).resolve())
    if not lessons:
        raise ValueError(f"{source} has no notebooks with names like 01_title.ipynb.")
    for lesson in lessons:
        print(f"Exporting {lesson}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        pages, site = Path(scratch, "pages"), Path(scratch, "site")
        shutil.copytree(Path(__file__).with_name("site"), pages)
        for name in REFERENCE_PAGES:
            beside = (lesson.with_name(name) for lesson in reversed(lessons))
            if page := next(filter(Path.is_file, beside), None):
                shutil.copy(page, pages)
        with ThreadPoolExecutor(2) as kernels:
            list(kernels.map(partial(write_page, pages=pages, site=site), lessons))
        sphinx = ["-m", "sphinx", "--quiet", "--doctree-dir", Path(scratch, "trees"), pages, site]
        if subprocess.run([sys.executable, *map(str, sphinx)]).returncode:
            raise ValueError("Sphinx could not build the site; its message is above.")
        (site / ".nojekyll").touch()  # GitHub Pages would leave out _static
        _replace(folder, site)
    print(f"Open {(folder / 'index.html').resolve()}")


def _require_replaceable(folder: Path) -> None:
    if folder.is_file():
        raise ValueError(f"{folder} is a file. Name a new or empty folder.")
    manifest = folder / MANIFEST
    ours = {MANIFEST, *(json.loads(manifest.read_bytes()) if manifest.is_file() else [])}
    foreign = [name for name in _files(folder) if name not in ours]
    if foreign:
        raise ValueError(
            f"{folder} holds {foreign[0]}, which is not from an earlier export. "
            "Name a new or empty folder."
        )


def _replace(folder: Path, site: Path) -> None:
    _require_replaceable(folder)  # again, since the build took a while
    for name in _files(folder):
        (folder / name).unlink()
    folder.mkdir(parents=True, exist_ok=True)
    # The list goes first, so that a copy that is cut short can be replaced too.
    (folder / MANIFEST).write_text(json.dumps(_files(site), indent=0), encoding="utf-8")
    shutil.copytree(site, folder, dirs_exist_ok=True)


def _files(folder: Path) -> list[str]:
    found = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    return sorted(p.relative_to(folder).as_posix() for p in found if p.name not in DESKTOP_LITTER)
