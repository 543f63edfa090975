"""Marks that a person gives."""

from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import Field

from fairmark.checks.check import Case, Check
from fairmark.checks.evidence import Outcome
from fairmark.checks.settings import Points

if TYPE_CHECKING:
    from fairmark.rubric.assignment import Assignment


class Manual(Check):
    manual: str = Field(min_length=1, description="The question that the marker answers.")
    guide: str = Field(
        "", description="The marking guide and model answer, in Markdown. Staff only."
    )
    items: dict[str, Points] = Field({}, description="What earns marks, and how many.")

    runs_code: ClassVar[bool] = False

    def cases(self, assignment: "Assignment") -> list[Case]:
        return [Case(lambda trial: Outcome("", "pending"))]

    def inputs(self) -> dict[str, Any]:
        return {"manual": True}
