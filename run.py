"""Run the course from a clone. It needs only Python 3.11+, and sets up .venv by itself.

python run.py start [FOLDER]          open the lessons in JupyterLab
python run.py present LESSON          show a lesson as live slides
python run.py export FOLDER           build the static site
python run.py homework STEP ...       release and mark the problem sets
python run.py test [pytest options]   run the tests and every notebook
python run.py test-more               try Firefox, WebKit and a real JupyterHub
python run.py lint                    ruff and mypy
python run.py refresh [NOTEBOOK ...]  rerun lessons and store their outputs
python run.py bench [NAME ...]        run the benchmarks
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# Each command's extra from pyproject.toml, and the modules that it runs.
COMMANDS = {
    "start": ("", [["lecturekit", "start"]]),
    "present": ("", [["lecturekit", "present"]]),
    "export": ("site", [["lecturekit", "export"]]),
    "homework": ("homework", [["homework"]]),
    "test": ("test", [["pytest", "-n", "2", "--dist", "loadscope", "--no-loadscope-reorder"]]),
    "test-more": ("more", [["pytest", "tests/more"]]),
    "lint": ("test", [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"]]),
    "refresh": ("", [["lecturekit.cli.refresh"]]),
    "bench": ("bench", [["benchmarks"]]),
}


def set_up(extra: str) -> None:
    """Install the package, unless nothing that an installation copies has changed."""
    jupyter = ROOT / "lecturekit/jupyter"
    shared = [path for part in ["*.json", "lab/*", "template/*"] for path in jupyter.glob(part)]
    copied = sorted([ROOT / "pyproject.toml", *shared])
    state = hashlib.sha256(b"".join([bytes(ROOT), *map(Path.read_bytes, copied)])).hexdigest()
    stamp = ENVIRONMENT / f"installed-{extra or 'course'}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == state:
        return
    print(f"Installing into {ENVIRONMENT}. The first time takes a few minutes.", flush=True)
    if not any(ENVIRONMENT.glob("installed-*")) or not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    package = f".[{extra}]" if extra else "."
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "-e", package], cwd=ROOT):
        sys.exit("The installation failed; pip's message is above. Run this again to retry.")
    stamp.write_text(state)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"The course needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if len(sys.argv) < 2 or sys.argv[1] not in COMMANDS:
        sys.exit(__doc__)
    extra, steps = COMMANDS[sys.argv[1]]
    set_up(extra)
    os.environ["PATH"] = f"{PYTHON.parent}{os.pathsep}{os.environ['PATH']}"
    if sys.argv[1] == "test":  # two workers' numerical threads would only wait for each other
        os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    if sys.argv[1] != "homework":  # once installed, nbgrader adds itself to every Jupyter server
        paths = [str(ROOT / "homework/nbgrader_off"), os.environ.get("JUPYTER_CONFIG_PATH")]
        os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))
    for step in steps:
        folder = None if step[0] in ["lecturekit", "homework"] else ROOT
        with subprocess.Popen([PYTHON, "-m", *step, *sys.argv[2:]], cwd=folder) as child:
            signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is the child's to answer
            signal.signal(signal.SIGTERM, lambda *_: child.terminate())
        if child.returncode:
            sys.exit(child.returncode)


if __name__ == "__main__":
    main()
