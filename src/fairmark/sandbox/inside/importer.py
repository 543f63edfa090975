"""Importing the student's modules a statement at a time, so that a bad one can be left out."""

import __future__

import ast
import builtins
import importlib.util
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any

from fairmark.sandbox.channel import AT, OUTLINE, Channel
from fairmark.sandbox.inside import outline, requests, seeds, watch, work
from fairmark.sandbox.inside.syntax import Salvage

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def load(plan: dict[str, Any], channel: Channel) -> dict[str, object]:
    work.folder, work.seed = os.getcwd(), plan["seed"]
    for name, content in plan["files"].items():
        with suppress(OSError):  # a name that this file system refuses
            requests.place(name, content)
    work.sources.update({name: plan["files"][name].decode() for name in plan["own"]})
    plan["files"] = list(plan["files"])  # their content is not the student's memory to pay for
    importer = _Importer(plan, channel)
    if plan["outline"] is not None:
        trees = {name: importer.tree(name) for name in work.sources}
        channel.send(OUTLINE, {name: outline.of(t, plan["outline"]) for name, t in trees.items()})
    seeds.reset(work.seed)
    sys.argv = plan["modules"][:1] or [""]
    sys.path.insert(0, work.folder)
    vars(builtins).setdefault("display", print)  # notebooks take it for granted
    for name in plan["files"]:
        if name.endswith(".py") and "/" not in name:
            sys.modules.pop(name.removesuffix(".py"), None)
    sys.meta_path.insert(0, importer)
    watch.install(plan["watch"], plan["disabled"])
    work.save_builtins()
    work.modules += [importlib.import_module(work.module_name(name)) for name in plan["modules"]]
    importer.importing = False
    if work.modules and plan["borrowed"]:
        work.modules.append(_lender(plan["borrowed"]))
    notes = [note for salvage in importer.salvages.values() for note in salvage.notes]
    return {"failed": importer.failed, "notes": notes[:50], "uses": watch.take_uses()}


def _lender(borrowed: dict[str, str]) -> ModuleType:
    """Checks may name what the starter imports, though the student has tidied that line away."""
    lender = ModuleType("<provided>")
    for name in sorted(borrowed.keys() - work.names(borrowed)):
        with suppress(Exception):
            setattr(lender, name, getattr(importlib.import_module(borrowed[name]), name))
    return lender


def _bound_names(statement: ast.stmt) -> Iterator[str]:
    for node in [statement] if isinstance(statement, _DEFINITIONS) else ast.walk(statement):
        if isinstance(node, _DEFINITIONS):
            yield node.name
        elif isinstance(node, ast.alias):
            yield (node.asname or node.name).partition(".")[0]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def _only_defines(statement: ast.stmt) -> bool:
    return isinstance(statement, (*_DEFINITIONS, ast.Import, ast.ImportFrom)) or not any(
        isinstance(node, ast.Call | ast.While | ast.For) for node in ast.walk(statement)
    )


class _Importer:
    """Finds and loads the student's own files, helper modules included."""

    def __init__(self, plan: dict[str, Any], channel: Channel) -> None:
        self.plan, self.channel = plan, channel
        self.files = {work.module_name(name): name for name in work.sources}
        self.salvages: dict[str, Salvage] = {}
        self.failed: dict[str, str] = {}  # by "file statement-number", as in the plan's `skip`
        self.running: list[str] = []
        self.importing = True

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: Any = None
    ) -> ModuleSpec | None:
        if name not in self.files:
            return None
        location = os.path.join(work.folder, self.files[name])
        package = [os.path.dirname(location)] if location.endswith("__init__.py") else None
        loader: Any = self
        return importlib.util.spec_from_file_location(
            name, location, loader=loader, submodule_search_locations=package
        )

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def tree(self, file: str) -> ast.Module:
        if file not in work.trees:
            salvage = self.salvages[file] = Salvage(file, work.sources[file])
            work.trees[file] = salvage.parse()
            work.losses |= salvage.losses
        return work.trees[file]

    def exec_module(self, module: ModuleType) -> None:
        file, flags = self.files[module.__name__], 0
        defined: dict[str, object] = {}
        # One missing name should not take the rest of its import statement with it.
        for number, statement in enumerate(outline.single_imports(self.tree(file).body)):
            key = f"{file} {number}"
            reason = self.plan["skip"].get(key)
            allowed = self.plan["known_good"]
            if not reason and not (allowed is None or key in allowed or _only_defines(statement)):
                reason = "was not run, as the time for importing had run out"
            if not reason:
                reason = self._run(key, statement, module, flags)
            if reason:
                note = f"{file}:{statement.lineno}: this statement {reason}, and was left out."
                self.salvages[file].notes.append(note)
                for name in _bound_names(statement):
                    work.losses.setdefault(name, note)
            elif vars(module).get("annotations") is __future__.annotations:
                flags = __future__.annotations.compiler_flag
            if isinstance(statement, _DEFINITIONS) and statement.name in self.plan["functions"]:
                defined[statement.name] = vars(module).get(statement.name)
        for name, definition in defined.items():
            # As after `accuracy = accuracy(y, predictions)` in a notebook.
            if callable(definition) and not callable(vars(module).get(name)):
                setattr(module, name, definition)
                place = "{}:{}".format(*found) if (found := work.last_assignment([name])) else file
                note = f"{place}: a variable replaces the function {name}, which was put back."
                self.salvages[file].notes.append(note)

    def _run(self, key: str, statement: ast.stmt, module: ModuleType, flags: int) -> str:
        """Run a statement; if it fails, say how."""
        can_hang = not isinstance(statement, ast.FunctionDef) or bool(
            statement.decorator_list or statement.args.defaults or statement.args.kw_defaults
        )
        self.running.append(key)
        if self.importing and can_hang:
            self.channel.send(AT, key)
        try:
            code = self._compile(self.files[module.__name__], statement, flags)
            work.note_process()
            try:
                exec(code, vars(module))
            finally:
                work.end_students_fork()
                work.restore_builtins()
        except BaseException as error:
            self.failed[key] = {SystemExit: "exits", EOFError: "waits for input"}.get(
                type(error), f"raised {requests.summary(error)}"
            )
        self.running.pop()
        if self.importing and can_hang and self.running:
            self.channel.send(AT, self.running[-1])
        return self.failed.get(key, "")

    def _compile(self, file: str, statement: ast.stmt, flags: int) -> CodeType:
        if self.plan["disabled"]:
            statement = watch.skipping_failures(statement)
        is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
        if is_text and statement is not work.trees[file].body[0]:
            return compile("", file, "exec")  # alone, it would pass for the docstring
        while True:
            try:
                code: CodeType = compile(ast.Module([statement], []), file, "exec", flags, True)
                return code
            except SyntaxError as error:
                if not self.salvages[file].stub_innermost(statement, error):
                    raise
