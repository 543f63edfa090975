"""Start an assignment that already grades, making the course folders if needed."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME")
    parser.add_argument(
        "--from",
        dest="solution",
        type=Path,
        metavar="FILE",
        help="draft the rubric from the functions of this Python solution",
    )


def run(arguments: argparse.Namespace) -> int:
    from fairmark.course import Course
    from fairmark.errors import UsageError
    from fairmark.scaffold.files import start_assignment
    from fairmark.values.show import printable

    try:
        course = Course.find(arguments.course)
    except UsageError:
        course = Course((arguments.course or Path.cwd()).resolve())
    written, notes = start_assignment(course, arguments.name, arguments.solution)
    lines = [f"In {course.root}:", *(f"  {name}" for name in written), *notes]
    lines.append(f"Edit specs/{arguments.name}.yaml, and test it: fairmark verify {arguments.name}")
    print(printable("\n".join(lines)))
    return 0
