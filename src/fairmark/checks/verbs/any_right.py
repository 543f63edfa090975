"""Calls that have many right answers."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from pydantic import Field, model_validator

from fairmark.checks.check import Case, Check, Fault, unable_to_fail
from fairmark.checks.many import assert_any_of, assert_best, assert_greedy_tree
from fairmark.checks.many.symmetry import UpTo
from fairmark.checks.many.trees import Growing
from fairmark.checks.settings import Code, OneOrMore, Settings, Within

if TYPE_CHECKING:
    from fairmark.checks.trial import Trial
    from fairmark.rubric.assignment import Assignment
    from fairmark.rubric.model import Rubric


class GreedyTree(Growing):
    X: Code = Field(description="The training rows.")
    y: Code = Field(description="Their classes.")


class Call(Settings):
    run: Code = Field(description="Code, run among the student's names.")
    any_of: OneOrMore[Code] = Field(
        [], description="Reference code for each right value. Default: the same as `run`."
    )
    up_to: UpTo | None = Field(None, description="What may differ from the reference's value.")
    best_of: Code | None = Field(None, description="Reference code that scores the options.")
    every: bool = Field(False, description="Whether all the tied options must be given.")
    lowest: bool = Field(False, description="Whether the best score is the lowest.")
    greedy_tree: GreedyTree | None = Field(None, description="How the tree was to be grown.")

    @model_validator(mode="after")
    def _has_one_rule(self) -> "Call":
        if sum(map(bool, (self.any_of or self.up_to, self.best_of, self.greedy_tree))) != 1:
            raise ValueError("give one of `any_of` (or `up_to`), `best_of` and `greedy_tree`")
        if (self.every or self.lowest) and not self.best_of:
            raise ValueError("`every` and `lowest` go with `best_of`")
        return self


class AnyRight(Check):
    any_right: OneOrMore[Call] = Field(description="Calls, each with the rule that makes it right.")
    within: Within | None = Field(None, description="The tolerance of values, or of a tie.")

    def cases(self, assignment: "Assignment") -> list[Case]:
        return [Case(partial(self._judge, call)) for call in self.any_right]

    def faults(self, rubric: "Rubric") -> Iterator[Fault]:
        for number, call in enumerate(self.any_right):
            if reason := unable_to_fail(call.run, self, rubric):
                yield ("any_right", number, "run"), reason

    def _judge(self, call: Call, trial: "Trial") -> None:
        got, of = trial.evaluate(trial.student, call.run), call.run.splitlines()[-1]
        if tree := call.greedy_tree:
            rules = tree.model_dump(exclude={"X", "y"})
            assert_greedy_tree(got, trial.compute(tree.X), trial.compute(tree.y), **rules)
        elif call.best_of:
            scores = trial.evaluate(trial.reference, call.best_of)
            assert_best(
                got, scores, every=call.every, lowest=call.lowest, within=self.within, of=of
            )
        else:
            right = [trial.evaluate(trial.reference, code) for code in call.any_of or [call.run]]
            assert_any_of(got, *right, up_to=call.up_to, within=self.within, of=of)
