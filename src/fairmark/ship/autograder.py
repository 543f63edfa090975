"""One run of the bundle: a submission and its metadata in, results.json and staff's view out."""

import json
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from pydantic import ValidationError

from fairmark.course import Course
from fairmark.errors import StaffFault, UsageError
from fairmark.grading.grader import Grader
from fairmark.grading.options import Options
from fairmark.grading.parameters import stated_id
from fairmark.grading.samples import surprises
from fairmark.intake.files import read_submission
from fairmark.intake.submission import Submission
from fairmark.marks.late import lateness, penalty
from fairmark.marks.result import Result, rounded
from fairmark.output.destination import write_whole
from fairmark.output.terminal import print_result
from fairmark.rubric.assignment import Assignment
from fairmark.rubric.model import Rubric
from fairmark.rubric.starter import arranged
from fairmark.sandbox.launcher import Launcher
from fairmark.ship.metadata import Metadata, refusal
from fairmark.ship.results import NEEDS_STAFF, Entry, entry, results_for, unfinished
from fairmark.ship.settings import GRADING_SHARE, within_container
from fairmark.values.show import printable
from fairmark.values.text import decode

MAX_PASSES = 4


@dataclass(frozen=True)
class Layout:
    root: Path  # /autograder
    submission: Path
    trusted: bool = False

    @property
    def results(self) -> Path:
        return self.root / "results" / "results.json"

    @property
    def metadata(self) -> Path:
        return self.root / "submission_metadata.json"

    def assignment(self) -> Assignment:
        course = Course(self.root / "source" / "course")
        return within_container(Assignment.load(course, *course.specs()))

    def options(self) -> Options:
        source = self.root / "source"
        private = (source, self.results.parent, self.results, self.metadata, self.submission)
        return Options(trusted=self.trusted, private=private, cache=source / "cache")


def autograde(layout: Layout, launcher: Launcher, timeout: float, started: float) -> None:
    """Each time more is known the results are written again, in case this process is killed."""
    assignment, metadata = layout.assignment(), _read_metadata(layout.metadata)
    rubric, limit = assignment.rubric, assignment.rubric.gradescope.attempts

    def write(results: Entry, is_free: bool) -> None:
        results["extra_data"] = metadata.extra_data(is_free)
        write_whole(layout.results, json.dumps(results, allow_nan=False).encode())

    write(unfinished(), is_free=True)
    if limit and (kept := refusal(metadata, limit)):
        write(kept, is_free=True)
        print(kept["output"])
        return
    submission = _submission(layout.submission, assignment, metadata)
    allowed = timeout * GRADING_SHARE
    with Grader(assignment, launcher, layout.options()) as grader:
        for result in _passes(grader, submission, started + allowed):
            results = results_for(rubric, result)
            for_staff = _apply_lateness(results, rubric, result, metadata)
            # Otherwise a student could buy attempts with code that hangs.
            is_free = result.has_error and time.monotonic() - started < allowed / 2
            if limit:
                number = len(metadata.attempts_used(limit)) + 1
                count = f"This is attempt {number} of {limit.at_most}."
                _tell(results, "This does not count as an attempt." if is_free else count)
            write(results, is_free)
    print_result(result, rubric.title)
    print(printable("\n".join([*_left_to_staff(rubric, result), *for_staff])))


def _read_metadata(path: Path) -> Metadata:
    try:
        return Metadata.model_validate_json(decode(path.read_bytes()))
    except (OSError, ValidationError) as error:
        print(printable(f"{path.name} cannot be read, so the work is graded without it: {error}"))
        return Metadata()


def _submission(path: Path, assignment: Assignment, metadata: Metadata) -> Submission:
    submission, rubric = read_submission(path), assignment.rubric
    work = arranged(assignment, submission.files)
    people = metadata.people(stated_id(rubric, work))
    names = [f"{p.name} ({p.student_id})" if p.student_id else p.name for p in people]
    return replace(submission, name=" & ".join(names) or submission.name, people=people)


