"""Write the marks as CSV by question, or into your LMS's own grade sheet.

Work that is pending, in error or stale gets no mark, and is listed.
"""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from fairmark.course import Course
from fairmark.errors import UsageError

if TYPE_CHECKING:
    from fairmark.lms.roster import Roster


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the assignment")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="where to write; a grade sheet that is already there is filled in "
        "(default: standard output, or beside --sheet)",
    )
    parser.add_argument(
        "--sheet", type=Path, metavar="FILE", help="a Canvas, Moodle, Blackboard or D2L grade sheet"
    )
    parser.add_argument("--column", metavar="TITLE", help="the sheet's column to fill")
    parser.add_argument(
        "--scale", action="store_true", help="convert marks to the column's own maximum"
    )


def run(arguments: argparse.Namespace) -> int:
    from fairmark.lms.sheet import choose_column, fill
    from fairmark.lms.totals import Total, by_question
    from fairmark.output.destination import refuse_course_folders, write_whole
    from fairmark.output.lists import print_lists
    from fairmark.rubric.assignment import Assignment
    from fairmark.store.current import current_marks
    from fairmark.store.database import Store
    from fairmark.store.staff_files import staff_files

    course, name, output = Course.find(arguments.course), arguments.name, arguments.output
    if output:
        refuse_course_folders(course, output)
    files = staff_files(course, name)
    with Store(course.results(arguments.results)) as store:
        totals = [Total.of(marks) for marks in current_marks(store, name, staff_files=files)]
    if not totals:
        raise UsageError(f"Nothing has been graded for {name}. Run `fairmark grade PATH` first.")

    if sheet := _sheet(arguments):
        titles = (name, Assignment.load(course, name).rubric.title)
        column = choose_column(sheet, arguments.column, titles)
        filled = fill(sheet, column, totals, arguments.scale)
        output = output or sheet.path.with_stem(f"{sheet.path.stem}-marked")
        write_whole(output, filled.content)
        lists = filled.remarks
        outcome = f'{output}: {filled.count} of {len(sheet.students)} marks are in "{column.title}"'
        outcome += f", ready for {sheet.layout.system}." if filled.count else "."
    else:
        if output:
            write_whole(output, by_question(totals).encode("utf-8-sig"))  # Excel needs the mark
        else:
            sys.stdout.write(by_question(totals))
        waiting = [(one.submission, one.status) for one in totals if one.score is None]
        lists = {"Left blank: not final": list(waiting)}
        outcome = f"{len(totals) - len(waiting)} of {len(totals)} submissions have a final mark."
    lists["Flags that nobody has reviewed"] = [
        (total.submission, flag) for total in totals for flag in total.flags
    ]
    if any("pending" in total.waiting for total in totals):
        outcome += " Mark what is pending with `fairmark desk`."
    if any("stale" in total.waiting for total in totals):
        outcome += " Stale marks need a regrade, or else confirming in the desk's queue."
    print_lists(lists, outcome, everyone=len(totals))
    return 0


def _sheet(arguments: argparse.Namespace) -> "Roster | None":
    from fairmark.lms.roster import read_roster

    if arguments.sheet:
        return read_roster(arguments.sheet)
    output = arguments.output
    if output and output.is_file():
        content = output.read_bytes()
        if content and b"late_penalty" not in content:  # only an earlier export is ours to replace
            if not (sheet := read_roster(output)).layout.system:
                raise UsageError(f"{output} exists, and is not a grade sheet. Choose another name.")
            return sheet
    if arguments.column or arguments.scale:
        raise UsageError("--column and --scale are for a grade sheet. Name one with --sheet.")
    return None
