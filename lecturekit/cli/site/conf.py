"""Sphinx's settings for the exported site. The notebooks arrive already executed."""

from typing import Any

project = html_title = "Density estimation"
extensions = ["myst_nb", "sphinx-mathjax-offline"]
nb_execution_mode = "off"
nb_code_prompt_show = "Show the code"
nb_code_prompt_hide = "Hide the code"
myst_heading_anchors = 3
suppress_warnings = ["myst.header"]  # a notebook may skip a level of headings
smartquotes = False  # they would change the formulas in headings
mathjax3_config = {"tex": {"inlineMath": [["$", "$"], ["\\(", "\\)"]]}}
html_theme = "furo"
html_static_path = ["static"]
html_css_files = ["frames.css", "page.css", "handout.css"]
html_js_files = ["frames.js", "fit.js", "handout.js", "labels.js"]
html_copy_source = html_show_copyright = html_use_index = False


def setup(app: Any) -> None:
    app.set_html_assets_policy("always")  # Sphinx sees no formulas in finished HTML
