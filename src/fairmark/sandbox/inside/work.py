"""The imported work: its modules, and what was lost in importing them."""

import ast
import builtins
import os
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


def before_student_code() -> None:
    global _owner
    _owner = _getpid()
    if not _builtins:
        _builtins.update(_live_builtins)


def after_student_code() -> None:
    """Undo what would break our own code in this process."""
    if _getpid() != _owner:
        _exit(0)  # a fork of the student's has returned into our code
    _live_builtins.update(_builtins)


def place_of(frame: FrameType | None) -> tuple[str, int] | None:
    """The innermost line of the student's own on the stack."""
    while frame and frame.f_code.co_filename not in sources:
        frame = frame.f_back
    return (frame.f_code.co_filename, frame.f_lineno) if frame else None


def names() -> dict[str, object]:
    """What rubric code can name. A variable called `sum` does not hide the builtin from it."""
    found: dict[str, object] = {module.__name__: module for module in modules}
    for module in reversed(modules):
        found.update(vars(module))
    for name in found.keys() & _builtins.keys():
        if not callable(found[name]):
            del found[name]
    return found | {"__name__": "rubric"}
