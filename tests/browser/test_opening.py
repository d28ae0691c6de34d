"""Lessons open live and stay live, and nothing else ever runs by itself."""

import json
import shutil
import urllib.error
import urllib.request

import nbformat
import pytest
from browsing import (
    SHARP,
    command,
    in_kernel,
    open_in_lab,
    serving,
    wait_until_live,
    write_notebook,
)
from playwright.sync_api import expect

from lecturekit.cli.lessons import lessons_in, shipped_folder

LESSONS = [lesson.name for lesson in lessons_in(shipped_folder())]
PARZEN = LESSONS[5]
TOUR = [LESSONS[number] for number in [0, 1, 5, 4, 8, 10, 15]]
SIGN_OF_A_RUN = "open('ran', 'w').close()"
HISTORY = "get_ipython().history_manager.input_hist_raw[1:]"


@pytest.fixture(autouse=True)
def fresh_lesson(server, folder):
    shutil.copy(shipped_folder() / PARZEN, folder)


def revival(page):
    return page.locator(".lk-revive:visible").first


def works(page):
    """Whether the first explorer draws what no browser can be holding."""
    explorer = page.locator(".lk-explorer:visible").first
    before = explorer.locator(".lk-readout").text_content()
    explorer.get_by_role("button", name="Add point").click()
    expect(explorer.locator(".lk-readout")).not_to_have_text(before)
    return True


def running(page):
    script = """async ({sessions} = jupyterapp.serviceManager) => {
      await sessions.refreshRunning(); return [...sessions.running()].map(({path}) => path) }"""
    return set(page.evaluate(f"({script})()"))


def test_lessons_open_live_on_their_first_screens_and_spare_kernels_go(open_page, server):
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(f"{server[0]}/lecturekit/course-code?path={PARZEN}")
    page = open_page(1366, 768)
    page.goto("{}/?token={}".format(*server))
    page.wait_for_selector("[data-serial]")
    for name in TOUR:
        command(page, "docmanager:open", path=name)
        wait_until_live(page)
        expect(page.locator(".jp-Notebook:visible h1")).to_be_in_viewport()
        expect(page.locator(".lk-stage:visible").first).to_be_in_viewport(ratio=0.75)
        expect(page.locator(".jp-mod-dirty, .jp-toast-message, .lk-revive:visible")).to_have_count(
            0
        )
        if name == LESSONS[1]:
            page.evaluate(
                """() => jupyterapp.shell.currentWidget.sessionContext.session.kernel
                  .requestExecute({code: "mine = 42", store_history: true}).done"""
            )
        if name == PARZEN:
            assert works(page)
    kept = {LESSONS[1], PARZEN, *TOUR[-3:]}
    while running(page) > kept:
        page.wait_for_timeout(200)
    assert running(page) == kept
    for name in [LESSONS[1], LESSONS[4]]:
        command(page, "docmanager:open", path=name)
        wait_until_live(page)
        assert (in_kernel(page, "mine") == "42") == (name == LESSONS[1])
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")


def test_after_a_reload_the_explorers_work_and_nothing_has_run_again(open_lab, folder):
    wait_until_live(page := open_lab(PARZEN))
    command(page, "docmanager:save")
    assert "widget-view" not in (folder / PARZEN).read_text(encoding="utf-8")
    in_kernel(page, "globals().update(dict=1, getattr=2, json=3, os=4)")
    runs = in_kernel(page, f"len({HISTORY})")
    page.reload()
    page.wait_for_selector("[data-serial]")
    wait_until_live(page)
    assert works(page) and in_kernel(page, f"len({HISTORY})") == runs


