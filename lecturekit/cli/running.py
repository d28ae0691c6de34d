"""Running a notebook with no browser."""

import asyncio
import os
import tempfile
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbconvert.preprocessors import CoalesceStreamsPreprocessor

from ..jupyter.saving import drop_widget_views


def read_notebook(path: Path) -> nbformat.NotebookNode:
    """The notebook in a file."""
    try:
        notebook = nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} cannot be read as a notebook: {error}") from None
    for cell in notebook.cells:
        cell.metadata = cell.get("metadata") or {}  # some editors write null
    return notebook


def run_notebook(path: Path, epilogue: str = "") -> tuple[nbformat.NotebookNode, str]:
    """The executed notebook in its stored form, and what `epilogue` printed in its kernel."""
    notebook = read_notebook(path)
    notebook.cells.append(nbformat.v4.new_code_cell(epilogue))
    with tempfile.TemporaryDirectory() as sockets:
        manager = AsyncKernelManager(
            # With no folders to search, "python3" is this Python, whatever kernels the user has.
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            connection_file=str(Path(sockets, "kernel.json")),
            transport="ipc" if os.name == "posix" else "tcp",  # private, and no ports to race for
        )
        client = NotebookClient(
            notebook,
            km=manager,
            extra_arguments=["--InteractiveShell.xmode=Plain", "--InteractiveShell.colors=nocolor"],
            timeout=900,
            record_timing=False,
            store_widget_state=False,
            resources={"metadata": {"path": path.parent}},
        )
        # pyzmq cannot wait on its sockets in Windows' default loop.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(client.async_execute(cleanup_kc=True))
    outputs = notebook.cells.pop().outputs
    for cell in notebook.cells:
        if cell.cell_type == "code":  # how prints are split into outputs depends on timing
            CoalesceStreamsPreprocessor().preprocess_cell(cell, {}, 0)
    drop_widget_views(notebook)
    notebook.metadata.pop("widgets", None)
    notebook.metadata.language_info = {"name": "python"}  # no version, so no needless diff
    return notebook, "".join(output.text for output in outputs if output.get("name") == "stdout")
