"""The rubric's rule for late work."""

import re
from datetime import date, datetime, time, timedelta
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator, Field, field_validator, model_validator

from fairmark.checks.settings import Settings

Extension = datetime | timedelta  # a deadline of one's own, or extra time

UNITS = {
    "minute": timedelta(minutes=1),
    "hour": timedelta(hours=1),
    "day": timedelta(days=1),
    "week": timedelta(weeks=1),
}
SPAN = re.compile(r"\+?(\d{1,4}(?:\.\d+)?) *(m|min|minute|h|hr|hour|d|day|w|week)s?(?<!ms)", re.I)


def read_span(written: object) -> timedelta:
    """A length of time such as `15 min`, `48h` or `3 days`."""
    if isinstance(written, timedelta):
        return written
    if not (match := SPAN.fullmatch(str(written).strip())):
        raise ValueError("give a number and its unit, such as 15 minutes, 48 hours or 3 days")
    return float(match[1]) * next(UNITS[name] for name in UNITS if name[0] == match[2][0].lower())


def read_deadline(written: object) -> datetime:
    """A date and time in ISO order. A date alone lasts to the end of that day."""
    text = str(written).strip()
    try:
        if len(text) == len("2027-03-01"):
            return datetime.combine(date.fromisoformat(text), time.max)
        return datetime.fromisoformat(text.replace("Z", "+00:00"))
    except ValueError:
        raise ValueError("write the year first, such as 2027-03-01 17:00") from None


Span = Annotated[timedelta, BeforeValidator(read_span, json_schema_input_type=str)]
Deadline = Annotated[datetime, BeforeValidator(read_deadline, json_schema_input_type=str)]


class Late(Settings):
    """What late work loses."""

    penalty: str = Field(
        description="What each `per`, or part of one, costs: a percentage such as 5%."
    )
    per: Literal["minute", "hour", "day", "week"] = Field(
        default="day", description="The period that `penalty` is charged for. A day is 24 hours."
    )
    of: Literal["total", "score"] = Field(
        default="total", description="Whether the percentage is of the total or of the mark earned."
    )
    grace: Span = Field(
        default=timedelta(0), description="Work that is no later than this loses nothing."
    )
    zero_after: Span | None = Field(
        default=None, description="Work that is later than this, such as 14 days, earns nothing."
    )
    due: Deadline | None = Field(
        default=None, description="The deadline, such as 2027-03-01 17:00. Gradescope uses its own."
    )
    timezone: ZoneInfo | None = Field(
        default=None, description="The zone of times that name none, such as Europe/London."
    )

    def is_too_late(self, late_by: timedelta) -> bool:
        return self.zero_after is not None and late_by > self.zero_after

    @field_validator("penalty")
    @classmethod
    def _is_a_percentage(cls, penalty: str) -> str:
        if not re.fullmatch(r"(100|\d{1,2}(\.\d+)?) ?%", penalty, re.ASCII):
            raise ValueError("expected a percentage with its sign, from 0% to 100%")
        return penalty

    @model_validator(mode="after")
    def _due_has_a_zone(self) -> "Late":
        if self.due and not (self.due.tzinfo or self.timezone):
            raise ValueError("`due` needs a `timezone`, such as Europe/London")
        return self
