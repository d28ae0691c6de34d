"""`lecturekit present`: a lesson as live slides, served by Voilà."""

import threading
import webbrowser
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import voila.app
from voila.tornado.handler import TornadoVoilaHandler

from ..jupyter.deck import Deck
from ..jupyter.slides import images_route
from .lessons import find_lesson


class Voila(voila.app.Voila):
    """Voilà with a login for images, serving decks. It keeps the name, which its options go by."""

    def init_handlers(self) -> list[Any]:
        images = images_route(self.server_url, self.root_dir, self.voila_configuration)
        return [images] + [
            (address, Deck if handler is TornadoVoilaHandler else handler, *options)
            for address, handler, *options in super().init_handlers()
        ]

    def launch_browser(self) -> None:
        """With the token, in a private file: other users can read a browser's command line."""
        url = f"{self.connection_url}?{urlencode({'token': self.identity_provider.token})}"
        page = Path(self.connection_dir, "open.html")
        page.write_text(f'<meta http-equiv="refresh" content="0;url={escape(url)}">', "utf-8")
        try:
            browser = webbrowser.get(self.browser or None)
        except webbrowser.Error:
            return self.log.warning("Found no browser. Open the address above yourself.")
        threading.Thread(target=browser.open, args=[page.as_uri(), 2], daemon=True).start()


def present(name: str, options: list[str]) -> None:
    """Serve the notebook at a path, or the lesson with a number, until interrupted."""
    path = find_lesson(name)
    print(f"Presenting {path}", flush=True)
    # Voilà runs code for whoever connects, and by default asks for no token.
    arguments = [str(path), "--template=lecturekit", "--Voila.auto_token=True"]
    Voila.launch_instance(arguments + options)
