"""Running one submission's checks, so that secrets flow only one way.

A check's cases run first with public data. Those that ask for a secret run again afterwards, and
an import that has seen a secret never runs a public case.
"""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

from fairmark.checks import solution
from fairmark.checks.check import Check
from fairmark.checks.data import NeedsSecrets
from fairmark.checks.evidence import AS_SUBMITTED, Attempt, Outcome, Use, Variant
from fairmark.checks.remote import Remote
from fairmark.checks.trial import Parameters, Trial
from fairmark.errors import StaffFault, Unjudged
from fairmark.grading.bench import Bench, Slot
from fairmark.grading.judging import judge
from fairmark.intake.match import Work
from fairmark.rubric.assignment import Assignment
from fairmark.sandbox.inside import requests
from fairmark.sandbox.process import Stopped, TimedOut
from fairmark.sandbox.program import Plan, Program
from fairmark.values.show import clipped

MAX_TIME_OUTS = 2  # in one run of a check; its later cases are then not tried
ON_SUBMISSION = "Hidden cases run on submission only."


@dataclass
class _Run:
    """A check's attempt, while it is being made."""

    outcomes: list[Outcome] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)
    waiting: list[int] = field(default_factory=list)  # the cases that need secrets
    salvaged: tuple[str, ...] = ()
    seconds: float = 0