def _passes(grader: Grader, submission: Submission, deadline: float) -> Iterator[Result]:
    """Checks that were cut short are tried again, with the time that the others left."""
    graded = grader.grade(submission, deadline=deadline)
    yield graded.result
    for _ in range(MAX_PASSES - 1):
        if not graded.result.has_error or time.monotonic() > deadline:
            return
        known, graded = (
            graded.attempts,
            grader.grade(submission, graded.attempts, deadline=deadline),
        )
        yield graded.result
        if graded.attempts.keys() <= known.keys():
            return


def _tell(results: Entry, line: str) -> None:
    results["output"] = f"{results['output']}\n{line}".strip()


def _apply_lateness(
    results: Entry, rubric: Rubric, result: Result, metadata: Metadata
) -> list[str]:
    """Lower the score in `results`, and give what staff should know."""
    if not (late := rubric.late):
        return []
    due = metadata.assignment and metadata.assignment.due_date
    if not (metadata.created_at and (due or late.due)):
        doubt = "Whether this is late is not known, so nothing was deducted."
        results["tests"].append(entry(f"Lateness: {NEEDS_STAFF}", doubt))
        return [doubt]
    late_by = lateness(late, metadata.created_at, due or None, metadata.extensions())
    taken = penalty(late, late_by, result.score, result.max_score)
    if not taken.note:
        return []
    results["score"] = rounded(result.score - taken.points)
    is_void = late.is_too_late(late_by)
    _tell(results, taken.note if is_void else "This submission is late, so a penalty applies.")
    # The amount can give the score away, so it waits for the last of the marks.
    shown = {test["visibility"] for test in results["tests"]}
    when = next(
        (w for w in ("hidden", "after_published", "after_due_date") if w in shown), "visible"
    )
    results["tests"].append(
        entry("Late penalty", taken.note, status="failed") | {"visibility": when}
    )
    at_most = penalty(late, late_by, result.score + result.pending, result.max_score)
    if rest := at_most.points - taken.points:
        more = (
            f"Marks given by hand are not penalised here. If they are full, take {rounded(rest)}."
        )
        return [taken.note, more]
    return [taken.note]


def _left_to_staff(rubric: Rubric, result: Result) -> Iterator[str]:
    for check in result.checks:
        least, top = check.open_range
        most = f"from {rounded(least)} to {rounded(top)}" if least else f"at most {rounded(top)}"
        if check.ceiling < top:
            most = f"CAPPED at {rounded(check.ceiling)} of {rounded(check.max_score)}"
        if rubric.is_manual(check.id):
            yield f"Mark by hand: {check.id}, {most}."
        elif check.score is None:
            yield f"Not in the score, so adjust it by hand: {check.id}, {most}."


def prove(layout: Layout, launcher: Launcher) -> None:
    """Raise unless the reference earns its marks when it is confined like a student's work."""
    assignment = layout.assignment()
    # The extra file keeps it from being recognised as staff's, which may run unconfined.
    work = Submission("reference", {**assignment.reference, ".stranger": b""})
    with Grader(assignment, launcher, layout.options()) as grader:
        result = grader.grade(work).result
    if wrong := surprises(assignment, {}, result):
        lines = [f"{key}: {what}" for key, what in wrong.items()]
        raise StaffFault("\n".join(["The reference does not earn its marks.", *lines]))
    automatic = sum((c.max_score for c in result.checks if c.score is not None), Fraction(0))
    print(f"The reference earns {rounded(result.score)} of {rounded(automatic)}.")


def main(root: str, task: str) -> int:
    """`task` is the timeout in seconds, or "prove"."""
    started, layout = time.monotonic(), Layout(Path(root), Path(root, "submission"))
    try:
        with Launcher() as launcher:
            if task == "prove":
                prove(layout, launcher)
            else:
                autograde(layout, launcher, float(task), started)
    except (UsageError, StaffFault) as error:
        print(printable(str(error)))
        return 3
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
