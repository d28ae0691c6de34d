"""What the commands do to a user's files."""

import asyncio
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
import pytest
from browsing import write_notebook

from lecturekit.cli import main
from lecturekit.cli.copying import copy_lessons
from lecturekit.cli.lessons import RECORD, find_lesson, shipped_folder
from lecturekit.cli.running import run_notebook


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("package").mkdir()


def release(source):
    for name in ["01_a", "02_b"]:
        write_notebook(f"package/{name}.ipynb", source)
    return copy_lessons(Path("package"), Path("course"))


def course():
    return {p.stem: nbformat.read(p, 4).cells[0].source for p in Path("course").glob("*.ipynb")}


def test_an_upgrade_refreshes_untouched_lessons_and_keeps_edited_ones():
    release("first")
    write_notebook("course/02_b.ipynb", "mine")
    assert release("first") == []
    assert course() == {"01_a": "first", "02_b": "mine"}
    assert "Kept your 02_b.ipynb" in release("second")[1]
    assert course() == {"01_a": "second", "02_b": "mine", "02_b.new": "second"}
    write_notebook("course/02_b.new.ipynb", "mine too")
    release("third")
    assert course() == {
        "01_a": "third",
        "02_b": "mine",
        "02_b.new": "mine too",
        "02_b.new-2": "third",
    }


def test_the_glossary_is_copied_and_a_students_additions_to_it_are_kept():
    Path("package/glossary.md").write_text("first")
    release("first")
    Path("course/glossary.md").write_text(Path("course/glossary.md").read_text() + " and mine")
    Path("package/glossary.md").write_text("second")
    release("first")
    pages = {path.name: path.read_text() for path in Path("course").glob("*.md")}
    assert pages == {"glossary.md": "first and mine", "glossary.new.md": "second"}


def test_running_and_saving_is_not_editing():
    release("first")
    notebook = nbformat.read("course/01_a.ipynb", 4)
    notebook.cells[0].outputs.append(nbformat.v4.new_output("stream", text="ran"))
    notebook.cells.append(nbformat.v4.new_code_cell())
    nbformat.write(notebook, "course/01_a.ipynb")
    release("second")
    assert course() == {"01_a": "second", "02_b": "second"}


def test_nothing_is_lost_with_a_damaged_record_or_notebook():
    release("first")
    Path("course", RECORD).write_text("[")
    Path("course/01_a.ipynb").write_text("half a notebook")
    release("second")
    assert Path("course/01_a.ipynb").read_text() == "half a notebook"
    assert nbformat.read("course/02_b.ipynb", 4).cells[0].source == "first"


@pytest.mark.parametrize("damage", [{"metadata": None}, {"metadata": []}, {"metadata": "x"}])
def test_odd_metadata_does_not_stop_an_upgrade(damage):
    release("first")
    notebook = json.loads(Path("course/01_a.ipynb").read_bytes())
    notebook["cells"][0] |= damage | {"source": "mine"}
    Path("course/01_a.ipynb").write_text(json.dumps(notebook))
    assert "Kept your 01_a.ipynb" in release("second")[0]
    assert json.loads(Path("course/01_a.ipynb").read_bytes()) == notebook


def test_a_second_start_in_the_middle_of_the_first(monkeypatch):
    replace = Path.replace

    def interrupted(partial, target):
        monkeypatch.setattr(Path, "replace", replace)
        copy_lessons(Path("package"), Path("course"))
        return replace(partial, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    assert release("first") == []
    assert course() == {"01_a": "first", "02_b": "first"}
    assert len(list(Path("course").iterdir())) == 3


def test_a_notebook_runs_without_the_platforms_default_event_loop(monkeypatch):
    """On Windows that loop cannot serve pyzmq."""
    write_notebook("a.ipynb", "x = 6")
    deaf_loop = type("DeafLoop", (asyncio.SelectorEventLoop,), {"add_reader": None})
    for module in [asyncio, asyncio.events]:
        monkeypatch.setattr(module, "new_event_loop", deaf_loop)
    with ThreadPoolExecutor(1) as fresh_thread:
        assert fresh_thread.submit(run_notebook, Path("a.ipynb"), "print(x)").result()[1] == "6\n"


def test_a_lesson_number_prefers_the_users_own_copy():
    assert find_lesson("5") == (shipped_folder() / "05_parzen_windows.ipynb").resolve()
    copy_lessons(shipped_folder(), Path("density-course"))
    shutil.copy(find_lesson("5"), "density-course/05_parzen_windows.new.ipynb")
    assert find_lesson("05") == Path("density-course/05_parzen_windows.ipynb").resolve()
    with pytest.raises(SystemExit, match="neither a notebook's path nor one of 00, 01"):
        main(["present", "99"])
