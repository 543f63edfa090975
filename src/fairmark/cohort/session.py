"""One `grade` command's dealings with the store: what to reuse, what to keep and what to show."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timezone
from fractions import Fraction
from pathlib import Path
from typing import Any

from fairmark import __version__
from fairmark.checks.evidence import Attempt, Outcome
from fairmark.cohort.jobs import Done, Job, Reply
from fairmark.cohort.moves import describe_move
from fairmark.cohort.trials import Trials
from fairmark.course import Course
from fairmark.grading.fingerprint import of_software
from fairmark.intake.submission import Submission
from fairmark.lms.systems import canvas
from fairmark.marks.marking import mark
from fairmark.marks.result import CheckResult, Result, rounded
from fairmark.rubric.assignment import Assignment
from fairmark.store.current import Marks, marks_of
from fairmark.store.database import Store
from fairmark.store.marking import Marking
from fairmark.store.records import Enrolled, Item, Run
from fairmark.store.rubric_items import adopt_items
from fairmark.store.staff_files import staff_files


@dataclass(frozen=True)
class Report:
    """What one submission's grading came to."""

    result: Result  # with markers' scores where they still hold
    errors: tuple[CheckResult, ...]  # in this run, whatever a marker has put in their place
    reran: bool
    penalty: Fraction = Fraction(0)
    move: str = ""
    not_stored: str = ""  # why, for a trial
    needs_confirming: bool = False  # whether any marker's score does

    @property
    def score(self) -> Fraction:
        return max(self.result.score - self.penalty, Fraction(0))

    def as_json(self) -> dict[str, Any]:
        late = {"score": rounded(self.score), "late_penalty": rounded(self.penalty)}
        return self.result.as_json() | (late if self.penalty else {})


@dataclass
class Session:
    course: Course
    store: Store
    source: str
    fresh: bool = False
    only: Sequence[str] = ()
    public: bool = False
    student_named: bool = False
    members: tuple[str, ...] = ()
    assignments: dict[str, Assignment] = field(default_factory=dict)
    _runs: dict[str, Run] = field(default_factory=dict)
    _numbers: dict[str, int] = field(default_factory=dict)
    _marking: dict[str, Marking] = field(default_factory=dict)
    _earlier_items: dict[str, dict[str, Item]] = field(default_factory=dict)
    _trials: dict[str, Trials] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # A power cut can then lose the last few results, which a rerun makes again, but no more.
        self.store.rows("PRAGMA synchronous = NORMAL")

    @property
    def is_partial(self) -> bool:
        """Whether only some checks run. Such a result must not replace a whole one."""
        return bool(self.only or self.public)

    def assignment(self, name: str) -> Assignment:
        if name not in self.assignments:
            self._load(name)
        return self.assignments[name]

    def job(self, name: str, submission: Submission, enrolled: Enrolled | None = None) -> Job:
        self.assignment(name)
        results = self._marking[name].results
        # Leaving out the roster, or grading one folder again, must not undo an extension or an ID.
        _, earlier = results.latest(submission.name) or (0, None)
        if earlier and not enrolled and (earlier.enrolled or not self.members):
            ids = {"", *(person.student_id for person in earlier.people)}
            if self.members or submission.student_id in ids:
                submitted_at = submission.submitted_at or earlier.submitted_at
                submission = replace(submission, people=earlier.people, submitted_at=submitted_at)
                enrolled = earlier.enrolled
        if submission.submitted_at:
            flags = tuple(flag for flag in submission.flags if flag != canvas.LATE)
            submission = replace(submission, flags=flags)
        known = b"" if self.fresh else results.packed_attempts(submission.name)
        return Job(name, submission, known, tuple(self.only), enrolled)

    def record(self, job: Job, reply: Reply) -> Report:
        done = self._in_error(job, reply) if isinstance(reply, str) else reply
        name, marking = job.submission.name, self._marking[job.assignment]
        results, reran = marking.results, done.known is not None
        errors = tuple(check for check in done.result.checks if check.status == "error")
        if why := self._trials[job.assignment].reason(name, self.student_named):
            return Report(done.result, errors, reran, not_stored=why)
        with self.store.transaction():
            if done.known and not (self.is_partial and self.fresh):
                results.keep_attempts(name, done.known)
            if self.is_partial:
                return Report(done.result, errors, reran)
            if job.assignment not in self._numbers:
                self._numbers[job.assignment] = results.start(self._runs[job.assignment])
                self._earlier_items[job.assignment] = marking.items()
                adopt_items(marking, self.assignments[job.assignment].rubric)
            items = self._earlier_items[job.assignment]
            before = marks_of(marking, name, items=items) if results.latest(name) else None
            results.save(self._numbers[job.assignment], job.submission, done.result, job.enrolled)
            after = marks_of(marking, name)
        move = describe_move(before, after, reran) if before else ""
        shown = _with_markers(done.result, after)
        in_doubt = any(mark.needs_confirming for mark in after.checks.values())
        return Report(shown, errors, reran, after.penalty.points, move, needs_confirming=in_doubt)

    def leftovers(self) -> list[str]:
        """Stored work that was graded alone, or has gone from this class. Sections are not."""
        left = []
        for assignment, marking in self._marking.items():
            members = set(self.members)
            for name, number in marking.results.last_runs().items():
                run = marking.results.run(number)
                if name not in members and (run.source == self.source or not run.members):
                    left.append(f"{assignment}: {name}, from {run.source}")
        return left

    def _load(self, name: str) -> None:
        files = staff_files(self.course, name)  # first, so that an edit from now on shows as stale
        assignment = self.assignments[name] = Assignment.load(self.course, name)
        self._marking[name] = Marking(self.store, name)
        results = self._marking[name].results
        self._trials[name] = Trials(self.course, results, Path(self.source), bool(self.members))
        now, version = datetime.now(timezone.utc), f"{__version__} {of_software()}"
        late = assignment.rubric.late
        self._runs[name] = Run(now, self.source, version, files, late, self.members)

    def _in_error(self, job: Job, reason: str) -> Done:
        attempt = Attempt((Outcome("", "error", detail=reason),))
        checks = self.assignments[job.assignment].rubric.checks
        results = tuple(mark(id_, check, attempt) for id_, check in checks.items())
        return Done(
            Result(job.submission.name, job.assignment, results, job.submission.flags), None
        )


def _with_markers(result: Result, marks: Marks) -> Result:
    """This run's result, with markers' scores, and a flag for each stored mark that is stale."""
    checks, stale = [], {}
    for check in result.checks:
        stored = marks.checks[check.id]
        checks.append(stored.result if stored.by_hand and not stored.stale else check)
        if stored.stale and stored.result.score is not None:
            stale[check.id] = rounded(stored.result.score)
    kept = ", ".join(f"{check} ({score})" for check, score in stale.items())
    flags = [f"Earlier marks are kept, but are stale: {kept}."] * bool(stale)
    late = [marks.penalty.note] * bool(marks.penalty.note)
    return replace(
        result, checks=tuple(checks), flags=(*result.flags, *flags), notes=(*result.notes, *late)
    )
