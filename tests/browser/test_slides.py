"""Every lesson as slides, with no network."""

import base64
import io
import os
import re
import shlex
import signal
import sys
import time
from pathlib import Path

import nbformat
import pytest
from browsing import (
    SHARP,
    drag,
    listens,
    open_slides,
    serving,
    slide_counter,
    slide_steps,
    write_notebook,
)
from nbformat.v4 import new_code_cell, new_markdown_cell
from PIL import Image
from playwright.sync_api import expect

from lecturekit.cli.lessons import lessons_in, shipped_folder


@pytest.fixture(scope="module")
def server(browser):
    """Voilà inside JupyterLab's server, which is how Binder reaches the slides."""
    with serving("jupyterlab", cwd=shipped_folder().parent) as running:
        yield running


def link(server, name):
    return f"{server[0]}/voila/render/notebooks/{name}?template=lecturekit&token={server[1]}"


LOOK = """() => {
  const shown = (part) => [...document.querySelectorAll(`.lk-shown ${part}`)];
  const [text] = shown(".jp-Cell");
  const boxes = shown("").map((cell) => cell.getBoundingClientRect());
  return {
    slide: location.hash, boxes: boxes.map(({x, y, width, height}) => [x, y, width, height]),
    size: parseFloat(getComputedStyle(text).fontSize),
    used: (Math.max(...boxes.map((box) => box.bottom)) - boxes[0].top) / innerHeight,
    words: shown("").map((cell) => cell.innerText).join(), links: shown("a[href*='.ipynb']").length,
    code: shown(".jp-CodeCell .jp-InputArea").filter((code) => code.offsetHeight).length,
  };
}"""


@pytest.mark.parametrize("lesson", lessons_in(shipped_folder()), ids=lambda path: path.stem)
def test_every_slide_fits_holds_still_and_shows_no_code(open_page, server, lesson):
    page = open_page(1024, 768)
    open_slides(page, link(server, lesson.name))
    assert page.locator(".lk-fault, img:not([alt])").count() == 0
    for size in [(1024, 768), (1280, 720), (1920, 1080)][: 3 if lesson.name[:2] == "05" else 1]:
        page.set_viewport_size(dict(zip(["width", "height"], size)))
        boxes = {}
        for step, overflow in slide_steps(page):
            look = page.evaluate(LOOK)
            assert overflow <= 0, f"step {step} at {size}"
            assert look["code"] == look["links"] == 0 and "$" not in look["words"]
            assert boxes.setdefault(look["slide"], look["boxes"]) == look["boxes"], step
    assert page.locator("mjx-container").count() > 0 == page.locator("mjx-merror").count()


def test_slides_fit_in_a_far_wider_font(open_page, server):
    page = open_page(1280, 720)
    open_slides(page, link(server, "08_knn_unbiasedness.ipynb"))
    page.add_style_tag(content="#rendered_cells * { letter-spacing: 0.25em }")
    assert [step for step, overflow in slide_steps(page) if overflow > 0] == []


def test_present_sends_the_browser_to_the_slides_with_their_images(open_page, tmp_path):
    cells = [new_markdown_cell("# Mine\n![A photo](photo.png)")]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "talk.ipynb")
    Image.new("RGB", (31, 20)).save(tmp_path / "photo.png")
    (tmp_path / "note.py").write_text("import sys; print(sys.argv[1], file=open('sent', 'w'))")
    option = f"--Voila.browser={shlex.quote(sys.executable)} note.py %s"
    with serving("lecturekit", "present", "talk.ipynb", cwd=tmp_path, browser_option=option):
        page, sent = open_page(), tmp_path / "sent"
        eventually(page, lambda: sent.exists() and sent.read_text())
        assert "token" not in sent.read_text()
        page.goto(sent.read_text().strip(), wait_until="commit")
        expect(page.locator("h1")).to_contain_text("Mine", timeout=90_000)
        page.wait_for_function("document.querySelector('.lk-shown img')?.naturalWidth == 31")


def test_on_binder_a_reload_leaves_one_kernel_and_closing_none(open_page, server):
    def kernels():
        listed = page.request.get(f"{server[0]}/api/kernels?token={server[1]}").json()
        return {kernel["id"] for kernel in listed}

    page = open_page()
    others = kernels()
    page.goto(link(server, "00_start_here.ipynb"), wait_until="commit")
    expect(page.locator("#loading_text")).to_contain_text("Executing")
    page.reload()
    eventually(page, lambda: len(kernels() - others) == 1)
    page.goto("about:blank")
    eventually(page, lambda: not kernels() - others)


