"""Calls whose values must be the reference's."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from pydantic import Field

from fairmark.checks.check import Case, Check, Fault, unable_to_fail
from fairmark.checks.settings import Code, OneOrMore, OptionalWithin
from fairmark.values.compare import assert_same

if TYPE_CHECKING:
    from fairmark.checks.trial import Trial
    from fairmark.rubric.assignment import Assignment
    from fairmark.rubric.model import Rubric


class SameAsReference(Check):
    same_as_reference: OneOrMore[Code] = Field(
        description="Calls, or statements that end in one, whose values must match the reference's."
    )
    within: OptionalWithin = None

    def cases(self, assignment: "Assignment") -> list[Case]:
        return [Case(partial(self._judge, code)) for code in self.same_as_reference]

    def faults(self, rubric: "Rubric") -> Iterator[Fault]:
        for number, code in enumerate(self.same_as_reference):
            if reason := unable_to_fail(code, self, rubric):
                yield ("same_as_reference", number), reason

    def _judge(self, code: str, trial: "Trial") -> None:
        call = "; ".join(code.splitlines()) if code.count("\n") < 4 else code.splitlines()[-1]
        got = trial.evaluate(trial.student, code)
        assert_same(got, trial.evaluate(trial.reference, code), self.within, of=call)
