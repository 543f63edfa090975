"""Run a Gradescope bundle here on one submission, and show the student's view and the staff's."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bundle", metavar="BUNDLE", help="the zip, or an assignment's name")
    parser.add_argument("path", type=Path, metavar="PATH", help="a student's file, folder or zip")
    parser.add_argument(
        "--metadata", type=Path, metavar="FILE", help="a submission_metadata.json; default: on time"
    )
    parser.add_argument("--json", action="store_true", help="print results.json instead")
    parser.add_argument("--unconfined", action="store_true", help="for code that you trust")


def run(arguments: argparse.Namespace) -> int:
    import json

    from fairmark.course import Course
    from fairmark.rubric.assignment import Assignment
    from fairmark.ship.bundle import build_bundle
    from fairmark.ship.rehearsal import print_views, rehearse

    if arguments.bundle.lower().endswith(".zip") or Path(arguments.bundle).is_file():
        bundle = Path(arguments.bundle).read_bytes()
    else:
        course = Course.find(arguments.course, arguments.path)
        bundle = build_bundle(Assignment.load(course, arguments.bundle))
    rehearsal = rehearse(bundle, arguments.path, arguments.metadata, arguments.unconfined)
    if arguments.json:
        print(json.dumps(rehearsal.results))
    else:
        print_views(rehearsal)
    return 3 if rehearsal.has_error else 0
