"""An instructor's folder is the course: for the commands, for students, and for what runs."""

import re
import shutil
from pathlib import Path

import nbformat
import pytest
from browsing import add_cell, write_notebook
from jupyterlab.labapp import LabApp

from lecturekit.cli import lessons, main
from lecturekit.cli.lessons import course_folder, find_lesson, lessons_in, sources_in
from lecturekit.cli.relinking import relink
from lecturekit.cli.start import update
from lecturekit.jupyter.opening import course_code

COURSE, STUDENT = Path("density-course"), Path("student")
THREE = ["01_kde.ipynb", "04_histograms.ipynb", "06_knn_density.ipynb"]


@pytest.fixture(autouse=True)
def three_lessons_kept_and_two_of_them_renamed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    update(COURSE)
    for lesson in lessons_in(COURSE):
        if lesson.name[:2] not in ["04", "05", "07"]:
            lesson.unlink()
    (COURSE / "05_parzen_windows.ipynb").rename(COURSE / THREE[0])
    (COURSE / "07_knn_density.ipynb").rename(COURSE / THREE[2])


def names(folder):
    return [lesson.name for lesson in lessons_in(folder)]


def prose(lesson):
    return "\n".join(sources_in(lesson, "markdown"))


def answer(lesson):
    return course_code(lesson.resolve(), lesson.parent.resolve(), lesson.parent)


def runs(lesson):
    return [cell["source"] for cell in answer(lesson).get("cells", [])]


def test_deleted_and_renamed_lessons_stay_so_until_restored():
    assert "--restore" in update(COURSE)[0]
    assert names(COURSE) == names(course_folder()) == THREE
    assert find_lesson("1").name == THREE[0]
    with pytest.raises(SystemExit, match="one of 01, 04, 06 in .*density-course"):
        main(["present", "5"])
    update(COURSE, restore=True)
    assert len(names(COURSE)) == 18


def test_a_folder_put_together_by_hand_gains_no_lessons():
    (COURSE / lessons.RECORD).unlink()
    update(COURSE)
    update(COURSE)
    assert names(COURSE) == THREE


def test_the_current_folder_is_not_mixed_with_another():
    write_notebook("09_mine.ipynb", "1")
    assert names(course_folder()) == ["09_mine.ipynb"]


def test_students_get_the_course_with_its_files_and_nothing_else():
    for name in ["data/trees.csv", "uploads/marks.csv", ".git/config", f"site/{lessons.MANIFEST}"]:
        (COURSE / name).parent.mkdir(exist_ok=True)
        (COURSE / name).write_text("1")
    shutil.copy(COURSE / THREE[0], COURSE / "01_kde-Copy1.ipynb")
    for _ in range(2):
        assert update(COURSE / "inner", COURSE) == []
    got = {p.relative_to(COURSE / "inner").as_posix() for p in (COURSE / "inner").rglob("*.*")}
    assert got == {*THREE, "data/trees.csv", "glossary.md", "formulas.md", lessons.RECORD}


def test_links_follow_a_renamed_lesson_and_none_is_dead():
    update(STUDENT, COURSE)
    texts = [prose(STUDENT / name) for name in THREE]
    pages = [page.read_text("utf-8") for page in STUDENT.glob("*.md")]
    linked = re.findall(r"\]\(([^)#:]+\.(?:ipynb|md))", "".join(texts + pages))
    assert set(linked) == {*THREE, "glossary.md", "formulas.md"}
    onward = [set(re.findall(r"\*\*Next:\*\* \[.*?\]\((.*?)\)", text)) for text in texts]
    assert onward == [{THREE[1]}, {THREE[2]}, set()]
    assert "This is the last lesson." in texts[2] and " Lesson 06 chooses" in texts[0]
    nbformat.validate(nbformat.read(STUDENT / THREE[0], 4))


