"""The student's own values, and what the reference's code makes of them."""

import sys
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, Discriminator, Field, Tag

from fairmark.checks.answers import FILE_NAME, Answers, Unclear, read_answers
from fairmark.checks.check import Fault
from fairmark.checks.many.symmetry import items_of
from fairmark.checks.remote import CodeFailed
from fairmark.checks.settings import Code, Settings
from fairmark.errors import Unjudged
from fairmark.values.compare import Mismatch, is_a
from fairmark.values.show import show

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


def in_reference_types(own: Own, values: Mapping[str, object], trial: "Trial") -> dict[str, object]:
    """With a list where the reference has a list, and an array where it has an array.

    Staff's code is tried only on the reference, and `labels == 0` means something else for a list.
    """
    typed: dict[str, object] = {}
    for name, source in own.items():
        value = typed[name] = values[name]
        if isinstance(source, Stated) or isinstance(value, Set) or items_of(value) is None:
            continue
        with suppress(CodeFailed, ValueError):  # a ragged list is no array
            earlier = {other: found for other, found in typed.items() if other != name}
            model = trial.evaluate(trial.reference, source, **earlier)
            if is_a(model, "numpy", "ndarray") and not is_a(value, "numpy", "ndarray"):
                typed[name] = sys.modules["numpy"].array(items_of(value))
            elif isinstance(model, list) and not isinstance(value, list):
                typed[name] = items_of(value)
    return typed


def follow(code: str, own: Own, values: Mapping[str, object], trial: "Trial") -> Any:
    """The value of reference code that is given the student's values."""
    try:
        return trial.evaluate(trial.reference, code, **values)
    except CodeFailed as failure:
        written = [source.answer for source in own.values() if isinstance(source, Stated)]
        if trial.program is None or not values:
            raise
        if not written:
            trial.student.last_call = None  # the fault is in an earlier value
            given = " and ".join(f"{name} = {show(value)}" for name, value in values.items())
            raise Mismatch(f"The reference solution could not work with your {given}.") from None
        # What a person typed may be right in a form that the reference did not foresee.
        raise Unjudged(
            f"The answer for {' or '.join(written)} is not in the form that the brief asks for."
        ) from failure
