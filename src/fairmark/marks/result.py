"""The marks of one submission for one assignment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal

from fairmark.checks.evidence import Outcome

Status = Literal["passed", "partial", "failed", "pending", "error"]


def rounded(points: Fraction) -> int | float:
    """The one rounding that marks get: to two places, halves upwards."""
    hundredths = (200 * points.numerator + points.denominator) // (2 * points.denominator)
    return hundredths / 100 if hundredths % 100 else hundredths // 100


def status_of(score: Fraction, points: Fraction) -> Status:
    return "passed" if score >= points else "partial" if score else "failed"


def question_of(check_id: str) -> str:
    return check_id.partition("/")[0]


@dataclass(frozen=True)
class SharedCap:
    """The most that some checks can earn together, whoever marks them."""

    checks: tuple[str, ...]
    most: Fraction


@dataclass(frozen=True)
class CheckResult:
    id: str
    status: Status
    score: Fraction | None  # None when pending or error
    max_score: Fraction
    title: str = ""
    feedback: str = ""  # all that the student may read
    staff_feedback: str = ""
    practice_feedback: str = ""  # the part of `feedback` that depends on nothing hidden
    hidden: bool = False  # whether the mark depends on anything hidden
    bonus: bool = False
    caps: tuple[SharedCap, ...] = ()
    cap: Fraction | None = None  # the most that those leave it, beside the other checks' marks
    outcomes: tuple[Outcome, ...] = ()
    public_outcomes: tuple[Outcome, ...] = ()  # of the work as submitted, without any secret

    @property
    def ceiling(self) -> Fraction:
        return self.max_score if self.cap is None else self.cap

    @property
    def open_range(self) -> tuple[Fraction, Fraction]:
        """The least and the most that it can earn, given the cases that have been judged."""
        cases = [outcome for outcome in self.outcomes if not outcome.practice]
        if self.status != "pending" or not cases:
            return Fraction(0), self.max_score
        share = self.max_score / len(cases)
        least = sum((case.credit for case in cases), Fraction(0))
        most = sum(case.credit if case.state == "judged" else 1 for case in cases)
        return share * least, share * most

    def room(self, scores: Mapping[str, Fraction | None]) -> Fraction:
        """The most that it can earn while the other checks have these scores."""
        left = [
            cap.most - sum(scores.get(other) or 0 for other in cap.checks if other != self.id)
            for cap in self.caps
        ]
        return max(Fraction(0), min(self.max_score, *left or [self.ceiling]))

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "status": self.status,
            "score": None if self.score is None else rounded(self.score),
            "max_score": rounded(self.max_score),
            "feedback": self.feedback,
            "staff_feedback": self.staff_feedback,
        }


def within_caps(
    checks: Sequence[CheckResult], wanted: Mapping[str, Fraction]
) -> dict[str, Fraction]:
    """The wanted scores, each lowered in its turn to the room that is left."""
    scores = {check.id: check.score for check in checks if check.id not in wanted}
    granted = {}
    for check in checks:
        if check.id in wanted:
            scores[check.id] = granted[check.id] = min(wanted[check.id], check.room(scores))
    return granted


def with_ceilings(results: Mapping[str, CheckResult]) -> dict[str, CheckResult]:
    scores = {id_: result.score for id_, result in results.items()}
    return {i: replace(r, cap=r.room(scores)) if r.caps else r for i, r in results.items()}


def pending_points(checks: Sequence[CheckResult]) -> Fraction:
    """The most that people can still give."""
    waiting = {check.id: check.max_score for check in checks if check.status == "pending"}
    return sum(within_caps(checks, waiting).values(), Fraction(0))


@dataclass(frozen=True)
class Result:
    submission: str
    assignment: str
    checks: tuple[CheckResult, ...]
    flags: tuple[str, ...] = ()  # for staff: broken rules, caps, salvage, doubts at intake
    notes: tuple[str, ...] = ()  # for the student too: what concerns the whole submission

    @property
    def score(self) -> Fraction:
        return sum((check.score for check in self.checks if check.score), Fraction(0))

    @property
    def max_score(self) -> Fraction:
        return sum((check.max_score for check in self.checks if not check.bonus), Fraction(0))

    @property
    def pending(self) -> Fraction:
        return pending_points(self.checks)

    @property
    def has_error(self) -> bool:
        return any(check.status == "error" for check in self.checks)

    def questions(self) -> dict[str, list[CheckResult]]:
        grouped: dict[str, list[CheckResult]] = {}
        for check in self.checks:
            grouped.setdefault(question_of(check.id), []).append(check)
        return grouped

    def as_json(self) -> dict[str, Any]:
        return {
            "submission": self.submission,
            "assignment": self.assignment,
            "score": rounded(self.score),
            "max_score": rounded(self.max_score),
            "pending": rounded(self.pending),
            "flags": list(self.flags),
            "notes": list(self.notes),
            "checks": [check.as_json() for check in self.checks],
        }
