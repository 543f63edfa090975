"""Take submissions that were graded by mistake out of the export, the desk and the reports.

Nothing is deleted: grading one again brings it back, with its manual marks.
"""

import argparse

from fairmark.course import Course


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the assignment")
    parser.add_argument("submissions", nargs="+", metavar="SUBMISSION", help="as `grade` names it")


def run(arguments: argparse.Namespace) -> int:
    from fairmark.output.lists import print_lists
    from fairmark.store.database import Store
    from fairmark.store.results import Results

    course = Course.find(arguments.course)
    course.spec(arguments.name)
    with Store(course.results(arguments.results)) as store:
        Results(store, arguments.name).drop(arguments.submissions)
    print_lists({"Dropped, until graded again": arguments.submissions})
    return 0
