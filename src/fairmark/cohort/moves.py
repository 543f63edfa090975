"""Whose marks moved in a regrade, by how much, and why."""

from fairmark.marks.result import CheckResult, rounded
from fairmark.store.current import Marks

Moved = tuple[str, CheckResult | None, CheckResult | None]  # a check, before and after
MOST_NAMED = 5  # more checks with one cause are only counted


def describe_move(before: Marks, after: Marks, reran: bool) -> str:
    """Empty if no mark moved. `reran` says whether any check had to run again."""
    causes: dict[str, list[Moved]] = {}
    for check in {**after.checks, **before.checks}:
        old, new = (m.checks[check].result if check in m.checks else None for m in (before, after))
        if (old and old.score) != (new and new.score):
            causes.setdefault(_cause(old, new), []).append((check, old, new))
    parts = [
        f"{_listed(checks)}, as {why or _common_cause(before, after, reran)}"
        for why, checks in causes.items()
    ]
    lost, now_lost = before.penalty.points, after.penalty.points
    if lost != now_lost:
        parts.append(f"late penalty {rounded(lost)} to {rounded(now_lost)}")
    if not parts:
        return ""
    was, now = before.score, after.score
    total = f"{rounded(was)} to {rounded(now)} ({rounded(now - was):+})"
    return f"{after.name}: {total}. {'; '.join(parts)}"


def _listed(checks: list[Moved]) -> str:
    if len(checks) > MOST_NAMED:
        return f"{len(checks)} checks"
    return ", ".join(f"{check} {_shown(old)} to {_shown(new)}" for check, old, new in checks)


def _shown(check: CheckResult | None) -> str:
    if check is None:
        return "none"
    return check.status if check.score is None else str(rounded(check.score))


def _cause(old: CheckResult | None, new: CheckResult | None) -> str:
    if not (old and new):
        return "the check is new" if new else "the check is gone"
    if old.score is None or new.score is None:
        return "it can now be graded" if old.status == "error" else ""
    if old.cap != new.cap and old.max_score == new.max_score:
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
    if changed and not reran and before.files == after.files:
        return "points, bands or other marking rules changed"
    if changed:
        return f"{' and '.join(changed[:3])}{' and more' * (len(changed) > 3)} changed"
    if before.run.version != after.run.version:
        return "Fairmark or a library changed"
    return "it ran differently on the same inputs"
