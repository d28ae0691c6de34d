"""Markdown read as the slides read it, by nbconvert, and handed to Sphinx as finished HTML."""

import re
from html import escape

import mistune
from bs4 import BeautifulSoup, Tag
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

# The course's own stock sentences on JupyterLab, also as release 0.1.0 had them.
HOW_TO_RUN = re.compile(
    r"Replace each `\.\.\.` and (press Shift\+Enter|run the cell)\..*?`lk\.solution.*?`[^.\n]*\."
    r"|(To bring the pictures to life, c|C)hoose \*\*Run ▸ Run All Cells\*\*[a-z ]*\."
)


class _Renderer(IPythonRenderer):
    image = mistune.HTMLRenderer.image  # attachments are left to Links, which sees <img> too

    def text(self, text: str) -> str:
        return super().text(text).replace("$", "<span>$</span>")  # so MathJax pairs none


def to_html(text: str) -> BeautifulSoup:
    """All Markdown of the site comes through here: cells, outputs and pages."""
    renderer = _Renderer(escape=False, exclude_anchor_links=True)
    html = MarkdownWithMath(renderer).render(HOW_TO_RUN.sub("", text))
    return BeautifulSoup(html, "html.parser")


def to_myst(html: BeautifulSoup) -> str:
    """Headings become Markdown again, for the tables of contents."""
    parts, raw = [], ""
    for node in [*html.contents, None]:
        if node is not None and not (isinstance(node, Tag) and re.fullmatch("h[1-6]", node.name)):
            raw += node.decode() if isinstance(node, Tag) else node.output_ready()  # type: ignore[attr-defined]
            continue
        if raw.strip():
            fence = "~" * max(3, raw.count("~") + 1)
            parts.append(f"{fence}{{raw}} html\n\n{raw}\n{fence}")
        if isinstance(node, Tag):
            anchor = node.text.replace(" ", "-")  # Jupyter's; Sphinx adds one in lower case
            raw = "" if anchor.islower() else f'<span id="{escape(anchor)}"></span>'
            for words in node.find_all(string=True):
                words.replace_with(re.sub(r"[\\`*_\[{#]", r"\\\g<0>", words.replace("\n", " ")))
            parts.append(f"{'#' * int(node.name[1])} {node.decode_contents()}")
    return "\n\n".join(parts)
