"""Follow-through on values: the reference works from the student's own earlier results."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pydantic import Field

from fairmark.checks.check import Case, Check, Fault, unable_to_fail
from fairmark.checks.own import Own, follow, in_reference_types, own_faults, own_values
from fairmark.checks.settings import Code, OneOrMore, OptionalWithin, Settings
from fairmark.values.compare import assert_same, difference

if TYPE_CHECKING:
    from fairmark.checks.trial import Trial
    from fairmark.rubric.assignment import Assignment
    from fairmark.rubric.model import Rubric


class Following(Settings):
    own: Own = Field(min_length=1)
    run: Code = Field(description="The student's next step, run among their names.")
    expected: OneOrMore[Code] = Field(
        [], description="Reference code for the right value, or several. Default: the same as run."
    )


class Follows(Check):
    follows: Following = Field(description="A value that must follow from the student's own.")
    within: OptionalWithin = None

    def cases(self, assignment: "Assignment") -> list[Case]:
        return [Case(self._judge)]

    def faults(self, rubric: "Rubric") -> Iterator[Fault]:
        for keys, message in own_faults(self.follows.own, rubric):
            yield ("follows", *keys), message
        # Where the same code runs on both sides, the student's own values cannot tell them apart.
        bound = "" if self.follows.expected else f"{' = '.join(self.follows.own)} = None\n"
        if reason := unable_to_fail(bound + self.follows.run, self, rubric):
            yield ("follows", "run"), reason

    def _judge(self, trial: "Trial") -> None:
        own, run = self.follows.own, self.follows.run
        values = own_values(own, trial)
        got = trial.evaluate(trial.student, run, **values)
        typed = in_reference_types(own, values, trial)
        rights = [follow(code, own, typed, trial) for code in self.follows.expected or [run]]
        if all(difference(got, right, self.within) for right in rights):
            call = f"With your own {' and '.join(own)}, {run.splitlines()[-1]}"
            assert_same(got, rights[0], self.within, of=call)