class Examiner:
    def __init__(
        self,
        bench: Bench,
        work: Work,
        parameters: Parameters,
        checks: Mapping[str, Check],
        deadline: float = float("inf"),
    ) -> None:
        """`checks` are those that will probably be asked for. They share the time."""
        self._bench, self._work, self._parameters = bench, work, parameters
        self._expected, self._deadline = dict(checks), deadline
        self._public: dict[str, _Run] = {}
        self._skip: dict[str, str] = {}
        self._program: Program | None = None
        self._variant = AS_SUBMITTED
        self._has_seen_secrets = False

    def close(self) -> None:
        if self._program:
            self._program.close()
        self._has_seen_secrets = False

    def attempt(self, check_id: str, check: Check, variant: Variant = AS_SUBMITTED) -> Attempt:
        try:
            if variant == AS_SUBMITTED and self._bench.options.runs != "marks":
                run = self._public.pop(check_id, None) or self._run_public(check_id, check)
            else:
                run = _Run(waiting=list(range(len(self._bench.cases(check_id, check)))))
            self._expected.pop(check_id, None)
            if run.waiting and variant == AS_SUBMITTED and self._bench.options.runs == "public":
                run.outcomes.append(Outcome("", "pending", advice=ON_SUBMISSION, secret=True))
            elif run.waiting:
                self._finish_public_runs()
                self._run_cases(run, check_id, check, variant, secret=True)
        except StaffFault as fault:
            return Attempt((Outcome("", "error", detail=str(fault)),))
        return Attempt(
            tuple(run.outcomes), tuple(dict.fromkeys(run.uses)), run.salvaged, run.seconds
        )

    def _run_public(self, check_id: str, check: Check) -> _Run:
        run = _Run(waiting=list(range(len(self._bench.cases(check_id, check)))))
        if check.visibility == "public" or not check.runs_code:
            self._run_cases(run, check_id, check, AS_SUBMITTED, secret=False)
        return run

    def _finish_public_runs(self) -> None:
        """Use the import for all that is public before a secret spoils it."""
        for check_id, check in self._expected.items() if self._bench.options.runs == "all" else ():
            if check_id not in self._public and not check.needs:
                with suppress(StaffFault):  # it is raised again when that check is asked for
                    self._public[check_id] = self._run_public(check_id, check)

    def _run_cases(
        self, run: _Run, check_id: str, check: Check, variant: Variant, secret: bool
    ) -> None:
        numbers, run.waiting = run.waiting, []
        deadline, time_outs, labels_exposed = self._share_of_time(), 0, False
        program = self._program_for(variant, secret)
        program.begin(self._bench.allowance(check, deadline))
        before = program.seconds
        for number in numbers:
            slot = Slot(check_id, check, number, secret, deadline)
            with self._trial(slot, program, variant) as trial:
                if time_outs == MAX_TIME_OUTS:
                    trial.student.stopped = Stopped("was not tried, after two time-outs")
                outcome = self._outcome(slot, trial, variant)
            if outcome is None or outcome.practice:
                run.waiting.append(number)
            if outcome:
                run.outcomes.append(outcome)
            time_outs += isinstance(trial.student.stopped, TimedOut)
            labels_exposed |= trial.data.touched_labels
            run.uses += _uses(trial.student.uses, on_import=False, secret=secret)
        program.finish()
        run.seconds += program.seconds - before
        if check.runs_code:
            run.uses += _uses(program.report.uses, on_import=True, secret=False)
            run.salvaged = tuple(clipped(note, 500) for note in program.report.notes[:50])
        if variant == AS_SUBMITTED:
            self._skip = program.skip
        # Forks can share memory, and a later check may be marked against those labels.
        if labels_exposed:
            self.close()

    def _outcome(self, slot: Slot, trial: Trial, variant: Variant) -> Outcome | None:
        """None if the case must wait for secrets."""
        case = self._bench.cases(slot.check_id, slot.check)[slot.number]
        try:
            outcome = judge(case, trial, self._bench.options.seed)
            has_secrets = trial.data.touched_secrets
            if outcome.is_lost and outcome.metric is None:
                # The reference also shows whether the case would have gone on to a secret.
                fault, would_have = self._bench.control(slot, self._parameters)
                has_secrets |= would_have
                outcome = Outcome("", "error", detail=fault) if fault else outcome
        except NeedsSecrets:
            return None
        is_hidden = slot.check.visibility == "hidden" and outcome.state == "judged"
        title, secret = outcome.title or case.title, outcome.secret or slot.secret or is_hidden
        if case.inputs and not secret:
            title = f"{title} With {case.inputs}:".strip()
        elif case.inputs and outcome.detail:
            outcome = replace(outcome, detail=f"With {case.inputs}: {outcome.detail}")
        return replace(
            outcome, title=title, secret=secret, practice=has_secrets and not slot.secret
        )

    def _share_of_time(self) -> float:
        """Twice an equal share, since most checks use almost none of theirs."""
        now, runs_left = time.monotonic(), 2 * len(self._expected) - len(self._public) + 1
        return now + (self._deadline - now) * min(0.8, 2 / runs_left)

    def _plan(self, variant: Variant) -> Plan:
        assignment = self._bench.assignment
        for name, reason in self._work.unclear.items():
            if name.endswith(".py"):
                raise Unjudged(reason)
        is_staffs = self._work.files.items() <= assignment.reference.items()
        rules = assignment.rubric.rules
        return replace(
            self._bench.plan(self._work, is_staffs),
            watch=assignment.rubric.watched(),
            disabled=variant.disabled,
            outline=rules.unchanged if rules.stated() and variant == AS_SUBMITTED else None,
        )

    def _program_for(self, variant: Variant, secret: bool) -> Program:
        # Follow-through has an import of its own each time, as the reference's code enters it.
        if (
            variant != self._variant
            or variant.follow_through
            or (self._has_seen_secrets and not secret)
        ):
            self.close()
        if variant != self._variant or not self._program:
            self._program = Program(self._bench.launcher, lambda: self._plan(variant), self._skip)
        self._variant = variant
        self._has_seen_secrets |= secret
        return self._program

    @contextmanager
    def _trial(self, slot: Slot, program: Program, variant: Variant) -> Iterator[Trial]:
        missing = [
            f"{name} was not submitted." for name in self._work.missing if name.endswith(".py")
        ]
        student = Remote(
            program.exchange,
            self._work.sources,
            is_student=True,
            missing=" ".join(missing),
            sends_bytecode=True,
        )
        if variant.follow_through:
            assignment = self._bench.assignment
            definitions = assignment.cached(_definitions, assignment, variant.follow_through)
            student.queue(requests.replace, definitions)
        with self._bench.trial(slot, self._work, student, self._parameters) as trial:
            trial.program = program
            yield trial

    @contextmanager
    def open_trial(self, check_id: str, check: Check) -> Iterator[Trial]:
        """A trial with hidden data in a fresh process, for a caller that runs the case itself."""
        program = self._program_for(AS_SUBMITTED, secret=True)
        program.begin(self._bench.allowance(check, self._deadline))
        slot = Slot(check_id, check, 0, True, self._deadline)
        with self._trial(slot, program, AS_SUBMITTED) as trial, trial.as_current():
            yield trial
        program.finish()


def _definitions(assignment: Assignment, names: tuple[str, ...]) -> dict[str, tuple[str, str]]:
    return {name: solution.definition(assignment.reference_modules, name) for name in names}


def _uses(reported: list[tuple[str, str, int]], on_import: bool, secret: bool) -> list[Use]:
    return [
        Use(name[:200], clipped(f"{file}:{line}", 100), on_import, secret)
        for name, file, line in reported[:20]
    ]
