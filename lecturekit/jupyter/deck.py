"""One showing of a notebook as slides: it names the cells that fail, and its kernel ends with it.

Voilà alone stops at the first error without a word, and keeps the kernel of a page that has gone.
"""

import asyncio
import re
from pathlib import Path
from typing import Any

from mistune import HTMLRenderer
from nbconvert.filters.markdown_mistune import InvalidNotebook, IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from tornado import web
from tornado.ioloop import IOLoop
from traitlets.config import Config
from voila.tornado.handler import TornadoVoilaHandler

CHECKS_AN_ANSWER = re.compile(r"(?m)^[^#\n]*\b(lk|lecturekit)\.(check|hint|solution)\(")
KERNEL_ID = re.compile(r'"kernelId": "([\w-]+)"')
PATIENCE = 120  # seconds for a page to connect to its kernel, or to connect again
POLL = 0.25


class _Markdown(IPythonRenderer):
    # While looking for images to embed, nbconvert would close an open <details>.
    block_html, inline_html = HTMLRenderer.block_html, HTMLRenderer.inline_html


class Deck(TornadoVoilaHandler):
    """Gives the template `slide`, `first_line`, `html` and `fault` in each cell's metadata."""

    kernel: Any = None
    sending = True
    abandoned = False

    @web.authenticated
    async def get(self, path: str = "") -> None:
        await self.show(path)

    async def show(self, path: str) -> None:
        """Run the notebook at that path, and send its slides as they come."""
        self.xsrf_token  # noqa: B018 (sets the cookie that a page needs to stop its kernel)
        folder = Path(self.contents_manager.root_dir, self.notebook_path or path).parent
        hooks = {  # lambdas, because traitlets would copy a method's whole object
            "on_cell_start": lambda cell, **_: self._prepare(cell, folder),
            "on_cell_execute": lambda cell, **_: cell.metadata.update(fault="The kernel stopped."),
            "on_cell_executed": lambda cell, execute_reply, **_: _judge(cell, execute_reply),
        }
        self.traitlet_config: Config = Config(self.traitlet_config)
        self.traitlet_config.VoilaExecutor = Config(
            {**self.traitlet_config.VoilaExecutor, **hooks, "allow_errors": True}
        )
        async for html in self.get_generator(path):
            if not self.kernel and (found := KERNEL_ID.search(html)):
                self.kernel = self.kernel_manager.get_kernel(found[1])
                self.kernel.stop_restarter()  # a cell would wait forever on the new kernel
                IOLoop.current().spawn_callback(self._stop_kernel_when_left, found[1])
            self.write(html)
            self.flush()
        self.sending = False
        if self.kernel and not self.abandoned:
            self.kernel.start_restarter()  # which is what tells a page that its kernel died

    def on_connection_close(self) -> None:
        self.abandoned = self.sending

    async def _prepare(self, cell: NotebookNode, folder: Path) -> None:
        metadata = cell.metadata = cell.get("metadata") or NotebookNode()  # some editors write null
        kind = (metadata.get("slideshow") or {}).get("slide_type", "-")
        checks = cell.cell_type == "code" and CHECKS_AN_ANSWER.search(cell.source)
        is_exercise = "exercise" in metadata.get("tags", []) or bool(checks and kind == "-")
        metadata.update(exercise=is_exercise, slide="skip" if is_exercise else kind, fault="")
        metadata["first_line"] = cell.source.strip().partition("\n")[0]
        if cell.cell_type == "markdown":
            # Voilà's own rendering leaves the page loading forever at a missing attachment,
            # and inside JupyterLab's server at any image.
            attached = cell.get("attachments")
            renderer = _Markdown(False, embed_images=True, path=str(folder), attachments=attached)
            try:
                metadata["html"] = MarkdownWithMath(renderer).render(cell.source)
            except (InvalidNotebook, OSError) as error:
                metadata["fault"] = str(error)
        elif self.kernel and not await self.kernel.is_alive():
            cell.source = ""

    async def _stop_kernel_when_left(self, kernel_id: str) -> None:
        """A page stops its own kernel as it goes, unless it goes too early or its browser dies."""
        manager, alone = self.kernel_manager, 0.0
        while kernel_id in manager and not self.kernel.shutting_down:
            if self.abandoned or alone > PATIENCE:
                return await manager.shutdown_kernel(kernel_id, now=True)
            in_use = self.sending or manager.kernel_model(kernel_id)["connections"]
            alone = 0 if in_use else alone + POLL
            await asyncio.sleep(POLL)


def _judge(cell: NotebookNode, reply: dict[str, Any]) -> None:
    result = reply["content"]
    may_fail = cell.metadata.exercise or "raises-exception" in cell.metadata.get("tags", [])
    failed = result["status"] == "error" and not may_fail
    cell.metadata.fault = f"{result['ename']}: {result['evalue']}" if failed else ""
