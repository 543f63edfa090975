"""Mark a file, a student's folder or zip, a folder of students, or an LMS export."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH")
    parser.add_argument("--spec", metavar="NAME", help="default: recognised from the files")
    parser.add_argument(
        "--json", action="store_true", help="print one line of JSON for each result"
    )
    parser.add_argument(
        "--only", action="append", default=[], metavar="CHECK", help="a check or question"
    )
    parser.add_argument("--public", action="store_true", help="run and show only what students can")
    parser.add_argument("--unconfined", action="store_true", help="for code that you trust")


def run(arguments: argparse.Namespace) -> int:
    from fairmark.course import Course
    from fairmark.intake.files import read_submission
    from fairmark.sandbox import libraries
    from fairmark.sandbox.launcher import Launcher

    course = Course.find(arguments.course, arguments.path)
    submission = read_submission(arguments.path)
    with Launcher() as launcher:
        # First, so that the template's imports overlap our own.
        code = [c for name, c in submission.files.items() if name.endswith((".py", ".ipynb"))]
        launcher.preload(libraries.imported(code))

        import json

        from fairmark.errors import UsageError
        from fairmark.grading.grader import Grader
        from fairmark.grading.options import Options
        from fairmark.intake.match import recognise
        from fairmark.rubric.assignment import Assignment
        from fairmark.rubric.recognition import wanted_files

        names = (
            [arguments.spec]
            if arguments.spec
            else recognise(submission.files, wanted_files(course))
        )
        if not names:
            raise UsageError(
                f"No rubric asks for the files in {arguments.path}. Choose with --spec."
            )
        options = Options(
            trusted=arguments.unconfined,
            private=(arguments.path,),
            cache=course.results(arguments.results),
            runs="public" if arguments.public else "all",
        )
        has_error = False
        for name in names:
            assignment = Assignment.load(course, name)
            with Grader(assignment, launcher, options) as grader:
                result = grader.grade(submission, only=arguments.only).result
            has_error |= result.has_error
            if arguments.json:
                print(json.dumps(result.as_json()))
            else:
                from fairmark.output.terminal import print_result

                print_result(result, assignment.rubric.title, for_staff=not arguments.public)
    return 3 if has_error else 0
