"""Seeing when the student's code uses a library name, under any alias; or making it fail."""

import ast
import builtins
import functools
import inspect
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from types import FrameType, ModuleType
from typing import Any

from fairmark.sandbox.inside import work

_watched: list[str] = []
_disabled: list[str] = []
_armed: dict[tuple[str, int], object] = {}
_uses: dict[str, tuple[str, int]] = {}
_has_refused = False


def install(names: list[str], disabled: list[str]) -> None:
    _watched[:], _disabled[:] = names, disabled
    if names:
        vars(builtins)["__skippable__"] = lambda: Exception if _has_refused else ()
        sys.meta_path.insert(1, _ArmOnImport())
        _arm()


def take_uses() -> list[tuple[str, str, int]]:
    uses = [(name, *place) for name, place in _uses.items()]
    _uses.clear()
    return uses


class _ArmOnImport:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: Any = None
    ) -> ModuleSpec | None:
        if not any(f"{w}.".startswith(f"{name}.") or name.startswith(f"{w}.") for w in _watched):
            return None
        spec: Any = PathFinder.find_spec(name, path)
        if spec and spec.loader:
            run = spec.loader.exec_module

            def run_and_arm(module: ModuleType) -> None:
                run(module)
                _arm()

            spec.loader.exec_module = run_and_arm
        return spec  # type: ignore[no-any-return]


def _arm() -> None:
    """Wrap each watched name whose module is loaded by now."""
    for name in _watched:
        if name in sys.modules:
            for module in _modules_under(name):
                public = getattr(module, "__all__", None) or list(vars(module))
                for member in public if "._" not in module.__name__ else ():
                    _wrap(name, module, member, everywhere=False)
            continue
        path = name.split(".") if "." in name else ["builtins", name]
        owner: Any = None
        for depth, part in enumerate(path[:-1], 1):
            # A module that has only just run is not yet an attribute of its package.
            owner = sys.modules.get(".".join(path[:depth])) or (owner and vars(owner).get(part))
        _wrap(name, owner, path[-1], everywhere=True)


def _modules_under(package: str) -> list[ModuleType]:
    return [
        m for name, m in list(sys.modules.items()) if m and f"{name}.".startswith(f"{package}.")
    ]


def _wrap(name: str, owner: Any, member: str, everywhere: bool) -> None:
    target = inspect.getattr_static(owner, member, None)
    if not callable(target) or member.startswith("_") or (name, id(target)) in _armed:
        return
    if isinstance(target, type):
        _armed[name, id(target)] = target
        with suppress(TypeError):  # a class written in C is wrapped like a function instead
            for method in ("__init__", *(m for m in dir(target) if everywhere and m[0] != "_")):
                function = inspect.getattr_static(target, method)
                if method == "__init__" or inspect.isfunction(function):
                    setattr(target, method, _noting(name, member, function))
            return
        if not everywhere:
            return
    wrapper = _noting(name, member, target)
    for attribute in ("reduce", "accumulate", "outer", "at", "reduceat"):  # of a NumPy ufunc
        if hasattr(target, attribute):
            setattr(wrapper, attribute, getattr(target, attribute))
    _armed[name, id(wrapper)] = wrapper
    setattr(owner, member, wrapper)
    for module in _modules_under(name.partition(".")[0]) if everywhere else ():
        if vars(module).get(member) is target:
            setattr(module, member, wrapper)


def _noting(name: str, member: str, function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def wrapper(*arguments: Any, **keywords: Any) -> Any:
        global _has_refused
        if place := _students_use(member, sys._getframe(1)):
            _uses.setdefault(name, place)
            if name in _disabled:
                _has_refused = True
                raise RuntimeError(f"{name} is disabled for this run")
        return function(*arguments, **keywords)

    return wrapper


def _students_use(member: str, caller: FrameType) -> tuple[str, int] | None:
    """Where the student used it. What a library does on its own account is not their use."""
    if caller.f_code.co_filename in work.sources:
        return work.place_of(caller)
    is_ours = str(caller.f_globals.get("__name__")).startswith(("fairmark.", "rubric"))
    if not (mention := _mention(member, len(work.trees))) or (
        is_ours and hasattr(builtins, member)
    ):
        return None
    return work.place_of(caller) or mention


@functools.cache
def _mention(member: str, modules_parsed: int) -> tuple[str, int] | None:
    for file, tree in work.trees.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.Name | ast.Attribute | ast.alias):
                fields = vars(node)
                if member in (fields.get("id"), fields.get("attr"), fields.get("name")):
                    return file, node.lineno
    return None


class _SkipFailures(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Try | ast.expr):
            return node  # the student's own fallback should see the failure
        self.generic_visit(node)
        declares = ast.FunctionDef | ast.ClassDef | ast.Global | ast.Nonlocal | ast.ImportFrom
        if not isinstance(node, ast.stmt) or isinstance(node, declares):
            return node
        if any(isinstance(inner, ast.Return) for inner in ast.walk(node)):
            return node  # passing over it would run code that the student never meant to reach
        guard: Any = ast.parse("try: pass\nexcept __skippable__(): pass").body[0]
        for part in ast.walk(guard):
            ast.copy_location(part, node)
        guard.body = [node]
        return guard


def skipping_failures(statement: ast.stmt) -> ast.stmt:
    """With a name disabled, pass over the lines that need it, such as a printed comparison."""
    guarded: ast.stmt = _SkipFailures().visit(statement)
    return guarded
