"""Copying a course into a student's folder, without ever overwriting their work."""

import hashlib
import json
from pathlib import Path

from ..paths import unused_path, write_whole
from .lessons import RECORD, cells_in, course_files, lessons_in
from .relinking import relink

# Besides file names, a record has keys that start with "/".
OTHER_COURSE = "/from"  # the name of the instructor's course that filled the folder
EXACT = "/bytes/"  # before a name: a hash that also changes with outputs and folding


def read_record(folder: Path) -> dict[str, str]:
    """The fingerprint of each file, as it was last given to this folder."""
    try:
        return dict(json.loads((folder / RECORD).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}  # then every file that differs counts as edited, which loses nothing


def copy_lessons(
    source: Path, folder: Path, restore: bool = False, origin: str = "", replace: bool = True
) -> list[str]:
    """Bring what is untouched in line with `source`. Returns what the student should know.

    A file that they deleted stays away, unless `restore`. `origin` names an instructor's course.
    Without `replace`, even an untouched file is kept.
    """
    names, record = course_files(source), read_record(folder)
    if not (folder / RECORD).exists() and lessons_in(folder):
        record = dict.fromkeys(names, "")  # put together by hand, so what it lacks was left out
    given = {name: record[name] for name in record if not name.startswith("/")}
    spare = given if replace else {}
    latest = {OTHER_COURSE: origin} if origin else {}
    _write_record(folder, latest | record)  # first too, so that a start that is cut short can go on
    news = [_withdraw(folder, name, spare.get(name)) for name in sorted(given.keys() - names)]
    left_out = []
    for name in names:
        copy, content = folder / name, _with_links_mended(source / name)
        latest[name] = _fingerprint(content)
        exact = latest[EXACT + name] = hashlib.sha256(content).hexdigest()
        if not copy.exists() and name in given and not restore:
            left_out.append(name)
        elif not copy.exists():
            write_whole(copy, content)
            news.append(f"Added {name}." if given else "")
        elif (present := _fingerprint(copy.read_bytes())) == spare.get(name):
            if present != latest[name] or record.get(EXACT + name, exact) != exact:
                write_whole(copy, content)
                news.append(f"Updated {name}.")
        elif latest[name] not in (given.get(name), present):
            news.append(f"Kept your {name}; its new version is {_put_beside(copy, content)}.")
    _write_record(folder, latest)
    if left_out:
        others = f" and {len(left_out) - 1} more" if left_out[1:] else ""
        news.append(f"Your folder is without {left_out[0]}{others}. --restore would copy them.")
    return list(filter(None, news))


def _withdraw(folder: Path, name: str, given: str | None) -> str:
    copy = folder / name
    if not copy.is_file() or not copy.resolve().is_relative_to(folder.resolve()):
        return ""
    if _fingerprint(copy.read_bytes()) != given:
        return f"Kept your {name}, which the course no longer has."
    copy.unlink(missing_ok=True)
    return f"Removed {name}, which the course no longer has and you had not edited."


def _with_links_mended(path: Path) -> bytes:
    content = path.read_bytes()
    if path.suffix == ".md":
        text = content.decode(errors="surrogateescape")
        return relink(text, path).encode(errors="surrogateescape")
    cells = cells_in(content) if path.suffix == ".ipynb" else []
    mended = [
        cell | {"source": relink(cell["source"], path)} if cell["cell_type"] == "markdown" else cell
        for cell in cells
    ]
    if mended == cells:
        return content
    return json.dumps(json.loads(content) | {"cells": mended}, indent=1).encode()


def _fingerprint(content: bytes) -> str:
    """A hash of what a person can write in a file. Running and saving do not change it."""
    written = [
        (
            cell["cell_type"],
            cell["source"],
            cell.get("attachments") or None,
            [cell["metadata"].get(key) or None for key in ["slideshow", "tags"]],
        )
        for cell in cells_in(content)
        if cell["source"]  # Shift+Enter on the last cell adds an empty one
    ]
    return hashlib.sha256(json.dumps(written).encode() if written else content).hexdigest()


def _put_beside(edited: Path, content: bytes) -> str:
    latest, newer = _fingerprint(content), edited.with_suffix(f".new{edited.suffix}")
    path = unused_path(newer, lambda path: _fingerprint(path.read_bytes()) == latest)
    if not path.exists():
        write_whole(path, content)
    return path.name


def _write_record(folder: Path, record: dict[str, str]) -> None:
    write_whole(folder / RECORD, json.dumps(record, indent=1).encode())
