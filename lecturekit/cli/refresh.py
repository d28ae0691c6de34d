"""Rerun lessons and store their outputs: python run.py refresh [NOTEBOOK ...]"""

import sys
from pathlib import Path

import nbformat

from .lessons import lessons_in, shipped_folder
from .running import run_notebook

if __name__ == "__main__":
    for path in [Path(name) for name in sys.argv[1:]] or lessons_in(shipped_folder()):
        before = path.read_bytes()
        nbformat.write(run_notebook(path)[0], path)
        print(path.name, "unchanged" if path.read_bytes() == before else "refreshed")
