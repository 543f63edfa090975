"""Short answers in answers.yaml."""

from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatch
from functools import partial
from typing import TYPE_CHECKING, ClassVar, Literal

from pydantic import Field

from fairmark.checks.answers import FILE_NAME, Answers, Blank, Unclear, read_answers
from fairmark.checks.answers.judge import Verdict, flaw, judge, slip_in
from fairmark.checks.answers.question import Question, as_written
from fairmark.checks.answers.written import Written, quoted, shown
from fairmark.checks.check import Case, Check, Fault
from fairmark.checks.data import NeedsSecrets
from fairmark.checks.evidence import Outcome
from fairmark.checks.remote import CodeFailed
from fairmark.checks.settings import names_in
from fairmark.errors import StaffFault
from fairmark.values.show import clipped

if TYPE_CHECKING:
    from fairmark.checks.trial import Trial
    from fairmark.rubric.assignment import Assignment
    from fairmark.rubric.model import Rubric

MAX_CELLS_NAMED = 6


class Answer(Check):
    answer: dict[str, Question] = Field(
        min_length=1, description="Entries of answers.yaml, which share the points."
    )
    visibility: Literal["public", "hidden"] = Field(
        "hidden", description="public lets students find the answer by trying one after another."
    )

    runs_code: ClassVar[bool] = False

    def cases(self, assignment: "Assignment") -> list[Case]:
        return [Case(partial(self._judge, key), key) for key in self.answer]

    def faults(self, rubric: "Rubric") -> Iterator[Fault]:
        if not any(fnmatch(FILE_NAME, pattern) for pattern in rubric.submit):
            yield ("answer",), f"this reads {FILE_NAME}, so add that to `submit`"
        for key, question in self.answer.items():
            if reason := flaw(question, question.alternatives):
                yield ("answer", key), reason

    def _judge(self, key: str, trial: "Trial") -> Outcome:
        if self.visibility == "hidden" and not trial.secret:
            raise NeedsSecrets
        question = self.answer[key]
        try:
            answers = read_answers(trial.file(FILE_NAME))
        except AssertionError as missing:
            return Outcome("", advice=str(missing))
        if key not in answers:
            return Outcome("", advice=f"{FILE_NAME} has no answer for {key}.")
        written = answers.entry(key)
        try:
            alternatives = question.alternatives or _from_reference(key, question, answers, trial)
        except Unclear as doubt:
            return Outcome("", "pending", advice=f"{doubt} A person will read it.")
        return self._outcome(question, written, judge(question, written, alternatives))

    def _outcome(self, question: Question, written: Written, verdict: Verdict) -> Outcome:
        answer = clipped(shown(written))
        if verdict.credit == 1:
            return Outcome("", credit=verdict.credit, answer=answer)
        expected = clipped(shown(verdict.expected))
        detail = f"Wrote {answer}; expected {expected}." if self.visibility == "hidden" else ""
        if verdict.doubt:
            sure = f" The rest earns {verdict.credit} of the marks." if verdict.credit else ""
            detail = f"{detail} Not judged, because {verdict.doubt}.{sure}" if detail else ""
            advice = f"A person will read your answer {quoted(written)}."
            return Outcome(
                "", "pending", verdict.credit, detail=detail, advice=clipped(advice), answer=answer
            )
        named, more = verdict.wrong[:MAX_CELLS_NAMED], len(verdict.wrong) - MAX_CELLS_NAMED
        cells = f"Wrong or missing: {', '.join(named)}{f' and {more} more' * (more > 0)}."
        advice = cells if named else f"{quoted(written)} is not right."
        return Outcome(
            "",
            credit=verdict.credit,
            detail=detail and f"{detail} {slip_in(question, written, verdict.expected)}".strip(),
            advice=clipped(f"{advice} {verdict.mistake}".strip(), 1000),
            answer=answer,
            mistake=verdict.mistake,
        )


def _from_reference(
    key: str, question: Question, answers: Answers, trial: "Trial"
) -> list[Written]:
    if not question.computed:
        stated = read_answers(trial.assignment.reference.get(FILE_NAME, b""))
        if key not in stated:
            raise StaffFault(f"Give {key} in the reference's {FILE_NAME}, or `is` in the rubric.")
        return [_sound(key, question, stated.entry(key))]
    alternatives = []
    for code in question.computed:
        if not (own := [name for name in names_in(code) if name in question.using]):
            value = as_written(trial.evaluate(trial.reference, code))
            alternatives.append(_sound(key, question, value))
            continue
        # Nothing may follow from the student's earlier answers, and that is no fault of ours.
        with suppress(Blank, Unclear, CodeFailed):
            names = {name: _whole(question.using[name].read(answers)) for name in own}
            value = as_written(trial.evaluate(trial.reference, code, **names))
            alternatives += [] if flaw(question, [value]) else [value]
    if not alternatives:
        earlier = " and ".join(source.answer for source in question.using.values())
        raise Unclear(f"{key} follows from {earlier}, which the reference could not use.")
    return alternatives


def _whole(value: object) -> object:
    """3.0 as 3, which can be a depth or an index."""
    return (
        int(value) if isinstance(value, float) and abs(value) < 2**53 and value % 1 == 0 else value
    )


def _sound(key: str, question: Question, expected: Written) -> Written:
    if reason := flaw(question, [expected]):
        raise StaffFault(f"The expected value of {key} is unusable: {reason}.")
    return expected
