"""Everything that one case may use to judge one submission."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from fairmark.checks.data import ATTRIBUTES, Data
from fairmark.checks.remote import Remote
from fairmark.checks.settings import names_in
from fairmark.errors import StaffFault, Unjudged
from fairmark.intake.match import Work
from fairmark.sandbox.inside import requests
from fairmark.values.compare import Mismatch

if TYPE_CHECKING:
    from fairmark.rubric.assignment import Assignment
    from fairmark.sandbox.program import Program

_current: ContextVar["Trial"] = ContextVar("trial")


class Parameters:
    """The student's personal parameters, by attribute or by key."""

    def __init__(self, values: Mapping[str, object], unknown: str = "") -> None:
        self.values, self.unknown = values, unknown

    def __getitem__(self, name: str) -> Any:
        if self.unknown:
            raise Unjudged(self.unknown)
        if name not in self.values:
            raise StaffFault(f'The rubric has no parameter "{name}".')
        return self.values[name]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name]


@dataclass
class Trial:
    assignment: "Assignment"
    work: Work
    student: Remote
    reference: Remote
    parameters: Parameters
    secret: bool  # whether hidden data may be used
    false_failure_rate: float  # this case's share
    program: "Program | None" = None  # None when the reference stands in for the student
    deadline: float = math.inf  # ours, by time.monotonic()
    expects_control: bool = True  # False in a handout, whose graders are taken on trust
    images: list[str] = field(default_factory=list)  # base64 PNG, for the marker

    @cached_property
    def data(self) -> Data:
        return Data(self.assignment, self.secret, self.place)

    def place(self, name: str, content: bytes) -> None:
        """Put a file in both sides' working folders."""
        for side in (self.student, self.reference):
            side.queue(requests.place, name, content)

    def file(self, name: str) -> bytes:
        """A submitted file, by the rubric's name for it."""
        if name in self.work.unclear:
            raise Unjudged(self.work.unclear[name])
        if name not in self.work.files:
            raise Mismatch(f"{name} was not submitted.")
        return self.work.files[name]

    def names_for(self, code: str) -> dict[str, object]:
        """The parameters that rubric code names, and just the parts of the data that it names."""
        names: dict[str, object] = {}
        for name, attributes in self.assignment.cached(names_in, code).items():
            if name in self.assignment.rubric.data:
                entry = self.data[name]
                parts = attributes.intersection(ATTRIBUTES)
                names[name] = SimpleNamespace(**{p: getattr(entry, p) for p in sorted(parts)})
            elif name in self.assignment.rubric.parameter_names:
                names[name] = self.parameters[name]
        return names

    def evaluate(self, side: Remote, code: str, **names: object) -> Any:
        """The value of rubric code on one side, as plain data."""
        return side.run(code, self.names_for(code) | names)

    def compute(self, expression: str, **names: object) -> Any:
        """The value of a rubric expression here, outside every sandbox."""
        import numpy

        touched_labels = self.data.touched_labels
        scope = {"np": numpy, "math": math} | self.names_for(expression) | names
        self.data.touched_labels = touched_labels
        return eval(expression, scope)

    @contextmanager
    def as_current(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)


current_trial: Callable[[], Trial] = _current.get
