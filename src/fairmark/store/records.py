"""The records that the store keeps, and their bytes.

Fields are saved by name, so a new field needs only a default. Any other change needs a new FORMAT.
"""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from fractions import Fraction
from functools import lru_cache
from typing import Any

import msgpack

from fairmark.checks.evidence import Attempt, Outcome, Use
from fairmark.intake.submission import Person
from fairmark.marks.result import CheckResult, SharedCap
from fairmark.rubric.late import Extension, Late


@dataclass(frozen=True)
class Run:
    """One `grade` command's work on one assignment."""

    started_at: datetime
    source: str = ""  # the path that was graded
    version: str = ""  # Fairmark's
    staff_files: dict[str, str] = field(default_factory=dict)  # a digest of each, by path
    late: Late | None = None
    members: tuple[str, ...] = ()  # every submission in the class, graded in this run or not


@dataclass(frozen=True)
class Enrolled:
    """What a roster said of a submission."""

    extensions: tuple[Extension, ...] = ()
    group: str = ""  # the same for partners who handed in separately


@dataclass(frozen=True)
class Grading:
    """What a run found out about a submission, apart from each check's result."""

    files: str  # their digest
    checks: tuple[str, ...]
    people: tuple[Person, ...] = ()
    submitted_at: datetime | None = None
    enrolled: Enrolled | None = None
    flags: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    stale: dict[str, str] = field(default_factory=dict)  # why a check kept its earlier result
    dropped: bool = False  # by staff, as no part of the class


@dataclass(frozen=True)
class Item:
    """A rubric item or, without points, a comment to reuse. Students read its text."""

    check: str
    text: str
    points: Fraction | None = None  # negative for a deduction
    retired: bool = False  # gone from the rubric, and kept only for those who have it


@dataclass(frozen=True)
class Basis:
    """How a check stood when a marker decided it."""

    score: Fraction  # the marker's, before any cap
    out_of: Fraction
    automatic: Fraction | None


@dataclass(frozen=True)
class Decision:
    """A marker's word on one check: `points` plus its items' points. A comment may stand alone."""

    points: Fraction | None = None
    items: tuple[str, ...] = ()  # their keys
    from_full: bool = False  # count from the check's maximum, and not from zero
    comment: str = ""  # for the student
    reason: str = ""  # for staff; an override needs one
    # The store fills in these two.
    files: str = ""  # the digest of the work that was marked
    basis: Basis | None = None

    @property
    def as_given(self) -> "Decision":
        return replace(self, files="", basis=None)


TAG = ""  # the key that names a record's type
CLASSES = {
    *(Attempt, Outcome, Use, CheckResult, SharedCap),
    *(Run, Grading, Enrolled, Person, Decision, Basis, Item),
}
READERS: dict[str, Any] = {
    **{kind.__name__: kind for kind in CLASSES},
    "Fraction": lru_cache(maxsize=4096)(lambda text: Fraction(text)),
    "datetime": lambda text: datetime.fromisoformat(text),
    "timedelta": timedelta,
    "Late": Late,
}


def pack(record: object) -> bytes:
    return bytes(msgpack.packb(record, default=_fields, unicode_errors="surrogatepass"))


def unpack(packed: bytes) -> Any:
    return msgpack.unpackb(
        packed, object_hook=_rebuilt, use_list=False, unicode_errors="surrogatepass"
    )


def _fields(value: object) -> dict[str, object]:
    if type(value) in CLASSES:
        return {TAG: type(value).__name__, **vars(value)}
    if isinstance(value, Fraction):
        return {TAG: "Fraction", "text": str(value)}
    if isinstance(value, datetime):
        return {TAG: "datetime", "text": value.isoformat()}
    if isinstance(value, timedelta):
        return {TAG: "timedelta", "seconds": value.total_seconds()}
    if isinstance(value, Late):
        return {TAG: "Late", **vars(value), "timezone": value.timezone and value.timezone.key}
    raise TypeError(f"The store has no form for {type(value).__name__}.")


def _rebuilt(fields: dict[str, Any]) -> Any:
    return READERS[fields.pop(TAG)](**fields) if TAG in fields else fields
