"""`lecturekit start`: bring a student's folder up to date with its course, and open it."""

from pathlib import Path
from urllib.parse import quote

from .approval import approve, approved_for
from .copying import OTHER_COURSE, copy_lessons, read_record
from .lessons import DEFAULT_FOLDER, RECORD, lessons_in, shipped_folder


def start(folder: Path | None, source: Path | None, restore: bool, options: list[str]) -> None:
    """Update `folder` and open its first lesson in JupyterLab."""
    from jupyterlab.labapp import LabApp

    is_inside = Path(RECORD).exists() and not DEFAULT_FOLDER.exists()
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
    if source is None:
        if last in (None, str(folder.resolve())) or not lessons_in(Path(last)):
            return [f"Nothing was updated: the course {origin!r} is not here. Name it with --from."]
        source = Path(last)
    source = source.resolve()
    news = []
    if source != folder.resolve():  # an instructor names their own folder to have it open live
        is_new = origin is None or str(source) != last
        news = copy_lessons(source, folder, restore or is_new, origin=source.name)
    approve(source, folder)
    return news
