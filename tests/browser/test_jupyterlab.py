"""The course in real JupyterLab, as `lecturekit start` opens it."""

import json
import re
import urllib.error
import urllib.request

import pytest
from browsing import (
    SHARP,
    bring_into_view,
    command,
    drag,
    in_kernel,
    open_in_lab,
    run_all,
    serving,
    write_notebook,
)
from playwright.sync_api import expect

expect.set_options(timeout=30_000)

EXPLORER = """
import time, lecturekit as lk
drawn = []
fig, ax = lk.figure(xlim=(0, 10), ylim=(0, 10))

@lk.live(fig, a=lk.slider(0, 100, 50), h=lk.log_slider(0.1, 9, 0.777), alt="Two points",
         points=lk.points([[2, 2], [8, 8]], [0, 1], step=0.5), presets={"Odd": {"h": 1.2345}})
def show(ax, a, h, points):
    drawn.append(a)
    time.sleep(0.05)
    lk.draw.classes(ax, *points)
    return f"<b>a={a}</b> h={h} {points[0].tolist()} {points[1].tolist()} {1 / a:.0f}"
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("student") / "density-course"


@pytest.fixture(scope="module")
def server(folder, browser):
    with serving("lecturekit", "start", cwd=folder.parent) as running:
        yield running


@pytest.fixture
def lab(open_page, server, folder, request):
    """Opens a lesson by name, or else a notebook with the explorer above, and runs it."""
    pages = []

    def start(name=None, **options):
        if name is None:
            name = f"{request.node.name}.ipynb"
            write_notebook(folder / name, EXPLORER)
        pages.append(page := open_page(**options))
        open_in_lab(page, server, name)
        run_all(page)
        return page

    yield start
    for page in pages:
        page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")


def pixels(explorer):
    bring_into_view(explorer)  # a picture is sharpened only once it is in view
    expect(explorer.locator(SHARP)).to_be_visible()
    return explorer.locator("canvas").evaluate("canvas => canvas.toDataURL()")


def test_start_opens_the_first_lesson_with_its_pictures_behind_a_token(open_page, server):
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(f"{server[0]}/api/contents")
    page = open_page()
    page.goto("{}/?token={}".format(*server))
    expect(page.locator(".jp-Notebook h1")).to_contain_text("Start here")
    expect(page.locator(".jp-RenderedImage img").first).to_be_visible()


def test_a_slider_changes_the_picture_and_a_saved_lesson_reopens_with_pictures(lab, server):
    page = lab("05_parzen_windows.ipynb")
    explorer, count = page.locator(".lk-explorer").nth(1), page.locator(".lk-explorer").count()
    before, readout = pixels(explorer), explorer.locator(".lk-readout").text_content()
    drag(page, explorer.locator(".noUi-handle").first, 60)
    expect(explorer.locator(".lk-readout")).not_to_have_text(readout)
    assert pixels(explorer) != before
    explorer.get_by_role("button", name="Reset").click()
    expect(explorer.locator(".lk-readout")).to_have_text(readout)
    assert pixels(explorer) == before
    command(page, "docmanager:save")
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    open_in_lab(page, server, "05_parzen_windows.ipynb")
    expect(page.locator(".jp-RenderedImage img")).to_have_count(count)
    expect(page.get_by_text("model not found")).to_have_count(0)


def test_a_dragged_point_moves_the_voronoi_boundary(lab):
    page = lab("10_nearest_neighbor_and_voronoi.ipynb")
    index = in_kernel(page, "lk.explorers().index(draggable_cells)")
    explorer = page.locator(".lk-explorer").nth(int(index))
    before, readout = pixels(explorer), explorer.locator(".lk-readout").text_content()
    drag(page, explorer.locator(".lk-handle").first, 40, 55)
    expect(explorer.locator(".lk-readout")).not_to_have_text(readout)
    assert pixels(explorer) != before


def test_frames_never_queue_errors_recover_and_a_lost_kernel_is_reported(lab):
    page = lab()
    readout, notice = page.locator(".lk-readout"), page.locator(".lk-notice")
    expect(readout).to_contain_text("<b>a=50</b> h=0.777 ")
    page.get_by_role("button", name="Odd").click()
    handle = page.get_by_role("slider", name="a")
    handle.evaluate(
        """handle => { for (let i = 0; i < 40; i++)
          handle.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight"})) }"""
    )
    expect(readout).to_contain_text("a=90</b> h=1.2345 ")
    assert len(json.loads(in_kernel(page, "drawn"))) < 10
    handle.press("Home")
    expect(notice).to_contain_text("ZeroDivisionError")
    handle.press("ArrowUp")
    expect(readout).to_contain_text("a=1<")
    expect(notice).to_be_empty()
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    page.locator(".lk-stage").click()
    expect(notice).to_contain_text("Run this cell again")


