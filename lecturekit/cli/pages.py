"""A lesson or a Markdown file as a page of the site, in the form of a notebook for Sphinx."""

import re
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from .relinking import relink
from .running import read_notebook, run_notebook
from .site.links import Links
from .site.markdown import to_html, to_myst
from .site.outputs import adapt_outputs


def read_page(path: Path) -> NotebookNode:
    """The Markdown alone."""
    if path.suffix == ".md":
        return new_notebook(cells=[new_markdown_cell(path.read_text("utf-8-sig", "replace"))])
    notebook = read_notebook(path)
    notebook.cells = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    return notebook


def run_lesson(lesson: Path, site: Path) -> NotebookNode:
    """The lesson with outputs that need no kernel. Its pictures go into `site`."""
    print(f"Exporting {lesson}\n", end="", flush=True)  # in one piece, since two run at a time
    folder = site / "frames" / lesson.stem
    folder.mkdir(parents=True)
    try:
        notebook, _ = run_notebook(
            lesson, f"import lecturekit.display.frames as _f; _f.write_frames({str(folder)!r})"
        )
    except CellExecutionError as error:
        raise ValueError(f"{lesson} stopped with {error.ename}: {error.evalue}") from None
    except (CellTimeoutError, DeadKernelError) as error:
        raise ValueError(f"{lesson} stopped: {error}") from None
    adapt_outputs(notebook, lesson, folder)
    return notebook


def write_page(notebook: NotebookNode, path: Path, links: Links, pages: Path) -> None:
    """Write the page made from `path` into `pages`, and tell `links` what it points to."""
    cells: list[NotebookNode] = []
    has_title = False
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if "remove-cell" in tags:
            continue
        if cell.cell_type == "markdown":
            html = to_html(relink(cell.source, path))
            links.rewrite(html, path, cell.pop("attachments", {}))
            for heading in html.find_all(re.compile("^h[1-6]$"), recursive=False):
                if not has_title and heading.name != "h1":
                    cells.insert(0, _title(path))
                elif has_title and heading.name == "h1":
                    heading.name = "h2"  # Sphinx would list it as one more lesson
                has_title = True
            cell.source = to_myst(html)
        elif cell.metadata.get("jupyter", {}).get("source_hidden"):
            cell.metadata.tags = sorted({*tags, "hide-input"})
        for output in cell.get("outputs", []):
            _link_output(output, path, links)
        cells.append(cell)
    notebook.cells = cells if has_title else [_title(path), *cells]
    notebook.metadata = {"language_info": {"name": "python"}, "orphan": True}
    target = (pages / links.pages[path]).with_suffix(".ipynb")
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(nbformat.v4.writes(notebook), encoding="utf-8")


def _title(path: Path) -> NotebookNode:
    words = re.sub(r"^(\d\d)_", r"\1 · ", path.stem).replace("_", " ")
    return new_markdown_cell(f"# {words}")


def _link_output(output: NotebookNode, path: Path, links: Links) -> None:
    data = output.get("data", {})
    if {"text/html", "text/markdown"} & {*data} and not output.metadata.get("finished"):
        given = data.get("text/html")
        html = (
            BeautifulSoup(given, "html.parser") if given else to_html(data.get("text/markdown", ""))
        )
        links.rewrite(html, path, {})
        output.data = {"text/html": str(html)}
