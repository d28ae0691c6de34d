"""What a server with the course installed gives away: no file without a login, no run by a link."""

import base64
import http.client
import shutil
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
import pytest
from browsing import serving, write_notebook

ROOT = Path(__file__).parent.parent
PICTURE = (ROOT / "docs/explorers.png").read_bytes()
SIGN_OF_A_RUN = "open('ran', 'w').close()"


def fetch(server, path, token=False):
    connection = http.client.HTTPConnection(urlsplit(server[0]).netloc, timeout=120)
    connection.request(
        "GET", path, headers={"Authorization": f"token {server[1]}"} if token else {}
    )
    response = connection.getresponse()
    return response.status, response.read()


@pytest.mark.parametrize(
    "command",
    [
        ["lecturekit", "start", "."],
        ["jupyterlab"],
        ["jupyterlab", "--ServerApp.jpserver_extensions=voila.server_extension=True"],
    ],
    ids=["start", "plain", "with Voilà switched on"],
)
def test_a_students_server_shows_no_image_and_runs_no_notebook(command, tmp_path):
    (tmp_path / "figure.png").write_bytes(PICTURE)
    (tmp_path / "notebooks").mkdir()
    shutil.copy(ROOT / "notebooks/00_start_here.ipynb", tmp_path / "notebooks")
    write_notebook(tmp_path / "theirs.ipynb", SIGN_OF_A_RUN)
    with serving(*command, cwd=tmp_path) as server:
        assert fetch(server, "/voila/files/figure.png")[0] == 302
        for name in ["theirs.ipynb", "notebooks/00_start_here.ipynb"]:
            status, page = fetch(server, f"/voila/render/{name}", token=True)
            assert status == 403 and b"lecturekit present" in page
        assert fetch(server, "/api/kernels", token=True) == (200, b"[]")
    assert not (tmp_path / "ran").exists()


def test_present_serves_images_after_a_login_and_never_other_files(tmp_path):
    (tmp_path / "figure.png").write_bytes(PICTURE)
    write_notebook(tmp_path / "talk.ipynb", SIGN_OF_A_RUN)
    with serving("lecturekit", "present", "talk.ipynb", cwd=tmp_path) as server:
        assert [fetch(server, path)[0] for path in ["/", "/voila/files/figure.png"]] == [302, 302]
        assert fetch(server, "/voila/files/figure.png", token=True) == (200, PICTURE)
        assert fetch(server, "/voila/files/talk.ipynb", token=True)[0] == 403
    assert not (tmp_path / "ran").exists()


def test_in_the_clone_as_on_binder_a_link_runs_only_the_lessons():
    with (
        tempfile.TemporaryDirectory(prefix="pulled-", dir=ROOT) as folder,
        serving("jupyterlab", cwd=ROOT) as server,
    ):
        write_notebook(Path(folder, "theirs.ipynb"), SIGN_OF_A_RUN)
        for prefix in ["", "notebooks/../", "notebooks%2F..%2F"]:
            for ending in ["ipynb", "IPYNB", "ipynb/"]:
                path = f"/voila/render/{prefix}{Path(folder).name}/theirs.{ending}"
                assert fetch(server, path, token=True)[0] == 403, path
        assert not Path(folder, "ran").exists()
        assert fetch(server, "/voila/files/docs/explorers.png")[0] == 302
        assert fetch(server, "/voila/files/docs/explorers.png", token=True) == (200, PICTURE)
        assert fetch(server, "/voila/render/docs/explorers.png", token=True)[0] == 302


def test_on_binder_a_slide_has_its_image_and_a_page_that_never_connects_keeps_no_kernel(tmp_path):
    (tmp_path / "figure.png").write_bytes(PICTURE)
    cells = [nbformat.v4.new_markdown_cell("![A figure](figure.png)")]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "mine.ipynb")
    (tmp_path / "as_clone.py").write_text(
        "c.LabApp.extension_manager = 'readonly'\n"
        "import pathlib\nfrom lecturekit.jupyter import deck, slides\n"
        "slides.cloned_folder, deck.PATIENCE = pathlib.Path().resolve, 0.5\n"
    )
    options = ["--allow-root", f"--config={tmp_path / 'as_clone.py'}"]
    with serving("jupyterlab", *options, cwd=tmp_path) as server:
        assert base64.b64encode(PICTURE) in fetch(server, "/voila/render/mine.ipynb", True)[1]
        deadline = time.monotonic() + 60
        while fetch(server, "/api/kernels", token=True) != (200, b"[]"):
            assert time.monotonic() < deadline
            time.sleep(0.1)
