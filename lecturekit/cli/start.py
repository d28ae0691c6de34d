"""`lecturekit start`: bring a student's folder up to date with its course, and open it."""

from pathlib import Path
from urllib.parse import quote

from .approval import approve, approved_for
from .copying import OTHER_COURSE, copy_lessons, read_record
from .lessons import DEFAULT_FOLDER, RECORD, lessons_in, shipped_folder


def start(folder: Path | None, source: Path | None, restore: bool, options: list[str]) -> None:
    """Update `folder` and open its first lesson in JupyterLab."""
    from jupyterlab.labapp import LabApp

    is_own = source is not None and source.resolve() == Path.cwd().resolve()
    is_inside = is_own or (Path(RECORD).exists() and not DEFAULT_FOLDER.exists())
    folder = (folder or (Path() if is_inside else DEFAULT_FOLDER)).resolve()
    for news in update(folder, source, restore):
        print(news)
    print(f"Your lessons are in {folder}", flush=True)
    first = "".join(f"/tree/{quote(lesson.name)}" for lesson in lessons_in(folder)[:1])
    places = [f"--{name}={folder}" for name in ["ServerApp.root_dir", "Course.folder"]]
    LabApp.launch_instance([*places, f"--LabApp.default_url=/lab{first}", *options])


def update(folder: Path, source: Path | None = None, restore: bool = False) -> list[str]:
    """Copy from `source`, or from where the folder came. Returns what the student should know."""
    origin, last = read_record(folder).get(OTHER_COURSE), approved_for(folder).get("source")
    if source is None and origin is None:
        return copy_lessons(shipped_folder(), folder, restore)
    last_is_here = bool(last and lessons_in(Path(last)))
    if source is None and not last_is_here:
        return [f"Nothing was updated. Say where the course {origin!r} is now, with --from."]
    source = (source or Path(str(last))).resolve()
    if source == folder.resolve():  # an instructor names their own folder to have it open live
        approve(source, folder, last)
        return []
    # What came from another folder that has gone may be the only copy of someone's work.
    replace = origin in (None, source.name) or last_is_here
    news = copy_lessons(source, folder, restore or origin is None, source.name, replace)
    approve(source, folder, str(source))
    return news
