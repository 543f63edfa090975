"""The imported work: its modules, and what was lost in importing them."""

import ast
import builtins
import os
from collections.abc import Collection, Iterable, Iterator
from types import FrameType, ModuleType

folder = ""  # the scratch folder, wherever the student's code moves to
seed = 0
modules: list[ModuleType] = []  # those that the rubric asks for, in its order
sources: dict[str, str] = {}  # the student's own files, by relative name
trees: dict[str, ast.Module] = {}
losses: dict[str, str] = {}  # a name -> why the statement that defines it was dropped
_builtins: dict[str, object] = {}
_owner = 0
_getpid, _exit, _live_builtins = os.getpid, os._exit, vars(builtins)


def note_process() -> None:
    global _owner
    _owner = _getpid()


def end_students_fork() -> None:
    """A process that the student's code forked must not go on into ours."""
    if _getpid() != _owner:
        _exit(0)


def save_builtins() -> None:
    _builtins.update(_live_builtins)


def restore_builtins() -> None:
    """Our own code in this process needs them as they were."""
    _live_builtins.update(_builtins)


def module_name(file: str) -> str:
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def place_of(frame: FrameType | None) -> tuple[str, int] | None:
    """The innermost line of the student's own on the stack."""
    while frame and frame.f_code.co_filename not in sources:
        frame = frame.f_back
    return (frame.f_code.co_filename, frame.f_lineno) if frame else None


def last_assignment(wanted: Collection[str]) -> tuple[str, int] | None:
    """Where one of these variables got its value. A notebook may have used its name twice."""
    places = [(file, line) for file, tree in trees.items() for line in _assigning(tree, wanted)]
    return places[-1] if places else None


def _assigning(node: ast.AST, wanted: Collection[str]) -> Iterator[int]:
    if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign):
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            parts = getattr(target, "elts", [target])
            if any(getattr(part, "id", None) in wanted for part in parts):
                yield node.lineno
    elif not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.expr):
        for child in ast.iter_child_nodes(node):
            yield from _assigning(child, wanted)


def names(wanted: Iterable[str] | None = None) -> dict[str, object]:
    """What rubric code can name. A variable called `sum` does not hide the builtin from it."""
    spaces = [*map(vars, modules), {module.__name__: module for module in modules}]
    found: dict[str, object] = {}
    for space in reversed(spaces):
        for name in space if wanted is None else wanted:
            if name in space and (name not in _builtins or callable(space[name])):
                found[name] = space[name]
    return found | {"__name__": "rubric"}
