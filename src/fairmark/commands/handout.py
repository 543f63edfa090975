"""Build the students' zip: the brief, provided files, starter and public checks."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="default: NAME-handout.zip in results/"
    )


def run(arguments: argparse.Namespace) -> int:
    from fairmark.course import Course
    from fairmark.output.destination import write_whole
    from fairmark.rubric.assignment import Assignment
    from fairmark.sandbox.launcher import Launcher
    from fairmark.ship.archive import check_destination
    from fairmark.ship.handout import CHECKER, build_handout
    from fairmark.values.show import counted, printable

    course = Course.find(arguments.course)
    if arguments.output:
        check_destination(course, arguments.output)
    assignment = Assignment.load(course, arguments.name)
    with Launcher() as launcher:
        handout = build_handout(assignment, launcher)
    path = arguments.output or course.results(arguments.results) / f"{assignment.name}-handout.zip"
    write_whole(path, handout.content)
    lines = [f"Wrote {path}"]
    if handout.starters:
        lines.append(f"Starter: {', '.join(handout.starters)}")
    else:
        lines.append("It has no starter, because the reference has no solution markers.")
    if handout.checks:
        lines.append(f"Students run {counted(len(handout.checks), 'check')}: python {CHECKER}")
    lines += ["On submission only:"] * bool(handout.withheld)
    for reason in dict.fromkeys(handout.withheld.values()):
        ids = [id_ for id_, why in handout.withheld.items() if why == reason]
        lines.append(f"  {', '.join(ids)}: {reason}")
    print(printable("\n".join(lines)))
    return 0
