"""Random code, judged by the distribution of its results."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BeforeValidator, Discriminator, Field, Tag, model_validator

from fairmark.checks.check import Case, Check, Fault, unable_to_fail
from fairmark.checks.settings import Code, Number, OneOrMore, Settings
from fairmark.sandbox.inside import draws
from fairmark.values.compare import Mismatch
from fairmark.values.likeness import likeness

if TYPE_CHECKING:
    from fairmark.checks.remote import Remote
    from fairmark.checks.trial import Trial
    from fairmark.rubric.assignment import Assignment
    from fairmark.rubric.model import Rubric

# Every student meets the same draws of the reference, so their luck must count for little.
REFERENCE_DRAWS = 4  # for each of the student's
ALWAYS_THE_SAME = "Every draw was the same, as when a seed is set again in each call."

Statements = Annotated[Code, BeforeValidator(lambda code: f"{code}\nNone")]
Chances = Annotated[
    Annotated[dict[str, Number], Tag("table")] | Annotated[Code, Tag("code")],
    Discriminator(lambda value: "table" if isinstance(value, dict) else "code"),
]


class Draws(Settings):
    draw: Code = Field(description="Code that gives one random result.")
    setup: Statements = Field("", description="Statements that run once, before any other code.")
    times: int = Field(1000, ge=20, le=100_000, description="How many results are drawn.")
    chances: Chances | None = Field(
        None, description="Each outcome's probability, or reference code that gives them."
    )
    mean: Code | None = Field(None, description="The right mean, or reference code that gives it.")
    windows: int | None = Field(
        None, ge=1, description="Says that a draw is a curve, to be judged in this many stretches."
    )
    like: OneOrMore[Code] = Field(
        [], description="Reference code for a right draw, or several. Default: the same as draw."
    )

    @model_validator(mode="before")
    @classmethod
    def _code_alone(cls, value: object) -> object:
        return {"draw": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _one_judgement(self) -> "Draws":
        given = [key for key in ("chances", "mean", "windows") if vars(self)[key] is not None]
        if len(given) > 1 or (self.like and given == ["chances"]):
            raise ValueError(f"{' and '.join([*given, 'like'][:2])} cannot be used together")
        if isinstance(self.chances, dict):
            chances = self.chances.values()
            if min(chances, default=0) < 0 or sum(chances) != 1:
                raise ValueError("the chances must add up to 1. Write thirds as 1/3")
        return self


class Distribution(Check):
    distribution: Draws = Field(description="Random code whose results are judged statistically.")
    within: Number | None = Field(
        None, description="How far right numbers may be shifted, as by another convention."
    )

    @property
    def is_random(self) -> bool:
        return True

    def cases(self, assignment: "Assignment") -> list[Case]:
        return [Case(self._judge)]

    def faults(self, rubric: "Rubric") -> Iterator[Fault]:
        settings = self.distribution
        if reason := unable_to_fail(f"{settings.setup}\n{settings.draw}", self, rubric):
            yield ("distribution", "draw"), reason
        if self.within is not None and (self.within < 0 or settings.chances is not None):
            yield ("within",), "this is a shift of zero or more, and does not apply to chances"

    def _judge(self, trial: "Trial") -> None:
        found = self._draw(trial, trial.student, self.distribution.draw, self.distribution.times)
        try:
            self._judge_draws(found, trial)
        except Mismatch as mismatch:
            if isinstance(found, list) and len(set(map(likeness, found))) == 1:
                raise Mismatch(f"{mismatch} {ALWAYS_THE_SAME}") from None
            raise

    def _judge_draws(self, found: Any, trial: "Trial") -> None:
        from fairmark.checks.chance import assert_chances

        settings = self.distribution
        if isinstance(chances := settings.chances, dict):
            table = {_outcome(key): float(chance) for key, chance in chances.items()}
            return assert_chances(found, table, trial.false_failure_rate)
        if chances:
            return assert_chances(found, self._known(trial, chances), trial.false_failure_rate)
        mismatches = []
        for code in settings.like or [settings.draw]:
            try:
                return self._compare(found, code, trial)
            except Mismatch as mismatch:
                mismatches.append(mismatch)
        raise mismatches[0]

    def _compare(self, found: Any, code: str, trial: "Trial") -> None:
        import numpy as np

        from fairmark.checks import chance

        settings = self.distribution
        rate, within = trial.false_failure_rate, float(self.within or 0)
        right = self._draw(trial, trial.reference, code, REFERENCE_DRAWS * settings.times)
        if settings.mean:
            mean, deviation = self._known(trial, settings.mean), np.std(right, axis=0)
            chance.assert_mean(found, mean, deviation, rate, within)
        elif settings.windows:
            chance.assert_curves(found, right, settings.windows, rate, within)
        else:
            chance.assert_distribution(found, right, rate, within)

    def _known(self, trial: "Trial", code: str) -> Any:
        return trial.evaluate(trial.reference, f"{self.distribution.setup}\n{code}")

    def _draw(self, trial: "Trial", side: "Remote", code: str, times: int) -> Any:
        setup = self.distribution.setup
        arguments = setup, code, trial.names_for(f"{setup}\n{code}"), times
        call = code.splitlines()[-1]
        stream = int(side is trial.reference)
        return side.call(draws.repeat, *arguments, stream, about=lambda: f"Drawing {call}")


def _outcome(key: str) -> object:
    """YAML keys arrive as text, but 6, true and (1, 2) mean those values."""
    with suppress(ValueError, SyntaxError):
        return ast.literal_eval({"true": "True", "false": "False"}.get(key, key))
    return key
