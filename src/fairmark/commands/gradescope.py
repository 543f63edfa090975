"""Build the autograder zip to upload to Gradescope."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fairmark.rubric.model import Rubric


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="default: NAME-gradescope.zip in results/"
    )


def run(arguments: argparse.Namespace) -> int:
    from fairmark.course import Course
    from fairmark.output.destination import write_whole
    from fairmark.rubric.assignment import Assignment
    from fairmark.ship.archive import check_destination
    from fairmark.ship.bundle import build_bundle
    from fairmark.ship.settings import misfits
    from fairmark.values.show import printable

    course, name = Course.find(arguments.course), arguments.name
    if arguments.output:
        check_destination(course, arguments.output)
    assignment = Assignment.load(course, name)
    path = arguments.output or course.results(arguments.results) / f"{name}-gradescope.zip"
    write_whole(path, build_bundle(assignment))
    lines = [f"Wrote {path}", "It holds the solution: upload it, and give it to no student.", ""]
    lines += _to_set_up(assignment.rubric)
    lines += [f"\nWarning: {misfit}" for misfit in misfits(assignment.rubric)]
    print(printable("\n".join(lines)))
    return 0


def _to_set_up(rubric: "Rubric") -> list[str]:
    from fairmark.checks.verbs.manual import Manual
    from fairmark.marks.result import rounded

    settings = rubric.gradescope
    manual = {id_: check for id_, check in rubric.checks.items() if isinstance(check, Manual)}
    automatic = rubric.total - sum(check.points for check in manual.values() if not check.bonus)
    lines = [
        "On Gradescope, set:",
        f"  Autograder points: {rounded(automatic)}",
        f"  Container: {settings.cpus:g} CPU, {settings.memory / 2**30:.3g} GB",
        f"  Timeout: {settings.timeout / 60:g} minutes",
    ]
    lines += ["  Enable the leaderboard"] * bool(settings.leaderboard)
    lines += ["  Enable manual grading, and create these questions:"] * bool(manual)
    for id_, check in manual.items():
        worth = f"{rounded(check.points)}{', bonus' * check.bonus}"
        lines.append(f"    {id_} ({worth}): {' '.join(check.manual.split())}")
        lines += [f"      {rounded(points):+} {item}" for item, points in check.items.items()]
    return lines