def test_an_added_lesson_is_not_skipped_and_an_authors_own_words_stay():
    update(STUDENT)
    assert all(relink(prose(lesson), lesson) == prose(lesson) for lesson in lessons_in(STUDENT))
    write_notebook(STUDENT / "16_my topic.ipynb", "1")
    last = STUDENT / "15_handwritten_digits.ipynb"
    assert "**Next:** [16_my topic](16_my%20topic.ipynb)" in relink(prose(last), last)
    assert relink("**Next:** the exam.", last) == "**Next:** the exam."


def test_an_update_adds_refreshes_and_removes_but_never_loses_an_edit():
    write_notebook(COURSE / "08_extra.ipynb", "1")
    update(STUDENT, COURSE)
    for name in THREE[:2]:
        add_cell(STUDENT / name, "mine")
    edited = {name: (STUDENT / name).read_bytes() for name in THREE[:2]}
    for name in THREE:
        add_cell(COURSE / name, "newer")
    (COURSE / THREE[1]).unlink()
    (COURSE / "08_extra.ipynb").rename(COURSE / "09_extra.ipynb")
    news = update(STUDENT)
    assert names(STUDENT) == [*THREE, "09_extra.ipynb"]
    assert edited == {name: (STUDENT / name).read_bytes() for name in edited}
    assert sources_in(STUDENT / THREE[2])[-1] == "newer"
    assert sources_in(STUDENT / "01_kde.new.ipynb")[-1] == "newer"
    assert any(line.startswith("Kept your 04_histograms.ipynb, which") for line in news)
    assert update(STUDENT) == []


def test_a_student_who_began_with_the_shipped_course_can_switch():
    update(STUDENT)
    (STUDENT / THREE[1]).unlink()
    add_cell(STUDENT / "13_mixtures.ipynb", "mine")
    update(STUDENT, COURSE)
    assert names(STUDENT) == [*THREE, "13_mixtures.ipynb"]


def test_a_course_that_has_gone_changes_nothing_and_still_opens_live():
    add_cell(COURSE / THREE[0], "theirs")
    update(STUDENT, COURSE)
    shutil.rmtree(COURSE)
    assert "with --from" in update(STUDENT)[0]
    assert names(STUDENT) == THREE and "theirs" in runs(STUDENT / THREE[0])


def test_a_students_edits_and_a_copied_folder_approve_nothing():
    add_cell(COURSE / THREE[0], "theirs")
    update(STUDENT, COURSE)
    add_cell(STUDENT / THREE[0], "mine")
    copy = shutil.copytree(STUDENT, Path("download"))
    for folder in [STUDENT, copy]:
        update(folder)
    assert runs(STUDENT / THREE[0])[-1] == "theirs"
    assert runs(copy / THREE[0]) == runs(STUDENT / THREE[0])[:-1]  # what the package has


def test_an_instructor_approves_their_own_folder_as_it_is_then():
    write_notebook(COURSE / "09_mine.ipynb", "first")
    assert runs(COURSE / "09_mine.ipynb") == []
    update(COURSE, COURSE)
    add_cell(COURSE / "09_mine.ipynb", "later")
    update(COURSE)
    assert runs(COURSE / "09_mine.ipynb") == ["first"] and len(names(COURSE)) == 4


def test_only_the_courses_own_module_may_stand_beside_a_lesson():
    (COURSE / "my_exercises.py").write_text("theirs = 1")
    update(STUDENT, COURSE)
    (compiled := STUDENT / "__pycache__/my_exercises.cpython-311.pyc").parent.mkdir()
    compiled.touch()
    assert runs(STUDENT / THREE[0]) and not compiled.exists()
    (STUDENT / "my_exercises.py").write_text("theirs = 2")
    assert "my_exercises.py" in answer(STUDENT / THREE[0])["refusal"]


def test_a_record_cannot_have_a_file_outside_the_folder_removed():
    record = COURSE / lessons.RECORD
    record.write_text(record.read_text().replace('"glossary.md"', '"../glossary.md"'))
    shutil.copy(COURSE / "glossary.md", ".")
    update(COURSE)
    assert Path("glossary.md").exists()


