"""Release and mark the problem sets. docs/homework.md has the recipe."""

import argparse
import os
import re
import sys
import sysconfig
import warnings
from pathlib import Path

from . import classroom


def formgrader(folder: Path, options: list[str]) -> None:
    from jupyter_server.serverapp import ServerApp

    classroom.require_class(folder)
    os.chdir(folder)  # where nbgrader looks for its settings
    ServerApp.launch_instance(
        ["--ServerApp.default_url=/formgrader/gradebook", "--ServerApp.open_browser=True", *options]
    )


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python run.py homework", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)

    def add(name: str, purpose: str, one_set: bool = False) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=purpose, description=purpose)
        command.add_argument("folder", type=lambda text: Path(text).resolve(), help="the class's")
        if one_set:
            command.add_argument("name", metavar="set", help="such as set1")
        return command

    release = add("release", "make the students' notebooks")
    release.add_argument("sets", nargs="*", help="by default, all")
    release.add_argument("--seed", type=int, help="sets the class's numbers; by default, random")
    release.add_argument("--lessons", type=int, nargs="+", help="keep the problems on only these")
    collect = add("collect", "take in the submissions", one_set=True)
    collect.add_argument("download", type=Path, help="a folder or zip: a file or folder a student")
    collect.add_argument("--id", dest="pattern", default=".+", help="a regex for the ID in a name")
    marking = add("autograde", "run the submissions and mark their code", one_set=True)
    marking.add_argument("--again", action="store_true", help="also those that are done")
    add("formgrader", "mark the written problems in a browser; takes Jupyter's options")
    add("feedback", "write a page for each fully marked submission", one_set=True)
    add("export", "write marks.csv")

    known, options = parser.parse_known_args(argv)
    arguments = vars(known)
    command = arguments.pop("command")
    # nbgrader runs `alembic` by name, also where the environment has not been activated.
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    warnings.filterwarnings("ignore", "Object of type .* not in session")  # nbgrader adds it next
    try:
        if command == "formgrader":
            formgrader(known.folder, options)
        elif options:
            parser.error(f"unrecognized arguments: {' '.join(options)}")
        else:
            getattr(classroom, command)(**arguments)
    except (ValueError, re.error, classroom.NbGraderException) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
