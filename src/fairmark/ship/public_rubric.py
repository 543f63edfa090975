"""The rubric and graders that students get: the public cases that are safe to read."""

import ast
import json
import re
from collections.abc import Mapping
from typing import Any

from fairmark.checks.check import Check
from fairmark.rubric.assignment import Assignment
from fairmark.rubric.document import Decimal
from fairmark.rubric.starter import starter_files
from fairmark.ship.archive import under
from fairmark.ship.leaks import Secrets, find_leaks
from fairmark.ship.public_graders import GraderSources, functions_in

HIDDEN = "it is hidden"
_WITH_CASES = ("pytest", "same_as_reference", "any_right", "program")
_SHARED_KEYS = "title submit requires total limits data parameters id_answer rules caps"


class PublicRubric:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment, self._graders = assignment, GraderSources(assignment)
        rubric = assignment.rubric
        self._hidden_only = {name for name, entry in rubric.data.items() if not entry.file}
        self.checks: dict[str, dict[str, Any]] = {}  # the settings of those that students get
        self.in_part: set[str] = set()  # those of them that have lost hidden cases
        self.withheld: dict[str, str] = {}  # why each other automatic check is left out
        named = {id_ for key in rubric.handout.withhold for id_ in rubric.checks_in(key)}
        for id_, check in rubric.checks.items():
            if id_ in named:
                self.withheld[id_] = "the rubric withholds it"
            elif check.is_manual:
                continue
            elif check.visibility == "hidden" or not (settings := self._public_cases(id_)):
                self.withheld[id_] = HIDDEN
            elif reason := self._gives_away(as_yaml(settings)):
                self.withheld[id_] = reason
            else:
                self.checks[id_] = settings

    def withhold(self, id_: str, reason: str) -> None:
        if self.checks.pop(id_, None):
            self.withheld[id_] = reason

    def graders_of(self, id_: str) -> dict[str, bytes]:
        return self._graders.needed_by(as_yaml(self.checks[id_]))

    def course_files(self) -> dict[str, bytes]:
        assignment, rubric = self._assignment, self._assignment.rubric
        written = assignment.document.value
        top = {key: written[key] for key in _SHARED_KEYS.split() if key in written}
        top["checks"] = {i: self.checks.get(i) or _stand_in(c) for i, c in rubric.checks.items()}
        random = [id_ in self.checks for id_, check in rubric.checks.items() if check.is_random]
        if any(random):
            top["false_failure_rate"] = str(rubric.false_failure_rate * sum(random) / len(random))
        graders = self._graders.needed_by(as_yaml(self.checks))
        starters = {n: c for n, c in starter_files(assignment).items() if n in rubric.submit}
        return {
            f"specs/{assignment.name}.yaml": as_yaml(top).encode(),
            **under(f"graders/{assignment.name}", graders),
            **under(f"handouts/{assignment.name}", assignment.provided),
            **under(f"handouts/{assignment.name}", starters),
        }

    def _public_cases(self, id_: str) -> dict[str, Any] | None:
        settings = dict(self._assignment.document.value["checks"][id_])
        settings.pop("with_reference", None)
        if verb := next((v for v in _WITH_CASES if v in settings), None):
            cases = settings[verb] if isinstance(settings[verb], list) else [settings[verb]]
            if verb == "pytest":
                cases = [test for selector in cases for test in self._graders.tests(selector)]
            settings[verb] = [case for case in cases if not self._is_hidden(verb, case)]
            if len(settings[verb]) < len(cases):
                self.in_part.add(id_)
            if not settings[verb]:
                return None
        return settings

    def _is_hidden(self, verb: str, case: Any) -> bool:
        if verb != "pytest":
            named = re.findall(r"(\w+)\s*\.", re.sub(r"\\.", " ", as_yaml(case)))
            return not self._hidden_only.isdisjoint(named)
        trees = map(ast.parse, self._graders.needed_by(case).values())
        nodes = [node for tree in trees for node in ast.walk(tree)]
        entries = [
            node.attr if isinstance(node, ast.Attribute) else node.value
            for node in nodes
            if isinstance(node, ast.Constant)
            or (isinstance(node, ast.Attribute) and ast.unparse(node.value) == "data")
        ]
        return not self._hidden_only.isdisjoint(entries)

    def _gives_away(self, settings: str) -> str:
        graders = self._graders.needed_by(settings)
        files = {"its rubric entry": settings.encode(), **graders}
        if leaks := find_leaks(self._assignment, files):
            return leaks[0].rstrip(".")
        secrets = self._assignment.cached(Secrets, self._assignment)
        if own := sorted(functions_in(graders) & secrets.functions):
            return f"its grader has its own {own[0]}, which students are to write"
        for name, content in files.items():
            if place := secrets.reworded_in(content):
                return f"{name} holds a solution line ({place}) with other names"
        return ""


def _stand_in(check: Check) -> dict[str, Any]:
    """For a check that stays behind. It never runs, and keeps the total, `needs` and caps valid."""
    verb = {"manual": "By hand."} if check.is_manual else {"defines": "_", "visibility": "hidden"}
    needs = {"needs": check.needs} if check.needs else {}
    return {"points": str(check.points), "bonus": check.bonus, **verb, **needs}


def as_yaml(value: object) -> str:
    """In flow style, with numbers spelt as they were."""
    if isinstance(value, Mapping):
        return "{" + ",\n ".join(f"{as_yaml(k)}: {as_yaml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(as_yaml, value))}]"
    return str(value) if isinstance(value, Decimal) else json.dumps(value, ensure_ascii=False)
