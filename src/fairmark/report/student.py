"""What a student's page says. Its template is given this and nothing else, so nothing can leak."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from fairmark.marks.feedback import OUR_FAULT
from fairmark.marks.result import Status
from fairmark.report.html import names_of
from fairmark.store.current import Mark, Marks

# What no longer holds once a person has marked it.
AWAITING = re.compile(rf"(A person will (?!read your).*|{re.escape(OUR_FAULT)})\n?")


@dataclass(frozen=True)
class Part:
    id: str
    title: str
    status: Status
    score: Fraction | None
    out_of: Fraction
    bonus: bool
    feedback: str
    overridden: bool = False
    comments: Sequence[tuple[str, Fraction | None]] = ()  # with the points that each gave or took
    images: Sequence[str] = ()


@dataclass(frozen=True)
class Feedback:
    name: str
    score: Fraction
    out_of: Fraction
    waiting: Fraction  # the points that have no mark yet
    notes: list[str]
    questions: dict[str, list[Part]]


def feedback_for(marks: Marks) -> Feedback:
    questions = {
        question: [_part(marks.checks[check.id]) for check in checks]
        for question, checks in marks.result.questions().items()
    }
    unsettled = [mark.result for mark in marks.checks.values() if not mark.settled]
    withheld = sum((result.score or Fraction() for result in unsettled), Fraction())
    return Feedback(
        names_of(marks.people, marks.name),
        max(marks.score - withheld, Fraction()),
        marks.result.max_score,
        sum((result.max_score for result in unsettled), Fraction()),
        [*marks.result.notes, *filter(None, [marks.penalty.note])],
        questions,
    )


def _as_marked(feedback: str) -> str:
    return AWAITING.sub("", feedback).replace("A person will read", "A person has read").strip()


def _part(mark: Mark) -> Part:
    result = mark.result
    if mark.stale:
        words = "This is being looked at again."
        return Part(result.id, result.title, "pending", None, result.max_score, result.bonus, words)
    images = (
        image for outcome in result.outcomes if not outcome.secret for image in outcome.images
    )
    return Part(
        result.id,
        result.title,
        result.status,
        result.score,
        result.max_score,
        result.bonus,
        _as_marked(result.feedback) if mark.by_hand else result.feedback,
        mark.by_hand and mark.automatic.score is not None,
        mark.comments,
        list(dict.fromkeys(images)),
    )
