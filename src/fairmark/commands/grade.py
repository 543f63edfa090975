"""Mark a file, a student's folder or zip, a folder of students, or an LMS export."""

import argparse
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from fairmark.course import STAFF_FOLDERS, Course
from fairmark.errors import StaffFault, UsageError

if TYPE_CHECKING:
    from fairmark.sandbox.launcher import Launcher

MOST_FILES_OF_ONE = 100  # beyond this, a path is taken for a class until it has been looked at


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("path", type=Path, metavar="PATH")
    add("--spec", metavar="NAME", help="the assignment (default: recognised from the files)")
    add("--json", action="store_true", help="print one line of JSON for each result")
    add("--jobs", type=_count, metavar="N", help="worker processes (default: one for each core)")
    add("--fresh", action="store_true", help="reuse no earlier result")
    add("--only", action="append", default=[], metavar="CHECK", help="a check or question")
    add("--public", action="store_true", help="run and show only what students can")
    add("--student", metavar="ID", help="whose work this is, or whom to grade from a class")
    add("--roster", type=Path, metavar="FILE", help="a table of IDs, partners and extensions")
    add("--watch", action="store_true", help="grade again whenever a file is saved")
    add("--cluster", metavar="ADDRESS", help="grade on the workers of this Dask scheduler")
    add("--unconfined", action="store_true", help="for code that you trust")


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number, 1 or more")
    return int(text)


def run(arguments: argparse.Namespace) -> int:
    from fairmark.sandbox.launcher import Launcher

    course = Course.find(arguments.course, arguments.path)
    with Launcher() as launcher:
        if not arguments.cluster:
            _preload(launcher, arguments.path)  # first, so that its imports overlap our own

        if arguments.watch:
            _watch(arguments, course, launcher)

        from fairmark.cohort.command import grade

        return grade(arguments, course, launcher)


def _preload(launcher: "Launcher", path: Path) -> None:
    """Start on the libraries of what looks like one student's work. Workers load their own."""
    from fairmark.intake.files import Unreadable, gather, open_tree
    from fairmark.sandbox import libraries

    with suppress(Unreadable):
        tree = open_tree(path)
        code = [name for name in tree.names if name.lower().endswith((".py", ".ipynb"))]
        repeats = len({name.rpartition("/")[2] for name in code}) < len(code)
        if code and not repeats and len(tree.names) <= MOST_FILES_OF_ONE:
            launcher.preload(libraries.imported(gather(tree, {n: n for n in code}).values()))


def _watch(arguments: argparse.Namespace, course: Course, launcher: "Launcher") -> None:
    """Runs until it is interrupted."""
    from fairmark.cohort.command import grade
    from fairmark.cohort.watch import saves
    from fairmark.values.show import printable

    # Cached bytecode is checked only to the second, which two saves can share.
    sys.dont_write_bytecode = True
    places = [arguments.path, *(course.root / folder for folder in (*STAFF_FOLDERS, "handouts"))]
    places += [arguments.roster] * bool(arguments.roster)
    for _ in saves(places, ignored=course.results(arguments.results).resolve()):
        if sys.stdout.isatty() and not arguments.json:
            print("\x1b[H\x1b[2J", end="", flush=True)
        try:
            grade(arguments, course, launcher)
        except (UsageError, StaffFault, OSError) as error:
            if isinstance(error, BrokenPipeError):
                raise
            print(printable(str(error)), file=sys.stderr)
        sys.stdout.flush()
        print("Watching for changes. Press Ctrl-C to stop.", file=sys.stderr)
