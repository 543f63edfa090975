"""The public checks, as a student runs them from the handout."""

import argparse
import io
import sys
from dataclasses import replace
from pathlib import Path

from fairmark.course import Course
from fairmark.errors import StaffFault, UsageError
from fairmark.grading.grader import ONLY_PUBLIC, Grader
from fairmark.grading.options import Options
from fairmark.grading.reference import NOT_RECORDED
from fairmark.intake.files import gather, open_tree
from fairmark.intake.submission import Person, Submission
from fairmark.marks.result import CheckResult
from fairmark.rubric.assignment import Assignment
from fairmark.sandbox.launcher import Launcher
from fairmark.ship.plan import Plan, RecordedMistakes
from fairmark.ship.results import Entry, entries_for
from fairmark.ship.views import print_results
from fairmark.values.show import printable


def main(unpacked: str, beside: str, words: list[str]) -> int:
    """Exits 1 if a public case failed."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser("python check.pyz", description="Run the public checks.")
    parser.add_argument("path", nargs="?", default=beside, help="default: the folder this is in")
    parser.add_argument(
        "--only", action="append", default=[], metavar="CHECK", help="a check or question"
    )
    parser.add_argument("--id", default="", help="your student ID, for personal parameters")
    arguments = parser.parse_args(words)
    try:
        with Launcher() as launcher:
            results = practise(
                Path(unpacked), Path(arguments.path), launcher, arguments.only, arguments.id
            )
    except (UsageError, StaffFault, OSError) as error:
        print(printable(str(error)), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    print_results(results)
    return int(any(test.get("status") == "failed" for test in results["tests"]))


def practise(
    unpacked: Path, path: Path, launcher: Launcher, only: list[str], student_id: str = ""
) -> Entry:
    """What Gradescope would show at once, in the form of its results."""
    plan = Plan.model_validate_json((unpacked / "plan.json").read_bytes())
    assignment = Assignment.load(Course(unpacked / "course"), plan.name)
    given = {*assignment.provided, "check.pyz"} - set(assignment.rubric.submit)
    tree = open_tree(path)
    files = gather(tree, {name: name for name in tree.names if name not in given})
    options = Options(trusted=True, runs="public", recordings=plan.replies, replay_only=True)
    with Grader(assignment, launcher, options) as grader:
        grader.mistakes = RecordedMistakes(grader.bench, plan.diagnoses)
        work = Submission("you", files, (Person("", student_id),))
        result = grader.grade(work, only=only).result
    checks = [
        replace(check, hidden=check.hidden or check.id in plan.in_part)
        for check in result.checks
        if check.id in plan.checks
    ]
    missed = [check.id for check in checks if _asked_the_reference(check)]
    checks = [check for check in checks if check.id not in missed]
    entries = entries_for(assignment.rubric, checks)
    withheld = [c.id for c in result.checks if c.id in (*plan.withheld, *missed)]
    lost = [c.id for c in checks if any(o.credit < 1 for o in c.public_outcomes)]
    lines = [note for note in result.notes if note != ONLY_PUBLIC]
    if helped := [id_ for id_ in lost if id_ in plan.follow_through]:
        lines.append(f"Follow-through marks are tried on submission, for {', '.join(helped)}.")
    if withheld:
        lines.append(f"These run on submission only: {', '.join(withheld)}.")
    if withheld or any(check.hidden for check in checks):
        lines.append(ONLY_PUBLIC)
    tests = [entry for entry in entries if entry["visibility"] == "visible"]
    return {"output": "\n".join(lines), "tests": tests}


def _asked_the_reference(check: CheckResult) -> bool:
    return any(NOT_RECORDED in outcome.detail for outcome in check.public_outcomes)
