"""Graders written in Python."""

import inspect
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import AfterValidator, Field

from fairmark.checks.check import Case, Check
from fairmark.checks.settings import FileName, OneOrMore
from fairmark.values.compare import Mismatch
from fairmark.values.show import clipped, show

if TYPE_CHECKING:
    from fairmark.checks.pytest_items import Graders
    from fairmark.checks.trial import Trial
    from fairmark.rubric.assignment import Assignment


def _selector(selector: str) -> str:
    if not selector.partition("::")[0].endswith(".py"):
        raise ValueError("expected a test such as test_tree.py::test_depth")
    return selector


class Pytest(Check):
    pytest: OneOrMore[Annotated[FileName, AfterValidator(_selector)]] = Field(
        description="Tests in graders/NAME/, as file.py::name. Their cases share the points."
    )
    random: bool = Field(
        False, description="Whether the tests judge statistically, and so share false_failure_rate."
    )

    @property
    def is_random(self) -> bool:
        return self.random

    def cases(self, assignment: "Assignment") -> list[Case]:
        from fairmark.checks.pytest_items import Graders

        graders = assignment.cached(Graders, assignment.graders_folder)
        return [
            Case(partial(_judge, graders, item), _title(item), _inputs(item))
            for selector in self.pytest
            for item in graders.items(selector)
        ]


def _title(item: Any) -> str:
    return " ".join((inspect.getdoc(item.obj) or "").partition("\n\n")[0].split())


def _inputs(item: Any) -> str:
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    return clipped(", ".join(f"{name}={show(value)}" for name, value in parameters.items()), 120)


def _judge(graders: "Graders", item: Any, trial: "Trial") -> None:
    try:
        graders.run(item)
    except AssertionError as error:
        # pytest's "where" lines restate the call, which feedback gives in its own words.
        lines = [line for line in str(error).splitlines() if not line.lstrip().startswith("+ ")]
        if type(error) in (AssertionError, Mismatch):
            error.args = ("\n".join(line.strip() for line in lines[:12]),)
        raise
