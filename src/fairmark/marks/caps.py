"""Lower maxima for work that relies on a library."""

from dataclasses import replace
from fractions import Fraction

from fairmark.checks.evidence import Use
from fairmark.errors import StaffFault
from fairmark.marks.feedback import OUR_FAULT
from fairmark.marks.marking import Marker, mark, with_remark
from fairmark.marks.result import (
    CheckResult,
    SharedCap,
    question_of,
    rounded,
    status_of,
    with_ceilings,
)
from fairmark.rubric.model import Cap


def apply_caps(marker: Marker, results: dict[str, CheckResult]) -> list[str]:
    """Cap `results` in place, and give a flag for each cap that applies."""
    flags = []
    for cap in marker.rubric.caps:
        for key, most in cap.points.items():
            ids = [id_ for id_ in marker.rubric.checks_in(key) if id_ in results]
            try:
                witnesses = _witnesses(marker, key) if ids else []
                reliant = {i: found for i in witnesses if (found := _reliance(marker, i, cap))}
            except StaffFault as fault:
                results |= {id_: _in_error(results[id_], fault) for id_ in ids}
                continue
            if reliant:
                use = min((use for use, _ in reliant.values()), key=lambda use: use.secret)
                unaided = sum((reliant[id_][1] for id_ in ids if id_ in reliant), Fraction(0))
                _share(results, SharedCap(tuple(ids), max(most, unaided)))
                results |= {id_: _explained(results[id_], key, cap, use) for id_ in ids}
                flags.append(f"{use.place}: uses {use.name}, so caps apply.")
    results |= with_ceilings(results)
    return list(dict.fromkeys(flags))


def _in_error(result: CheckResult, fault: StaffFault) -> CheckResult:
    blank = replace(result, status="error", score=None, feedback="", practice_feedback="")
    return with_remark(blank, OUR_FAULT, f"Whether a cap applies is unknown: {fault}")


def _witnesses(marker: Marker, key: str) -> list[str]:
    """The checks that show whether a question relies on a library: its own, if it runs any code."""
    running = [id_ for id_, check in marker.rubric.checks.items() if check.runs_code]
    return [id_ for id_ in running if question_of(id_) == question_of(key)] or running


def _reliance(marker: Marker, id_: str, cap: Cap) -> tuple[Use, Fraction] | None:
    """A use that this check's mark depends on, and the mark that is left without it."""
    result = marker.result(id_)
    if id_ not in marker.variants or result.score is None:
        return None
    variant = marker.variants[id_]
    uses = [use for use in marker.attempts(id_, variant).uses if use.name in cap.if_uses]
    if not uses:
        return None
    use = min(uses, key=lambda use: (use.on_import, use.secret))
    if not result.score:
        return None if use.on_import else (use, Fraction(0))
    attempt = marker.attempts(id_, replace(variant, disabled=tuple(cap.if_uses)))
    unaided = mark(id_, marker.rubric.checks[id_], attempt)
    if unaided.score is None:
        raise StaffFault(unaided.staff_feedback)
    return (use, unaided.score) if unaided.score < result.score else None


def _share(results: dict[str, CheckResult], cap: SharedCap) -> None:
    """Marks already earned are scaled down together; a person's marks get what is left."""
    earned = sum(results[id_].score or Fraction(0) for id_ in cap.checks)
    for id_ in cap.checks:
        result = results[id_] = replace(results[id_], caps=(*results[id_].caps, cap))
        if result.score and earned > cap.most:
            score = result.score * cap.most / earned
            results[id_] = replace(result, score=score, status=status_of(score, result.max_score))


def _explained(result: CheckResult, key: str, cap: Cap, use: Use) -> CheckResult:
    remark = f"{key} is capped at {rounded(cap.points[key])}, because the work uses {use.name}"
    # A hidden run could choose its line so as to spell out what it saw.
    place = "" if use.secret else f" ({use.place})"
    return with_remark(result, f"{remark}{place}. {cap.reason}".strip(), f"{remark} ({use.place}).")
