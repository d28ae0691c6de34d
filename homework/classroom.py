"""One class's folder, in nbgrader's layout, and the steps from release to marks."""

import csv
import json
import logging
import pickle
import secrets
import shutil
import tempfile
import zipfile
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook, SubmittedAssignment
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import is_grade, rmtree
from traitlets.config import PyFileConfigLoader

from .collecting import files_by_student, pick_notebook
from .filling import MASTERS, fill

CONFIG = """from homework.settings import configure

c = get_config()
configure(c)
c.Run.seconds = 30  # how long one cell of a submission may run
c.Run.gigabytes = 2  # how much memory its kernel may take
"""
REFUSAL = "not-collected.txt"
COLUMNS = ["student", "set", "code", "written", "total", "out_of", "status", "notes"]


def release(folder: Path, sets: list[str], seed: int | None, lessons: list[int] | None) -> None:
    masters = {path.stem: path for path in sorted(MASTERS.glob("*.ipynb"))}
    if unknown := set(sets) - set(masters):
        raise ValueError(f"There is no {min(unknown)}. The sets are {', '.join(masters)}.")
    choices = _start_class(folder, seed, lessons)
    for name in sets or masters:
        notebook, tests = fill(masters[name], **choices)
        if not any(map(is_grade, notebook.cells)):
            print(f"{name} has no problem on these lessons.")
            continue
        handout = _notebook(folder, "release", name)
        before = _sources(handout) if handout.exists() else None
        _write(notebook, _notebook(folder, "source", name))
        (folder / "hidden").mkdir(exist_ok=True)
        (folder / "hidden" / f"{name}.pickle").write_bytes(pickle.dumps(tests))
        _convert(GenerateAssignment, folder, name)
        changed = before not in [None, _sources(handout)]
        print(f"Hand out {handout}" + " again: the students' version has changed" * changed)


def collect(folder: Path, name: str, download: Path, pattern: str) -> None:
    released = nbformat.read(_released(folder, name), 4)
    with tempfile.TemporaryDirectory() as unpacked:
        if zipfile.is_zipfile(download):
            shutil.unpack_archive(download, unpacked, "zip")
            download = Path(unpacked)
        elif not download.is_dir():
            raise ValueError(f"{download} is neither a folder nor a zip file.")
        for student, files in files_by_student(download, pattern).items():
            path = _notebook(folder, f"submitted/{student}", name)
            refusal = path.with_name(REFUSAL)
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                notebook = pick_notebook(files, released)
            except ValueError as reason:
                refusal.write_text(str(reason), encoding="utf-8")
                print(f"{student}: NOT COLLECTED, {reason}")
                continue
            refusal.unlink(missing_ok=True)
            if not path.exists() or nbformat.read(path, 4).cells != notebook.cells:
                for stale in ["autograded", "feedback"]:
                    if (folder / stale / student / name).exists():
                        rmtree(folder / stale / student / name)
                _write(notebook, path)
            print(f"{student}: collected")


def autograde(folder: Path, name: str, again: bool) -> None:
    _released(folder, name)
    submissions = sorted(folder.glob(f"submitted/*/{name}/{name}.ipynb"))
    if not submissions:
        raise ValueError(f"Nothing has been collected for {name}.")
    for student in (path.parent.parent.name for path in submissions):
        seen = _notebook(folder, f"autograded/{student}", name).exists()
        if seen and not again:
            continue
        with _gradebook(folder) as book:
            # nbgrader reopens every mark given by hand, which is right only for new work.
            grades = book.find_submission(name, student).notebooks[0].grades if seen else []
            settled = [
                g.id for g in grades if g.manual_score is not None and not g.needs_manual_grade
            ]
            book.db.commit()
            try:
                _convert(Autograde, folder, name, student)
            except NbGraderException:
                print(f"{student}: NOT MARKED, for the reason above")
                continue
            for grade in settled:
                book.find_grade_by_id(grade).needs_manual_grade = False
            book.db.commit()
            work = book.find_submission(name, student)
            score = f"{work.code_score:g}/{work.max_code_score:g} for code"
        print(f"{student}: " + "; ".join([score, *_notes(folder, student, name)]), flush=True)


