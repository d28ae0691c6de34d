"""What `lecturekit export` publishes, and what it does to the folder that it writes to."""

import base64
import io
import itertools
import json
import os
import shutil
from contextlib import redirect_stderr
from pathlib import Path
from urllib.parse import unquote

import nbformat
import pytest
from browsing import write_notebook
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

import lecturekit as lk
from lecturekit.cli import main
from lecturekit.cli.site.manifest import MANIFEST, publish
from lecturekit.cli.site.markdown import to_html

needs_links = pytest.mark.skipif(os.name == "nt", reason="symbolic links need a privilege")

PROSE = r"""## Pictures

![spaced](<my pictures/a b.png>) ![coded](my%20pictures/a%20b.png) ![pasted](attachment:p%201.png)
<img src="my pictures/c.png" alt="tag"> <img src="attachment:p 1.png" alt="pasted tag">

[table](data/t.csv) [more](<more/read me.md#Part-Two>) [extra](extra.ipynb) [next](02_b.ipynb)
[web](https://example.org/a.png) `![code](private.txt)` <!-- [comment](private.txt) -->

![lost picture](gone.png) [lost file](gone.pdf) [above](../outside.txt) [absolute](OUTSIDE)

# A second title
"""
NOISY = """import os, sys, warnings
import lecturekit as lk
warnings.warn("mind the gap")
print("data:", os.path.abspath("data/t.csv"), lk.__file__, os.__file__)
lk.data.path("penguins")"""
EXPLORER = """fig, ax = lk.figure(size=(200, 100), xlim=(0, 40))
lk.display.frames.BYTES_A_LESSON = 1

@lk.live(
    fig,
    em_round=lk.slider(0, 40, value=3),
    n=lk.slider(1, 9, value=4, label="N"),
    wide=lk.toggle(label="bold line"),
    query_xy=lk.probe(1),
    alt="A line",
)
def line(ax, em_round, n, wide, query_xy):
    ax.axvline(em_round, lw=1 + wide)
    return f"round {em_round} in {os.getcwd()}"
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def contents(folder):
    """Files with their text, and folders that are empty."""
    return {
        path.relative_to(folder).as_posix(): path.is_file() and path.read_text(encoding="utf-8")
        for path in folder.rglob("*")
        if path.name != MANIFEST and (path.is_file() or not any(path.iterdir()))
    }


def article(site, name):
    return BeautifulSoup((site / name).read_bytes(), "html.parser").article


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """An instructor's course, exported over a site of release 0.1.0 in a git repository."""
    home = tmp_path_factory.mktemp("author")
    (home / "outside.txt").write_text("SECRET")
    files = {
        "private.txt": "SECRET",
        "private.md": "SECRET",
        "data/marks.csv": "SECRET",
        "data/t.csv": "1,2",
        "glossary.md": "# Glossary",
        "more/read me.md": "## Part Two\n![](../my%20pictures/c.png) [back](../01_no_title.ipynb)",
    }
    course = write(home / "my course", files)
    (course / "my pictures").mkdir()
    for width, name in enumerate(["a b.png", "c.png"], 1):
        Image.new("RGB", (width, 1)).save(course / "my pictures" / name)
    pasted = base64.b64encode((course / "my pictures/c.png").read_bytes()).decode()
    prose = PROSE.replace("OUTSIDE", (home / "outside.txt").as_posix())
    removed = {"tags": ["remove-cell"]}
    cells = [
        new_markdown_cell(prose, attachments={"p 1.png": {"image/png": pasted}}),
        new_markdown_cell("[SECRET](private.txt)", metadata=removed),
        new_code_cell(NOISY),
        new_code_cell("open(os.path.abspath('x'))", metadata={"tags": ["raises-exception"]}),
        new_code_cell("import lecturekit.display.frames\n" + EXPLORER),
        new_code_cell("import ipywidgets; ipywidgets.IntSlider()"),
        new_code_cell("lk.check('05-by-hand', ...)"),
        new_code_cell("from IPython.display import Markdown; Markdown('[out](from_output.md)')"),
    ]
    write(course, {"from_output.md": "# Linked by an output"})
    nbformat.write(new_notebook(cells=cells), course / "01_no_title.ipynb")
    nbformat.write(new_notebook(cells=[new_markdown_cell("# B")]), course / "02_b.ipynb")
    stored = new_code_cell(outputs=[new_output("stream", name="stderr", text=str(course))])
    nbformat.write(new_notebook(cells=[stored]), course / "extra.ipynb")
    old = dict.fromkeys(["index.html", "09_old.html", "frames/09_old/0-0.webp", "_static/a.js"], "")
    theirs = dict.fromkeys([".git/HEAD", "CNAME", ".nojekyll", "_static/logo.svg"], "mine")
    site = write(home / "site", old | theirs | {MANIFEST: json.dumps(list(old), indent=0)})
    with redirect_stderr(io.StringIO()) as terminal:
        main(["export", str(site), str(course)])
    return site, terminal.getvalue()


