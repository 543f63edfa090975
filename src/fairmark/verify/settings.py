"""graders/NAME/verify.yaml: what staff have decided about `verify`'s findings."""

from fractions import Fraction

from pydantic import Field

from fairmark.checks.settings import Number, Settings
from fairmark.errors import suggestion
from fairmark.rubric.assignment import Assignment
from fairmark.rubric.document import Document, read_document
from fairmark.rubric.validation import validate


class VerifySettings(Settings):
    min_kill_rate: Number = Field(
        Fraction(0), description="The share of mutants that must lose a mark, such as 95%."
    )
    equivalent: dict[str, str] = Field(
        {}, description="Changed lines that are still right, each with the reason."
    )
    fixed_answers: dict[str, str] = Field(
        {}, description="Checks whose question is about the public inputs, each with the reason."
    )


def load_settings(assignment: Assignment) -> tuple[VerifySettings, Document]:
    path, label = (
        assignment.graders_folder / "verify.yaml",
        f"graders/{assignment.name}/verify.yaml",
    )
    document = read_document(path, label) if path.exists() else Document(label)
    settings = validate(VerifySettings, document.value or {}, document, ()) or VerifySettings()
    if not 0 <= settings.min_kill_rate <= 1:
        document.complain(("min_kill_rate",), "a rate lies from 0 to 1: write 0.95 or 95%.")
    checks = assignment.rubric.checks
    for key in settings.fixed_answers.keys() - checks.keys():
        message = f'there is no check "{key}". {suggestion(key, checks)}'
        document.complain(("fixed_answers", key), message)
    document.raise_problems()
    return settings, document
