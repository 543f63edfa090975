"""Any value that meets the conditions is right."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pydantic import Field

from fairmark.checks.check import Case, Check, Fault
from fairmark.checks.own import Own, follow, in_reference_types, own_faults, own_values
from fairmark.checks.settings import Code, Settings, names_in
from fairmark.values.compare import Mismatch

if TYPE_CHECKING:
    from fairmark.checks.trial import Trial
    from fairmark.rubric.assignment import Assignment
    from fairmark.rubric.model import Rubric


class Conditions(Settings):
    own: Own = Field(min_length=1)
    that: dict[str, Code] = Field(
        min_length=1,
        description="Each condition in words, with the reference code that is True if it holds.",
    )


class Satisfies(Check):
    satisfies: Conditions = Field(description="Conditions that the student's values must all meet.")

    def cases(self, assignment: "Assignment") -> list[Case]:
        return [Case(self._judge)]

    def faults(self, rubric: "Rubric") -> Iterator[Fault]:
        own = self.satisfies.own
        for keys, message in own_faults(own, rubric):
            yield ("satisfies", *keys), message
        for words, code in self.satisfies.that.items():
            if not names_in(code).keys() & own.keys():
                reason = f"this does not use {' or '.join(own)}, so it cannot fail"
                yield ("satisfies", "that", words), reason

    def _judge(self, trial: "Trial") -> None:
        own = self.satisfies.own
        values = in_reference_types(own, own_values(own, trial), trial)
        for words, code in self.satisfies.that.items():
            # Not mere truth: an array of comparisons, or a text, would pass by accident.
            if follow(code, own, values, trial) is not True:
                raise Mismatch(f"This does not hold: {words.rstrip('.')}.")
