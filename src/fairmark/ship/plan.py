"""What a handout's checker carries in place of the reference and the samples."""

from fractions import Fraction
from functools import cached_property

from pydantic import BaseModel, ConfigDict

from fairmark.checks.evidence import Outcome
from fairmark.checks.trial import Parameters
from fairmark.grading.bench import Bench
from fairmark.grading.mistakes import Mistakes
from fairmark.grading.samples import Sample, SampleSettings
from fairmark.intake.submission import Submission
from fairmark.rubric.document import Document


class Diagnosis(BaseModel):
    """A named mistake, known by the wrong values that it gives."""

    model_config = ConfigDict(ser_json_inf_nan="constants")

    text: str
    credit: Fraction
    outcomes: dict[str, list[Outcome]]  # by check


class Plan(BaseModel):
    model_config = ConfigDict(
        ser_json_bytes="base64", val_json_bytes="base64", ser_json_inf_nan="constants"
    )

    name: str
    checks: list[str]  # those that students can run
    in_part: list[str]  # those of them that have hidden cases too
    follow_through: list[str]  # those of them that have with_reference
    withheld: list[str]
    replies: dict[bytes, bytes]  # the reference's
    diagnoses: list[Diagnosis]


class RecordedMistakes(Mistakes):
    """Names mistakes without the samples, which are nearly the solution."""

    def __init__(self, bench: Bench, diagnoses: list[Diagnosis]) -> None:
        super().__init__(bench)
        self._diagnoses = {str(number): found for number, found in enumerate(diagnoses)}

    @cached_property
    def samples(self) -> list[Sample]:
        return [
            Sample(
                SampleSettings(
                    diagnosis=found.text,
                    credit=found.credit,
                    marks=dict.fromkeys(found.outcomes, Fraction(0)),
                ),
                Submission(name, {}),
                Document(name),
            )
            for name, found in self._diagnoses.items()
        ]

    def outcomes_of(
        self, sample: Sample, check_id: str, parameters: Parameters, deadline: float
    ) -> list[Outcome]:
        return self._diagnoses[sample.submission.name].outcomes.get(check_id, [])
