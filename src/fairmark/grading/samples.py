"""Samples: small changes to the reference, with the marks that they should earn."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from pydantic import Field, model_validator

from fairmark.checks.settings import Number, Points, Settings
from fairmark.course import read_folder
from fairmark.errors import StaffFault, UsageError, suggestion
from fairmark.intake.submission import Person, Submission
from fairmark.marks.result import Result, rounded
from fairmark.rubric.assignment import Assignment
from fairmark.rubric.document import Document, read_document
from fairmark.rubric.validation import validate
from fairmark.values.text import text_of


class Edit(Settings):
    old: str = Field(min_length=1, description="Text that occurs exactly once in the file.")
    new: str = Field(description="What takes its place.")


class SampleSettings(Settings):
    about: str = Field("", description="The mistake, or the other way of being right.")
    edits: dict[str, list[Edit]] = Field({}, description="Changes to the reference, by file.")
    student_id: str = Field("", description="The roster's ID for it, for personal parameters.")
    marks: dict[str, Points] = Field(
        {}, description="By check or question. What is not listed earns all its automatic marks."
    )
    diagnosis: str = Field("", description="Shown to a student whose values are this sample's.")
    credit: Number = Field(
        Fraction(0), description="The share of the lost marks that such a student keeps, like 50%."
    )

    @model_validator(mode="after")
    def _is_coherent(self) -> "SampleSettings":
        if not 0 <= self.credit < 1:
            raise ValueError("credit is a share of the lost marks, below 1: write 0.5 or 50%")
        if self.credit and not self.diagnosis:
            raise ValueError("credit needs a diagnosis, which tells the student what it is for")
        if self.diagnosis and not self.marks:
            raise ValueError("a diagnosis applies to the checks under `marks`. List them")
        return self


@dataclass(frozen=True)
class Sample:
    settings: SampleSettings
    submission: Submission
    document: Document


def load_samples(assignment: Assignment) -> list[Sample]:
    """Raises UsageError, with the problems of every sample."""
    samples, problems = _load_all(assignment)
    if problems:
        raise UsageError("\n".join(problems.values()))
    return samples


def diagnosed_samples(assignment: Assignment) -> list[Sample]:
    """For grading, which goes on without a broken sample unless marks may depend on it."""
    samples, problems = _load_all(assignment)
    for path, problem in problems.items():
        if "credit:" in text_of(path.read_bytes()):
            raise StaffFault(problem)
    return [sample for sample in samples if sample.settings.diagnosis]


def _load_all(assignment: Assignment) -> tuple[list[Sample], dict[Path, str]]:
    samples, problems = [], {}
    for path in sorted(assignment.graders_folder.glob("samples/[!.]*")):
        try:
            if path.suffix.lower() in (".yaml", ".yml"):
                samples.append(_load(assignment, path))
        except UsageError as problem:
            problems[path] = str(problem)
    return samples, problems


def _load(assignment: Assignment, path: Path) -> Sample:
    document = read_document(path, path.relative_to(assignment.course.root).as_posix())
    settings = validate(SampleSettings, document.value or {}, document, ()) or SampleSettings()
    files = {**assignment.reference, **read_folder(path.with_suffix(""))}
    for name, edits in settings.edits.items():
        if name not in files:
            document.complain(
                ("edits", name), f"the reference has no {name}. {suggestion(name, files)}"
            )
            continue
        text = text_of(files[name])
        for number, edit in enumerate(edits):
            if (count := text.count(edit.old)) != 1:
                document.complain(
                    ("edits", name, number), f"`old` occurs {count} times in {name}, not once."
                )
            text = text.replace(edit.old, edit.new)
        files[name] = text.encode()
    for key in settings.marks:
        if not assignment.rubric.checks_in(key):
            advice = suggestion(key, assignment.rubric.checks)
            document.complain(("marks", key), f'there is no check or question "{key}". {advice}')
    document.raise_problems()
    people = (Person(path.stem, settings.student_id),) if settings.student_id else ()
    return Sample(settings, Submission(path.stem, files, people), document)


def surprises(assignment: Assignment, marks: dict[str, Fraction], result: Result) -> dict[str, str]:
    """How a result differs from a sample's declared marks, by check or question."""
    rubric, checks = assignment.rubric, {check.id: check for check in result.checks}
    listed = {check_id for key in marks for check_id in rubric.checks_in(key)}
    automatic = rubric.automatic()
    expected = {i: rubric.checks[i].points for i in automatic if i not in listed} | marks
    found = {}
    for key, points in expected.items():
        parts = [
            checks[i] for i in (rubric.checks_in(key) if key in marks else [key]) if i in automatic
        ]
        scores = [part.score for part in parts if part.score is not None]
        earned = sum(scores, Fraction(0))
        if len(scores) < len(parts) or rounded(earned) != rounded(points):
            got = rounded(earned) if len(scores) == len(parts) else "no mark"
            reasons = "\n".join(part.staff_feedback for part in parts if part.staff_feedback)
            found[key] = f"earned {got}; expected {rounded(points)}. {reasons}".strip()
    return found
