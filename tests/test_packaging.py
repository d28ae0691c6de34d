"""The wheel, the conda environment and Binder's view of the repository."""

import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent
NEEDED = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]


def python(*arguments, cwd=ROOT):
    done = subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_wheel_built_from_the_sdist_works_outside_the_checkout(tmp_path):
    python("-m", "build", "--no-isolation", "--outdir", tmp_path)
    wheel = zipfile.ZipFile(next(tmp_path.glob("*.whl")))
    wheel.extractall(tmp_path)
    for name in ["voila_lecturekit.json", "lecturekit/slides.js", "lecturekit/entry.js"]:
        assert any(entry.endswith(name) for entry in wheel.namelist())
    metadata = next(tmp_path.glob("*.dist-info/METADATA")).read_text(encoding="utf-8")
    assert re.search("License-Expression: MIT AND CC0-1.0 AND CC-BY-4.0 AND .GPL", metadata)
    assert "License-File: lecturekit/data/SOURCES.md" in metadata
    script = (
        "import lecturekit as lk, pathlib; from lecturekit.cli import copying, lessons;"
        "copying.copy_lessons(lessons.shipped_folder(), pathlib.Path('course'));"
        "lk.workbench(lk.data.path('penguins')); print(lessons.shipped_folder())"
    )
    assert Path(python("-c", script, cwd=tmp_path).strip()).is_relative_to(tmp_path)
    copied, ours = (
        {p.name for p in f.glob("*.ipynb")} for f in [tmp_path / "course", ROOT / "notebooks"]
    )
    assert copied == ours


def packages_in(environment):
    *from_conda, from_pip = yaml.safe_load((ROOT / environment).read_bytes())["dependencies"]
    return [name.replace("-base", "") for name in from_conda + from_pip["pip"]]


def test_the_conda_environment_has_the_packages_dependencies():
    assert set(NEEDED) <= set(packages_in("environment.yml"))


def test_binder_pins_a_version_of_each_dependency_within_its_bounds():
    pins = dict(re.split("==?", name) for name in packages_in("binder/environment.yml")[2:])
    for needed in map(Requirement, NEEDED):
        assert pins[needed.name] in needed.specifier, needed
    # The versions that repo2docker starts from stall, and draw on other threads.
    bounds = {needed.name: needed.specifier for needed in map(Requirement, NEEDED)}
    assert "7.0.1" not in bounds["ipykernel"] and "4.6.4" not in bounds["jupyterlab"]


def test_nbval_needs_no_other_pytest_plugin():
    listed = python("-m", "pytest", "-p", "no:xdist", "--nbval", "--co", "-q", "notebooks")
    assert "05_parzen_windows.ipynb::Cell" in listed


@pytest.mark.skipif(sys.platform == "win32", reason="repo2docker builds on Linux")
def test_repo2docker_finds_the_binder_files():
    dockerfile = python(
        "-m", "repo2docker", "--no-build", "--user-id=1000", "--user-name=jovyan", "."
    )
    for name in ["environment.yml", "postBuild", "start"]:
        assert f"binder/{name}" in dockerfile


def test_theory_needs_no_import_of_its_own():
    script = "import lecturekit as lk; print(lk.theory.smoothing.best_h(lk.Gaussian(0, 1), 100))"
    assert python("-c", script).startswith("0.445")
