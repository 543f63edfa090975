"""What grading one assignment needs for every submission: its cases, reference and sandboxes."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from fairmark.checks.check import Case, Check
from fairmark.checks.data import NeedsSecrets
from fairmark.checks.evidence import Outcome
from fairmark.checks.remote import Remote
from fairmark.checks.trial import Parameters, Trial
from fairmark.course import STAFF_FOLDERS
from fairmark.errors import StaffFault
from fairmark.grading import fingerprint
from fairmark.grading.judging import judge
from fairmark.grading.options import Options
from fairmark.grading.parameters import parameters_for, stated_id
from fairmark.grading.reference import Cache, Conversation, Reference
from fairmark.intake.match import Work
from fairmark.rubric.assignment import Assignment
from fairmark.sandbox import libraries
from fairmark.sandbox.launcher import CannotConfine, Launcher
from fairmark.sandbox.process import Allowance
from fairmark.sandbox.program import Plan, Program
from fairmark.sandbox.proof import prove_confinement

MAX_PROVIDED_BYTES = 200_000_000  # with a submission, they must fit the scratch folder


@dataclass(frozen=True)
class Slot:
    """One case of one check, on the public or the hidden data."""

    check_id: str
    check: Check
    number: int
    secret: bool
    deadline: float


class Bench:
    def __init__(self, assignment: Assignment, launcher: Launcher, options: Options) -> None:
        self.assignment, self.launcher, self.options = assignment, launcher, options
        self._cases: dict[str, list[Case] | StaffFault] = {}
        self._controls: dict[object, tuple[Outcome | None, bool]] = {}
        self._cache: Cache | None = None

    def close(self) -> None:
        if "reference" in vars(self):
            self.reference.close()
        if self._cache:
            self._cache.close()

    def cases(self, check_id: str, check: Check) -> list[Case]:
        if check_id not in self._cases:
            try:
                self._cases[check_id] = check.cases(self.assignment)
            except Exception as error:
                kind = "" if isinstance(error, StaffFault) else f"{type(error).__name__}: "
                self._cases[check_id] = StaffFault(f"{kind}{error}")
        if isinstance(cases := self._cases[check_id], StaffFault):
            raise StaffFault(str(cases))
        return cases

    @cached_property
    def _obstacle(self) -> CannotConfine | None:
        """Why sandboxes are not confined here, as shown by a probe."""
        root, name = self.assignment.course.root, self.assignment.name
        secrets = [root / folder for folder in (*STAFF_FOLDERS, "submissions")]
        for folder in ("reference", "graders", "hidden_data"):
            secrets += sorted((root / folder / name).glob("*"))[:50]
        secrets += [*self.assignment.course.specs().values(), *self.options.private]
        try:
            prove_confinement(self.launcher, secrets)
        except CannotConfine as obstacle:
            return obstacle
        return None

    @cached_property
    def _missing_libraries(self) -> list[str]:
        return [r for r in self.assignment.rubric.requires if not libraries.is_installed(r)]

    @cached_property
    def _libraries_of_inputs(self) -> list[str]:
        """Work that is given an array needs NumPy, even if it never imports it."""
        rubric = self.assignment.rubric
        code = repr([check.inputs() for check in rubric.checks.values()])
        graders = (file.read_bytes() for file in self.assignment.graders_folder.glob("*.py"))
        has_arrays = rubric.data or "np." in code or libraries.imported(graders, ["numpy"])
        return ["numpy"] * bool(has_arrays) + ["pandas"] * ("pd." in code)

    def plan(self, work: Work, is_staffs: bool) -> Plan:
        """How to import these files. Provided files and libraries win over submitted namesakes."""
        assignment, rubric = self.assignment, self.assignment.rubric
        if self._missing_libraries:
            raise StaffFault(f"The required library {self._missing_libraries[0]} is not installed.")
        known = libraries.NUMERIC | set(map(libraries.module_of, rubric.requires))
        provided = {n: c for n, c in assignment.provided.items() if n not in rubric.submit}
        if sum(map(len, provided.values())) > MAX_PROVIDED_BYTES:
            raise StaffFault(
                f"handouts/{assignment.name}/ is over {MAX_PROVIDED_BYTES // 10**6} MB."
            )
        files = {
            name: content
            for name, content in work.files.items()
            if name not in provided and name.partition("/")[0].removesuffix(".py") not in known
        }
        own = {name: source for name, source in work.sources.items() if name in files}
        given = (content for name, content in provided.items() if name.endswith(".py"))
        needed = libraries.imported([*own.values(), *given], known) + self._libraries_of_inputs
        self.launcher.preload(needed)
        trusted = is_staffs or self.options.trusted
        if self._obstacle and not trusted:
            raise self._obstacle
        # Only those that the work has, since the names of the solution's helpers are a hint.
        asked = sorted(name for names in assignment.asked.values() for name in names)
        return Plan(
            files | own | provided,
            list(own),
            [module for module in assignment.modules if module in own],
            needed,
            rubric.limits.time,
            rubric.most_memory(),
            confined=not self._obstacle,
            seed=self.options.seed,
            borrowed=assignment.borrowed,
            functions=[name for name in asked if any(name.encode() in c for c in own.values())],
        )

    @cached_property
    def reference(self) -> Reference:
        def new_program() -> Program:
            if not self.assignment.has_reference_code:
                raise StaffFault(f"reference/{self.assignment.name}/ has no Python solution.")
            return Program(
                self.launcher, lambda: self.plan(self.assignment.reference_work, is_staffs=True)
            )

        if (recordings := self.options.recordings) is None:
            inputs = self.assignment.cached(
                fingerprint.of_reference, self.assignment, self.options.seed
            )
            folder: Path | None = self.options.cache
            recordings = self._cache = Cache(folder and folder / "reference-cache.sqlite", inputs)
        return Reference(recordings, None if self.options.replay_only else new_program)

    def allowance(self, check: Check, deadline: float) -> Allowance:
        limits = self.assignment.rubric.limits_of(check)
        return Allowance(limits.time, limits.memory, deadline)

    @contextmanager
    def _reference_side(self, slot: Slot, is_student: bool) -> Iterator[Remote]:
        with closing(
            Conversation(self.reference, self.allowance(slot.check, slot.deadline))
        ) as line:
            yield Remote(line.exchange, self.assignment.reference_modules, is_student=is_student)

    @contextmanager
    def trial(
        self, slot: Slot, work: Work, student: Remote, parameters: Parameters
    ) -> Iterator[Trial]:
        share = self.assignment.rubric.false_failure_share(slot.check)
        share /= len(self.cases(slot.check_id, slot.check)) if share else 1
        with self._reference_side(slot, is_student=False) as reference:
            trial = Trial(self.assignment, work, student, reference, parameters, slot.secret, share)
            trial.deadline = slot.deadline
            trial.expects_control = not self.options.replay_only
            yield trial

    @cached_property
    def _own_parameters(self) -> Parameters | None:
        """The reference's, if its answers state an ID."""
        rubric = self.assignment.rubric
        own_id = stated_id(rubric, self.assignment.reference_work)
        return parameters_for(rubric, own_id) if own_id else None

    def control(self, slot: Slot, parameters: Parameters) -> tuple[str, bool]:
        """Run a case with the reference as the student.

        Gives why it fails, if it does, and whether the case touches secrets. Raises NeedsSecrets.
        """
        work = self.assignment.reference_work
        if self.options.replay_only or not work.files:
            return "", False
        parameters = self._own_parameters or parameters
        key = (slot.check_id, slot.number, slot.secret, parameters.values.get("id"))
        if key not in self._controls:
            case = self.cases(slot.check_id, slot.check)[slot.number]
            with (
                self._reference_side(slot, is_student=True) as student,
                self.trial(slot, work, student, parameters) as trial,
            ):
                try:
                    outcome = replace(judge(case, trial, self.options.seed), images=())
                except NeedsSecrets:
                    outcome = None
            if outcome and outcome.state == "error":  # may pass, like a deadline
                return outcome.detail, trial.data.touched_secrets
            self._controls[key] = outcome, trial.data.touched_secrets
        outcome, touched_secrets = self._controls[key]
        if outcome is None:
            raise NeedsSecrets
        passes = outcome.state == "pending" or outcome.credit == 1 or outcome.metric is not None
        return "" if passes else f"The reference fails this too: {outcome.detail}", touched_secrets