def eventually(page, condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        page.wait_for_timeout(100)


def cell(source, slide_type=None, tags=(), **fields):
    metadata = {"tags": list(tags)}
    if slide_type:
        metadata["slideshow"] = {"slide_type": slide_type}
    new = new_markdown_cell if source.startswith("## ") else new_code_cell
    return new(source, metadata=metadata, **fields)


EXPLORER = """import lecturekit as lk
@lk.live(lk.figure(xlim=(0, 9), ylim=(0, 9))[0], h=lk.slider(1, 9, 5), at=lk.probe(4),
         on=lk.toggle(False), seed=lk.new_sample(), presets={"Low": {"h": 2}}, alt="A point")
def point(ax, h, at, on, seed):
    ax.plot(at, h, "o")
    return f"h {h:.0f}, at {at:.1f}, on {on}, seed {seed}"
"""
# The kernel holds a port for as long as it lives, on any system.
SIGN_OF_LIFE = """import os, socket
sign = socket.create_server(("127.0.0.1", 0))
with open("kernels", "a") as kernels:
    print(sign.getsockname()[1], os.getpid(), file=kernels)
"""


class Talk:
    """A notebook under `lecturekit present`, which each test writes anew."""

    def __init__(self, folder, server):
        self.folder, self.url = folder, f"{server[0]}/?token={server[1]}"

    def write(self, *cells):
        (self.folder / "kernels").write_text("")
        nbformat.write(nbformat.v4.new_notebook(cells=list(cells)), self.folder / "talk.ipynb")

    def kernels(self):
        """The process of each kernel that ran SIGN_OF_LIFE, or None once it has ended."""
        signs = [
            map(int, line.split()) for line in (self.folder / "kernels").read_text().splitlines()
        ]
        return [process if listens(port) else None for port, process in signs]


@pytest.fixture(scope="module")
def talk(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("talk")
    write_notebook(folder / "talk.ipynb")
    with serving("lecturekit", "present", "talk.ipynb", cwd=folder) as running:
        yield Talk(folder, running)


def test_a_clicker_works_after_any_control_and_a_keyboard_works_the_controls(open_page, talk):
    talk.write(
        cell("## Which?\n- **A.** this", "slide"),
        cell(EXPLORER, "fragment"),
        cell("## Answer", "fragment"),
    )
    page = open_page(1280, 720)
    open_slides(page, talk.url)
    readout, answer, press = (
        page.locator(".lk-readout"),
        page.locator("#Answer"),
        page.keyboard.press,
    )
    expect(readout).to_be_hidden()
    press("PageDown")
    uses = [
        page.get_by_role("button", name="New sample").click,
        page.get_by_role("button", name="Low").click,
        page.get_by_role("checkbox").click,
        lambda: drag(page, page.locator(".noUi-handle"), 100),
        lambda: drag(page, page.locator(".lk-probe"), 100),
    ]
    keys = [("Space", "ArrowLeft"), ("ArrowRight", "PageUp"), ("Space", "ArrowUp")]
    for use, (forward, back) in zip(
        uses, [*keys, ("PageDown", "PageUp"), ("ArrowDown", "ArrowUp")]
    ):
        before = readout.inner_text()
        use()
        expect(readout).not_to_have_text(before)
        press(forward)
        expect(answer).to_be_visible()
        press(back)
        expect(answer).to_be_hidden()
    expect(readout).to_contain_text("on True, seed 1")

    page.get_by_role("button", name="Low").click()
    expect(readout).to_contain_text("h 2")
    for key in ["b", "."]:
        press(key)
        assert Image.open(io.BytesIO(page.screenshot())).convert("L").getextrema() == (0, 0)
        press("PageDown" if key == "b" else key)
        expect(page.locator(".lk-blank")).to_be_hidden()
    press("Shift+Tab")
    press("Space")
    press("Shift+Tab")
    press("ArrowRight")
    expect(readout).to_contain_text(re.compile("h 3.*on False"))
    expect(answer).to_be_hidden()
    press("PageDown")
    expect(answer).to_be_visible()


def test_text_grows_or_shrinks_and_the_address_names_the_slide(open_page, talk):
    picture = io.BytesIO()
    Image.new("RGB", (1500, 2000)).save(picture, "png")
    attached = {"a.png": {"image/png": base64.b64encode(picture.getvalue()).decode()}}
    talk.write(
        cell("## Short\nSee [a lesson](05_a.ipynb) or [a site](https://example.org).", "slide"),
        cell("## More", "fragment"),
        cell("## Long\n" + "A line.\n\n" * 30, "slide"),
        cell("import math", "slide"),
        cell("## Mine\n![Tall](attachment:a.png)", attachments=attached),
        cell("## Aligned\n\\begin{align}a &= b \\\\ c &= d\\end{align}", "fragment"),
    )
    page = open_page(1024, 768)
    page.goto(f"{talk.url}#3")
    expect(page.get_by_alt_text("Tall")).to_be_in_viewport(ratio=1)
    expect(slide_counter(page)).to_have_text("3 / 3")
    expect(page.locator("mjx-mtable")).to_be_hidden()
    page.keyboard.press("Space")
    page.reload()
    expect(page.locator("mjx-mtable")).to_be_in_viewport(ratio=1)
    page.goto(f"{talk.url}#2")
    expect(slide_counter(page)).to_have_text("2 / 3")
    expect(page.get_by_text("A line.").last).to_be_in_viewport(ratio=1)
    assert page.evaluate(LOOK)["used"] > 0.7
    page.goto(f"{talk.url}#0")
    expect(slide_counter(page)).to_have_text("1 / 3")
    assert page.evaluate(LOOK)["size"] > 36
    assert page.get_by_role("link").all_inner_texts() == ["a site"]


def test_each_typo_is_named_and_exercises_stay_off_the_slides(open_page, talk):
    guide = (Path(__file__).parents[2] / "docs/writing.md").read_text(encoding="utf-8")
    (exercise,) = [code for code in guide.split("```python\n") if "import my_exercises" in code]
    talk.write(
        cell("## First", "slide"),
        cell('import lecturekit as lk\nlk.check("05-by-hand", ...)'),
        cell(exercise.partition("```")[0]),
        cell("print('mine'); raise NotImplementedError", "fragment", tags=["exercise"]),
        cell("# Costs <b>$1 or $2\nprnit(1)", "skip"),
        cell("%matplotlb inline", "notes"),
        cell("x = (", "slide"),
        cell("## Lost\n![A photo](attachment:gone.png)", "notes"),
        cell("## Last", "slide"),
    )
    page = open_page()
    page.goto(talk.url)
    report = page.locator(".lk-report")
    expect(report).to_be_visible()
    expect(report.locator(".lk-fault")).to_have_text(
        [
            re.compile(r"Cell 5 .*# Costs <b>\$1 or \$2\s+NameError: name 'prnit'"),
            re.compile(r"Cell 6 .*\s+UsageError"),
            re.compile(r"Cell 7 .*x = \(\s+\w*(Syntax|Input)Error"),
            re.compile(r"Cell 8 .*## Lost\s+missing attachment: gone.png"),
        ]
    )
    page.keyboard.press("Space")
    expect(report).to_be_hidden()
    seen = [page.evaluate("document.body.innerText").split() for _ in slide_steps(page)]
    assert seen[0] == ["First", "1", "/", "3"] and "failed." in seen[1] and "Last" in seen[2]


def test_a_cell_that_kills_the_kernel_is_named(open_page, talk):
    talk.write(cell("## First"), cell("import os; os._exit(1)"), cell("1"), cell("## Last"))
    page = open_page()
    page.goto(talk.url)
    expect(page.locator(".lk-report .lk-fault")).to_have_text(
        [re.compile(r"Cell 2 .*os._exit\(1\)\s+The kernel stopped")]
    )


def test_a_kernel_ends_with_its_page_and_a_dead_one_asks_for_a_reload(open_page, talk):
    def living():
        return [bool(process) for process in talk.kernels()]

    slow_once = "import time\ntime.sleep(600 * (len(open('kernels').readlines()) == 1))"
    talk.write(cell(SIGN_OF_LIFE), cell(slow_once), cell(EXPLORER))
    page = open_page()
    page.goto(talk.url, wait_until="commit")
    eventually(page, lambda: living() == [True])
    page.reload()  # while a cell is running
    eventually(page, lambda: living() == [False, True])
    page.reload()  # before the widgets are there
    eventually(page, lambda: living() == [False, False, True])
    expect(page.locator(SHARP)).to_be_visible()
    os.kill(talk.kernels()[-1], signal.SIGTERM)
    expect(page.get_by_role("alert")).to_have_text("The kernel has stopped. Reload the page.")
    page.reload()
    expect(page.locator(SHARP)).to_be_visible()
    page.close()
    eventually(open_page(), lambda: living() == [False] * 4)
