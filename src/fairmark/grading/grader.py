"""One assignment's grader: a submission in, a result out."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction

from fairmark.checks.evidence import AS_SUBMITTED, Attempt, Outcome, Variant
from fairmark.checks.trial import Parameters
from fairmark.errors import UsageError, suggestion
from fairmark.grading import fingerprint
from fairmark.grading.bench import Bench
from fairmark.grading.examiner import Examiner
from fairmark.grading.mistakes import Mistakes
from fairmark.grading.options import Options
from fairmark.grading.parameters import parameters_for, stated_id
from fairmark.intake.match import Work
from fairmark.intake.submission import Submission, digest
from fairmark.marks.caps import apply_caps
from fairmark.marks.marking import Marker
from fairmark.marks.result import Result
from fairmark.rubric.assignment import Assignment
from fairmark.rubric.starter import arranged
from fairmark.sandbox.launcher import Launcher
from fairmark.values.show import printable

RULES = "/rules"  # the id of the unmarked check behind rule flags; no question is empty
ONLY_PUBLIC = "Only the public checks were run. Hidden ones can still lose marks."


@dataclass(frozen=True)
class Graded:
    result: Result
    attempts: dict[str, Attempt]  # all that the marks rest on, by fingerprint; errors left out


class Grader:
    """Starts no sandbox until an attempt is needed that is not already known."""

    def __init__(self, assignment: Assignment, launcher: Launcher, options: Options) -> None:
        self.assignment, self.options = assignment, options
        self.bench = Bench(assignment, launcher, options)
        self.mistakes = Mistakes(self.bench)
        self.checks = dict(assignment.rubric.checks)
        if (rules := assignment.rubric.rules.stated()) and not options.replay_only:
            from fairmark.checks.verbs.keeps_rules import KeepsRules

            self.checks[RULES] = KeepsRules(points=Fraction(0), keeps_rules=rules)
        self._fingerprints: dict[str, str] = {}

    def __enter__(self) -> "Grader":
        return self

    def __exit__(self, *_: object) -> None:
        self.bench.close()

    def grade(
        self,
        submission: Submission,
        known: Mapping[str, Attempt] = {},
        *,
        only: Sequence[str] = (),
        deadline: float = float("inf"),
    ) -> Graded:
        """`only` names checks or questions. `deadline` is by time.monotonic()."""
        rubric, ids = self.assignment.rubric, self._selected(only)
        work, parameters, notes = self.receive(submission)
        inputs = fingerprint.fingerprint(
            digest(submission.files), vars(parameters), self.options.runs
        )
        used: dict[str, Attempt] = {}

        def key(check_id: str, variant: Variant) -> str:
            changes = "" if variant == AS_SUBMITTED else fingerprint.fingerprint(variant)
            return inputs[:24] + self._fingerprint(check_id)[:24] + changes[:16]

        def attempt(check_id: str, variant: Variant = AS_SUBMITTED) -> Attempt:
            if submission.unreadable:
                return Attempt((Outcome("", "pending", detail=printable(submission.unreadable)),))
            if (found := key(check_id, variant)) not in used:
                check = self.checks[check_id]
                used[found] = known.get(found) or examiner.attempt(check_id, check, variant)
            return self.mistakes.diagnosed(check_id, used[found], parameters, deadline)

        expected = {i: self.checks[i] for i in ids if key(i, AS_SUBMITTED) not in known}
        with closing(Examiner(self.bench, work, parameters, expected, deadline)) as examiner:
            marker = Marker(rubric, attempt)
            breaches = attempt(RULES).outcomes if RULES in self.checks and not only else ()
            results = marker.mark_all(ids)
            caps = apply_caps(marker, results)
            as_submitted = [attempt(check_id) for check_id in marker.variants]
        notes += [note for made in as_submitted for note in made.salvaged]
        flags = [*submission.flags, *notes, *_rule_flags(breaches), *caps]
        if any(o.secret for r in results.values() for o in r.outcomes if o.state == "pending"):
            notes += [ONLY_PUBLIC] * (self.options.runs == "public")
        result = Result(
            submission.name,
            self.assignment.name,
            tuple(results.values()),
            _tidy(flags),
            _tidy(notes),
        )
        sound = {k: a for k, a in used.items() if all(o.state != "error" for o in a.outcomes)}
        return Graded(result, sound)

    def receive(self, submission: Submission) -> tuple[Work, Parameters, list[str]]:
        """The submission's files and parameters, and what its student should be told of them."""
        rubric = self.assignment.rubric
        if submission.unreadable:
            return Work(), Parameters({}), [submission.unreadable]
        work = arranged(self.assignment, submission.files)
        missing = [f"{name} was not submitted." for name in work.missing]
        notes = [*work.notes, *missing, *work.unclear.values()]
        student_id = submission.student_id
        if not student_id and (student_id := stated_id(rubric, work)):
            notes.append(f"The student ID {student_id} was taken from the submission itself.")
        parameters = parameters_for(rubric, student_id)
        return work, parameters, notes + [parameters.unknown] * bool(parameters.unknown)

    def _selected(self, only: Sequence[str]) -> list[str]:
        rubric = self.assignment.rubric
        for key in only:
            if not rubric.checks_in(key):
                raise UsageError(f'There is no check "{key}". {suggestion(key, rubric.checks)}')
        chosen = {check_id for key in only for check_id in rubric.checks_in(key)}
        return [check_id for check_id in rubric.checks if check_id in chosen or not only]

    def _fingerprint(self, check_id: str) -> str:
        if check_id not in self._fingerprints:
            check, seed = self.checks[check_id], self.options.seed
            self._fingerprints[check_id] = fingerprint.of_check(self.assignment, check, seed)
        return self._fingerprints[check_id]


def _rule_flags(outcomes: Sequence[Outcome]) -> list[str]:
    return [line for outcome in outcomes for line in outcome.detail.splitlines()]


def _tidy(lines: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(printable, lines)))
