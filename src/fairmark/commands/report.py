"""Write static HTML: a report on the class, and a page to hand back to each student."""

import argparse
from pathlib import Path

from fairmark.course import Course


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the assignment")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="DIR", help="default: NAME-report/ in the results"
    )


def run(arguments: argparse.Namespace) -> int:
    from fairmark.output.destination import refuse_course_folders
    from fairmark.output.lists import print_lists
    from fairmark.report.site import write_report
    from fairmark.rubric.assignment import Assignment
    from fairmark.store.database import Store
    from fairmark.values.show import counted

    course = Course.find(arguments.course)
    assignment, results = Assignment.load(course, arguments.name), course.results(arguments.results)
    folder = arguments.output or results / f"{assignment.name}-report"
    refuse_course_folders(course, folder)
    with Store(results) as store:
        written = write_report(assignment, store, folder)
    count = len(written.students)
    doubts = [
        f"{doubt.check}: {len(doubt.students)} of {count} gave {doubt.outcomes[0].answer}"
        for doubt in written.doubts
    ]
    lines = [
        f"For staff, with {counted(len(written.pairs), 'similar pair')}: {folder / 'index.html'}",
        f"To hand back: {counted(count, 'page')} in {folder / 'students'}",
    ]
    if waiting := sum(not student.settled for student in written.students.values()):
        lines.append(f"Not final: {waiting:,} of these. `fairmark desk` shows what they await.")
    if any(student.outdated for student in written.students.values()):
        lines.append("The assignment's files have changed. Grade the class again, and then report.")
    print_lists({"The rubric may be wrong, as most of the class agrees": doubts}, "\n".join(lines))
    return 0
