"""Records the calls that a student's code makes to named functions."""

import builtins
import functools
import inspect
import pkgutil
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from numbers import Number
from typing import Any

from fairmark.sandbox.inside import requests, work

Record = dict[str, Any]
MAX_SETTING_ITEMS = 20


def record(
    code: str, names: dict[str, object], watch: list[str], probe: str
) -> tuple[object, list[Record]]:
    """Run staff's code. Gives its value, and the outermost calls of what is watched."""
    with _Recorder(watch, probe, names) as recorder:
        recorder.install()
        if recorder.waiting:
            recorder.install_after_imports()
        return requests.run(code, names), recorder.records


class _Recorder(ExitStack):
    def __init__(self, watch: list[str], probe: str, names: dict[str, object]) -> None:
        super().__init__()
        self.waiting, self.probe, self.names = list(watch), probe, names
        self.records: list[Record] = []
        self.busy: set[int] = set()  # the threads that are inside a watched call

    def install(self) -> None:
        own = work.names()
        for name in list(self.waiting):
            if (root := name.partition(".")[0]) in own or root in sys.modules:
                self.waiting.remove(name)
                # What does not exist is never called, which the check reports.
                with suppress(AttributeError, ImportError, ValueError):
                    self._replace(name, own)
        if "joblib" in sys.modules:  # calls in its worker processes would go unseen
            self.enter_context(sys.modules["joblib"].parallel_config(backend="sequential"))

    def install_after_imports(self) -> None:
        """A library is slow to load, so it is watched only once the student loads it."""
        plain_import = builtins.__import__

        def importing(*arguments: Any, **keywords: Any) -> Any:
            with ExitStack() as outermost:
                _set(builtins, "__import__", plain_import, outermost)
                loaded = len(sys.modules)
                module = plain_import(*arguments, **keywords)
                if len(sys.modules) != loaded:
                    self.install()
            return module

        _set(builtins, "__import__", importing, self)

    def _replace(self, name: str, own: dict[str, object]) -> None:
        root, *path = name.split(".")
        if root in own and not inspect.ismodule(own[root]):
            owner = functools.reduce(getattr, path[:-1], own[root])
            target = getattr(owner, path[-1]) if path else owner
        else:
            owner, target = map(pkgutil.resolve_name, (name.rpartition(".")[0], name))
        if inspect.isclass(target):
            _set(target, "__init__", self._spy(name, target.__init__), self)
        elif inspect.isclass(owner):
            method = inspect.getattr_static(owner, path[-1])
            if isinstance(method, staticmethod | classmethod):
                _set(owner, path[-1], type(method)(self._spy(name, method.__func__)), self)
            else:
                _set(owner, path[-1], self._spy(name, method), self)
        else:
            spy = self._spy(name, target)
            for module in filter(inspect.ismodule, list(sys.modules.values())):
                for alias in [key for key, value in vars(module).items() if value is target]:
                    _set(module, alias, spy, self)

    def _spy(self, name: str, function: Any) -> Callable[..., Any]:
        @functools.wraps(function)
        def spy(*args: Any, **kwargs: Any) -> Any:
            if (thread := threading.get_ident()) in self.busy:
                return function(*args, **kwargs)
            self.busy.add(thread)
            try:
                arguments = _arguments(function, args, kwargs)
                found = _describe(name, arguments)  # first, as the call may change them
                result = function(*args, **kwargs)
                probe = eval(self.probe, arguments | self.names) if self.probe else None
                self.records.append(found | {"probe": probe})
                return result
            finally:
                self.busy.remove(thread)

        return spy


def _set(owner: object, name: str, value: object, undo: ExitStack) -> None:
    inherited, old = name not in vars(owner), vars(owner).get(name)
    setattr(owner, name, value)
    undo.callback(lambda: delattr(owner, name) if inherited else setattr(owner, name, old))


def _arguments(function: Any, args: tuple[Any, ...], kwargs: Record) -> Record:
    try:
        bound = inspect.signature(function).bind(*args, **kwargs)
    except (TypeError, ValueError):  # a wrong call, or a builtin without a signature
        return {f"#{index}": value for index, value in enumerate(args)} | kwargs
    bound.apply_defaults()
    arguments: Record = {}
    for name, value in bound.arguments.items():
        kind = bound.signature.parameters[name].kind
        if kind is inspect.Parameter.VAR_POSITIONAL:
            arguments |= {f"{name}[{index}]": item for index, item in enumerate(value)}
        else:
            arguments |= value if kind is inspect.Parameter.VAR_KEYWORD else {name: value}
    return arguments


def _describe(name: str, arguments: Record) -> Record:
    settings = {**getattr(arguments.get("self"), "__dict__", {}), **arguments}
    arrays = [array for array in map(_as_array, arguments.values()) if array is not None]
    table = next((array for array in arrays if array.ndim == 2), None)
    if table is None and (column := next((a for a in arrays if a.ndim == 1), None)) is not None:
        table = column[:, None]  # such as a list of texts
        arrays = [array for array in arrays if array is not column]
    rows = -1 if table is None else len(table)
    vectors = (a.ravel() for a in arrays if a is not table and a.shape in ((rows,), (rows, 1)))
    place = work.place_of(sys._getframe())
    return {
        "name": name,
        "place": f"{place[0]}:{place[1]}" if place else "",
        "settings": {key: _setting(value) for key, value in settings.items()},
        "table": table,
        "labels": next(vectors, None),
    }


def _as_array(value: Any) -> Any:
    import numpy

    if hasattr(type(value), "toarray"):
        return value.toarray()
    if hasattr(type(value), "__array__") or isinstance(value, list | tuple):
        with suppress(ValueError):  # ragged
            return numpy.array(value)
    return None


def _setting(value: Any, depth: int = 2) -> object:
    """Small plain values as they are, and anything else by its name or its type's."""
    if value is None or isinstance(value, Number | str) or getattr(value, "shape", None) == ():
        return value
    if depth and isinstance(value, Mapping) and len(value) <= MAX_SETTING_ITEMS:
        return {str(key): _setting(item, depth - 1) for key, item in value.items()}
    if depth and isinstance(value, list | tuple) and len(value) <= MAX_SETTING_ITEMS:
        return [_setting(item, depth - 1) for item in value]
    return str(getattr(value, "__name__", type(value).__name__))
