"""What the tests of a rubric share: graders, the samples, and the results that several need."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Literal, TypeVar

from fairmark.checks.check import Check
from fairmark.checks.evidence import AS_SUBMITTED, Attempt, Variant
from fairmark.checks.remote import Remote
from fairmark.checks.trial import Parameters, Trial
from fairmark.grading.bench import Bench, Slot
from fairmark.grading.examiner import Examiner
from fairmark.grading.grader import Grader
from fairmark.grading.options import Options
from fairmark.grading.parameters import stated_id
from fairmark.grading.samples import load_samples
from fairmark.intake.match import Work
from fairmark.intake.submission import Person, Submission
from fairmark.marks.marking import Marker
from fairmark.marks.result import CheckResult, Result
from fairmark.rubric.assignment import Assignment
from fairmark.rubric.starter import starter_files
from fairmark.sandbox.launcher import Launcher
from fairmark.verify import solution
from fairmark.verify.settings import load_settings
from fairmark.verify.spread import spread

T = TypeVar("T")
R = TypeVar("R")
Hook = Callable[[Slot, Remote], None]
_FORM_ONLY = ("defines", "keeps_rules")  # verbs that unfinished work may satisfy


class Rig(ExitStack):
    def __init__(self, assignment: Assignment, launcher: Launcher, thorough: bool) -> None:
        super().__init__()
        self.assignment, self.rubric = assignment, assignment.rubric
        self.launcher, self.thorough = launcher, thorough
        solution.check_syntax(assignment)
        self.samples = load_samples(assignment)
        self.settings, self.document = load_settings(assignment)
        self.reference = self.submission("the reference", assignment.reference)
        self.right = [self.reference]
        self.right += [s.submission for s in self.samples if not s.settings.marks]
        self.automatic = self.rubric.automatic()
        self._options = Options(trusted=True, recordings={})
        self._grader = self.enter_context(Grader(assignment, launcher, self._options))
        self._quick = self.enter_context(
            Grader(assignment, launcher, replace(self._options, runs="marks"))
        )
        self._graded: dict[str, Result] = {}
        self._depending: dict[tuple[str, str] | None, list[str]] = {}
        self._seconds: dict[str, dict[str, float]] = {}

    def place(self, check_id: str, *keys: str) -> str:
        document = self.assignment.document
        return f"{document.label}:{document.line(('checks', check_id, *keys))}"

    def submission(self, name: str, files: Mapping[str, bytes]) -> Submission:
        """These files, handed in by the student whose parameters the reference has."""
        own_id = stated_id(self.rubric, self.assignment.reference_work)
        return Submission(name, files, (Person(name, own_id),) if own_id else ())

    def changed(self, name: str, files: Mapping[str, bytes]) -> Submission:
        return self.submission(name, {**self.reference.files, **files})

    def spread(self, label: str, function: Callable[[T], R], items: Sequence[T]) -> list[R]:
        for grader in (self._grader, self._quick):
            grader.bench.reference.close()  # or the forks would all talk to one sandbox
        return spread(label, function, items)

    def graded(self, submission: Submission) -> Result:
        """The whole result, practice runs included, worked out once for each name."""
        if submission.name not in self._graded:
            self._graded[submission.name] = self._grader.grade(submission).result
        return self._graded[submission.name]

    def all_graded(self, submissions: Sequence[Submission]) -> list[Result]:
        new = [work for work in submissions if work.name not in self._graded]
        self._graded |= {r.submission: r for r in self.spread("samples", self.graded, new)}
        return list(map(self.graded, submissions))

    def seconds(self, submission: Submission) -> dict[str, float]:
        """The CPU time that this work takes in each check, on the data that gives the marks."""
        if submission.name not in self._seconds:
            with self.marker(submission) as marker:
                timed = {i: marker.attempts(i, AS_SUBMITTED).seconds for i in self.sound}
            self._seconds[submission.name] = timed
        return self._seconds[submission.name]

    @cached_property
    def sound(self) -> list[str]:
        """The checks that the reference passes. Wrong work says nothing about the others."""
        return [c.id for c in self.graded(self.reference).checks if c.status == "passed"]

    @cached_property
    def of_values(self) -> list[str]:
        checks = self.rubric.checks
        return [i for i in self.sound if not vars(checks[i]).keys() & _FORM_ONLY]

    @cached_property
    def blanks(self) -> list[Submission]:
        files = starter_files(self.assignment)
        starter = [self.submission("the untouched starter", files)] if files else []
        return [self.submission("an empty submission", {}), *starter]

    def depending_on(self, function: tuple[str, str] | None) -> list[str]:
        """The checks that are lost if this (file, function) raises; for None, if all of them do."""
        if function not in self._depending:
            files = {
                name: solution.with_bodies(text, solution.unfinished, function and function[1:])
                for name, text in solution.sources(self.assignment).items()
                if not function or name == function[0]
            }
            ids = self.depending_on(None) if function else self.of_values * bool(files)
            results = self.marks(self.changed("unfinished", files), ids)
            self._depending[function] = [i for i in ids if results[i].status != "passed"]
        return self._depending[function]

    def trace(self, functions: Sequence[tuple[str, str]]) -> None:
        """Work out what depends on each of these, side by side."""
        self.depending_on(None)
        found = self.spread("functions", self.depending_on, functions)
        self._depending.update(zip(functions, found, strict=True))

    def marks(self, submission: Submission, ids: Sequence[str]) -> dict[str, CheckResult]:
        with self.marker(submission) as marker:
            return marker.mark_all(ids)

    @contextmanager
    def marker(
        self,
        submission: Submission,
        checks: Mapping[str, Check] = {},
        bench: Bench | None = None,
    ) -> Iterator[Marker]:
        """Marks that are worked out only when asked for. `checks` stand in for the rubric's."""
        work, parameters, _ = self._quick.receive(submission)
        with closing(Examiner(bench or self._quick.bench, work, parameters, {})) as examiner:

            def attempt(check_id: str, variant: Variant) -> Attempt:
                check = checks.get(check_id) or self.rubric.checks[check_id]
                return examiner.attempt(check_id, check, variant)

            yield Marker(self.rubric, attempt)

    @contextmanager
    def reference_trial(self, check_id: str) -> Iterator[Trial]:
        work, parameters, _ = self._quick.receive(self.reference)
        with (
            closing(Examiner(self._quick.bench, work, parameters, {})) as examiner,
            examiner.open_trial(check_id, self.rubric.checks[check_id]) as trial,
        ):
            yield trial

    @contextmanager
    def tapped(
        self,
        runs: Literal["public", "marks"],
        before: Hook | None = None,
        after: Hook | None = None,
    ) -> Iterator[Bench]:
        """A bench that calls these with the student's side of every case."""
        options = replace(self._options, runs=runs)
        with closing(_TappedBench(self.assignment, self.launcher, options)) as bench:
            bench.before, bench.after = before, after
            yield bench


class _TappedBench(Bench):
    before: Hook | None = None
    after: Hook | None = None
    _depth = 0

    @contextmanager
    def trial(
        self, slot: Slot, work: Work, student: Remote, parameters: Parameters
    ) -> Iterator[Trial]:
        # A trial inside another is the control, in which the reference stands in for the student.
        self._depth += 1
        try:
            if self.before and self._depth == 1:
                self.before(slot, student)
            with super().trial(slot, work, student, parameters) as trial:
                yield trial
            if self.after and self._depth == 1:
                self.after(slot, student)
        finally:
            self._depth -= 1
