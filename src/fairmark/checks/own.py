"""The student's own values, and what the reference's code makes of them."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, Discriminator, Field, Tag

from fairmark.checks.answers import FILE_NAME, Answers, Unclear, read_answers
from fairmark.checks.check import Fault
from fairmark.checks.remote import CodeFailed
from fairmark.checks.settings import Code, Settings
from fairmark.errors import Unjudged

if TYPE_CHECKING:
    from fairmark.checks.trial import Trial
    from fairmark.rubric.model import Rubric


class Stated(Settings):
    answer: str = Field(description="The entry of answers.yaml.")
    kind: Literal["number", "numbers", "text", "lines", "table"] = Field(
        "number", description="How it is read."
    )

    def read(self, answers: Answers) -> object:
        if self.kind != "table":
            return getattr(answers, self.kind)(self.answer)
        table = answers.table(self.answer)
        return {key: _cell(table, key) for key in table.entries if key in table}


def _cell(table: Answers, key: str) -> object:
    for read in (table.number, table.numbers):
        with suppress(Unclear):
            return read(key)
    return table.text(key)


def _identifier(name: str) -> str:
    if not name.isidentifier():
        raise ValueError(f'code cannot use "{name}" as a name. Use letters, digits and _')
    return name


Own = Annotated[
    dict[
        Annotated[str, AfterValidator(_identifier)],
        Annotated[
            Annotated[Code, Tag("code")] | Annotated[Stated, Tag("stated")],
            Discriminator(lambda value: "stated" if isinstance(value, dict | Stated) else "code"),
        ],
    ],
    Field(description="Names for the student's own values: code, or entries of answers.yaml."),
]


def own_faults(own: Own, rubric: "Rubric") -> Iterator[Fault]:
    for name, source in own.items():
        if name in rubric.data or name in rubric.parameter_names:
            yield ("own", name), "a data entry or a parameter has this name too. Rename one"
        if isinstance(source, Stated) and FILE_NAME not in rubric.submit:
            yield ("own", name), f"add {FILE_NAME} to `submit`"


def own_values(own: Own, trial: "Trial") -> dict[str, object]:
    """Each as plain data. Code may use the names before it."""
    values: dict[str, object] = {}
    for name, source in own.items():
        if isinstance(source, Stated):
            values[name] = source.read(read_answers(trial.file(FILE_NAME)))
        else:
            values[name] = trial.evaluate(trial.student, source, **values)
    return values


def follow(code: str, own: Own, values: Mapping[str, object], trial: "Trial") -> Any:
    """The value of reference code that is given the student's values."""
    try:
        return trial.evaluate(trial.reference, code, **values)
    except CodeFailed as failure:
        written = [source.answer for source in own.values() if isinstance(source, Stated)]
        if not written or trial.program is None:
            raise
        # What a person typed may be right in a form that the reference did not foresee.
        raise Unjudged(
            f"The answer for {' or '.join(written)} is not in the form that the brief asks for."
        ) from failure
