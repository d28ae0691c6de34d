"""The docs' recipe, block for block, on a real JupyterHub with two real users."""

import os
import re
import secrets
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from browsing import (
    add_cell,
    chromium,
    command,
    free_port,
    in_kernel,
    listens,
    new_page,
    wait_until_live,
)
from playwright.sync_api import expect

ROOT = Path(__file__).parent.parent.parent
RECIPE = (ROOT / "docs/hosting.md").read_text("utf-8").partition("## JupyterHub")[2]
INSTALL, PUBLISH, CONFIGURE = re.findall(r"```\w+\n(.*?)```", RECIPE, re.DOTALL)
AS_ROOT = [] if os.geteuid() == 0 else ["sudo", "env", f"PATH={os.environ['PATH']}"]
STUDENTS, PASSWORD = [f"student-{secrets.token_hex(4)}" for _ in range(2)], secrets.token_hex()
LESSONS = ["04_histograms.ipynb", "05_parzen_windows.ipynb"]


def shell(script, cwd=ROOT):
    subprocess.run([*AS_ROOT, "sh", "-ec", script], cwd=cwd, check=True)


def placed(block, place):
    return block.replace("/opt/", f"{place}/").replace("/srv/", f"{place}/")


@pytest.fixture
def place():
    """Not under tmp_path, which only its owner can enter."""
    with ExitStack() as undo:
        (folder := Path(tempfile.mkdtemp(prefix="hub-"))).chmod(0o755)
        undo.callback(shell, f"rm -rf {folder}")
        for name in STUDENTS:
            shell(f"useradd --create-home --home-dir {folder}/{name} {name}")
            undo.callback(shell, f"userdel --force {name}")
            shell(f"echo {name}:{PASSWORD} | chpasswd; chmod 755 {folder}/{name}")
        yield folder


@pytest.fixture
def hub(place):
    (place / "my-course").mkdir()
    for name in LESSONS:
        shutil.copy(ROOT / "notebooks" / name, place / "my-course")
    shell(placed(INSTALL, place))
    shell(placed(PUBLISH, place), cwd=place)
    port = free_port()
    (settings := place / "hub").mkdir(mode=0o700)
    (settings / "jupyterhub_config.py").write_text(
        f"c.JupyterHub.bind_url = 'http://127.0.0.1:{port}'\n"
        f"c.JupyterHub.hub_port = {free_port()}\n"
        f"c.ConfigurableHTTPProxy.api_url = 'http://127.0.0.1:{free_port()}'\n"
        f"c.Authenticator.allowed_users = {set(STUDENTS)}\n"
        f"c.Spawner.http_timeout = 180\n{placed(CONFIGURE, place)}"
        "c.Spawner.args += ['--LabApp.expose_app_in_browser=True', '--LabApp.news_url=None',\n"
        "  '--LabApp.extension_manager=readonly']\n"
    )
    with subprocess.Popen([*AS_ROOT, "jupyterhub"], cwd=settings) as running:
        try:
            while not listens(port):
                assert running.poll() is None
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            shell(f"kill {running.pid}")


def log_in(browser, hub, name):
    page = new_page(browser)
    while not page.goto(f"{hub}/hub/login").ok:  # the proxy answers before the hub does
        time.sleep(0.5)
    page.fill("[name=username]", name)
    page.fill("[name=password]", PASSWORD)
    page.keyboard.press("Enter")
    page.locator(".jp-DirListing-item", has_text=LESSONS[1]).dblclick()
    page.wait_for_selector("[data-serial]")
    wait_until_live(page)
    return page


def restart_server(page, hub):
    page.goto(f"{hub}/hub/home")
    page.click("#stop")
    expect(page.locator("#start")).to_have_text("Start My Server", timeout=90_000)
    page.click("#start")
    page.wait_for_selector(".jp-DirListing-item")


def text_of(page, name):
    script = """async (path) => JSON.stringify((await jupyterapp.serviceManager.contents
      .get(`density-course/${path}`)).content.cells.map((cell) => cell.source))"""
    return page.evaluate(script, name)


def test_two_students_get_an_update_keep_their_edits_and_cannot_see_each_other(hub, place):
    with chromium() as browser:
        writer, reader = (log_in(browser, hub, name) for name in STUDENTS)
        writer.evaluate(
            """jupyterapp.shell.currentWidget.model.sharedModel
              .insertCell(1, {cell_type: "code", source: "my_answer = 42"})"""
        )
        for page in [writer, reader]:
            command(page, "docmanager:save")
        assert str(place / "lecturekit") in in_kernel(reader, "lk.__file__")
        assert in_kernel(reader, "get_ipython().kernel.parent.transport") == "'ipc'"
        theirs = f"{place}/{STUDENTS[0]}/density-course/{LESSONS[1]}"
        for attempt in [f"open({theirs!r})", f"open('{place}/course/{LESSONS[1]}', 'a')"]:
            assert in_kernel(reader, attempt).startswith("PermissionError")
        reader.goto(f"{hub}/user/{STUDENTS[0]}/lab")
        expect(reader.get_by_text("403")).to_be_visible()

        add_cell(place / "my-course" / LESSONS[1], "print('a new', 'cell')", at=1)
        shell(placed(PUBLISH, place), cwd=place)
        for page in [writer, reader]:
            restart_server(page, hub)
        assert "my_answer = 42" in text_of(writer, LESSONS[1])
        assert "a new" in text_of(writer, "05_parzen_windows.new.ipynb")
        assert "my_answer" not in text_of(reader, LESSONS[1])
        reader.goto(f"{hub}/user/{STUDENTS[1]}/lab/tree/density-course/{LESSONS[1]}")
        expect(reader.get_by_text("a new cell")).to_be_visible(timeout=90_000)
        wait_until_live(reader)
