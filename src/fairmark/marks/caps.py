"""Lower maxima for work that relies on a library."""

from dataclasses import replace
from fractions import Fraction

from fairmark.checks.evidence import Use
from fairmark.errors import StaffFault
from fairmark.marks.feedback import OUR_FAULT
from fairmark.marks.marking import Marker, mark, with_remark
from fairmark.marks.result import CheckResult, question_of, rounded, status_of
from fairmark.rubric.model import Cap


def apply_caps(marker: Marker, results: dict[str, CheckResult]) -> list[str]:
    """Cap `results` in place, and give a flag for each cap that applies."""
    flags = []
    for cap in marker.rubric.caps:
        for key, most in cap.points.items():
            ids = [id_ for id_ in marker.rubric.checks_in(key) if id_ in results]
            try:
                reliance = {id_: _reliance(marker, id_, cap) for id_ in _witnesses(marker, ids)}
            except StaffFault as fault:
                results |= {id_: _in_error(results[id_], fault) for id_ in ids}
                continue
            if found := [entry for entry in reliance.values() if entry]:
                use = min((use for use, _ in found), key=lambda use: use.secret)
                unaided = [_without(results[id_], reliance[id_]) for id_ in ids if id_ in reliance]
                _share(results, ids, max(most, sum(unaided, Fraction(0))), cap, use)
                flags.append(f"{use.place}: uses {use.name}, so caps apply.")
    return list(dict.fromkeys(flags))


def _in_error(result: CheckResult, fault: StaffFault) -> CheckResult:
    blank = replace(result, status="error", score=None, feedback="", practice_feedback="")
    return with_remark(blank, OUR_FAULT, f"Whether a cap applies is unknown: {fault}")


def _without(result: CheckResult, reliance: tuple[Use, Fraction] | None) -> Fraction:
    """What a check earns with no help from the library."""
    return reliance[1] if reliance else result.score or Fraction(0)


def _witnesses(marker: Marker, ids: list[str]) -> list[str]:
    """The checks whose runs speak for these. One that runs no code goes with its question."""
    running = [id_ for id_, check in marker.rubric.checks.items() if check.runs_code]
    if own := [id_ for id_ in ids if id_ in running]:
        return own
    questions = {question_of(id_) for id_ in ids}
    return [id_ for id_ in running if question_of(id_) in questions] or running * bool(ids)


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


def _share(
    results: dict[str, CheckResult], ids: list[str], room: Fraction, cap: Cap, use: Use
) -> None:
    """Marks already earned come first; a person's marks get what is left."""
    most = room
    for id_ in sorted(ids, key=lambda id_: results[id_].score is None):
        result = results[id_]
        if result.score is None:
            allowed = min(result.ceiling, room)
            result = replace(result, cap=allowed)
        else:
            allowed = min(result.score, room)
            result = replace(result, score=allowed, status=status_of(allowed, result.max_score))
            result = replace(result, cap=min(result.ceiling, most))
        room -= allowed
        subject = f"Question {question_of(id_)}" if len(ids) > 1 else "This"
        remark = f"{subject} is capped at {rounded(most)}, because it uses {use.name}"
        # A hidden run could choose its line so as to spell out what it saw.
        place = "" if use.secret else f" ({use.place})"
        results[id_] = with_remark(
            result,
            f"{remark}{place}. {cap.reason}".strip(),
            f"{remark} ({use.place}).",
        )