def test_points_by_mouse_and_keyboard_and_a_rerun_frees_the_figure(lab):
    page = lab()
    readout, handles = page.locator(".lk-readout"), page.locator(".lk-handle")
    for key in ["ArrowRight", "ArrowUp", "ArrowUp", "Enter"]:
        handles.first.press(key)
    expect(readout).to_contain_text("[[2.5, 3.0], [8.0, 8.0]] [1, 1]")
    page.get_by_role("button", name="Add point").press("Enter")
    expect(readout).to_contain_text("[5.0, 5.0]] [1, 1, 1]")
    handles.first.press("Delete")
    handles.last.dblclick()
    expect(readout).to_contain_text("[[8.0, 8.0]] [1]")
    page.locator(".lk-stage").click(position={"x": 200, "y": 100})
    expect(readout).to_contain_text("] [1, 1]")
    in_kernel(page, "globals().update(old=__import__('weakref').ref(fig))")
    run_all(page)
    assert (
        in_kernel(page, "(__import__('gc').collect(), old(), len(lk.explorers()))[1:]")
        == "(None, 1)"
    )


def test_touch_on_a_narrow_sharp_screen(lab):
    page = lab(width=600, device_scale_factor=3, has_touch=True)
    canvas = page.locator(SHARP)
    canvas.scroll_into_view_if_needed()
    box = canvas.bounding_box()
    assert box["x"] + box["width"] <= 600
    assert int(canvas.get_attribute("width")) >= 3 * box["width"] - 3
    assert canvas.get_attribute("aria-label") == "Two points"
    ring, touch = (
        page.locator(".lk-handle").first.bounding_box(),
        page.context.new_cdp_session(page),
    )
    for kind, dy in [("touchStart", 0), ("touchMove", -20), ("touchMove", -50), ("touchEnd", None)]:
        fingers = [] if dy is None else [{"x": ring["x"] + 12, "y": ring["y"] + 12 + dy}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    expect(page.locator(".lk-readout")).to_contain_text(re.compile(r"\[\[2\.0, [4-9]"))


def test_an_upload_larger_than_one_message(lab, tmp_path):
    page = lab("14_your_own_data.ipynb")
    rows = "".join(f"{i % 97},{i % 10};{'Zürich' * 30}\n" for i in range(70_000))
    (tmp_path / "a&amp;b.csv").write_text(f"Survey\n<b>$x$;site\n{rows};Bern\n", encoding="cp1252")
    page.get_by_label("Upload a table").set_input_files(tmp_path / "a&amp;b.csv")
    readout = page.locator(".lk-readout").first
    expect(readout).to_contain_text("70,000 rows · 1 dropped for missing values")
    expect(readout).to_contain_text("along <b>$x$")
    expect(page.locator(".lk-code textarea")).to_have_value(re.compile("uploads/a&amp;b.csv"))


def test_the_workbench_rereads_offers_old_uploads_and_notices_a_lost_kernel(lab, folder, tmp_path):
    table = "girth,kind\n1,a\n5,b\n2O,a\n7,b\n"
    (tmp_path / "trees.csv").write_text(table)
    page = lab("14_your_own_data.ipynb")
    bench = page.locator(".lk-explorer").first
    bench.get_by_label("Upload a table").set_input_files(tmp_path / "trees.csv")
    expect(bench.get_by_role("alert").filter(has_text="line 4 has '2O'")).to_be_visible()
    (folder / "uploads/trees.csv").write_text(table.replace("2O", "20"))
    bench.get_by_label("or a path").press("Enter")
    expect(bench.locator(".lk-readout")).to_contain_text("4 rows")
    for choice in ["kind", "(none)"]:
        bench.get_by_label("label", exact=True).select_option(label=choice)
    expect(bench.locator(".lk-code textarea")).to_have_value(re.compile("label=None"))
    expect(bench.get_by_label("label", exact=True)).to_have_value("(none)")
    run_all(page)
    bench.get_by_label("uploaded before").select_option(label="trees.csv")
    expect(bench.locator(".lk-preview")).to_contain_text("Read 4 rows")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    bench.get_by_label("Upload a table").set_input_files(tmp_path / "trees.csv")
    expect(bench.get_by_text("The kernel has stopped").first).to_be_visible()
    expect(bench.locator("progress")).to_be_hidden()
