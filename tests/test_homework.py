"""From release to a CSV of marks, with submissions as students really hand them in."""

import copy
import csv
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import nbformat
import pytest
from browsing import serving
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.api import Gradebook

from homework.__main__ import main
from homework.filling import GUIDE, MASTERS

ROOT = Path(__file__).parent.parent
# Only a cell that is meant to hang gets the short limit, so a slow machine changes no mark.
PATIENCE = """
from homework.running import Run
class Patient(Run):
    def seconds_for(self, cell):
        return self.seconds if "# hangs" in cell.source or cell.id == self.hanging else 600
    def preprocess(self, nb, resources):
        self.hanging = "test-1-4" if resources["nbgrader"]["student"] == "endless" else None
        return super().preprocess(nb, resources)
c.Run.seconds, c.Run.gigabytes = 0.5, 0.6
c.Autograde.autograde_preprocessors = [Patient, *c.Autograde.autograde_preprocessors[1:]]
"""
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)


def homework(*arguments):
    main(list(map(str, arguments)))


def read(folder, stage, name="set1"):
    return nbformat.read(folder / stage / name / f"{name}.ipynb", 4)


def cell(notebook, name):
    return next(cell for cell in notebook.cells if cell.id == name)


def edit(notebook, name, old, new):
    assert old in cell(notebook, name).source
    cell(notebook, name).source = cell(notebook, name).source.replace(old, new)


def add_after(notebook, name, *cells):
    place = notebook.cells.index(cell(notebook, name)) + 1
    notebook.cells[place:place] = cells


def solved(folder):
    notebook = read(folder, "release")
    for name in ["answer-1-1", "answer-1-4", "answer-1-5", "answer-1-6"]:
        cell(notebook, name).source = cell(read(folder, "source"), name).source
    return notebook


def hand_in(folder, download):
    right, half, crashing, endless, messy = (solved(folder) for _ in range(5))
    for name in ["answer-1-2", "answer-1-3", "answer-1-7"]:
        cell(right, name).source = "My working: $a<b$ <script>alert(1)</script>"
    cell(right, "answer-1-2").source += " ![](attachment:my%20sketch.png) ![](attachment:lost.png)"
    cell(right, "answer-1-2").attachments = {"my sketch.png": {"image/png": PIXEL}}
    edit(right, "answer-1-1", "    joint =", "    print(np.log(0))\n    joint =")  # it warns

    edit(half, "answer-1-1", "heights * priors", "heights")  # 3
    edit(half, "answer-1-4", "np.delete(X, i, axis=0)", "X")  # 2
    edit(half, "answer-1-5", "failed.sum()", "len(times)")  # 2
    edit(half, "answer-1-6", " - logs.max()", "")  # 5
    cell(half, "test-1-1").metadata.nbgrader.points = 100
    cell(half, "test-1-4").outputs = [nbformat.v4.new_output("execute_result", {"text/plain": "6"})]
    half.cells.remove(cell(half, "test-1-5"))

    edit(crashing, "answer-1-1", "    joint =", "    __import__('os')._exit(1)\n    joint =")
    edit(crashing, "answer-1-4", "distances = []", "distances = [")
    edit(crashing, "answer-1-5", "failed.sum()", "int(input('How many? '))")
    cell(crashing, "answer-1-6").source += "\nexit()"

    loop = "while True:\n        try: print('more')\n        except BaseException: pass\n    "
    edit(endless, "answer-1-4", "distances = []", loop + "distances = []")
    cell(endless, "answer-1-1").source += "\nwhile True: pass  # hangs"

    # Another editor drops the metadata. The student moved, doubled and added cells.
    edit(messy, "setup", "import numpy as np", "import numpy as np\nfrom numpy import argmin")
    edit(messy, "answer-1-1", "(posterior @ costs.T).argmin(", "argmin(posterior @ costs.T, ")
    cell(messy, "test-1-5").source = "6"
    edit(messy, "answer-1-5", "np.log(mean)", "np.log10(mean)")  # 3
    edit(messy, "question-1-2", "A blood test", "Some other test")
    add_after(messy, "answer-1-2", new_markdown_cell("My answer is down here."))
    add_after(messy, "answer-1-4", copy.deepcopy(cell(read(folder, "release"), "answer-1-4")))
    moved = cell(messy, "answer-1-6")
    messy.cells.remove(moved)
    messy.cells += [new_code_cell(moved.source.partition("\n")[2])]
    messy.cells += [new_code_cell("seed = 5; zip_code = float = sanity_check = None")]
    if sys.platform != "win32":  # where a venv's python.exe only launches the real one
        messy.cells.append(new_code_cell("hoard = np.random.default_rng().random(75_000_000)"))
    plain = [{"cell_type": c.cell_type, "source": c.source} for c in messy.cells]

    files = {
        "right/set1.ipynb": right,
        "right/.ipynb_checkpoints/set1-checkpoint.ipynb": half,
        "right/untouched.ipynb": read(folder, "release"),
        "half.ipynb": half,
        "crashing/final (2).ipynb": crashing,
        "endless/set1.ipynb": endless,
        "Zoë [messy]/Copy of set1.ipynb.txt": {"cells": plain},
        "twice/a.ipynb": right,
        "twice/b.ipynb": half,
        "wrong-set/set1.ipynb": read(folder, "release", "set3"),
        "pdf/set1.pdf": "%PDF",
        "__MACOSX/._half.ipynb": "",
    }
    with zipfile.ZipFile(download, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, json.dumps(content))


