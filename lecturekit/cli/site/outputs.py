"""A lesson's outputs as readers get them: with no kernel, and nothing of the author's computer."""

import base64
import io
import json
import re
import sys
import tempfile
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from nbformat import NotebookNode
from PIL import Image

from ...jupyter.saving import OUTPUT_MARK, WIDGET_VIEW


def adapt_outputs(notebook: NotebookNode, lesson: Path, folder: Path) -> None:
    """`folder` has what `write_frames` drew, and gets the still pictures."""
    index, address = folder / "index.json", f"frames/{quote(folder.name)}"
    paths = _own_paths(lesson.parent)
    explorers = _without(paths, json.loads(index.read_bytes()))
    index.unlink()
    for number, cell in enumerate(notebook.cells):
        tags = cell.metadata.get("tags", [])
        unseen = {"remove-cell", "remove-output"} & {*tags}
        for place, output in enumerate(list(cell.get("outputs", []))):
            if output.get("name") == "stderr":
                print(f"{lesson.name}, cell {number + 1}: {output.text.strip()}", file=sys.stderr)
                cell.outputs.remove(output)
            if output.output_type == "error":  # in a cell tagged raises-exception
                output.traceback = [f"{output.ename}: {output.evalue}"]
            output.update(_without(paths, output))
            data, metadata = output.get("data", {}), output.get("metadata", {})
            alt = data.get("text/plain", "")
            if OUTPUT_MARK in metadata and (same := [e for e in explorers if e["alt"] == alt]):
                explorers.remove(same[0])
                html = _explorer(same[0], metadata[OUTPUT_MARK].get("extras", []), address)
                cell.metadata.jupyter = {"source_hidden": True}
            elif OUTPUT_MARK in metadata or WIDGET_VIEW in data:
                html = '<p class="lk-note">These controls need the notebook.</p>'
            elif "image/png" in data and not unseen:
                name, png = f"still-{number}-{place}.png", base64.b64decode(data["image/png"])
                (folder / name).write_bytes(png)
                width, height = Image.open(io.BytesIO(png)).size
                shown = int(metadata.get("image/png", {}).get("width", width))
                html = _image(f"{address}/{name}", alt, shown, height * shown // width)
            elif "text/html" in data and ("exercise" in tags or "lk.check(" in cell.source):
                html = '<p class="lk-note">Checks, hints and solutions need the notebook.</p>'
            else:
                continue
            output.data, output.metadata = {"text/html": html}, {"finished": True}
        if unseen and cell.cell_type == "code":
            cell.outputs = []


def _own_paths(course: Path) -> re.Pattern[str]:
    """Matches the folders of a path in the course, Python, the package, home or temporary files."""
    roots = [course, Path(__file__).parents[3], Path.home()]
    roots += map(Path, [sys.prefix, sys.base_prefix, tempfile.gettempdir()])
    forms = {form for root in roots for form in [root, root.resolve()] if form.name}
    longest_first = sorted(map(str, forms), key=len, reverse=True)
    either = "|".join(r"[/\\]+".join(map(re.escape, re.split(r"[/\\]", f))) for f in longest_first)
    return re.compile(rf"(?<![\w+.])({either})(?![\w+])([/\\]+[^\s/\\'\"<>]+(?=[/\\]))*")


def _without(paths: re.Pattern[str], value: Any) -> Any:
    if isinstance(value, dict):
        binary = ["image/png", "image/jpeg", "image/gif"]
        return {key: v if key in binary else _without(paths, v) for key, v in value.items()}
    if isinstance(value, list):
        return [_without(paths, each) for each in value]
    return paths.sub("…", value) if isinstance(value, str) else value


def _explorer(explorer: dict[str, Any], extras: list[str], address: str) -> str:
    frames = [frame | {"file": f"{address}/{frame['file']}"} for frame in explorer["frames"]]
    opening, parts = frames[explorer["opening"]], []
    if others := escape(", ".join([*explorer["others"], *extras])):
        parts.append(f'<p class="lk-note">Only in the notebook: {others}.</p>')
    if explorer["label"]:
        parts.append(
            f'<label>{escape(explorer["label"])} <input type="range" autocomplete="off" min="0" '
            f'max="{explorer["steps"] - 1}" value="{explorer["opening"]}">'
            f"<output>{escape(opening['caption'])}</output></label>"
        )
    buttons = "".join(
        f'<button value="{n}" aria-pressed="false">{escape(frame["button"])}</button>'
        for n, frame in enumerate(frames)
        if frame["button"]
    )
    parts += [
        f'<div class="lk-buttons">{buttons}</div>',
        f'<p class="lk-settings">{escape(opening["settings"])}</p>',
        _image(opening["file"], explorer["alt"], *explorer["size"]),
        f'<p class="lk-readout" aria-live="polite">{escape(opening["readout"])}</p>',
    ]
    data = escape(json.dumps(frames))
    return f'<div class="lk-explorer mathjax_ignore" data-frames="{data}">{"".join(parts)}</div>'


def _image(file: str, alt: str, width: int, height: int) -> str:
    """Not lazy: a browser may print before it loads those."""
    return f'<img class="lk-frame" src="{file}" alt="{escape(alt)}" {width=} {height=}>'
