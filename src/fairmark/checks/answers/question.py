"""What the rubric says about one answer, and whether one cell of it is right."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field, field_validator, model_validator

from fairmark.checks.answers.numbers import as_number, readings
from fairmark.checks.answers.symbol import Symbol
from fairmark.checks.answers.words import members, name_of, option_of
from fairmark.checks.answers.written import Unclear, Written, as_text, quoted
from fairmark.checks.own import Stated
from fairmark.checks.settings import Code, OneOrMore, Settings, Within
from fairmark.values.compare import Tolerance, difference

THREE_FIGURES = 0.005  # the most that rounding to three significant figures can change
_SETTINGS = {
    "within": ("number",),
    "proportion": ("number",),
    "options": ("choice", "set"),
    "ignore": ("name",),
    "symbols": ("formula",),
}


class Question(Settings):
    kind: Literal["number", "choice", "set", "name", "formula"] = Field(
        description="How the answer, or each cell of it, is read."
    )
    stated: Any = Field(None, alias="is", description="The right answer. Default: the reference's.")
    any_of: list[Any] = Field([], min_length=1, description="Several answers that are each right.")
    computed: OneOrMore[Code] = Field([], description="Reference code that gives a right answer.")
    using: dict[str, Stated] = Field(
        {}, description="Names in `computed` for the student's own earlier answers."
    )
    mistakes: dict[str, Any] = Field({}, description="Advice, and the wrong answer that gets it.")
    within: Within | None = Field(None, description="The tolerance: 0.01 absolute, 2% relative.")
    proportion: bool = Field(False, description="Whether a number above 1 is a percentage.")
    options: dict[str, list[str]] = Field({}, description="What may be chosen, and its spellings.")
    ignore: list[str] = Field([], description="Words that make no difference to a name.")
    symbols: dict[str, Symbol] = Field({}, description="What a formula may use.")
    credit: Literal["cells", "rows", "all"] = Field(
        "cells", description="The parts of a table that are all or nothing."
    )
    any_order: bool = Field(False, description="Whether a list's items may come in any order.")

    @field_validator("using", mode="before")
    @classmethod
    def _numbers_by_default(cls, value: object) -> object:
        if not isinstance(value, dict):
            return value
        return {name: {"answer": to} if isinstance(to, str) else to for name, to in value.items()}

    @field_validator("options", mode="before")
    @classmethod
    def _with_spellings(cls, value: object) -> object:
        options = dict.fromkeys(value, ()) if isinstance(value, list) else value
        if not isinstance(options, dict):
            return options
        return {as_written(option): as_written(others) for option, others in options.items()}

    @model_validator(mode="after")
    def _fits_together(self) -> "Question":
        if sum([self.stated is not None, bool(self.any_of), bool(self.computed)]) > 1:
            raise ValueError("give only one of `is`, `any_of` and `computed`")
        for setting, kinds in _SETTINGS.items():
            if setting in self.model_fields_set and self.kind not in kinds:
                raise ValueError(f"`{setting}` is for the kind {' or '.join(kinds)}")
        if self.using and not self.computed:
            raise ValueError("`using` gives names to `computed`, so it needs that too")
        if self.kind == "choice" and len(self.options) < 2:
            raise ValueError("a choice needs two or more `options`")
        return self

    @property
    def alternatives(self) -> list[Written]:
        """The right answers that the rubric itself states."""
        return list(map(as_written, self.any_of if self.stated is None else [self.stated]))

    def is_cell(self, expected: Written) -> bool:
        if self.kind == "set" and isinstance(expected, list):
            return all(isinstance(member, str) for member in expected)
        return not isinstance(expected, list | dict)

    def is_right(self, written: Written, expected: Written) -> bool:
        """Raises Blank or Unclear if the cell can't be judged."""
        if self.kind == "number":
            verdicts = {self._is_near(value, expected) for value in readings(written)}
            if len(verdicts) > 1:
                raise Unclear(f"{quoted(written)} is right under only one of its two readings")
            return verdicts == {True}
        if self.kind == "set":
            return members(written, self.options) == members(expected, self.options)
        mine, theirs = as_text(written), as_text(expected)
        if self.kind == "choice":
            return option_of(mine, self.options) == option_of(theirs, self.options)
        if self.kind == "formula":
            from fairmark.checks.answers.formulas import same_formula

            return same_formula(mine, theirs, self.symbols)
        if name_of(mine, self.ignore) != name_of(theirs, self.ignore):
            raise Unclear(f"{quoted(mine)} is not a name that the rubric knows")
        return True

    def _is_near(self, value: float, expected: Written) -> bool:
        wanted = as_number(expected)
        if self.proportion and value > 1:
            value /= 100
        is_whole = as_text(expected).lstrip("-").isdigit()
        tolerance = self.within or Tolerance(relative=0 if is_whole else THREE_FIGURES)
        return not difference(value, wanted, tolerance)


def as_written(value: Any) -> Written:
    """A value from the rubric or from reference code, as a student would have written it."""
    if isinstance(value, Mapping) or hasattr(value, "to_dict"):
        table = value.T if hasattr(value, "columns") else value  # a data frame, row by row
        return {str(key): as_written(item) for key, item in table.items()}
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, list | tuple):
        return list(map(as_written, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)