def feedback(folder: Path, name: str) -> None:
    _released(folder, name)
    for row in _rows(folder):
        if row["set"] == name and row["status"] == "marked":
            _convert(GenerateFeedback, folder, name, row["student"])
            print(f"Return {folder / 'feedback' / row['student'] / name / name}.html")
        elif row["set"] == name:
            print(f"{row['student']}: no feedback yet, {row['status']}")


def export(folder: Path) -> None:
    rows = _rows(folder)
    with open(folder / "marks.csv", "w", newline="", encoding="utf-8-sig") as file:
        writer = csv.DictWriter(file, COLUMNS)
        writer.writeheader()
        writer.writerows(rows)
    waiting = sum(row["status"] != "marked" for row in rows)
    print(f"Wrote {folder / 'marks.csv'}: {len(rows)} submissions, {waiting} with no total yet.")


def require_class(folder: Path) -> None:
    if not (folder / "class.json").exists():
        raise ValueError(f"{folder} is not a class folder. `release` makes one.")


def _start_class(folder: Path, seed: int | None, lessons: list[int] | None) -> dict:
    """The class's seed and lessons. They never change, since marks must match what went out."""
    file = folder / "class.json"
    if not file.exists():
        if seed is not None and seed < 0:
            raise ValueError("The seed must be 0 or more.")
        if folder.exists() and any(folder.iterdir()):
            raise ValueError(f"{folder} already holds other files. Name a new folder.")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / ".gitignore").write_text("*\n")
        (folder / "nbgrader_config.py").write_text(CONFIG)
        drawn = secrets.randbelow(10**9) if seed is None else seed
        file.write_text(json.dumps({"seed": drawn, "lessons": sorted(lessons or [])}))
    choices = json.loads(file.read_text())
    if seed not in [None, choices["seed"]] or (lessons and sorted(lessons) != choices["lessons"]):
        raise ValueError(f"{file} has another seed or other lessons. Name a new folder for these.")
    return choices


def _rows(folder: Path) -> list[dict]:
    """A row for everything handed in. nbgrader's own export counts unmarked work as 0."""
    rows = []
    with _gradebook(folder) as book:
        for path in sorted(folder.glob("submitted/*/*/")):
            student, name = path.parent.name, path.name
            row = {"student": student, "set": name, "out_of": book.find_assignment(name).max_score}
            if (path / REFUSAL).exists():
                row |= {"status": "not collected", "notes": (path / REFUSAL).read_text("utf-8")}
            elif not _notebook(folder, f"autograded/{student}", name).exists():
                row |= {"status": "not autograded"}
            else:
                row |= _marks(book.find_submission(name, student))
                row |= {"notes": "; ".join(_notes(folder, student, name))}
            rows.append(row)
    return rows


def _marks(work: SubmittedAssignment) -> dict:
    if work.needs_manual_grade:
        return {"code": work.code_score, "status": "needs marking by hand"}
    scores = {"code": work.code_score, "written": work.written_score, "total": work.score}
    return scores | {"status": "marked"}


def _convert(step: type, folder: Path, name: str, student: str = "*") -> None:
    config = PyFileConfigLoader("nbgrader_config.py", str(folder)).load_config()
    log = logging.Logger("nbgrader", logging.ERROR)  # it warns of every hidden test put back
    log.addHandler(logging.StreamHandler())
    course = CourseDirectory(
        root=str(folder), assignment_id=name, student_id=student, config=config
    )
    step(coursedir=course, config=config, log=log, force=True).start()


def _gradebook(folder: Path) -> Gradebook:
    require_class(folder)
    return Gradebook(f"sqlite:///{folder / 'gradebook.db'}", "density")


def _released(folder: Path, name: str) -> Path:
    require_class(folder)
    if not (path := _notebook(folder, "release", name)).exists():
        raise ValueError(f"{name} has not been released in {folder}.")
    return path


def _notebook(folder: Path, stage: str, name: str) -> Path:
    return folder / stage / name / f"{name}.ipynb"


def _notes(folder: Path, student: str, name: str) -> list[str]:
    return nbformat.read(_notebook(folder, f"autograded/{student}", name), 4).metadata.notes


def _sources(path: Path) -> list[str]:
    return [cell.source for cell in nbformat.read(path, 4).cells]


def _write(notebook: NotebookNode, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)
