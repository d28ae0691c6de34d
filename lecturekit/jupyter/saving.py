"""Keeping saved notebooks showing their pictures.

An explorer's output holds a widget and a PNG. Once the kernel is gone the widget can only
say "model not found", and it hides the PNG, so it is left out of the saved file.
"""

from typing import Any

OUTPUT_MARK = "lecturekit"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def drop_widget_views(notebook: dict[str, Any]) -> None:
    """Remove the widget from this package's outputs, and from no others."""
    for cell in notebook.get("cells") or []:
        for output in cell.get("outputs") or []:
            if OUTPUT_MARK in (output.get("metadata") or {}):
                output.get("data", {}).pop(WIDGET_VIEW, None)


def before_save(model: dict[str, Any], **_: Any) -> None:
    """The server's hook."""
    if model.get("type") == "notebook" and model.get("content"):
        drop_widget_views(model["content"])
