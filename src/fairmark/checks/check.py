"""What every check has, and what a verb must add."""

import builtins
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from pydantic import Field

from fairmark.checks.evidence import Outcome
from fairmark.checks.settings import Limits, OneOrMore, Points, Settings, names_in

if TYPE_CHECKING:
    from fairmark.checks.trial import Trial
    from fairmark.rubric.assignment import Assignment
    from fairmark.rubric.model import Rubric

Fault = tuple[tuple[str | int, ...], str]  # the keys that lead to a setting, and what is wrong


@dataclass(frozen=True)
class Case:
    """One equal share of a check's points.

    `judge` returns None for full credit or an Outcome for any other, or raises: AssertionError
    for wrong work, Unjudged to ask for a person, StaffFault for a fault of the rubric.
    """

    judge: Callable[["Trial"], Outcome | None]
    title: str = ""  # students see this even when the case is hidden
    inputs: str = ""  # and this only when it is not


class Check(Settings):
    """A verb is a subclass, in a module of `checks.verbs`, with a field named after that module."""

    points: Points = Field(description="What the check is worth.")
    title: str = Field("", description="A name for students, in place of the check's id.")
    hint: str = Field("", description="Shown to a student who loses marks.")
    visibility: Literal["public", "hidden"] = Field(
        "public", description="hidden shows students only the title, the mark and the hint."
    )
    bonus: bool = Field(False, description="Whether the points are on top of the total.")
    needs: OneOrMore[str] = Field([], description="Checks without which this one is skipped.")
    with_reference: OneOrMore[str] = Field(
        [], description="Definitions to take from the reference for follow-through marks."
    )
    limits: Limits = Field(default_factory=Limits, description="This check's own limits.")

    runs_code: ClassVar[bool] = True  # whether it runs the student's
    is_manual: ClassVar[bool] = False

    @property
    def is_random(self) -> bool:
        """Whether it judges statistically, and so shares the rubric's false_failure_rate."""
        return False

    def cases(self, assignment: "Assignment") -> list[Case]:
        raise NotImplementedError

    def faults(self, rubric: "Rubric") -> Iterator[Fault]:
        """What is wrong with this check beside the rest of the rubric."""
        yield from ()

    def programs(self) -> list[str]:
        """Submitted files that it runs as scripts, which are therefore not imported."""
        return []

    def inputs(self) -> dict[str, Any]:
        """The settings that decide its outcomes. The others change marks without a rerun."""
        return self.model_dump(
            exclude={"points", "title", "hint", "bonus", "needs", "with_reference"}
        )

    def credit(self, outcome: Outcome) -> Fraction:
        return outcome.credit

    def explain(self, outcome: Outcome) -> str:
        return outcome.detail


def unable_to_fail(code: str, check: Check, rubric: "Rubric") -> str:
    """Why this code would not test the student's work, if it would not."""
    given = {*rubric.data, *rubric.parameter_names, "np", "pd", "math"}
    tested = names_in(code).keys() - given - vars(builtins).keys()
    if not tested:
        return "this uses nothing of the student's, so it cannot fail. Call one of their functions"
    if tested <= set(check.with_reference):
        return "with_reference replaces all that this tests, so it cannot fail. List only helpers"
    return ""
