"""Named mistakes: work whose values are a sample's gets that sample's diagnosis and credit."""

import json
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from fairmark.checks.evidence import Attempt, Outcome
from fairmark.checks.trial import Parameters
from fairmark.errors import StaffFault
from fairmark.grading import fingerprint
from fairmark.grading.bench import Bench
from fairmark.grading.examiner import Examiner
from fairmark.intake.match import Work
from fairmark.intake.submission import digest
from fairmark.values.compare import Tolerance
from fairmark.values.likeness import are_alike

if TYPE_CHECKING:
    from fairmark.grading.samples import Sample

_CLOSE = Tolerance(1e-9, 1e-5)  # for a check that states no tolerance


def _is_public(outcome: Outcome) -> bool:
    return not outcome.secret


def _counts(outcome: Outcome) -> bool:
    return not outcome.practice


def _fit(outcomes: Sequence[Outcome]) -> tuple[Fraction, int]:
    """Of two samples that match, the kinder wins, and then the one that explains more."""
    credit = sum((outcome.credit for outcome in outcomes), Fraction(0))
    return credit, sum(bool(outcome.mistake) for outcome in outcomes)


class Mistakes:
    """Runs a sample only when someone loses marks on one of its checks, and then only once."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench

    @cached_property
    def samples(self) -> "list[Sample]":
        from fairmark.grading.samples import diagnosed_samples

        return diagnosed_samples(self._bench.assignment)

    def diagnosed(
        self, check_id: str, attempt: Attempt, parameters: Parameters, deadline: float
    ) -> Attempt:
        if not any(outcome.likeness for outcome in attempt.outcomes):
            return attempt
        rubric = self._bench.assignment.rubric
        within = getattr(rubric.checks.get(check_id), "within", None) or _CLOSE
        found = []
        try:
            for sample in self.samples:
                if any(check_id in rubric.checks_in(key) for key in sample.settings.marks):
                    its = self.outcomes_of(sample, check_id, parameters, deadline)
                    if (named := _named(attempt.outcomes, its, sample, within)) != attempt.outcomes:
                        found.append(named)
        except StaffFault as fault:
            return Attempt((Outcome("", "error", detail=str(fault)),))
        return replace(attempt, outcomes=max(found, key=_fit, default=attempt.outcomes))

    def outcomes_of(
        self, sample: "Sample", check_id: str, parameters: Parameters, deadline: float
    ) -> list[Outcome]:
        bench, files = self._bench, sample.submission.files
        check = bench.assignment.rubric.checks[check_id]
        inputs = fingerprint.of_check(bench.assignment, check, bench.options.seed)
        key = fingerprint.fingerprint(inputs, digest(files), vars(parameters), bench.options.runs)
        if (kept := bench.reference.recordings.get(key.encode())) is None:
            with closing(Examiner(bench, Work(dict(files)), parameters, {}, deadline)) as examiner:
                outcomes = examiner.attempt(check_id, check).outcomes
            if fault := next((o.detail for o in outcomes if o.state == "error"), ""):
                if sample.settings.credit:
                    raise StaffFault(f"{sample.document.label} could not be run: {fault}")
                return []
            rows = [(o.state, str(o.credit), o.secret, o.practice, o.likeness) for o in outcomes]
            kept = bench.reference.recordings[key.encode()] = json.dumps(rows).encode()
        return [
            Outcome("", state, Fraction(credit), secret=secret, practice=practice, likeness=parts)
            for state, credit, secret, practice, parts in json.loads(kept)
        ]


def _named(
    outcomes: Sequence[Outcome], its: Sequence[Outcome], sample: "Sample", within: Tolerance
) -> tuple[Outcome, ...]:
    """Every case must agree, since one wrong value can be shared by chance."""

    def agree(among: Callable[[Outcome], bool]) -> bool:
        ours, theirs = list(filter(among, outcomes)), list(filter(among, its))
        return len(ours) == len(theirs) and all(
            (a.state, a.credit) == (b.state, b.credit)
            and (not a.is_lost or (a.likeness and are_alike(a.likeness, b.likeness, within)))
            for a, b in zip(ours, theirs, strict=True)
        )

    # What is said of a public case must not depend on a hidden one.
    in_public, in_marks = agree(_is_public), agree(_counts)
    named, advice = [], sample.settings.diagnosis
    for outcome in outcomes:
        if outcome.is_lost and (in_marks if outcome.secret else in_public):
            lines = (line for line in outcome.detail.splitlines() if line != outcome.slip)
            name = sample.submission.name
            outcome = replace(outcome, detail="\n".join(lines), advice=advice, mistake=name)
            advice = ""  # once is enough
        if outcome.is_lost and _counts(outcome) and in_marks:
            regained = (1 - outcome.credit) * sample.settings.credit
            outcome = replace(outcome, credit=outcome.credit + regained)
        named.append(outcome)
    return tuple(named)
