"""Test a rubric before students do. Exits 1 when it finds a fault."""

import argparse
import sys

TESTS = ("reference", "samples", "unfinished", "cheats", "mutation", "luck", "time", "leaks")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="default: every assignment")
    parser.add_argument("--thorough", action="store_true", help="every mutant, and 200 seeds")
    parser.add_argument(
        "--only", action="append", default=[], choices=TESTS, help="run just this test; repeatable"
    )


def run(arguments: argparse.Namespace) -> int:
    from fairmark.course import Course
    from fairmark.errors import UsageError
    from fairmark.rubric.assignment import Assignment
    from fairmark.sandbox.launcher import Launcher
    from fairmark.values.show import printable
    from fairmark.verify.report import findings, print_report

    course = Course.find(arguments.course)
    if not (names := [arguments.name] if arguments.name else list(course.specs())):
        raise UsageError("specs/ has no rubric. Start one with `fairmark new NAME`.")
    status = 0
    with Launcher() as launcher:
        for name in names:
            try:
                assignment = Assignment.load(course, name)
            except UsageError as problems:
                print(printable(str(problems)), file=sys.stderr)
                status = 2
                continue
            if print_report(
                name, findings(assignment, launcher, arguments.only, arguments.thorough)
            ):
                status = max(status, 1)
    return status