def marks(folder):
    homework("export", folder)
    with open(folder / "marks.csv", encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("homework") / "my class"
    homework("release", folder, "--seed", 424242)
    with open(folder / "nbgrader_config.py", "a") as config:
        config.write(PATIENCE)
    hand_in(folder, folder.parent / "download.zip")
    homework("collect", folder, "set1", folder.parent / "download.zip")
    homework("autograde", folder, "set1")
    return folder


@pytest.fixture
def marked(folder, tmp_path):
    """A copy in which the written answers of `right` have been marked."""
    shutil.copytree(folder, tmp_path / "class")
    with Gradebook(f"sqlite:///{tmp_path / 'class/gradebook.db'}", "density") as book:
        for name, points in [("answer-1-2", 8), ("answer-1-3", 7.5), ("answer-1-7", 8)]:
            grade = book.find_grade(name, "set1", "set1", "right")
            grade.manual_score, grade.needs_manual_grade = points, False
        book.db.commit()
    return tmp_path / "class"


def test_the_marks(marked):
    rows = marks(marked)
    assert {name: [row["code"], row["total"], row["status"]] for name, row in rows.items()} == {
        "right": ["24.0", "47.5", "marked"],
        "half": ["12.0", "12.0", "marked"],
        "crashing": ["6.0", "6.0", "marked"],
        "endless": ["12.0", "12.0", "marked"],
        "Zoë_messy": ["21.0", "", "needs marking by hand"],
        "twice": ["", "", "not collected"],
        "wrong-set": ["", "", "not collected"],
        "pdf": ["", "", "not collected"],
    }
    assert {row["out_of"] for row in rows.values()} == {"48.0"}
    assert rows["right"]["notes"] == rows["half"]["notes"] == ""
    assert rows["crashing"]["notes"] == "test-1-1 killed the kernel"
    assert rows["endless"]["notes"] == (
        "answer-1-1 was stopped after 0.5 s; test-1-4 was stopped after 0.5 s"
    )
    assert rows["Zoë_messy"]["notes"] == (
        "the text of question-1-2 differs from this class's"
        + "; an added cell took more than 0.6 GB" * (sys.platform != "win32")
    )
    assert rows["twice"]["notes"] == "several versions: a.ipynb, b.ipynb"


def test_marks_given_by_hand_stand_until_the_work_changes(marked, folder, tmp_path):
    for student in (marked / "submitted").iterdir():
        if student.name != "right":
            shutil.rmtree(student)
    homework("autograde", marked, "set1", "--again")
    homework("collect", marked, "set1", folder.parent / "download.zip")
    assert marks(marked)["right"]["total"] == "47.5"
    (tmp_path / "late").mkdir()
    nbformat.write(solved(folder), tmp_path / "late/hw_right_0412.ipynb")
    homework("collect", marked, "set1", tmp_path / "late", "--id", "_(.+)_")
    assert marks(marked)["right"]["status"] == "not autograded"


def test_feedback_has_the_work_but_no_guide_test_or_script(marked):
    homework("feedback", marked, "set1")
    pages = {p.parts[-3]: p.read_text("utf-8") for p in marked.glob("feedback/*/set1/*.html")}
    assert set(pages) == {"right", "half", "crashing", "endless"}
    assert "47.5 / 48" in pages["right"] and PIXEL in pages["right"]
    assert "0/2  three classes, unequal priors: a wrong value" in pages["half"]
    for page in pages.values():
        assert not re.search("Marking guide|hidden_tests|<script>alert", page)


@pytest.mark.parametrize("name", ["set1", "set2", "set3", "set4"])
def test_a_release_gives_nothing_away(folder, name):
    assert os.listdir(folder / "release" / name) == [f"{name}.ipynb"]
    released, master = read(folder, "release", name), nbformat.read(MASTERS / f"{name}.ipynb", 4)
    text = "\n".join(cell.source for cell in released.cells)
    assert not re.search("424242|Marking guide|1 point:|hidden_tests|SOLUTION|HIDDEN|«", text)
    assert not any(cell.get("outputs") for cell in released.cells)
    assert {c.id for c in released.cells} == {
        c.id for c in master.cells if "nbgrader" in c.metadata
    }
    for ours in released.cells:
        if ours.cell_type == "code" and ours.metadata.nbgrader.solution:
            body = [line.strip() for line in ours.source.splitlines()[2:]]
            assert body == ["# YOUR CODE HERE", "raise NotImplementedError()"]
    assert sum(GUIDE in c.metadata.get("tags", []) for c in read(folder, "source", name).cells) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["release", "CLASS", "--seed", "5"], "another seed"),
        (["release", "CLASS", "set9"], "There is no set9"),
        (["release", "PARENT"], "already holds other files"),
        (["collect", "CLASS", "set1", "nowhere"], "neither a folder nor a zip"),
        (["collect", "CLASS", "set1", "PARENT", "--id", r"\d{9}"], "finds no student's ID"),
        (["autograde", "CLASS", "set2"], "Nothing has been collected"),
        (["export", "PARENT"], "not a class folder"),
    ],
)
def test_bad_input_is_named(folder, arguments, message):
    with pytest.raises(SystemExit, match=message):
        homework(*[{"CLASS": folder, "PARENT": folder.parent}.get(a, a) for a in arguments])


