"""The rubric's one definition. Each verb adds its own keys, in `checks.verbs`."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, SerializeAsAny

from fairmark.checks.check import Check
from fairmark.checks.settings import (
    Code,
    DataEntry,
    DottedName,
    FileName,
    Limits,
    Number,
    OneOrMore,
    Points,
    Settings,
    listed,
)
from fairmark.rubric.gradescope import Gradescope, Handout
from fairmark.rubric.late import Late

Name = Annotated[str, Field(pattern=r"^[^\W\d_]\w*$")]


class Cap(Settings):
    if_uses: OneOrMore[DottedName] = Field(description="A class, function or module, or several.")
    points: dict[str, Points] = Field(
        min_length=1, description="The most that each check or question can then earn."
    )
    reason: str = Field("", description="Shown to the student.")


class Rules(Settings):
    imports: list[DottedName] | None = Field(None, description="The modules that may be imported.")
    unchanged: list[Name] = Field([], description="Provided definitions that must not be edited.")

    def stated(self) -> list[Literal["imports", "unchanged"]]:
        rules: list[Literal["imports", "unchanged"]] = [] if self.imports is None else ["imports"]
        return [*rules, "unchanged"] if self.unchanged else rules


class Rubric(Settings):
    title: str = Field("", description="The assignment's name for people.")
    submit: OneOrMore[FileName] = Field(description="The files handed in: names, or like report.*.")
    requires: Annotated[list[str], BeforeValidator(listed)] = Field(
        [], description="The libraries that students may rely on."
    )
    total: Points = Field(description="What the checks' points add up to, bonus aside.")
    limits: Limits = Field(default_factory=Limits, description="The limits for each check.")
    data: dict[Name, DataEntry] = Field({}, description="Data files, by the name that code uses.")
    parameters: dict[Name, Code] = Field(
        {}, description="Personal parameters, as expressions of `id`, the student's ID as text."
    )
    id_answer: str = Field(
        "id", description="The key of answers.yaml that gives the ID when no roster does."
    )
    false_failure_rate: Number = Field(
        "0.001",
        validate_default=True,
        description="How often right work may fail any of the random checks.",
    )
    rules: Rules = Field(default_factory=Rules, description="Static rules. Breaches are flagged.")
    checks: dict[str, SerializeAsAny[Check]] = Field(description="The checks, by id.")
    caps: list[Cap] = Field([], description="Lower maxima for work that uses a library.")
    late: Late | None = Field(None, description="The penalty for late work.")
    gradescope: Gradescope = Field(default_factory=Gradescope, description="For the bundle.")
    handout: Handout = Field(default_factory=Handout, description="For the students' zip.")

    @property
    def parameter_names(self) -> tuple[str, ...]:
        return ("id", *self.parameters) if self.parameters else ()

    def checks_in(self, key: str) -> list[str]:
        """The checks under a key: 2.1 has 2.1, 2.1/plot and 2.1/plot/training."""
        return [id_ for id_ in self.checks if f"{id_}/".startswith(f"{key}/")]

    def automatic(self) -> list[str]:
        """The checks that no person has to mark."""
        return [id_ for id_, check in self.checks.items() if not check.is_manual]

    def is_manual(self, check_id: str) -> bool:
        """False too for a stored check that the rubric has since lost."""
        return check_id in self.checks and self.checks[check_id].is_manual

    def limits_of(self, check: Check) -> Limits:
        return check.limits.under(self.limits)

    def most_memory(self) -> int:
        return max(self.limits.memory, *(self.limits_of(c).memory for c in self.checks.values()))

    def watched(self) -> list[str]:
        return sorted({name for cap in self.caps for name in cap.if_uses})

    def false_failure_share(self, check: Check) -> float:
        sharing = sum(other.is_random for other in self.checks.values())
        return float(self.false_failure_rate) / sharing if check.is_random else 0