def test_an_earlier_export_is_replaced_and_nothing_else(exported):
    site, _ = exported
    assert not (site / "09_old.html").exists() and not (site / "frames/09_old").exists()
    for name in [".git/HEAD", "CNAME", ".nojekyll", "_static/logo.svg"]:
        assert (site / name).read_text() == "mine"
        assert name not in json.loads((site / MANIFEST).read_bytes())


def test_images_attachments_and_links_lead_to_the_authors_files(exported):
    site, _ = exported
    page = article(site, "01_no_title.html")
    sources = {image["alt"]: unquote(image["src"]) for image in page.select("img")}
    widths = [Image.open(site / sources[alt]).width for alt in ["spaced", "coded", "tag"]]
    assert widths == [1, 1, 2]
    pasted = base64.b64encode((site / sources["tag"]).read_bytes()).decode()
    assert sources["pasted"] == sources["pasted tag"] == f"data:image/png;base64,{pasted}"
    links = {link.text: unquote(link["href"]) for link in page.select("a")}
    assert (site / links["table"]).read_text() == "1,2"
    assert (links["next"], links["web"]) == ("02_b.html", "https://example.org/a.png")
    assert "Linked by an output" in article(site, links["out"]).h1.text
    name, anchor = links["more"].split("#")
    more, beside = article(site, name), (site / name).parent
    assert more.find(id=anchor) and (beside / unquote(more.img["src"])).is_file()
    assert (beside / more.find("a", string="back")["href"]).samefile(site / "01_no_title.html")


def test_what_is_missing_or_outside_is_named_once_and_left_as_words(exported):
    site, terminal = exported
    for said in ["gone.png, which is missing", "gone.pdf", "../outside.txt, which is outside"]:
        assert terminal.count(f"01_no_title.ipynb: left out {said}") == 1
    line = next(p for p in article(site, "01_no_title.html").select("p") if "lost" in p.text)
    assert line.decode_contents() == "lost picture lost file above absolute"


def test_nothing_private_and_no_path_or_warning_is_published(exported):
    site, terminal = exported
    private = ["SECRET", "UserWarning", "my course", site.parent.name]
    private += [str(Path(module.__file__).parent) for module in [lk, os]]
    for path in filter(Path.is_file, site.rglob("*")):
        data = path.read_bytes()
        assert [word for word in private if word.encode() in data] == [], path
    assert "UserWarning: mind the gap" in terminal
    text = article(site, "01_no_title.html").text
    assert f"data: …{os.sep}t.csv" in text and "FileNotFoundError" in text


def test_each_lesson_is_listed_once_whatever_its_headings(exported):
    listed = article(exported[0], "index.html").select(".toctree-wrapper a")
    assert [link.text for link in listed] == ["01 · no title", "B", "Glossary"]


def test_a_counting_slider_keeps_every_step_and_no_variable_is_named(exported):
    page = article(exported[0], "01_no_title.html")
    explorer = page.select_one(".lk-explorer")
    frames = json.loads(explorer["data-frames"])
    assert [f["caption"] for f in frames if not f["button"]] == [str(n) for n in range(41)]
    assert frames[-1]["settings"] == "N = 4 · bold line: yes"
    assert "_" not in explorer.text and "em round" in explorer.text
    outputs = "".join(output.text for output in page.select(".cell_output"))
    assert "IntSlider" not in outputs and "lk.hint" not in outputs


def test_only_the_courses_own_words_on_running_cells_are_dropped():
    stock = (
        "Read 04 first. To bring the pictures to life, choose **Run ▸ Run All Cells**. "
        'Replace each `...` and press Shift+Enter. If you are stuck, run `lk.hint("a")`, '
        'and then `lk.solution("a")`. Run 3 km.'
    )
    assert to_html(stock).text.split() == ["Read", "04", "first.", "Run", "3", "km."]


def test_a_lesson_that_fails_is_named_and_nothing_is_written(tmp_path):
    write_notebook(tmp_path / "01_a.ipynb", "1 / 0")
    with pytest.raises(SystemExit, match="01_a.ipynb stopped with ZeroDivisionError"):
        main(["export", str(tmp_path / "site"), str(tmp_path)])
    (tmp_path / "02_b.ipynb").write_text("half a notebook")
    with pytest.raises(SystemExit, match="02_b.ipynb cannot be read"):
        main(["export", str(tmp_path / "site"), str(tmp_path)])
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize(
    "name",
    [
        "index.html",
        "01_a.html",
        "frames",
        "frames/01_a/0-0.webp",
        "_static/basic.css",
        "files/t.csv",
    ],
)
def test_a_strangers_file_in_the_way_is_refused_before_any_lesson_runs(tmp_path, name):
    cells = [new_markdown_cell("[table](t.csv)"), new_code_cell("1 / 0")]
    nbformat.write(new_notebook(cells=cells), write(tmp_path, {"t.csv": ""}) / "01_a.ipynb")
    site = write(tmp_path / "site", {name: "mine"})
    with pytest.raises(SystemExit, match=f"{Path(name).name} is in the way"):
        main(["export", str(site), str(tmp_path)])
    assert contents(site) == {name: "mine"}