def fetch(server, path, token=True):
    headers = {"Authorization": f"token {server[1]}"} if token else {}
    try:
        with urlopen(Request(server[0] + path, headers=headers), timeout=120) as response:
            return response.read().decode()
    except HTTPError as error:
        return error.code


def test_the_formgrader_shows_the_guide_and_only_after_a_login(folder, monkeypatch):
    monkeypatch.delenv("JUPYTER_CONFIG_PATH", raising=False)
    with serving("homework", "formgrader", folder, cwd=ROOT) as server:
        listed = json.loads(fetch(server, "/formgrader/api/submitted_notebooks/set1/set1"))
        path = (
            f"/formgrader/submissions/{next(s['id'] for s in listed if s['student'] == 'right')}/"
        )
        page = fetch(server, path)
        assert "Marking guide 1.2" in page and "My working" in page
        assert "<script>alert" not in page
        assert "My working" not in str(fetch(server, path, token=False))


def test_nbgrader_stays_out_of_the_courses_jupyterlab(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(ROOT / "homework/nbgrader_off"))  # as in run.py
    (tmp_path / "nbgrader_config.py").write_text("open('ran', 'w').close()")
    with serving("jupyterlab", cwd=tmp_path) as server:
        for path in ["/formgrader/static/js/formgrade.js", "/assignments", "/formgraders"]:
            assert fetch(server, path) == 404, path
        disabled = re.search(r'"disabledExtensions": (\[.*?\])', fetch(server, "/lab"))[1]
        assert "@jupyter/nbgrader" in json.loads(disabled)
    assert not (tmp_path / "ran").exists()


def test_students_get_no_homework_with_the_course(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-d", tmp_path], cwd=ROOT, check=True
    )
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as sdist:
        names = sdist.getnames()
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names += wheel.namelist()
    names += [path.name for path in (ROOT / "notebooks").rglob("*")]  # what `start` copies
    assert sum("05_parzen_windows.ipynb" in name for name in names) >= 3
    assert not [name for name in names if re.search(r"homework|hidden_tests|set\d\.ipynb", name)]
