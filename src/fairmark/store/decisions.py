"""What a marker's decisions make of the automatic results."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from fairmark.marks.result import CheckResult, rounded, status_of, with_ceilings, within_caps
from fairmark.store.records import Basis, Decision, Item

WORK_CHANGED = "The submission has changed since this was marked."


def worth(decision: Decision, items: Mapping[str, Item], check: CheckResult) -> Fraction | None:
    """The mark that a decision gives, before any cap. None if it only comments."""
    parts = [decision.points, check.max_score if decision.from_full else None]
    parts += [items[key].points for key in decision.items if key in items]
    if not (points := [part for part in parts if part is not None]):
        return None
    least, most = bounds(decision, check)
    return max(least, min(sum(points, Fraction(0)), most))


def bounds(decision: Decision, check: CheckResult) -> tuple[Fraction, Fraction]:
    """It takes a reason to overrule the cases that the grader did judge."""
    return (Fraction(0), check.max_score) if decision.reason.strip() else check.open_range


def decided(
    automatic: Mapping[str, CheckResult], by_hand: Mapping[str, Fraction]
) -> dict[str, CheckResult]:
    """The results with markers' scores in place, as far as the caps let them."""
    results = dict(automatic)
    for id_, score in within_caps(list(automatic.values()), by_hand).items():
        status = status_of(score, results[id_].max_score)
        results[id_] = replace(results[id_], score=score, status=status)
    return with_ceilings(results)


def has_lapsed(decision: Decision, automatic: CheckResult, files: str) -> bool:
    """Whether it settled an unclear answer, which has since been replaced by a clear one."""
    was_unclear = decision.basis and decision.basis.automatic is None and not decision.reason
    return bool(was_unclear) and decision.files != files and automatic.score is not None


def doubt(
    decision: Decision, score: Fraction, items: Sequence[Item], automatic: CheckResult, files: str
) -> str:
    """What has changed under a decision that is now worth `score`, if a person must look again."""
    if decision.files != files:
        return WORK_CHANGED
    if not (then := decision.basis):
        return ""
    now = Basis(score, automatic.max_score, automatic.score)

    def has_moved(before: Fraction, after: Fraction) -> bool:
        return after * then.out_of != before * now.out_of

    is_regraded = (now.out_of, now.automatic) != (then.out_of, then.automatic)
    if has_moved(then.score, score) and (is_regraded or any(item.retired for item in items)):
        return (
            f"This was marked {rounded(then.score)} out of {rounded(then.out_of)}, "
            f"and since a regrade is {rounded(now.score)} out of {rounded(now.out_of)}."
        )
    if now.automatic is None or score == now.out_of:
        return ""
    outranks = then.automatic is None and now.automatic > score
    if outranks or (then.automatic is not None and has_moved(then.automatic, now.automatic)):
        return f"Since this was marked, a regrade has given it {rounded(now.automatic)}."
    return ""
