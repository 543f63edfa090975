"""What running a check showed. It holds no points, so points can change without a rerun."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal


@dataclass(frozen=True)
class Outcome:
    """One case of a check."""

    title: str
    state: Literal["judged", "pending", "error"] = "judged"
    credit: Fraction = Fraction(0)  # of this case's share, from 0 to 1; if pending, the least
    metric: Fraction | None = None  # a measurement, which the check's bands turn into credit
    reference_metric: Fraction | None = None  # the reference's own, by which bands are checked
    detail: str = ""  # what happened; for staff alone if `secret`
    slip: str = ""  # the line of `detail` that guesses at the cause
    advice: str = ""  # staff's or our own words, which the student may read even if `secret`
    secret: bool = False
    practice: bool = False  # run on the public copy of the data, for feedback and no marks
    answer: str = ""  # the wrong value or the short answer, for grouping students; staff only
    likeness: tuple[float | str, ...] = ()  # of the wrong value, to compare with samples'
    mistake: str = ""  # the name of the known mistake that this matches
    images: tuple[str, ...] = ()  # captured figures, as base64 PNG; for staff alone if `secret`

    @property
    def is_lost(self) -> bool:
        return self.state == "judged" and self.credit < 1


@dataclass(frozen=True)
class Use:
    """A call of something that a cap watches."""

    name: str
    place: str  # file:line
    on_import: bool = False
    secret: bool = False


@dataclass(frozen=True)
class Variant:
    """How the work is changed for a further attempt."""

    follow_through: tuple[str, ...] = ()  # definitions taken from the reference
    disabled: tuple[str, ...] = ()  # library names made to fail


AS_SUBMITTED = Variant()


@dataclass(frozen=True)
class Attempt:
    """One run of one check on one submission."""

    outcomes: tuple[Outcome, ...]
    uses: tuple[Use, ...] = ()
    salvaged: tuple[str, ...] = ()  # what was dropped to import the work, with file and line
    seconds: float = 0  # of the student's CPU time
