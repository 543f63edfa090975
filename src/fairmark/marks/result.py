"""The marks of one submission for one assignment."""

from dataclasses import dataclass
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
    cap: Fraction | None = None  # a lower maximum, which binds a person's mark too
    outcomes: tuple[Outcome, ...] = ()
    public_outcomes: tuple[Outcome, ...] = ()  # of the work as submitted, without any secret

    @property
    def ceiling(self) -> Fraction:
        return self.max_score if self.cap is None else self.cap

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "status": self.status,
            "score": None if self.score is None else rounded(self.score),
            "max_score": rounded(self.max_score),
            "feedback": self.feedback,
            "staff_feedback": self.staff_feedback,
        }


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
        return sum((c.ceiling for c in self.checks if c.status == "pending"), Fraction(0))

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
