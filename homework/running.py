"""Running a submission so that a cell that hangs, or kills the kernel, costs only itself.

nbgrader's own runner gives up on a dead kernel, takes a test with no output for a pass, and takes
a warning for a failure. Here a test earns the number that it returns, and otherwise nothing.
"""

import math
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from queue import Empty

import nbformat
import psutil
from jupyter_client import BlockingKernelClient, KernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import is_grade, is_locked
from traitlets import Float

from .filling import MASTERS

HARMLESS = ["text/plain", "image/png"]  # HTML and scripts would run with the marker's login
TEXT_A_CELL = 10_000
OUTPUTS_A_CELL = 50
START_SECONDS = 300
# Imports are paid for here, outside any cell's time. exit() would stop the kernel a cell later.
PRELUDE = """
import pathlib, pickle, sys
sys.path.insert(0, {masters!r})
import hidden_tests, lecturekit, matplotlib.pyplot, scipy.stats
hidden_tests.stored = pickle.loads(pathlib.Path({tests!r}).read_bytes())
get_ipython().ask_exit = sys.exit
"""

Kernel = tuple[KernelManager, BlockingKernelClient]


class Stopped(Exception):
    """A cell did not come to its end."""


class Run(NbGraderPreprocessor):
    seconds = Float(30, help="How long one cell may run.").tag(config=True)
    gigabytes = Float(2, help="How much memory a kernel may take.").tag(config=True)

    def preprocess(self, nb: NotebookNode, resources: dict) -> tuple[NotebookNode, dict]:
        tests_file = Path("hidden", f"{resources['nbgrader']['assignment']}.pickle").resolve()
        code = [cell for cell in nb.cells if cell.cell_type == "code"]
        tests = [cell for cell in code if is_grade(cell)]
        work = [c for c in code if not is_grade(c) and "demo" not in c.metadata.get("tags", [])]
        # Tests come last, since students also write below them. Our own cells are run again first.
        queue = work + [cell for cell in work if is_locked(cell)] + tests
        while queue:
            with _kernel(tests_file) as kernel:
                queue = self._run_until_stopped(queue, kernel, nb)
        for cell in tests:
            _keep_only_a_score(cell)
        if nb.metadata.notes:
            notes = "; ".join(nb.metadata.notes)
            nb.cells.insert(0, nbformat.v4.new_markdown_cell(f"**Notes from marking:** {notes}."))
        return nb, resources

    def seconds_for(self, cell: NotebookNode) -> float:
        return self.seconds

    def _run_until_stopped(self, queue: list, kernel: Kernel, nb: NotebookNode) -> list:
        """Return what a new kernel must run: all but the finished tests and the cell at fault."""
        for index, cell in enumerate(queue):
            cell.outputs = []
            try:
                _execute(cell.source, kernel, self.seconds_for(cell), self.gigabytes, cell.outputs)
            except Stopped as reason:
                cell.outputs.append(_error(f"This cell {reason}."))
                name = cell.metadata.get("nbgrader", {}).get("grade_id", "an added cell")
                nb.metadata.notes.append(f"{name} {reason}")
                rest = queue[index + 1 :]
                return rest and [cell for cell in queue[:index] if not is_grade(cell)] + rest
        return []


@contextmanager
def _kernel(tests_file: Path) -> Iterator[Kernel]:
    # With no folders to search, "python3" is this very Python.
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        settings = {"IPYTHONDIR": folder, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        manager.start_kernel(cwd=folder, env=os.environ | settings, **quiet)
        client = manager.blocking_client()
        try:
            client.start_channels()
            client.wait_for_ready(START_SECONDS)
            outputs: list[NotebookNode] = []
            prelude = PRELUDE.format(masters=str(MASTERS), tests=str(tests_file))
            _execute(prelude, (manager, client), START_SECONDS, math.inf, outputs)
            for output in outputs:
                if output.output_type == "error":
                    raise RuntimeError(f"The hidden tests did not load: {output.evalue}")
            yield manager, client
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)


def _execute(code: str, kernel: Kernel, seconds: float, gigabytes: float, outputs: list) -> None:
    manager, client = kernel
    request = client.execute(code, allow_stdin=False, stop_on_error=False)
    deadline, room = time.monotonic() + seconds, TEXT_A_CELL
    while time.monotonic() < deadline:
        try:
            message = client.get_iopub_msg(timeout=0.1)
        except Empty:
            message = None
        if not manager.is_alive():
            raise Stopped("killed the kernel")
        if _gigabytes_used(manager) > gigabytes:
            raise Stopped(f"took more than {gigabytes:g} GB")
        if not message or message["parent_header"].get("msg_id") != request:
            continue
        kind, content = message["msg_type"], message["content"]
        if kind == "status" and content["execution_state"] == "idle":
            return
        if kind == "stream" and room > 0:
            outputs.append(nbformat.v4.new_output("stream", text=content["text"][:room]))
            room -= len(content["text"])
        elif kind in ["execute_result", "error"] or (
            kind == "display_data" and len(outputs) < OUTPUTS_A_CELL
        ):
            if "data" in content:
                content["data"] = {k: v for k, v in content["data"].items() if k in HARMLESS}
            outputs.append(nbformat.v4.output_from_msg(message))
    raise Stopped(f"was stopped after {seconds:g} s")


def _gigabytes_used(manager: KernelManager) -> float:
    """Watched from outside, since a kernel that hits a hard limit cannot even report it."""
    try:
        return psutil.Process(manager.provisioner.pid).memory_info().rss / 1e9
    except psutil.NoSuchProcess:
        return 0


def _keep_only_a_score(test: NotebookNode) -> None:
    """Leave what nbgrader reads rightly: one result within the test's points, or an error."""
    results = [output for output in test.outputs if output.output_type == "execute_result"]
    errors = [output for output in test.outputs if output.output_type == "error"]
    printed = [output for output in test.outputs if output.output_type == "stream"]
    score = results[-1].data.get("text/plain", "") if results else ""
    if errors:  # a traceback would quote the hidden lines
        ending = _error(f"{errors[-1].ename}: {errors[-1].evalue}"[:500])
    elif re.fullmatch(r"\d+", score) and int(score) <= test.metadata.nbgrader.points:
        ending = results[-1]
    else:
        ending = _error("This test gave no score.")
    test.outputs = [*printed, ending]


def _error(text: str) -> NotebookNode:
    return nbformat.v4.new_output("error", ename="No points", evalue=text, traceback=[text])
