"""What the rubric says about one symbol of a formula."""

import random

from pydantic import Field, FiniteFloat, model_validator

from fairmark.checks.settings import OneOrMore, Settings


class Symbol(Settings):
    between: tuple[FiniteFloat, FiniteFloat] = Field((0.5, 2), description="Its range.")
    values: list[FiniteFloat] = Field([], description="Its values, in place of a range.")
    also: OneOrMore[str] = Field([], description="Other ways to write it.")

    @model_validator(mode="after")
    def _varies(self) -> "Symbol":
        if self.between[0] >= self.between[1]:
            raise ValueError("`between` takes a lower and then a higher number")
        return self

    def draw(self, source: random.Random) -> float:
        return source.choice(self.values) if self.values else source.uniform(*self.between)
