"""What the rubric says about one answer, and whether one cell of it is right."""

import math
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from fairmark.checks.answers.formulas import Symbol, same_formula
from fairmark.checks.answers.numbers import as_number, readings
from fairmark.checks.answers.words import members, name_of, option_of
from fairmark.checks.answers.written import Unclear, Written, as_text, quoted

THREE_FIGURES = 0.005  # the most that rounding to three significant figures can change
_SETTINGS = {
    "within": ("number",),
    "proportion": ("number",),
    "options": ("choice", "set"),
    "ignore": ("name",),
    "symbols": ("formula",),
}


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    kind: Literal["number", "choice", "set", "name", "formula"]
    stated: Any = Field(None, alias="is")
    any_of: list[Any] = Field([], min_length=1)
    computed: list[str] = Field([], min_length=1)
    mistakes: dict[str, Any] = {}
    within: str = ""
    proportion: bool = False
    options: dict[str, list[str]] = {}
    ignore: list[str] = []
    symbols: dict[str, Symbol] = {}
    credit: Literal["cells", "rows", "all"] = "cells"
    any_order: bool = False

    @field_validator("computed", mode="before")
    @classmethod
    def _one_or_many(cls, value: object) -> object:
        return [value] if isinstance(value, str) else value

    @field_validator("options", mode="before")
    @classmethod
    def _with_spellings(cls, value: object) -> object:
        options = dict.fromkeys(value, ()) if isinstance(value, list) else value
        if not isinstance(options, dict):
            return options
        return {as_written(option): as_written(others) for option, others in options.items()}

    @field_validator("within")
    @classmethod
    def _can_fail(cls, within: str) -> str:
        try:
            size = as_number(within)
        except (Unclear, AssertionError):
            size = math.nan
        if not 0 <= size < (1 if within.endswith("%") else math.inf):
            raise ValueError("write a tolerance such as 0.01, or a percentage below 100%")
        return within

    @model_validator(mode="after")
    def _fits_together(self) -> "Question":
        if sum([self.stated is not None, bool(self.any_of), bool(self.computed)]) > 1:
            raise ValueError("give only one of `is`, `any_of` and `computed`")
        for setting, kinds in _SETTINGS.items():
            if setting in self.model_fields_set and self.kind not in kinds:
                raise ValueError(f"`{setting}` is for the kind {' or '.join(kinds)}")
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
            return same_formula(mine, theirs, self.symbols)
        if name_of(mine, self.ignore) != name_of(theirs, self.ignore):
            raise Unclear(f"{quoted(mine)} is not a name that the rubric knows")
        return True

    def _is_near(self, value: float, expected: Written) -> bool:
        wanted = as_number(expected)
        if self.proportion and value > 1:
            value /= 100
        if self.within:
            slack = as_number(self.within) * (abs(wanted) if self.within.endswith("%") else 1)
        else:
            slack = 0 if as_text(expected).lstrip("-").isdigit() else THREE_FIGURES * abs(wanted)
        # The last term keeps the boundary inclusive, in spite of binary fractions.
        noise = 1e-14 * abs(wanted) if wanted else 1e-12
        return value == wanted or abs(value - wanted) <= slack + noise < math.inf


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
