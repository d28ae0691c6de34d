"""Following the lessons' links, which decide what else of the author's folder is published."""

import os
import posixpath
import shutil
import sys
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import nbformat
from bs4 import BeautifulSoup
from nbconvert.preprocessors import ClearOutputPreprocessor

from ..running import read_notebook

REFERENCE_PAGES = ["glossary.md", "formulas.md"]


class Links:
    """`.pages` and `.files` give each published path its name in the site."""

    def __init__(self, source: Path, lessons: list[Path]) -> None:
        self.source, self.unread = source, list(lessons)
        self.pages = {lesson: f"{lesson.stem}.html" for lesson in lessons}
        self.files: dict[Path, str] = {}
        self._said: set[str] = set()
        for name in REFERENCE_PAGES:
            if (source / name).exists():
                self._follow(name, source / name, {})

    def names(self) -> list[str]:
        """Of all that was found so far."""
        return [*self.pages.values(), *self.files.values()]

    def rewrite(self, html: BeautifulSoup, page: Path, attachments: dict[str, dict]) -> None:
        """Point a page's addresses into the site. Where there is nothing, only the words stay."""
        for attribute in ["href", "src", "poster", "data"]:
            for tag in html.select(f"[{attribute}]"):
                address = str(tag[attribute]).strip()
                if (found := self._follow(address, page, attachments)) is None:
                    tag.insert(0, str(tag.get("alt", "")))
                    tag.unwrap()
                    continue
                tag[attribute] = found
                if tag.name == "a" and address.startswith("attachment:"):
                    tag["download"] = unquote(address.removeprefix("attachment:"))

    def copy_files(self, site: Path) -> None:
        """A notebook goes without its outputs, which may hold warnings and paths."""
        for path, name in self.files.items():
            (site / name).parent.mkdir(parents=True, exist_ok=True)
            if path.suffix == ".ipynb":
                notebook, _ = ClearOutputPreprocessor().preprocess(read_notebook(path), {})
                notebook.metadata.pop("widgets", None)
                nbformat.write(notebook, site / name)
            else:
                shutil.copyfile(path, site / name)

    def _follow(self, address: str, page: Path, attachments: dict[str, dict]) -> str | None:
        url = urlsplit(address)
        if url.scheme == "attachment":
            name = address.partition(":")[2]
            for kind, data in attachments.get(name, attachments.get(unquote(name), {})).items():
                return f"data:{kind};base64,{data}"
            return self._leave_out(page, address, "is not attached to its cell")
        on_disk = url.scheme == "file" or len(url.scheme) == 1  # or a drive's letter
        if not on_disk and (url.scheme or url.netloc or not url.path):
            return address
        path = Path(os.path.normpath(page.parent / unquote(url.path)))
        if path not in self.pages:
            inside = (form.is_relative_to(self.source) for form in [path, path.resolve()])
            if on_disk or not all(inside):
                return self._leave_out(page, address, f"is outside {self.source}")
            if not path.is_file():
                return self._leave_out(
                    page, address, "is a folder" if path.is_dir() else "is missing"
                )
            name = path.relative_to(self.source).as_posix()
            if path.suffix == ".md":
                self.pages[path] = (
                    f"{path.stem if name in REFERENCE_PAGES else 'files/' + name}.html"
                )
                self.unread.append(path)
            else:
                self.files[path] = f"files/{name}"
        here = posixpath.dirname(self.pages[page])
        there = posixpath.relpath(self.pages.get(path) or self.files[path], here or ".")
        return url._replace(path=quote(there)).geturl()

    def _leave_out(self, page: Path, address: str, reason: str) -> str | None:
        message = f"{page.relative_to(self.source)}: left out {unquote(address)}, which {reason}."
        if message not in self._said:
            print(message, file=sys.stderr)
        self._said.add(message)
        return None