@needs_links
def test_a_link_on_disk_brings_in_no_file_from_outside(tmp_path, capsys):
    course = write(tmp_path, {"secret.txt": "", "course/a": "", "site/index.html": ""}) / "course"
    (course / "t.csv").symlink_to(tmp_path / "secret.txt")
    nbformat.write(new_notebook(cells=[new_markdown_cell("[t](t.csv)")]), course / "01_a.ipynb")
    with pytest.raises(SystemExit, match="in the way"):  # which spares the build
        main(["export", str(tmp_path / "site"), str(course)])
    assert "left out t.csv, which is outside" in capsys.readouterr().err


@needs_links
def test_nothing_outside_the_folder_is_touched_whatever_the_manifest_says(tmp_path):
    outside = write(tmp_path / "outside", {"a": "mine"})
    names = ["../outside/a", str(outside / "a"), "link/a", "index.html", ".git/HEAD", "", 3, "d"]
    folder = write(tmp_path / "out", {MANIFEST: json.dumps(names), ".git/HEAD": "", "d/e": ""})
    (folder / "link").symlink_to(outside)
    (folder / "index.html").symlink_to(outside / "a")
    publish(write(tmp_path / "site", {"index.html": "new"}), folder)
    assert (folder / ".git/HEAD").exists() and (folder / "d/e").exists()
    with pytest.raises(ValueError, match="link is in the way"):
        publish(write(tmp_path / "site", {"link/b": "new"}), folder)
    assert contents(outside) == {"a": "mine"}


@pytest.mark.parametrize("earlier", [{}, {"index.html": "1", "a/b/c": "1", "x": "1", "y/z": "1"}])
def test_after_a_kill_at_any_file_operation_the_next_export_cleans_up(
    tmp_path, monkeypatch, earlier
):
    class Killed(BaseException):
        pass

    def mortal(operation, cut_short=lambda *_: None):
        def run(*arguments, **options):
            if next(operations) == last:
                cut_short(*arguments)
                raise Killed
            return operation(*arguments, **options)

        return run

    theirs = {"CNAME": "mine", "a/mine": "mine"}
    second = write(tmp_path / "second", {"index.html": "2", "d/e/f": "2", "x/x": "2", "y": "2"})
    third = write(tmp_path / "third", {"index.html": "3"})
    for last in itertools.count():
        folder, operations = write(tmp_path / str(last), theirs), itertools.count()
        if earlier:
            publish(write(tmp_path / "first", earlier), folder)
        with monkeypatch.context() as patch:
            for name in ["unlink", "rmdir", "mkdir", "replace"]:
                patch.setattr(Path, name, mortal(getattr(Path, name)))
            patch.setattr(
                Path, "write_text", mortal(Path.write_text, lambda p, _: p.write_bytes(b"["))
            )
            patch.setattr(shutil, "copyfile", mortal(shutil.copyfile, lambda _, to: to.touch()))
            try:
                publish(second, folder)
                break
            except Killed:
                pass
        publish(third, folder)
        assert contents(folder) == theirs | {"index.html": "3", ".nojekyll": ""}, last
    assert last > 15 and contents(folder) == theirs | contents(second)


def test_an_explorer_saves_the_values_that_it_is_given(tmp_path):
    def level(ax, y, path):
        ax.axhline(y, linestyle=path)

    fig, _ = lk.figure(size=(200, 100), ylim=(0, 1))
    controls = {"y": lk.slider(0, 1, 0.5), "path": lk.choice(["-", ":"])}
    explorer, file = lk.Explorer(fig, level, controls, alt="A line"), tmp_path / "a.png"

    def saved(*path, **values):
        explorer.save(*path, **values)
        return file.read_bytes()

    opening, dotted, both = saved(file), saved(file, path=":"), saved(file, y=0.2, path=":")
    assert len({opening, dotted, both}) == 3 and saved(file) == opening
    explorer.values.update(y=0.2, path=":")
    assert saved(file) == saved(path=file) == both and saved(file, path=":") == dotted
    with pytest.raises(ValueError, match="No control is named 'z'"):
        saved(file, z=1)
