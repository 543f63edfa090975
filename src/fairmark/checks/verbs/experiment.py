"""What reaches the function that trains: its settings, its rows and its columns."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from pydantic import Field, field_validator, model_validator

from fairmark.checks.check import Case, Check, Fault, unable_to_fail
from fairmark.checks.experiments import Calls, record_calls
from fairmark.checks.settings import Code, DottedName, OneOrMore, Settings, names_in
from fairmark.errors import suggestion

if TYPE_CHECKING:
    from fairmark.checks.trial import Trial
    from fairmark.rubric.assignment import Assignment
    from fairmark.rubric.model import Rubric


class Hygiene(Settings):
    run: Code = Field(description="Code that runs the student's experiment.")
    watch: OneOrMore[DottedName] = Field(
        description="What trains: the student's function or method, or a library's by full name."
    )
    settings: dict[str, Any] = Field(
        {}, description="What each call must have: a value, {any_of: [...]} or {each: [...]}."
    )
    calls: int | None = Field(None, gt=0, description="How many calls there must be.")
    data: Code | None = Field(None, description="The training table, such as train.X.")
    all_rows: bool = Field(False, description="Each call gets all the rows of data, and no others.")
    held_out: Code | None = Field(None, description="Rows that no call may get, such as test.X.")
    folds: int | None = Field(None, gt=1, description="How many disjoint folds must cover data.")
    no_label: bool = Field(False, description="No call has the label among its features.")

    @field_validator("settings")
    @classmethod
    def _lists_values(cls, settings: dict[str, Any]) -> dict[str, Any]:
        for name, wanted in settings.items():
            if isinstance(wanted, dict):
                values = wanted.get("any_of", wanted.get("each"))
                if len(wanted) > 1 or not values or not isinstance(values, list):
                    raise ValueError(f"give {name} a value, {{any_of: [...]}} or {{each: [...]}}")
        return settings

    @model_validator(mode="after")
    def _is_coherent(self) -> "Hygiene":
        about_rows = self.all_rows or self.held_out or self.folds
        if not (about_rows or self.settings or self.calls or self.no_label):
            raise ValueError("add one of settings, calls, all_rows, held_out, folds or no_label")
        if bool(about_rows) != bool(self.data):
            raise ValueError("`data`, such as train.X, goes with all_rows, held_out or folds")
        if self.all_rows and self.folds:
            raise ValueError("no call can both get all_rows and leave out one of the folds")
        return self


class Experiment(Check):
    experiment: Hygiene = Field(description="What must reach the function that trains.")

    def cases(self, assignment: "Assignment") -> list[Case]:
        rules = self.experiment
        cases = [
            self._case(f"The setting {name}.", partial(_assert_setting, name, wanted))
            for name, wanted in rules.settings.items()
        ]
        if count := rules.calls:
            cases.append(self._case("The number of fits.", lambda calls: calls.assert_count(count)))
        if rules.all_rows:
            cases.append(
                self._case("Training must use every row.", Calls.assert_all_rows, rules.data)
            )
        if rules.held_out:
            title = "Held-out rows must stay out of training."
            cases.append(self._case(title, Calls.assert_held_out, rules.data, rules.held_out))
        if rules.folds:
            title = "The folds must be disjoint and cover the data."
            cases.append(self._case(title, Calls.assert_folds, rules.data, str(rules.folds)))
        if rules.no_label:
            cases.append(self._case("The label must not be a feature.", Calls.assert_no_label))
        return cases

    def faults(self, rubric: "Rubric") -> Iterator[Fault]:
        if reason := unable_to_fail(self.experiment.run, self, rubric):
            yield ("experiment", "run"), reason
        known = {*rubric.data, *rubric.parameter_names, "np"}
        for key in ("data", "held_out"):
            for name in names_in(getattr(self.experiment, key) or "0").keys() - known:
                yield ("experiment", key), f'"{name}" is unknown. {suggestion(name, rubric.data)}'

    def _case(self, title: str, assertion: Callable[..., None], *operands: str | None) -> Case:
        def judge(trial: "Trial") -> None:
            values = [trial.compute(str(operand)) for operand in operands]
            code, watch = self.experiment.run, self.experiment.watch
            assertion(record_calls(trial.student, code, trial.names_for(code), watch), *values)

        return Case(judge, title)


def _assert_setting(name: str, wanted: Any, calls: Calls) -> None:
    if not isinstance(wanted, dict):
        calls.assert_setting(name, wanted)
    elif "each" in wanted:
        calls.assert_each(name, wanted["each"])
    else:
        calls.assert_setting(name, *wanted["any_of"])
