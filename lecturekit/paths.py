"""Writing files without losing anybody's work."""

import uuid
from collections.abc import Callable
from itertools import chain, count
from pathlib import Path


def unused_path(wanted: Path, or_if: Callable[[Path], bool] = lambda _: False) -> Path:
    """The first of name, name-2, name-3, ... that is free, or whose file `or_if` accepts."""
    numbered = (wanted.with_stem(f"{wanted.stem}-{number}") for number in count(2))
    return next(path for path in chain([wanted], numbered) if not path.exists() or or_if(path))


def write_whole(path: Path, content: bytes) -> None:
    """All or nothing: half a lesson would count as edited and never be mended."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")  # another start may be at work too
    partial.write_bytes(content)
    partial.replace(path)
