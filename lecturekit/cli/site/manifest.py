"""Putting the site into a folder that may hold other things, by a list of which files are ours."""

import json
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..lessons import MANIFEST

NO_JEKYLL = ".nojekyll"  # without it GitHub Pages leaves out _static
DESKTOP_LITTER = {".DS_Store", "Thumbs.db"}


def require_room(folder: Path, names: list[str], subfolders: Iterable[str] = ()) -> None:
    """Refuse if these files would replace any but ours, or new `subfolders` are in use."""
    if folder.is_file():
        raise ValueError(f"{folder} is a file. Name a folder.")
    listed = _listed(folder)
    ours = {_identity(folder / name) for name in listed if _is_leaf(folder / name)}
    new = [sub for sub in subfolders if not any(name.startswith(f"{sub}/") for name in listed)]
    for name in map(Path, [*names, *new]):
        steps = (folder / step for step in [*reversed(name.parents[:-1]), name])
        blocking = next(filter(_is_leaf, steps), None)
        for path in [blocking] if blocking else filter(_is_leaf, (folder / name).rglob("*")):
            if _identity(path) not in ours and path.name not in DESKTOP_LITTER:
                raise ValueError(
                    f"{path} is in the way, and is not from an earlier export. "
                    "Move it, or name another folder."
                )


def publish(site: Path, folder: Path) -> None:
    """Replace the earlier export. At every moment the manifest lists all that is ours."""
    old = _listed(folder)
    if NO_JEKYLL in old or not os.path.lexists(folder / NO_JEKYLL):
        (site / NO_JEKYLL).touch()
    new = sorted(path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file())
    require_room(folder, new)  # again, since the build took a while
    folder.mkdir(parents=True, exist_ok=True)
    _write_manifest(folder, sorted({*old, *new}))
    for name in old:
        if _is_leaf(folder / name):
            (folder / name).unlink()
    for parent in sorted({up for name in old for up in Path(name).parents[:-1]}, reverse=True):
        with suppress(OSError):  # it holds something else
            (folder / parent).rmdir()
    for name in new:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(site / name, folder / name)
    _write_manifest(folder, new)


def _listed(folder: Path) -> list[str]:
    """The manifest's names that lie in the folder itself, with no link or ".." on the way."""
    try:
        names = json.loads((folder / MANIFEST).read_bytes())
    except (FileNotFoundError, ValueError):
        return []
    root = folder.resolve()
    return [
        name
        for name in (names if isinstance(names, list) else [])
        if isinstance(name, str)
        and not (Path(name).anchor or "\0" in name or {"..", ".git"} & {*Path(name).parts})
        and Path(os.path.realpath(root / Path(name).parent)) == root / Path(name).parent
    ]


def _write_manifest(folder: Path, names: list[str]) -> None:
    partial = folder / f"{MANIFEST}.partial"
    partial.unlink(missing_ok=True)
    partial.write_text(json.dumps(names, indent=0), encoding="utf-8")
    partial.replace(folder / MANIFEST)


def _is_leaf(path: Path) -> bool:
    return path.is_symlink() or path.is_file()


def _identity(path: Path) -> tuple[str, int]:
    """The same for Photo.png and photo.png only where those are one file."""
    return str(path).casefold(), path.lstat().st_ino
