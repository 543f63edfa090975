"""Drafting a check for each function, from the calls that work on the solution."""

import ast
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from fairmark.checks.remote import CodeFailed, Remote
from fairmark.sandbox.inside import seeds
from fairmark.sandbox.process import Allowance, Stopped, TimedOut
from fairmark.sandbox.program import Program
from fairmark.scaffold import calls
from fairmark.scaffold.fences import is_helper
from fairmark.values.compare import difference
from fairmark.values.table import Table

POINTS = 10
MAX_TIME_OUTS = 2  # for one function
_ALLOWANCE = Allowance(2, 500_000_000)


@dataclass(frozen=True)
class Draft:
    name: str
    lines: list[str]  # of YAML, below `points`
    note: str = ""  # what is left for staff to do


class _IsRandom(Exception):
    pass


class Drafter:
    def __init__(self, program: Program, public: Table, hidden: Table) -> None:
        self._program, self._public, self._hidden = program, public, hidden
        self._time_outs = 0

    def drafts(self, tree: ast.Module) -> Iterator[Draft]:
        for node in tree.body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and is_asked_for(node.name):
                self._time_outs = 0
                try:
                    lines = self._same_as_reference(tree, node)
                    note = "" if lines else "no call was found for it: add same_as_reference"
                except _IsRandom:
                    lines, note = [], "its value is random: judge it with distribution or measure"
                yield Draft(node.name, lines or _listed("defines", _signatures(node)), note)

    def _same_as_reference(
        self, tree: ast.Module, node: ast.FunctionDef | ast.ClassDef
    ) -> list[str]:
        written = [
            call for call in calls.examples(tree, node.name) if self._value(call) is not None
        ]
        guess = next((call for call, first in _guesses(node) if self._is_telling(call, first)), "")
        # A guess that holds no data is a poor second to the solution's own examples.
        cases = [*written, guess] if guess and ("data." in guess or not written) else written
        if not cases:
            return []
        lines = [*_listed("same_as_reference", cases), "within: 1e-6"]
        if used := _other_tasks(tree, node):
            lines.append(f"with_reference: [{', '.join(used)}]  # a mistake there costs only there")
        if not any("data." in case for case in cases):
            lines.append("visibility: hidden  # or these few answers could be memorised")
        return lines

    def _is_telling(self, call: str, first_argument: str) -> bool:
        """Whether neither a constant, nor the input, nor the public answer would pass it."""
        if (value := self._value(call)) is None:
            return False
        wrong = [0, 1, [], self._value(first_argument)]
        if "data." in call:
            wrong.append(self._value(call, self._public))
            if wrong[-1] is None:
                return False
        return all(difference(other, value, 1e-6) for other in wrong)

    def _value(self, code: str, table: Table | None = None) -> Any:
        """None unless the code gives plain, finite data."""
        table = table or self._hidden
        names = {"data": SimpleNamespace(X=table.X, y=table.y)}
        if (value := self._run(code, names, 0)) is None or not _is_plain(value):
            return None
        if difference(self._run(code, names, 1), value):
            raise _IsRandom
        return value

    def _run(self, code: str, names: Mapping[str, object], seed: int) -> Any:
        if self._time_outs == MAX_TIME_OUTS:
            return None
        self._program.begin(_ALLOWANCE)
        remote = Remote(self._program.exchange, {}, is_student=False)
        remote.queue(seeds.reset, seed)
        try:
            return remote.run(code, names)
        except (CodeFailed, Stopped) as error:
            self._time_outs += isinstance(error, TimedOut)
            return None


def is_asked_for(name: str) -> bool:
    return not is_helper(name) and name != "main"


def _other_tasks(tree: ast.Module, node: ast.stmt) -> list[str]:
    """The functions that this one uses, if they need nothing that a student's file could lack."""
    defined = {n.name: n for n in tree.body if isinstance(n, ast.FunctionDef | ast.ClassDef)}
    used = [node]
    for user in used:
        names = {part.id for part in ast.walk(user) if isinstance(part, ast.Name)}
        used += [other for name, other in defined.items() if name in names and other not in used]
    others = [name for name, other in defined.items() if other in used[1:]]
    return others if all(map(is_asked_for, others)) else []


def _methods(node: ast.ClassDef) -> dict[str, ast.FunctionDef]:
    return {method.name: method for method in node.body if isinstance(method, ast.FunctionDef)}


def _guesses(node: ast.FunctionDef | ast.ClassDef) -> Iterator[tuple[str, str]]:
    """Each call, with its first argument."""
    if isinstance(node, ast.FunctionDef):
        for arguments in calls.guessed_arguments(node):
            yield f"{node.name}({', '.join(arguments)})", [*arguments, "None"][0]
        return
    methods = _methods(node)
    use = next((name for name in ("predict", "transform") if name in methods), "")
    if use and "fit" in methods:
        made = calls.guessed_arguments(methods["__init__"]) if "__init__" in methods else [[]]
        fitted = "data.X, data.y" if len(calls.parameters(methods["fit"])) > 1 else "data.X"
        for arguments in made:
            model = f"model = {node.name}({', '.join(arguments)})"
            yield f"{model}; model.fit({fitted}); model.{use}(data.X)", "data.X"


def _signatures(node: ast.FunctionDef | ast.ClassDef) -> list[str]:
    def signature(function: ast.FunctionDef) -> str:
        return f"{function.name}({', '.join(p.arg for p in calls.parameters(function))})"

    if isinstance(node, ast.FunctionDef):
        return [signature(node)]
    plain = [m for name, m in _methods(node).items() if name[0] != "_" and not m.decorator_list]
    return [f"{node.name}.{signature(method)}" for method in plain] or [node.name]


def _listed(key: str, entries: Iterable[str]) -> list[str]:
    return [f"{key}:", *(f"  - {scalar(entry)}" for entry in entries)]


def scalar(text: str) -> str:
    """The text as YAML, in quotes if it needs them."""
    is_plain = re.match(r"[^\W\d]", text) and not re.search(r": | #|:$|\n", text)
    return text if is_plain else json.dumps(text, ensure_ascii=False)


def _is_plain(value: Any) -> bool:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple | set):
        return all(map(_is_plain, value))
    return isinstance(value, str | int) or (isinstance(value, float) and abs(value) < 1e100)