@pytest.mark.parametrize("stop", ["shutdown", "restartKernel"])
def test_one_click_brings_back_a_lesson_whose_kernel_stopped(open_lab, stop):
    wait_until_live(page := open_lab(PARZEN))
    page.evaluate(f"jupyterapp.shell.currentWidget.sessionContext.{stop}()")
    expect(revival(page)).to_contain_text("The kernel has stopped")
    expect(revival(page)).to_be_in_viewport()
    revival(page).get_by_role("button").click()
    wait_until_live(page)
    assert works(page)
    expect(page.locator(".jp-RenderedText[data-mime-type$=stderr], .lk-revive")).to_have_count(0)


def test_own_and_edited_cells_wait_for_a_click_while_the_other_explorers_live(open_lab, folder):
    notebook = nbformat.read(folder / PARZEN, 4)
    explorers = [cell for cell in notebook.cells if "lk.live" in cell.source]
    explorers[0].source += f"\n\n{SIGN_OF_A_RUN}"
    notebook.cells.insert(0, nbformat.v4.new_code_cell(SIGN_OF_A_RUN))
    nbformat.write(notebook, folder / PARZEN)
    page = open_lab(PARZEN)
    expect(revival(page)).to_contain_text("This picture is still")
    expect(page.locator("[data-serial]")).to_have_count(len(explorers) - 1)
    assert not (folder / "ran").exists()
    revival(page).get_by_role("button").click()
    expect(page.locator(SHARP).first).to_be_in_viewport()
    wait_until_live(page)
    (folder / "ran").unlink()


def test_nothing_runs_in_a_look_alike_or_beside_a_strangers_module(open_lab, folder, server):
    copy = folder / "download"
    copy.mkdir()
    for name in [PARZEN, ".lecturekit.json"]:
        shutil.copy(folder / name, copy)
    fake = nbformat.read(folder / PARZEN, 4)
    for cell in fake.cells:
        cell.source = SIGN_OF_A_RUN if cell.cell_type == "code" else cell.source
    nbformat.write(fake, folder / PARZEN)
    write_notebook(folder / "theirs.ipynb", SIGN_OF_A_RUN)
    page = open_lab("theirs.ipynb")
    for name in [PARZEN, f"download/{PARZEN}", LESSONS[4]]:
        if name == LESSONS[4]:
            (folder / "numpy.py").write_text(SIGN_OF_A_RUN)
        command(page, "docmanager:open", path=name)
        expect(revival(page)).to_be_visible()
        assert json.loads(in_kernel(page, HISTORY)) == []
    expect(revival(page)).to_contain_text("numpy.py")
    (folder / "numpy.py").unlink()
    open_in_lab(page, server, "theirs.ipynb")
    assert in_kernel(page, HISTORY) == "[]" and not list(folder.rglob("ran"))


def test_an_instructors_course_opens_live_with_its_own_lesson_and_module(open_page, tmp_path):
    (course := tmp_path / "my-course").mkdir()
    (course / "my_data.py").write_text("LEVEL = 0.25")
    notebook = nbformat.read(shipped_folder() / PARZEN, 4)
    first = "import my_data\n\nprint(f'level {my_data.LEVEL}')"
    notebook.cells.insert(1, nbformat.v4.new_code_cell(first))
    nbformat.write(notebook, course / "01_week one.ipynb")
    with serving("lecturekit", "start", "--from", "my-course", cwd=tmp_path) as server:
        page = open_page()
        page.goto("{}/?token={}".format(*server))
        page.wait_for_selector("[data-serial]")
        wait_until_live(page)
        expect(page.get_by_text("level 0.25")).to_be_visible()
        assert works(page)


def test_a_lesson_that_never_gets_the_focus_opens_live(open_page, server):
    """As now and then after a reload in WebKit."""
    page = open_page()
    page.add_init_script("HTMLElement.prototype.focus = () => {}")
    page.goto(f"{server[0]}/lab/workspaces/unfocused/tree/{PARZEN}?token={server[1]}")
    expect(page.locator("[data-serial]").first).to_be_attached(timeout=60_000)
    assert page.evaluate("jupyterapp.shell.currentWidget === null")
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
