"""Marks from attempts: bands, prerequisites, follow-through and caps."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from fractions import Fraction

from fairmark.checks.check import Check
from fairmark.checks.evidence import AS_SUBMITTED, Attempt, Outcome, Variant
from fairmark.errors import StaffFault
from fairmark.marks import feedback
from fairmark.marks.result import CheckResult, Status, rounded, status_of
from fairmark.rubric.model import Rubric

Attempts = Callable[[str, Variant], Attempt]  # runs a check, unless its attempt is already known


def mark(id_: str, check: Check, attempt: Attempt) -> CheckResult:
    """What one attempt is worth."""
    outcomes = tuple(_weighed(check, outcome) for outcome in attempt.outcomes)
    counting = [outcome for outcome in outcomes if not outcome.practice]
    public = tuple(outcome for outcome in outcomes if not outcome.secret)
    status: Status
    score = None
    if any(outcome.state == "error" for outcome in outcomes):
        status = "error"
    elif any(outcome.state == "pending" for outcome in counting):
        status = "pending"
    else:
        credit = sum((outcome.credit for outcome in counting), Fraction(0)) / len(counting)
        score, status = check.points * credit, status_of(credit, Fraction(1))
    return CheckResult(
        id_,
        status,
        score,
        check.points,
        check.title,
        feedback.for_student(check, outcomes, attempt.salvaged),
        feedback.for_staff(check, outcomes),
        feedback.for_student(check, public),
        hidden=any(outcome.secret for outcome in counting),
        bonus=check.bonus,
        outcomes=outcomes,
        public_outcomes=public,
    )


def _weighed(check: Check, outcome: Outcome) -> Outcome:
    if outcome.metric is None:
        return outcome
    try:
        return replace(outcome, credit=check.credit(outcome), detail=check.explain(outcome))
    except StaffFault as fault:
        if outcome.practice:
            return replace(outcome, detail=check.explain(outcome))
        return replace(outcome, state="error", detail=str(fault))


def with_remark(result: CheckResult, remark: str, for_staff: str = "") -> CheckResult:
    """Add to the feedback. `for_staff` is the same remark with what students may not see."""

    def joined(*parts: str) -> str:
        return "\n".join(filter(None, parts))

    return replace(
        result,
        feedback=joined(result.feedback, remark),
        staff_feedback=joined(result.staff_feedback, for_staff or remark),
        practice_feedback=joined(result.practice_feedback, "" if result.hidden else remark),
    )


def _with_diagnosis(result: CheckResult, helped: CheckResult) -> CheckResult:
    """A second mistake may be recognised only once the first has been put right."""
    advice = next((outcome.advice for outcome in helped.outcomes if outcome.mistake), "")
    return result if any(o.mistake for o in result.outcomes) else with_remark(result, advice)


def _crashes(result: CheckResult) -> int:
    """The cases that count, and ended without a value."""
    counting = (outcome for outcome in result.outcomes if not outcome.practice)
    return sum(o.is_lost and not o.answer and o.metric is None for o in counting)


class Marker:
    """Marks one submission's checks, asking only for the attempts that the marks depend on."""

    def __init__(self, rubric: Rubric, attempts: Attempts) -> None:
        self.rubric, self.attempts = rubric, attempts
        self.results: dict[str, CheckResult] = {}
        self.variants: dict[str, Variant] = {}  # of the attempt that gave each check its mark

    def mark_all(self, ids: Iterable[str]) -> dict[str, CheckResult]:
        return {id_: self.result(id_) for id_ in ids}

    def result(self, id_: str) -> CheckResult:
        if id_ not in self.results:
            self.results[id_] = self._skipped(id_) or self._best(id_)
        return self.results[id_]

    def _skipped(self, id_: str) -> CheckResult | None:
        check = self.rubric.checks[id_]
        if not (failed := [r for r in map(self.result, check.needs) if r.status == "failed"]):
            return None
        hidden = any(result.hidden for result in failed)
        skipped = CheckResult(
            id_, "failed", Fraction(0), check.points, check.title, hidden=hidden, bonus=check.bonus
        )
        names = " and ".join(result.id for result in failed)
        return with_remark(skipped, f"Skipped, because it needs {names}, which failed.")

    def _helped(self, id_: str, names: list[str]) -> tuple[Variant, CheckResult]:
        variant = Variant(follow_through=tuple(names))
        return variant, mark(id_, self.rubric.checks[id_], self.attempts(id_, variant))

    def _best(self, id_: str) -> CheckResult:
        check = self.rubric.checks[id_]
        self.variants[id_] = AS_SUBMITTED
        own = mark(id_, check, self.attempts(id_, AS_SUBMITTED))
        if not check.with_reference or own.score is None or own.status == "passed":
            return own
        variant, helped = self._helped(id_, check.with_reference)
        # One of the reference's definitions may not suit the student's right ones, as by its type.
        if len(check.with_reference) > 1 and _crashes(helped) > _crashes(own):
            tries = [(variant, helped), *(self._helped(id_, [n]) for n in check.with_reference)]
            variant, helped = max(tries, key=lambda tried: tried[1].score or 0)
        if helped.status == "error":
            return helped
        if helped.score is None or helped.score <= own.score:
            return _with_diagnosis(own, helped)
        self.variants[id_] = variant
        remark = (
            f"{feedback.FOLLOW_THROUGH}: with a right {' and '.join(variant.follow_through)} "
            f"in place of yours, this earns {rounded(helped.score)} of {rounded(check.points)}."
        )
        better = _with_diagnosis(own, helped)
        better = replace(better, status=helped.status, score=helped.score, outcomes=helped.outcomes)
        if helped.status == "passed":
            better = replace(
                better, feedback="", practice_feedback=own.practice_feedback * own.hidden
            )
        return with_remark(better, remark)
