"""Late penalties. An LMS export and Gradescope both get theirs from here."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from fractions import Fraction

from fairmark.errors import UsageError
from fairmark.marks.result import rounded
from fairmark.rubric.late import UNITS, Extension, Late


@dataclass(frozen=True)
class Penalty:
    points: Fraction = Fraction(0)
    note: str = ""  # for the student; empty when the work was on time


def lateness(
    late: Late,
    submitted_at: datetime,
    due: datetime | None = None,
    extensions: Iterable[Extension] = (),
) -> timedelta:
    """How long after its deadline work came. The latest extension in a group counts for all.

    `due` is the platform's deadline, which replaces the rubric's.
    """
    if (deadline := due or late.due) is None:
        raise UsageError("The rubric's `late` needs `due`, because an export holds no deadline.")
    zone = late.timezone or deadline.tzinfo

    def instant(moment: datetime) -> datetime:
        return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(timezone.utc)

    own = [deadline + extra if isinstance(extra, timedelta) else extra for extra in extensions]
    return max(instant(submitted_at) - max(map(instant, [deadline, *own])), timedelta(0))


def penalty(late: Late, late_by: timedelta, score: Fraction, total: Fraction) -> Penalty:
    """What work that earned `score` out of `total` loses. It never loses more than it earned."""
    if late_by <= late.grace:
        return Penalty()
    periods = -(-late_by // UNITS[late.per])
    how_late = f"{periods} {late.per}{'s' * (periods > 1)} late"
    if late.is_too_late(late_by):
        return Penalty(score, f"{how_late}, which is too late to earn marks.")
    share = periods * Fraction(late.penalty.rstrip(" %")) / 100
    points = min(score, share * (total if late.of == "total" else score))
    rule = f"{late.penalty} of the {late.of} for each {late.per} or part of one"
    return Penalty(points, f"{how_late}: {rounded(points)} deducted ({rule}).")
