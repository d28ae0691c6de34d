"""Real servers and a real Chromium, for the browser tests and the benchmarks."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
from playwright.sync_api import sync_playwright

SHARP = "canvas.lk-image[data-sharp=true]"


def find_chromium():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        # No name but this computer's resolves, so nothing can depend on a network.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=[offline])
        yield browser
        browser.close()


def new_page(browser, width=1280, height=900, **options):
    """A page whose `.outside` lists the requests that it tried to send to other computers."""
    page = browser.new_page(viewport={"width": width, "height": height}, **options)
    page.set_default_timeout(90_000)
    page.outside = []

    def note(request):
        if urlsplit(request.url).hostname not in (None, "localhost", "127.0.0.1"):
            page.outside.append(request.url)

    page.on("request", note)
    return page


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(module, *arguments, cwd, browser_option="--no-browser"):
    """Run a server; yield its address and token. It gets none of the user's Jupyter settings."""
    port = free_port()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        _write_settings(Path(home))
        log = Path(home, "log")
        with log.open("w") as output:
            server = subprocess.Popen(
                [
                    sys.executable,
                    "-m",
                    module,
                    *map(str, arguments),
                    browser_option,
                    f"--port={port}",
                ],
                cwd=cwd,
                env=os.environ | dict.fromkeys(folders, home),
                stdout=output,
                stderr=subprocess.STDOUT,
            )
        try:
            deadline = time.monotonic() + 120
            # The address is printed before the server listens.
            while not (found := _address_in(log)) or not listens(port):
                assert server.poll() is None and time.monotonic() < deadline, log.read_bytes()
                time.sleep(0.1)
            yield found
        finally:
            server.terminate()
            server.wait(30)


def _address_in(log):
    found = re.search(rb"(http://[\w.]+:\d+)\S*token=(\w+)\s", log.read_bytes())
    return found and (found[1].decode(), found[2].decode())


def listens(port):
    with suppress(OSError), socket.create_connection(("localhost", port), timeout=5):
        return True
    return False


def _write_settings(home):
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    (home / "jupyter_server_config.py").write_text(
        f"c.ServerApp.allow_root = {as_root}\n"
        "c.LabApp.expose_app_in_browser = True\n"
        "c.LabApp.news_url = None\n"
        "c.LabApp.extension_manager = 'readonly'\n"
        "c.LabApp.check_for_updates_class = 'jupyterlab.NeverCheckForUpdate'\n"
    )


def write_notebook(path, *sources):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    cells = [nbformat.v4.new_code_cell(code, id=f"cell-{n}") for n, code in enumerate(sources)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)


def add_cell(path, source, at=None):
    notebook = nbformat.read(path, 4)
    place = len(notebook.cells) if at is None else at
    notebook.cells.insert(place, nbformat.v4.new_code_cell(source))
    nbformat.write(notebook, path)


def open_in_lab(page, server, name):
    address, token = server
    page.goto(f"{address}/lab/workspaces/w{time.time_ns()}/tree/{name}?token={token}")
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )


def command(page, name, **arguments):
    page.evaluate(
        "async ([n, a]) => { await jupyterapp.commands.execute(n, a) }", [name, arguments]
    )


def run_all(page):
    """Run the open notebook, and wait until each of its explorers shows a frame."""
    command(page, "notebook:run-all-cells")
    explorers = int(in_kernel(page, "len(lk.explorers())"))
    page.wait_for_function(f"document.querySelectorAll('[data-serial]').length == {explorers}")


def wait_until_live(page):
    """Until each explorer of the notebook in view shows a frame, and its kernel rests."""
    page.wait_for_function(
        """() => {
      const {node, sessionContext} = jupyterapp.shell.currentWidget;
      return node.querySelector("[data-serial]") && sessionContext.session?.kernel?.status == "idle"
        && !node.querySelector("img[alt*='is a still'], .jp-Cell[style*=min-height]");
    }"""
    )


def delay_messages(page, milliseconds):
    """Add a round trip to the kernel. `window.cutOff = true` stops all messages to it."""
    page.add_init_script(
        f"const delay = {milliseconds};"
        """const later = (action) => delay ? setTimeout(action, delay / 2) : action();
        window.received = 0;
        window.WebSocket = class extends WebSocket {
          send(data) { if (!window.cutOff) later(() => super.send(data)); }
          set onmessage(handler) {
            super.onmessage = (event) => later(() => {
              window.received += event.data.byteLength ?? event.data.length;
              handler(event);
            });
          }
        };"""
    )


def in_kernel(page, expression):
    """The repr of an expression, evaluated in the open notebook's kernel."""
    script = """async (expression) => {
      const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
      const request = {code: "", silent: true, user_expressions: {value: expression}};
      const {value} = (await kernel.requestExecute(request).done).content.user_expressions;
      return value.data?.["text/plain"] ?? `${value.ename}: ${value.evalue}`;
    }"""
    return page.evaluate(script, expression)


def bring_into_view(element):
    """Cells get their true height only as they come into view, which moves what is below."""
    boxes = [None]
    while len(boxes) < 3 or boxes[-1] != boxes[-2]:
        element.scroll_into_view_if_needed()
        element.page.wait_for_timeout(300)
        boxes.append(element.bounding_box())


def drag(page, handle, dx, dy=0, steps=12):
    bring_into_view(handle)
    box = handle.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + dx, y + dy, steps=steps)
    page.mouse.up()


def open_slides(page, url):
    page.goto(url)
    page.wait_for_function(
        """() => document.getElementById("rendered_cells")?.offsetHeight
          && !document.querySelector(".jp-CodeCell .jp-OutputArea-output:empty")
          && document.querySelector("canvas.lk-image")
          && !document.querySelector("canvas.lk-image:not([data-serial])")"""
    )


def slide_counter(page):
    return page.locator(".lk-slide-header > span").last


def slide_steps(page):
    """Turn through the slides; yield each step's number and the pixels that do not fit."""
    measure = """async () => {
      for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame);
      const page = document.getElementById("rendered_cells");
      const parts = page.querySelectorAll(".lk-shown :is(.jp-RenderedHTMLCommon, pre, p)");
      return Math.max(page.scrollHeight - page.clientHeight, page.scrollWidth - page.clientWidth,
        ...[...parts].map((part) => part.clientWidth && part.scrollWidth - part.clientWidth - 2));
    }"""
    page.keyboard.press("Home")
    for step in range(int(page.locator("#rendered_cells").get_attribute("data-steps"))):
        yield step, page.evaluate(measure)
        page.keyboard.press("PageDown")
