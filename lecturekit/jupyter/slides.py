"""Voilà without its two open doors: images that need no login, and links that run any notebook.

server_config.json switches Voilà's own server extension off, so a failure here leaves both shut.
"""

from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import AuthenticatedFileHandler, JupyterHandler
from jupyter_server.utils import url_path_join
from tornado import web
from voila import server_extension
from voila.configuration import VoilaConfiguration
from voila.paths import collect_template_paths
from voila.static_file_handler import AllowListFileHandler

from ..cli.lessons import cloned_folder
from .deck import Deck


def _refuse(handler: web.RequestHandler) -> None:
    handler.set_status(403)
    handler.finish("A link cannot run this notebook. For its slides, use: lecturekit present PATH")


class _Images(AuthenticatedFileHandler, AllowListFileHandler):
    """The kinds of file that Voilà serves, behind Jupyter's login."""


class _NoSlides(JupyterHandler):
    @web.authenticated
    def get(self, *_: str) -> None:
        _refuse(self)


class _OwnLessons(Deck):
    """Runs notebooks of one folder, which is as trusted as the package that came from it."""

    @web.authenticated
    async def get(self, path: str = "") -> None:
        folder = (Path(self.contents_manager.root_dir).resolve() / path).parent
        if folder == cloned_folder():
            await self.show(path)
        elif Path(path).suffix.lower() == ".ipynb":
            _refuse(self)
        else:
            self.redirect_to_file(path)  # an image on a slide


def images_route(base_url: str, root: str, settings: VoilaConfiguration) -> tuple[Any, ...]:
    """A handler to put before Voilà's own for the same address."""
    lists = {"allowlist": settings.file_allowlist, "denylist": settings.file_denylist}
    return url_path_join(base_url, "voila/files/(.*)"), _Images, {"path": root, **lists}


def serve_slides(server: Any) -> None:
    """Slides inside JupyterLab's server, where that shows the clone, as it does on Binder."""
    lessons, base = cloned_folder(), server.base_url
    if lessons is None or not lessons.is_relative_to(Path(server.root_dir).resolve()):
        return server.web_app.add_handlers(".*$", [(url_path_join(base, "voila/.*"), _NoSlides)])
    # A template is code too, and a link could name any folder as one.
    settings = VoilaConfiguration(
        parent=server, template="lecturekit", allow_template_override="NO"
    )
    paths = collect_template_paths(["voila", "nbconvert"], settings.template)
    options = {"config": server.config, "template_paths": paths, "voila_configuration": settings}
    render = url_path_join(base, "voila/render/(.*)"), _OwnLessons, options
    server.web_app.add_handlers(".*$", [images_route(base, server.root_dir, settings), render])
    server_extension._load_jupyter_server_extension(server)  # the first handler added wins
