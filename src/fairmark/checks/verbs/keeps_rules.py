"""Static rules: which modules may be imported, and which provided code must stay as it is."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from pydantic import Field

from fairmark.checks.check import Case, Check, Fault
from fairmark.checks.settings import OneOrMore
from fairmark.checks.solution import solution_lines
from fairmark.errors import StaffFault
from fairmark.sandbox.inside import outline
from fairmark.sandbox.inside.outline import Step
from fairmark.sandbox.process import Stopped
from fairmark.values.compare import Mismatch

if TYPE_CHECKING:
    from fairmark.checks.trial import Trial
    from fairmark.rubric.assignment import Assignment
    from fairmark.rubric.model import Rubric

Rule = Literal["imports", "unchanged"]


class KeepsRules(Check):
    keeps_rules: OneOrMore[Rule] = Field(
        description="Which of the rubric's `rules` earn these points. Alone, rules only flag."
    )

    runs_code: ClassVar[bool] = False

    def cases(self, assignment: "Assignment") -> list[Case]:
        return [Case(partial(_judge, rule)) for rule in self.keeps_rules]

    def faults(self, rubric: "Rubric") -> Iterator[Fault]:
        for rule in set(self.keeps_rules) - set(rubric.rules.stated()):
            yield ("keeps_rules",), f"`rules` has no `{rule}`, so this cannot fail. Add it there"


def _judge(rule: Rule, trial: "Trial") -> None:
    if not trial.program:
        return
    for module in trial.assignment.modules:
        trial.file(module)
    with suppress(Stopped):
        if trial.program.outline is None:
            trial.program.start()
    files = trial.program.outline or {}
    find = _extra_imports if rule == "imports" else _changes
    if breaches := list(dict.fromkeys(find(files, trial.assignment))):
        raise Mismatch("\n".join(breaches[:30]))


def _extra_imports(files: dict[str, Any], assignment: "Assignment") -> Iterator[str]:
    local = [name.removesuffix(".py").partition("/")[0] for name in (*files, *assignment.provided)]
    allowed = [*(assignment.rubric.rules.imports or ()), *local, "__future__"]
    for file, found in files.items():
        for name, line in found["imports"]:
            # `import scipy` is the way to an allowed scipy.stats.
            if not any(f"{name}.".startswith(f"{a}.") or a.startswith(f"{name}.") for a in allowed):
                yield f"{file}:{line}: imports {name.removesuffix('.*')}, which is not allowed."


def _provided(assignment: "Assignment") -> dict[str, tuple[str, list[Step], bool]]:
    """Each name's file, its provided statements, and whether students add to them."""
    names, found = assignment.rubric.rules.unchanged, {}
    for file, source in assignment.reference_modules.items():
        solution = solution_lines(source.decode())
        for name, steps in outline.definitions(ast.parse(source), names).items():
            given = [step for step in steps if step[2] not in solution]
            found[name] = file, given, given != steps
    if unknown := [name for name in names if name not in found]:
        raise StaffFault(f'`unchanged` names "{unknown[0]}", which the reference does not define.')
    return found


def _changes(files: dict[str, Any], assignment: "Assignment") -> Iterator[str]:
    for name, (file, given, open_to_additions) in assignment.cached(_provided, assignment).items():
        if not (steps := files.get(file, {}).get("definitions", {}).get(name)):
            yield f"{file}: the provided {name} is missing."
            continue
        if open_to_additions:
            remaining = iter(step[0] for step in steps)
            changed = None if all(step[0] in remaining for step in given) else steps[0]
        else:
            differing = (s for s, g in zip(steps, given, strict=False) if s[:2] != g[:2])
            last = None if len(steps) == len(given) else steps[min(len(given), len(steps) - 1)]
            changed = next(differing, last)
        if changed:
            yield f"{file}:{changed[2]}: the provided {name} was changed."
