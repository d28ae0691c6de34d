"""A course folder that release 0.1.0 made opens whole. The zip file is one, without its outputs."""

import json
import shutil
from pathlib import Path

import pytest

from lecturekit.cli.lessons import course_files, shipped_folder
from lecturekit.cli.running import run_notebook
from lecturekit.cli.start import update

ANSWERED = {
    "05_parzen_windows.ipynb": ("estimate_by_hand = ...", "estimate_by_hand = 1 / 12", 5),
    "10_nearest_neighbor_and_voronoi.ipynb": ("crossing = ...", "crossing = 6", 6),
}
MOVE_EVERY_CONTROL = """
for explorer in lk.explorers():
    for name in explorer.controls:
        for value in explorer.stops(name):
            explorer.render(**{name: value})
print(len(lk.explorers()))
"""


@pytest.fixture(scope="module")
def before_and_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("density-course")
    shutil.unpack_archive(Path(__file__).with_name("course_from_0.1.0.zip"), folder)
    for name, (blank, answer, _) in ANSWERED.items():
        (folder / name).write_text((folder / name).read_text("utf-8").replace(blank, answer))
    (folder / "uploads").mkdir()
    (folder / "uploads/trees.csv").write_text("height\n12\n")
    before = {name: (folder / name).read_bytes() for name in [*ANSWERED, "uploads/trees.csv"]}
    update(folder)
    return before, folder


def test_the_students_work_is_untouched_and_the_rest_is_refreshed(before_and_folder):
    before, folder = before_and_folder
    assert {name: (folder / name).read_bytes() for name in before} == before
    for name in course_files(shipped_folder()):
        latest = name.replace(".", ".new.") if name in ANSWERED else name
        assert (folder / latest).read_bytes() == (shipped_folder() / name).read_bytes()
    assert len(list(folder.glob("*.new.*"))) == 2 and update(folder) == []


@pytest.mark.parametrize("name", ANSWERED)
def test_an_answered_lesson_still_runs_with_every_explorer(before_and_folder, name):
    _, answer, explorers = ANSWERED[name]
    notebook, printed = run_notebook(before_and_folder[1] / name, MOVE_EVERY_CONTROL)
    assert int(printed) == explorers
    assert "Right." in json.dumps(next(c.outputs for c in notebook.cells if answer in c.source))
