"""What Gradescope says about a submission, and what follows for lateness and attempts.

It warns that the file may change, so every field is optional.
"""

from datetime import datetime
from typing import Any

from pydantic import AwareDatetime, BaseModel, ConfigDict

from fairmark.intake.submission import Person
from fairmark.rubric.gradescope import Attempts
from fairmark.ship.results import PLAIN_TEXT, Entry, entry

# Only the latest submission's results are passed on, so each carries the list for all before it.
FREE_ATTEMPTS = "fairmark_free_attempts"


class _Part(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class Dates(_Part):
    due_date: AwareDatetime | None = None


class User(_Part):
    name: str | None = None
    email: str | None = None
    sid: str | None = None
    assignment: Dates | None = None  # with any extension


class Previous(_Part):
    submission_time: AwareDatetime
    score: float | None = None
    autograder_error: bool | None = None
    results: Entry | None = None


class Metadata(_Part):
    created_at: AwareDatetime | None = None
    assignment: Dates | None = None
    users: list[User] | None = None
    previous_submissions: list[Previous] | None = None

    def people(self, stated_id: str = "") -> tuple[Person, ...]:
        """First comes the member whose ID gives the personal parameters."""
        people = [
            Person(u.name or "", (u.sid or "").strip(), u.email or "") for u in self.users or []
        ]
        people.sort(key=lambda p: (not p.student_id, p.student_id != stated_id, p.student_id))
        return tuple(people)

    def extensions(self) -> list[datetime]:
        own = [user.assignment for user in self.users or []]
        return [dates.due_date for dates in own if dates and dates.due_date]

    def earlier(self) -> list[Previous]:
        """Newest first. A regrade may list submissions that came after this one."""
        now, listed = self.created_at, self.previous_submissions or []
        earlier = [previous for previous in listed if not now or previous.submission_time < now]
        return sorted(earlier, key=lambda previous: previous.submission_time, reverse=True)

    def free_attempts(self) -> set[str]:
        """The times of the submissions that were refused, or that met a fault of ours."""
        free = set()
        for previous in self.previous_submissions or []:
            extra = (previous.results or {}).get("extra_data") or {}
            free |= set(map(str, extra.get(FREE_ATTEMPTS, [])))
            if previous.autograder_error or extra.get("unfinished"):
                free.add(_stamp(previous.submission_time))
        return free

    def extra_data(self, is_free: bool) -> Entry:
        own = {_stamp(self.created_at)} if is_free and self.created_at else set()
        return {FREE_ATTEMPTS: sorted(self.free_attempts() | own)}

    def attempts_used(self, limit: Attempts) -> list[Previous]:
        """By the time of submission, because a regrade runs later."""
        now, free = self.created_at, self.free_attempts()
        return [
            previous
            for previous in self.earlier()
            if _stamp(previous.submission_time) not in free
            and not (limit.per and now and previous.submission_time <= now - limit.per)
        ]


def _stamp(moment: datetime) -> str:
    return str(int(moment.timestamp()))


def refusal(metadata: Metadata, limit: Attempts) -> Entry | None:
    """The earlier results again, if this submission is over the limit and they are known."""
    used = metadata.attempts_used(limit)
    if len(used) < limit.at_most or (score := used[0].score) is None:
        return None
    message = (
        f"This submission was not graded, because it is over the limit of {limit.at_most}. "
        f"The results of {_said(used[0].submission_time)} stand."
    )
    if limit.per:
        again = used[limit.at_most - 1].submission_time + limit.per
        message += f" You can submit again after {_said(again)}."
    latest = metadata.earlier()[0]
    kept = _without_nulls(latest.results or {}) if latest.score == score else {}
    # What has lost its visibility on the way back must not become visible.
    tests = [{"visibility": "after_published"} | test for test in kept.get("tests", [])]
    return {
        "score": score,
        "output": message,
        "tests": tests or [entry("The earlier score", "", "after_published")],
        "leaderboard": kept.get("leaderboard", []),
        **PLAIN_TEXT,
    }


def _said(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M} (UTC{moment:%z})"


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return list(map(_without_nulls, value)) if isinstance(value, list) else value
