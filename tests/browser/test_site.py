"""The exported site, opened from disk with no network and no kernel."""

import os
import re
import shutil
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from lecturekit.cli.export import export
from lecturekit.cli.lessons import lessons_in, shipped_folder

LESSONS = [path.stem for path in lessons_in(shipped_folder())]

MINE = r"""# Mine

It costs \$5 or \$6.

## The width $h_i$, *stressed*

Straight after words:
\begin{align}
a_1 &= b_1 + c_1 + d_1 + e_1 + f_1 + g_1 + h_1 + i_1 + j_1 + k_1 + l_1 \\
a_2 &< b_2
\end{align}

\begin{equation*} x^*_1 = y^*_1 \tag{7} \end{equation*}

<table><tr><td>$K$</td></tr></table>
"""

# Each formula that leaves its place, is in a table that scrolls, or was shrunk too far to read.
MISFITS = """(smallest) => [...document.querySelectorAll("article mjx-math")].filter((formula) => {
  const box = (element) => element.getBoundingClientRect();
  const place = box(formula.closest("td, th, p, li, section"));
  const signs = [formula, ...formula.querySelectorAll("mjx-c")].map(box).filter((s) => s.width);
  const table = formula.closest(".lk-table");
  return signs.some((sign) => sign.left < place.left - 3 || sign.right > place.right + 3)
    || table?.scrollWidth > table?.clientWidth + 1
    || parseFloat(getComputedStyle(formula).fontSize) < smallest;
}).map((formula) => formula.parentElement.textContent)"""


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    folder, course = tmp_path_factory.mktemp("site"), tmp_path_factory.mktemp("course")
    shutil.copytree(shipped_folder(), course, dirs_exist_ok=True)
    mine = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(MINE)])
    nbformat.write(mine, course / "99_mine.ipynb")
    export(folder, course)
    return folder


def show(page, site, name):
    page.goto((site / f"{name}.html").as_uri())
    page.wait_for_selector("body[data-fitted]")
    return page


def unfold(page):
    page.evaluate("document.querySelectorAll('details:not(.hide)').forEach((d) => d.open = true)")


def test_no_link_is_broken(site):
    pages = {path: BeautifulSoup(path.read_bytes(), "html.parser") for path in site.glob("*.html")}
    for path, page in pages.items():
        for tag in page.select("[href], [src]"):
            link = urlsplit(tag.get("href") or tag.get("src") or "")
            if not link.scheme:
                target = site / unquote(link.path or path.name)
                assert target.is_file(), (path.name, link.path)
                assert not link.fragment or pages[target].find(id=unquote(link.fragment))


def test_no_page_speaks_of_running_cells(site):
    for path in site.glob("*.html"):
        text = BeautifulSoup(path.read_bytes(), "html.parser").article.text
        unwanted = r"(?i)Run All|Shift\+Enter|run (the|this|its|a) cell|lk\.(hint|solution)"
        assert not re.search(unwanted, text), path.name


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_page_is_typeset_fits_a_phone_and_its_sliders_work(open_page, site, lesson):
    page, files = open_page(390, 800), set()
    page.on("request", lambda request: files.add(unquote(urlsplit(request.url).path)))
    unfold(show(page, site, lesson))
    assert page.locator("article mjx-container").count() > 0 == page.locator("mjx-merror").count()
    assert "$" not in page.locator("article").inner_text()
    assert page.evaluate(MISFITS, 11) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert sum(name.endswith(".webp") for name in files) <= page.locator(".lk-explorer").count()
    for explorer in page.locator(".lk-explorer:has(input)").all():
        picture, slider = explorer.locator("img"), explorer.locator("input")
        before = picture.get_attribute("src")
        slider.press("End" if slider.input_value() == "0" else "Home")
        expect(picture).not_to_have_attribute("src", before)
        assert (site / before).read_bytes() != (site / picture.get_attribute("src")).read_bytes()
    files |= {str(path) for path in (site / "frames" / lesson).iterdir()}
    assert sum(os.path.getsize(name) for name in files if os.path.isfile(name)) < 5_000_000


def test_the_formula_sheet_fits_a_phone(open_page, site):
    assert show(open_page(390, 800), site, "formulas").evaluate(MISFITS, 11) == []


def test_an_instructors_formulas_are_typeset_and_prices_are_not(open_page, site):
    page = show(open_page(390, 800), site, "99_mine")
    assert page.locator("article mjx-container").count() == 4
    assert page.locator("mjx-merror").count() == 0 and page.evaluate(MISFITS, 0) == []
    expect(page.locator("article")).to_contain_text("It costs $5 or $6.")


def test_a_button_shows_one_change_and_a_second_press_undoes_it(open_page, site):
    explorer = show(open_page(), site, "00_start_here").locator(".lk-explorer").nth(1)
    for points in [6, 3]:
        explorer.get_by_role("button", name="Add three far points").click()
        expect(explorer.locator(".lk-readout")).to_contain_text(f"N = {points}")


@pytest.mark.parametrize("with_answers", [False, True])
def test_a_handout_has_its_pictures_and_values_and_no_controls(open_page, site, with_answers):
    page = show(open_page(680, 900), site, "05_parzen_windows")
    page.get_by_label("with the answers").set_checked(with_answers)
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    text = page.locator("body").inner_text()
    assert ("It breaks up" in text) == with_answers and "N = 100" in text
    assert "Show the code" not in text and "lk.figure" not in text
    assert page.locator(":is(button, input, aside, footer):visible").count() == 0
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth)")
    for part in ["img", ".lk-readout", "output"]:
        assert page.locator(f".lk-explorer {part}:visible").count() == 6


def test_search_finds_a_lesson(open_page, site):
    page = open_page()
    page.goto((site / "search.html").as_uri() + "?q=Epanechnikov")
    expect(page.locator("#search-results")).to_contain_text("Parzen windows", timeout=30_000)
