"""Whose marks moved in a regrade, by how much, and why."""

from fractions import Fraction

from fairmark.marks.result import CheckResult, rounded
from fairmark.store.current import Marks


def describe_move(before: Marks, after: Marks, reran: bool) -> str:
    """Empty if no mark moved. `reran` says whether any check had to run again."""
    causes: dict[str, list[str]] = {}
    for check in {**after.checks, **before.checks}:
        old, new = (m.checks[check].result if check in m.checks else None for m in (before, after))
        if (old and old.score) != (new and new.score):
            why = _cause(old, new) or _common_cause(before, after, reran)
            causes.setdefault(why, []).append(f"{check} {_shown(old)} to {_shown(new)}")
    parts = [f"{', '.join(checks)}, as {why}" for why, checks in causes.items()]
    if before.penalty.points != after.penalty.points:
        parts += [
            f"late penalty {rounded(before.penalty.points)} to {rounded(after.penalty.points)}"
        ]
    if not parts:
        return ""
    difference = _signed(after.score - before.score)
    total = f"{rounded(before.score)} to {rounded(after.score)} ({difference})"
    return f"{after.name}: {total}. {'; '.join(parts)}"


def _signed(points: Fraction) -> str:
    return f"{rounded(points):+}"


def _shown(check: CheckResult | None) -> str:
    if check is None:
        return "none"
    return check.status if check.score is None else str(rounded(check.score))


def _cause(old: CheckResult | None, new: CheckResult | None) -> str:
    if not (old and new):
        return "the check is new" if new else "the check is gone"
    if old.score is None or new.score is None:
        return "it can now be graded" if old.status == "error" else ""
    if old.cap != new.cap:
        return "a cap changed"
    return "the points changed" if old.score * new.max_score == new.score * old.max_score else ""


def _common_cause(before: Marks, after: Marks, reran: bool) -> str:
    old, new = before.run.staff_files, after.run.staff_files
    changed = sorted(path for path in old | new if old.get(path) != new.get(path))
    if before.files != after.files:
        changed.insert(0, "the submission")
    ids = [[person.student_id for person in marks.people[:1]] for marks in (before, after)]
    if reran and any(ids[1]) and ids[0] != ids[1]:
        changed.insert(0, "the student's ID")
    if changed and not reran:
        return "the rubric's bands or marking rules changed"
    if changed:
        return f"{' and '.join(changed[:3])}{' and more' * (len(changed) > 3)} changed"
    if before.run.version != after.run.version:
        return "Fairmark or a library changed"
    return "it ran differently on the same inputs"
