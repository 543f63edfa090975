"""A metric of the student's output, marked in bands."""

import builtins
import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from pydantic import Field, field_validator, model_validator

from fairmark.checks.check import Case, Check, Fault, unable_to_fail
from fairmark.checks.data import WITHOUT_LABELS
from fairmark.checks.evidence import Outcome
from fairmark.checks.metrics import LOWER_IS_BETTER, METRICS
from fairmark.checks.settings import Code, Number, Points, Settings, names_in
from fairmark.errors import StaffFault, suggestion
from fairmark.values.compare import Mismatch

if TYPE_CHECKING:
    from fairmark.checks.remote import Remote
    from fairmark.checks.trial import Trial
    from fairmark.rubric.assignment import Assignment
    from fairmark.rubric.model import Rubric

_PROPORTIONS = ("accuracy", "error", "f1", "precision", "recall")


class Measurement(Settings):
    run: Code = Field(description="Statements run in the sandbox. The last gives the output.")
    metric: str = Field(description="A built-in metric, `time`, or a function as file.py::name.")
    against: Code | None = Field(None, description="The truth. It never enters the sandbox.")
    at_least: dict[Number, Points] = Field({}, description="Bands: the points from each value up.")
    at_most: dict[Number, Points] = Field({}, description="Bands: the points from each value down.")

    @field_validator("metric")
    @classmethod
    def _is_known(cls, metric: str) -> str:
        if ".py::" not in metric and metric not in (known := [*METRICS, "time"]):
            raise ValueError(f'unknown metric "{metric}". {suggestion(metric, known)}')
        return metric

    @model_validator(mode="after")
    def _is_coherent(self) -> "Measurement":
        if bool(self.at_least) == bool(self.at_most):
            raise ValueError(
                "give bands under either at_least or at_most, such as {0.8: 10, 0.7: 6}"
            )
        if self.metric in METRICS and not self.against:
            raise ValueError(f"{self.metric} needs the truth: add `against`, such as unseen.y")
        falling = self.metric in (*LOWER_IS_BETTER, "time")
        if "::" not in self.metric and falling != bool(self.at_most):
            better, key = ("lower", "at_most") if falling else ("higher", "at_least")
            raise ValueError(f"{better} {self.metric} is better: use {key}")
        worth = [points for _, points in self.bands()]
        if worth != sorted(worth, reverse=True):
            raise ValueError("a better band is worth fewer points than a worse one")
        return self

    def bands(self) -> list[tuple[Fraction, Fraction]]:
        """From the best to the worst."""
        return sorted(self.at_least.items(), reverse=True) + sorted(self.at_most.items())

    def function(self, assignment: "Assignment") -> Callable[..., Any]:
        return METRICS.get(self.metric) or assignment.staff_function(self.metric)

    def points_for(self, value: Fraction) -> Fraction:
        sign = 1 if self.at_least else -1
        return next((p for edge, p in self.bands() if sign * value >= sign * edge), Fraction(0))


class Measure(Check):
    measure: Measurement = Field(description="A metric of the student's output, marked in bands.")

    def cases(self, assignment: "Assignment") -> list[Case]:
        return [Case(self._judge)]

    def faults(self, rubric: "Rubric") -> Iterator[Fault]:
        measure, key = self.measure, "at_least" if self.measure.at_least else "at_most"
        if not self.points:
            yield ("points",), "bands need points to share out"
        if (best := measure.bands()[0][1]) != self.points:
            yield ("measure", key), f"the best band is worth {best}, and the check {self.points}"
        if measure.metric in _PROPORTIONS:
            if not all(0 <= edge <= 1 for edge, _ in measure.bands()):
                yield ("measure", key), f"{measure.metric} lies from 0 to 1: write 0.8 or 80%"
            elif measure.points_for(Fraction(key == "at_most")):
                yield (
                    ("measure", key),
                    "any output meets the last band, so it cannot fail. Remove it",
                )
        if reason := unable_to_fail(measure.run, self, rubric):
            yield ("measure", "run"), reason
        truths = names_in(measure.against or "0")
        for name in truths.keys() - {*rubric.data, *rubric.parameter_names, "np", "math"}:
            if not hasattr(builtins, name):
                yield (
                    ("measure", "against"),
                    f'"{name}" is unknown. {suggestion(name, rubric.data)}',
                )
        withheld = {rubric.data[name].hidden for name in truths if name in rubric.data}
        for name, attributes in names_in(measure.run).items():
            entry = rubric.data.get(name)
            if not (entry and entry.hidden and attributes - WITHOUT_LABELS):
                continue
            is_truth = entry.hidden in withheld and (entry.label is not None or name not in truths)
            if is_truth or (entry.label is not None and not entry.file):
                advice = f"Pass only {name}.X, and put {name}.y under `against`"
                yield (
                    ("measure", "run"),
                    f"this gives hidden labels to the student's code. {advice}",
                )

    def inputs(self) -> dict[str, Any]:
        settings = self.measure.model_dump(exclude={"at_least", "at_most"})
        return super().inputs() | {"measure": settings}

    def credit(self, outcome: Outcome) -> Fraction:
        if outcome.metric is None:
            return outcome.credit
        points = self.measure.points_for(outcome.metric)
        standard = outcome.reference_metric
        if not points and standard is not None and not self.measure.points_for(standard):
            raise StaffFault(f"The reference reaches no band either, with {float(standard):.4g}.")
        return points / self.points

    def explain(self, outcome: Outcome) -> str:
        if outcome.metric is None:
            return outcome.detail
        side = "at least" if self.measure.at_least else "at most"
        bands = ", ".join(f"{float(e):g} earns {float(p):g}" for e, p in self.measure.bands())
        name = self.measure.metric.rpartition("::")[2]
        return f"The {name} is {float(outcome.metric):.6g} ({side} {bands})."

    def _judge(self, trial: "Trial") -> Outcome:
        if self.measure.metric == "time":
            return Outcome("", metric=self._time(trial))
        truth = [trial.compute(self.measure.against)] if self.measure.against else []
        metric = self._score(trial, trial.student, truth)
        if not trial.assignment.has_reference_code:
            return Outcome("", metric=metric)
        return Outcome(
            "", metric=metric, reference_metric=self._score(trial, trial.reference, truth)
        )

    def _time(self, trial: "Trial") -> Fraction:
        names = trial.names_for(self.measure.run)
        clock = trial.program.cpu_seconds if trial.program else float
        start = clock()
        trial.student.run(self.measure.run, names, handles=True)
        return Fraction(f"{clock() - start:.2f}")

    def _score(self, trial: "Trial", side: "Remote", truth: list[object]) -> Fraction:
        name, function = self.measure.metric, self.measure.function(trial.assignment)
        value = function(trial.evaluate(side, self.measure.run), *truth)
        if not math.isfinite(value):
            raise Mismatch(f"The output's {name.rpartition('::')[2]} is {value}.")
        return value if isinstance(value, Fraction) else Fraction(repr(float(value)))
