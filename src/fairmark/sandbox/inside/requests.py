"""What the grader can ask of the imported work."""

import importlib
import inspect
import marshal
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from fairmark.sandbox.inside import seeds, snippets, watch, work
from fairmark.sandbox.inside.syntax import BROKEN
from fairmark.values import wire

_ABBREVIATIONS = {"np": "numpy", "pd": "pandas", "math": "math"}
_held: list[object] = []
_numbers: dict[int, int] = {}
_source: tuple[str, int] | None = None  # where the work made the value that is being returned
_staffs_code = ""


class Failure(NamedTuple):
    kinds: list[str]  # the builtin exceptions that it is an instance of
    what: str
    statement: str  # the line of staff's code that was running
    undefined: str  # the name that staff asked for, if the work lacks it
    cause: str  # the dropped statement behind it


class Undefined(AttributeError):
    pass


def answer(request: bytes) -> bytes:
    """Call a function named by the grader. The reply is (value, failure, place, uses)."""
    global _source
    _source = None
    work.note_process()
    try:
        try:
            module, name, arguments, keywords, as_data = wire.unpack(
                request, lambda n, *_: _held[n], wire.STAFF_SCALE
            )
            function = getattr(sys.modules.get(module) or importlib.import_module(module), name)
            value = function(*arguments, **keywords)
        finally:
            work.end_students_fork()
        reply = [value, None, _source, watch.take_uses()]
        return wire.pack(reply, None if as_data else _hold)
    except BaseException as error:
        work.restore_builtins()
        lines = [(f.f_code.co_filename, line) for f, line in traceback.walk_tb(error.__traceback__)]
        own = [place for place in lines if place[0] in work.sources]
        source = dict(enumerate(_staffs_code.splitlines(), 1))
        staffs = [source.get(line, "").strip() for file, line in lines if file == "<rubric>"]
        error.__traceback__ = None  # frees what filled the memory
        failure = list(_failure(error, staffs[0] if staffs else ""))
        return wire.pack([None, failure, own[-1] if own else None, watch.take_uses()])


def _hold(value: object) -> int:
    if id(value) not in _numbers:
        _numbers[id(value)] = len(_held)
        _held.append(value)
    return _numbers[id(value)]


def _definition_of(function: Any) -> tuple[str, int] | None:
    try:
        if isinstance(function, type):
            function = vars(function).get("__init__")
        code = getattr(function, "__wrapped__", function).__code__
        return (code.co_filename, code.co_firstlineno) if code.co_filename in work.sources else None
    except Exception:
        return None


def summary(error: BaseException) -> str:
    message = "over the memory limit" if isinstance(error, MemoryError) else ""
    with suppress(BaseException):
        message = message or str(error)[:300]
    kind = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    return f"{kind}: {message}" if message else kind


def _failure(error: BaseException, statement: str) -> Failure:
    kinds = [kind.__name__ for kind in type(error).__mro__ if kind.__module__ == "builtins"]
    name = error.name if isinstance(error, NameError | AttributeError) else None
    what = f"raised {summary(error)}"
    if isinstance(error, wire.WireError):
        what = f"returned a value that cannot be examined: {error}"
    undefined = str(name) if isinstance(error, Undefined) else ""
    return Failure(kinds, what, statement, undefined, work.losses.get(str(name), ""))


def lookup(name: str) -> object:
    for module in work.modules:
        if name in vars(module):
            return vars(module)[name]
    for module in work.modules:
        if module.__name__ == name:
            return module
    raise Undefined(name, name=name)


def assign(name: str, value: object) -> None:
    """Rebind a global in each module of the student's that shares it, or a copy of its code."""
    old = work.names([name]).get(name, assign)

    def is_old(found: object) -> bool:
        if inspect.isfunction(found) and inspect.isfunction(old):
            return found.__code__ == old.__code__
        return found is old

    sharing = [module for module in _own_modules() if is_old(vars(module).get(name))]
    for module in sharing or work.modules[:1]:
        setattr(module, name, value)


def _own_modules() -> list[Any]:
    names = map(work.module_name, work.sources)
    return [sys.modules[name] for name in names if name in sys.modules]


def call(function: Any, /, *arguments: object, **keywords: object) -> object:
    global _source
    _source = _definition_of(function)
    return function(*arguments, **keywords)


def run(code: str, names: dict[str, object], compiled: bytes | None = None) -> object:
    """Run staff's statements among the student's names, and give the last expression."""
    global _source, _staffs_code
    _staffs_code = code
    statements, expression, used, callees = marshal.loads(compiled or snippets.compiled(code))
    scope = work.names(used)
    for name in _ABBREVIATIONS.keys() & used:
        scope[name] = importlib.import_module(_ABBREVIATIONS[name])
    scope |= names
    if "np.random." in code or "random" in used:
        seeds.reset(work.seed)  # or inputs would depend on what each side's import drew
    try:
        exec(statements, scope)
        value = eval(expression, scope)
    except NameError as error:
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        raise Undefined(name=error.name) if frame.f_globals is scope else error from None
    definitions = (_definition_of(_resolve(path, scope)) for path in callees)
    _source = next(filter(None, definitions), None) or work.last_assignment(used)
    return value


def _resolve(path: list[str], scope: dict[str, object]) -> object:
    found = scope.get(path[0])
    for name in path[1:]:
        found = inspect.getattr_static(found, name, None)
    return found


def signature(path: str) -> tuple[list[tuple[str, int, bool]], tuple[str, int] | None] | None:
    """A callable's parameters (name, kind, whether optional) and place. None if not callable."""
    first, *rest = path.split(".")
    owner, target = None, lookup(first)
    for name in rest:
        owner, target = target, getattr(target, name, Undefined)
        if target is Undefined:
            raise Undefined(name=path)
    if not callable(target):
        return None
    parameters = list(inspect.signature(target).parameters.values())
    if parameters and parameters[0].name == BROKEN:
        target()  # raises the syntax error that took its header
    if isinstance(owner, type) and inspect.isfunction(inspect.getattr_static(owner, rest[-1])):
        if not parameters:
            raise TypeError(f"{path} is a method, so its first parameter must be self")
        parameters = parameters[parameters[0].kind != inspect.Parameter.VAR_POSITIONAL :]
    described = [(p.name, int(p.kind), p.default is not p.empty) for p in parameters]
    return described, _definition_of(target)


def replace(definitions: dict[str, tuple[str, str]]) -> None:
    """Put staff's definitions in place of the student's. Each is its file and its source."""
    for path, (file, source) in definitions.items():
        module = sys.modules.get(work.module_name(file)) or work.modules[0]
        *owners, name = path.split(".")
        theirs = {name: vars(module)[name]} if name in vars(module) else {}
        exec(compile(source, "<reference>", "exec"), vars(module), {})
        made = vars(module).pop(name)
        vars(module).update(theirs)
        if not owners:
            assign(name, made)
            setattr(module, name, made)
            continue
        owner = lookup(owners[0])
        for inner in owners[1:]:
            owner = getattr(owner, inner)
        old = vars(owner).get(name)
        aliases = [key for key, value in vars(owner).items() if value is old and callable(old)]
        for alias in (name, *aliases):  # such as __mul__ = multiply
            setattr(owner, alias, made)


def place(name: str, content: bytes) -> None:
    """Put a file in the scratch folder."""
    path = os.path.join(work.folder, name)
    if "/" in name:
        os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "wb") as file:
        file.write(content)


def take_one(iterator: Iterator[object]) -> list[object]:
    return list(islice(iterator, 1))


def same(value: object) -> object:
    return value
