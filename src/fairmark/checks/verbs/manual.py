"""Marks that a person gives."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import Field

from fairmark.checks.check import Case, Check
from fairmark.checks.evidence import Outcome
from fairmark.checks.settings import Points
from fairmark.values.show import clipped

if TYPE_CHECKING:
    from fairmark.checks.trial import Trial
    from fairmark.rubric.assignment import Assignment


class Manual(Check):
    manual: str = Field(min_length=1, description="The question that the marker answers.")
    guide: str = Field(
        "", description="The marking guide and model answer, in Markdown. Staff only."
    )
    items: dict[str, Points] = Field({}, description="What earns marks, and how many.")
    entry: str = Field("", description="The key of answers.yaml that holds the answer, if any.")

    runs_code: ClassVar[bool] = False
    is_manual: ClassVar[bool] = True

    def cases(self, assignment: "Assignment") -> list[Case]:
        return [Case(self._judge)]

    def inputs(self) -> dict[str, Any]:
        return {"manual": True, "entry": self.entry}

    def _judge(self, trial: "Trial") -> Outcome:
        """The answer is noted, so that identical ones can be marked together."""
        if self.entry:
            from fairmark.checks.answers import FILE_NAME, read_answers
            from fairmark.checks.answers.written import shown

            with suppress(AssertionError):  # a person looks even if there is none
                written = read_answers(trial.file(FILE_NAME)).entry(self.entry)
                return Outcome("", "pending", answer=clipped(shown(written)))
        return Outcome("", "pending")