def test_a_folder_that_is_no_course_is_refused_and_nothing_is_made(monkeypatch, capsys):
    with pytest.raises(SystemExit, match="no notebooks .* Did you mean .*density-course"):
        main(["start", "student", "--from", "."])
    with pytest.raises(SystemExit, match="missing has no notebooks"):
        main(["start", "--from=missing", "student"])
    with pytest.raises(SystemExit):
        main(["start", "student", "--port=1", "--from", "density-course"])
    assert "put --from before --port=1" in capsys.readouterr().err
    monkeypatch.setattr(lessons, "MOST_FILES", 4)
    with pytest.raises(SystemExit, match="over 4 files"):
        main(["start", "student", "--from", "density-course"])
    assert not STUDENT.exists()


def test_the_site_has_the_kept_lessons_once_and_links_follow_them(capsys):
    for lesson in lessons_in(COURSE):  # the prose is enough, and quick
        notebook = nbformat.read(lesson, 4)
        for cell in notebook.cells:
            cell.source = "" if cell.cell_type == "code" else cell.source
        nbformat.write(notebook, lesson)
    main(["export", "site"])
    assert capsys.readouterr().err == ""
    pages = {page.name: page.read_text("utf-8") for page in Path("site").glob("[0-9]*.html")}
    assert sorted(pages) == [name.replace(".ipynb", ".html") for name in THREE]
    assert {*re.findall(r'href="(\d[^"#]*)', "".join(pages.values()))} == {*pages}
    assert 'Next:</strong> <a href="06_knn_density.html"' in pages["04_histograms.html"]


def test_work_that_came_from_a_folder_that_has_gone_is_never_replaced():
    update(old := Path("old"), COURSE)
    add_cell(old / THREE[0], "mine")
    write_notebook(old / "09_notes.ipynb", "mine")
    update(STUDENT, old)
    shutil.rmtree(old)
    update(STUDENT, COURSE)
    assert [sources_in(STUDENT / n)[-1] for n in [THREE[0], "09_notes.ipynb"]] == ["mine", "mine"]
    assert (STUDENT / "01_kde.new.ipynb").exists()


def test_a_second_download_or_a_moved_folder_updates_and_brings_nothing_back():
    update(STUDENT, COURSE)
    (STUDENT / THREE[1]).unlink()
    add_cell((again := shutil.copytree(COURSE, Path("course (1)"))) / THREE[0], "second")
    update(STUDENT, again)
    update(STUDENT, STUDENT)
    add_cell(again / THREE[0], "third")
    assert "Updated" in update(STUDENT)[0]
    add_cell(again / THREE[0], "fourth")
    update(moved := STUDENT.rename("moved"), again)
    assert sources_in(moved / THREE[0])[-3:] == ["second", "third", "fourth"]
    assert sorted(path.name for path in moved.glob("*.ipynb")) == THREE[::2]


def test_cleared_outputs_reach_an_untouched_copy():
    update(STUDENT, COURSE)
    notebook = nbformat.read(COURSE / THREE[0], 4)
    notebook.cells[1].outputs = []
    nbformat.write(notebook, COURSE / THREE[0])
    assert update(STUDENT) == [f"Updated {THREE[0]}."]
    assert nbformat.read(STUDENT / THREE[0], 4).cells[1].outputs == []


@pytest.mark.parametrize("options", [[], ["--from", "."]])
def test_start_inside_a_course_opens_it_and_makes_no_copy(options, monkeypatch):
    monkeypatch.chdir(COURSE)
    if options:
        Path(lessons.RECORD).unlink()
    monkeypatch.setattr(LabApp, "launch_instance", (launched := []).extend)
    main(["start", *options])
    assert f"--Course.folder={Path.cwd()}" in launched and not COURSE.exists()


def test_a_lesson_moved_to_the_end_leads_nowhere_and_no_link_is_guessed():
    last = (COURSE / THREE[1]).rename(COURSE / "09_histograms.ipynb")
    assert "**Next:**" not in relink(prose(last), last)
    write_notebook(COURSE / "02_week.ipynb", "1")
    assert relink("[week 3](03_week.ipynb)", last) == "[week 3](03_week.ipynb)"
