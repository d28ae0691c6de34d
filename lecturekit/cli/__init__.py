"""The commands: start, present and export."""

import argparse
import sys
from pathlib import Path

from .lessons import DEFAULT_FOLDER


def main(arguments: list[str] | None = None) -> None:
    """Run the command in `arguments`, by default the process's own."""
    arguments = sys.argv[1:] if arguments is None else arguments
    # Everything from the first option that is not ours is Jupyter's: "--port 9000" is no FOLDER.
    ours = [word[:1] != "-" or word.partition("=")[0] in _OWN_OPTIONS for word in arguments]
    split = [*ours, False].index(False)
    parser = _parser()
    chosen, options = parser.parse_args(arguments[:split]), arguments[split:]
    if late := [word for word in options if word.partition("=")[0] in _OWN_OPTIONS[2:]]:
        parser.error(f"put {late[0]} before {options[0]}")
    try:
        if chosen.command == "start":
            from .start import start

            start(chosen.folder, chosen.source, chosen.restore, options)
        elif chosen.command == "present":
            from .present import present

            present(chosen.notebook, options)
        elif options:
            parser.error(f"export takes no options: {' '.join(options)}")
        else:
            from .export import export

            export(chosen.folder, chosen.lessons)
    except (ValueError, OSError) as error:
        sys.exit(f"lecturekit {chosen.command}: {error}")


_OWN_OPTIONS = ("-h", "--help", "--from", "--restore")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("lecturekit", description="A course on density estimation.")
    commands = parser.add_subparsers(dest="command", required=True)
    start = commands.add_parser(
        "start",
        help="copy the lessons into a folder and open them in JupyterLab",
        epilog="Options after these go to JupyterLab, such as --port 9000.",
    )
    start.add_argument("folder", nargs="?", type=Path, help=f"default: {DEFAULT_FOLDER}")
    start.add_argument(
        "--from",
        dest="source",
        metavar="COURSE",
        type=Path,
        help="an instructor's folder to copy and update from; its code will run as lessons open",
    )
    start.add_argument("--restore", action="store_true", help="copy again what you deleted")
    present = commands.add_parser(
        "present",
        help="open a lesson as live slides",
        epilog="Options after the notebook go to Voilà, such as --port 9000.",
    )
    present.add_argument("notebook", help="a path, or a lesson number such as 5")
    export = commands.add_parser("export", help="build a static site of the course")
    export.add_argument("folder", type=Path, help="only an earlier export in it is replaced")
    export.add_argument(
        "lessons", nargs="?", type=Path, help="a folder of notebooks; default: your own course"
    )
    return parser
