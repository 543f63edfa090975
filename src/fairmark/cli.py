"""The command line. Each module in `commands` is one command, named after it."""

import argparse
import importlib
import io
import os
import pkgutil
import sys
from pathlib import Path

from fairmark import __version__, commands
from fairmark.errors import StaffFault, UsageError


def build_parser(names: list[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="fairmark",
        description="Mark AI and machine-learning coursework. "
        "With a path as the first argument, the command is grade.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for name in names:
        module = importlib.import_module(f"{commands.__name__}.{name}")
        summary = (module.__doc__ or "").partition("\n")[0]
        command = subparsers.add_parser(name, help=summary, description=module.__doc__)
        module.add_arguments(command)
        command.add_argument(
            "--course", type=Path, metavar="DIR", help="default: the nearest folder with specs/"
        )
        command.add_argument(
            "--results", type=Path, metavar="DIR", help="default: results/ in the course"
        )
        command.set_defaults(run=module.run)
    return parser


def main() -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    words = sys.argv[1:] or ["--help"]
    if words[0] not in (*names, "-h", "--help", "--version"):
        words.insert(0, "grade")
    arguments = build_parser([words[0]] if words[0] in names else names).parse_args(words)
    try:
        return int(arguments.run(arguments))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (UsageError, StaffFault, OSError) as error:
        from fairmark.values.show import printable

        message = str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}."
        print(printable(message), file=sys.stderr)
        return 3 if isinstance(error, StaffFault) else 2
    except KeyboardInterrupt:
        return 130
