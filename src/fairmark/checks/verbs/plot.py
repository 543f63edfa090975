"""The numbers in a figure."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from fairmark.checks.check import Case, Check, Fault, unable_to_fail
from fairmark.checks.evidence import Outcome
from fairmark.checks.own import Own, follow, in_reference_types, own_faults, own_values
from fairmark.checks.settings import Code, OneOrMore, OptionalWithin, Settings
from fairmark.errors import StaffFault
from fairmark.values.compare import Mismatch

if TYPE_CHECKING:
    from fairmark.checks.plots import Plot
    from fairmark.checks.trial import Trial
    from fairmark.rubric.assignment import Assignment
    from fairmark.rubric.model import Rubric


def _as_code(value: object) -> object:
    """A list of numbers is also code for itself."""
    is_numbers = isinstance(value, list) and all(isinstance(n, int | float) for n in value)
    return f"[{', '.join(map(str, value))}]" if isinstance(value, list) and is_numbers else value


Heights = Annotated[Code, BeforeValidator(_as_code, json_schema_input_type=str | list[float])]


class WantedCurve(Settings):
    y: Heights = Field(description="The heights: numbers, or code among the reference's names.")
    x: Heights | None = Field(None, description="Where they stand. Default: anywhere, in order.")
    spread: Annotated[OneOrMore[Heights], BeforeValidator(_as_code)] = Field(
        [], description="The half-width of the band or bars. Of several, any one is right."
    )
    label: OneOrMore[str] = Field([], description="Words, one of which its legend entry must have.")


class Drawing(Settings):
    run: Code = Field(description="Code that draws, run among the student's names.")
    own: Own = Field({})
    curves: dict[str, WantedCurve] = Field(
        {}, description="What must be drawn, by name. Default: the reference's curves."
    )
    labels: OneOrMore[Literal["x", "y", "title", "legend"]] = Field(
        [], description="The labels that each panel must have."
    )
    percent: bool = Field(False, description="Whether heights may be 100 times as large.")

    @model_validator(mode="before")
    @classmethod
    def _code_alone(cls, value: object) -> object:
        return {"run": value} if isinstance(value, str) else value


class PlotCheck(Check):
    plot: Drawing = Field(description="Code that draws, and the curves that it must draw.")
    within: OptionalWithin = None

    def cases(self, assignment: "Assignment") -> list[Case]:
        return [Case(self._judge)]

    def faults(self, rubric: "Rubric") -> Iterator[Fault]:
        for keys, message in own_faults(self.plot.own, rubric):
            yield ("plot", *keys), message
        if reason := unable_to_fail(self.plot.run, self, rubric):
            yield ("plot", "run"), reason

    def _judge(self, trial: "Trial") -> Outcome:
        from fairmark.checks.plots import capture

        values = own_values(self.plot.own, trial)
        names = trial.names_for(self.plot.run) | values
        drawn = capture(trial.student, self.plot.run, names)
        if self.plot.curves:
            wanted = self._named_curves(values, trial)
        else:
            wanted = _curves_of(capture(trial.reference, self.plot.run, names))
        demands: list[Callable[[], object]] = [
            partial(
                drawn.assert_curve, name, **curve, within=self.within, percent=self.plot.percent
            )
            for name, curve in wanted.items()
        ]
        demands += [partial(drawn.assert_labels, *self.plot.labels)] if self.plot.labels else []
        faults = list(filter(None, map(_fault, demands)))
        credit = 1 - Fraction(len(faults), len(demands))
        return Outcome("", credit=credit, detail="\n".join(dict.fromkeys(faults)))

    def _named_curves(self, values: dict[str, object], trial: "Trial") -> dict[str, dict[str, Any]]:
        typed = in_reference_types(self.plot.own, values, trial)
        value_of = partial(follow, own=self.plot.own, values=typed, trial=trial)
        return {
            name: {
                "y": value_of(curve.y),
                "x": value_of(curve.x) if curve.x else None,
                "spread": list(map(value_of, curve.spread)) or None,
                "label": curve.label,
            }
            for name, curve in self.plot.curves.items()
        }


def _curves_of(plot: "Plot") -> dict[str, dict[str, Any]]:
    if not plot.curves:
        raise StaffFault("The reference draws no curve here.")
    labels = [curve.label for curve in plot.curves]
    return {
        curve.label if curve.label and labels.count(curve.label) == 1 else f"curve {number}": {
            "x": curve.x,
            "y": curve.y,
            "spread": curve.spread,
        }
        for number, curve in enumerate(plot.curves, 1)
    }


def _fault(demand: Callable[[], object]) -> str:
    try:
        demand()
    except Mismatch as mismatch:
        return str(mismatch)
    return ""
