"""Final marks by question. What is not final is left out, so that it can't pass for a low mark."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from fairmark.intake.submission import Person
from fairmark.marks.result import rounded
from fairmark.store.current import Marks
from fairmark.store.records import Run
from fairmark.values.show import printable

FORMULA = re.compile(r'(^|;)(?=[ "]*[-=+@])')


@dataclass(frozen=True)
class Total:
    submission: str
    people: tuple[Person, ...]
    questions: dict[str, Fraction | None]
    penalty: Fraction | None
    score: Fraction | None
    out_of: Fraction
    waiting: dict[str, list[str]]  # the questions that are pending, in error or stale
    flags: tuple[str, ...]
    run: Run

    @classmethod
    def of(cls, marks: Marks) -> "Total":
        questions: dict[str, Fraction | None] = {}
        waiting: dict[str, list[str]] = {}
        for question, checks in marks.result.questions().items():
            unsettled = [marks.checks[c.id] for c in checks if not marks.checks[c.id].settled]
            earned = sum((check.score or Fraction(0) for check in checks), Fraction(0))
            questions[question] = None if unsettled else earned
            for why in dict.fromkeys("stale" if m.stale else m.result.status for m in unsettled):
                waiting.setdefault(why, []).append(question)
        return cls(
            submission=marks.name,
            people=marks.people,
            questions=questions,
            penalty=None if waiting else marks.penalty.points,
            score=None if waiting else marks.score,
            out_of=marks.result.max_score,
            waiting=waiting,
            flags=marks.open_flags,
            run=marks.run,
        )

    @property
    def status(self) -> str:
        parts = (
            why if len(which) == len(self.questions) else f"{why}: {', '.join(which)}"
            for why, which in self.waiting.items()
        )
        return "; ".join(parts) or "final"


def by_question(totals: Sequence[Total]) -> str:
    """CSV with a row for each student, so a group's submission has several."""
    questions = list(dict.fromkeys(question for total in totals for question in total.questions))
    text = io.StringIO()
    writer = csv.writer(text)
    who = ["submission", "name", "student_id", "email"]
    writer.writerow(
        [*who, *map(_inert, questions), "late_penalty", "total", "out_of", "status", "flags"]
    )
    for total in totals:
        points = [*map(total.questions.get, questions), total.penalty, total.score, total.out_of]
        numbers = ["" if value is None else rounded(value) for value in points]
        for person in total.people or (Person(total.submission),):
            names = (total.submission, person.name, person.student_id, person.email)
            remarks = (total.status, " ".join(total.flags))
            writer.writerow([*map(_inert, names), *numbers, *map(_inert, remarks)])
    return text.getvalue()


def _inert(text: str) -> str:
    """Text that no spreadsheet takes for a formula, even if it cuts rows at semicolons or tabs."""
    return FORMULA.sub(r"\g<0>'", printable(" ".join(text.split())))
