"""Code in a sandbox, as a grader sees it."""

import builtins
import operator
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from fairmark.errors import StaffFault
from fairmark.sandbox.inside import requests, snippets
from fairmark.sandbox.inside.requests import Failure
from fairmark.sandbox.process import Stopped
from fairmark.sandbox.program import checked
from fairmark.values import wire
from fairmark.values.show import clipped, show

Place = tuple[str, int]
_Reply = tuple[Any, Failure | None, Place | None, list[tuple[str, str, int]]]


class CodeFailed(Exception):
    """An exception in the sandbox. It is also an instance of the builtin kind that it was there."""

    is_students = True

    def __str__(self) -> str:
        return str(self.args[0])


_PLAIN_KINDS = {name for name in vars(builtins) if name.endswith("Error") and "Unicode" not in name}


@cache
def _failure_type(kind: str) -> type[CodeFailed]:
    return type(kind, (CodeFailed, vars(builtins)[kind]), {})


class Call(NamedTuple):
    describe: Callable[[], str]
    value: object
    place: Place | None


class Remote:
    """One side of a case: the student's process, or the reference's."""

    def __init__(
        self,
        exchange: Callable[[bytes], bytes],
        sources: Mapping[str, bytes],
        *,
        is_student: bool,
        missing: str = "",
        sends_bytecode: bool = False,  # not where requests are recorded for another Python
    ) -> None:
        self._exchange, self._sources = exchange, sources
        self._is_student, self._missing = is_student, missing
        self._sends_bytecode = sends_bytecode
        self._queued: list[bytes] = []
        self.last_call: Call | None = None
        self.stopped: Stopped | None = None
        self.uses: list[tuple[str, str, int]] = []

    def queue(self, function: Callable[..., object], *arguments: object) -> None:
        """Call a function before the next call, if there ever is one."""
        self._queued.append(self._request(function, arguments, {}, True))

    def call(
        self,
        function: Callable[..., object],
        /,
        *arguments: object,
        about: Callable[[], str] | None = None,
        handles: bool = False,
        keywords: Mapping[str, object] = {},
    ) -> Any:
        """Call, in the sandbox, a module-level function that it can import.

        `about` words the call for feedback. Objects come back as records, or as `handles`.
        """
        request = self._request(function, arguments, keywords, not handles)
        describe = about or (lambda: "Your code")
        try:
            if self.stopped:
                raise self.stopped
            while self._queued:
                self._send(self._queued.pop(0), describe)
            value, place = self._send(request, describe)
        except Stopped as stop:
            self.stopped, stop.call = stop, stop.call or describe()
            raise
        if about:
            self.last_call = Call(about, value, place)
        return value

    def run(self, code: str, names: Mapping[str, object], *, handles: bool = False) -> Any:
        """Run statements among the work's own names, and give the last expression."""
        last_line = code.rstrip().rpartition("\n")[2].strip()
        arguments = code, dict(names), snippets.compiled(code) if self._sends_bytecode else None
        try:
            return self.call(requests.run, *arguments, about=lambda: last_line, handles=handles)
        except Stopped as stop:
            stop.call = "; ".join(code.splitlines()) if code.count("\n") < 4 else "Your code"
            raise

    def quote(self, place: Place | None) -> str:
        """A line of the work, from our own copy of it."""
        lines = self._sources.get(place[0], b"").split(b"\n") if place else []
        if not place or not 0 < place[1] <= len(lines):
            return ""
        text = lines[place[1] - 1].decode(errors="replace").strip()
        return clipped(f"{place[0]}:{place[1]}: {text}", 160)

    def _request(
        self, function: Any, arguments: object, keywords: Mapping[str, object], as_data: bool
    ) -> bytes:
        request = [function.__module__, function.__name__, arguments, dict(keywords), as_data]
        return wire.pack(request, self._number_of, wire.STAFF_SCALE)

    def _number_of(self, value: object) -> int | None:
        if handle := handle_of(value):
            if handle.__remote__ is not self:
                raise StaffFault("An object can be passed only to the side that made it.")
            return handle.__number__
        if callable(value):
            raise StaffFault("A grader's function cannot enter the sandbox. Define it with run().")
        return None

    def _send(self, request: bytes, describe: Callable[[], str]) -> tuple[Any, Place | None]:
        try:
            reply = wire.unpack(self._exchange(request), self._stand_in)
        except wire.WireError as error:
            raise Stopped(f"returned a value that cannot be examined: {error}") from None
        value, failure, place, uses = checked(reply, _Reply)
        self.uses += uses[:20]
        if not failure:
            return value, place
        raise self._error(failure, describe(), place)

    def _error(self, failure: Failure, call: str, place: Place | None) -> CodeFailed:
        sentence, cause = f"{failure.statement or call} {failure.what}", failure.cause
        if failure.undefined:
            sentence = f"The submission does not define {failure.undefined}"
            sentence = self._missing if self._missing and not cause else sentence
        lines = [clipped(sentence.rstrip(".") + ".", 700), clipped(cause, 500), self.quote(place)]
        kind = next((kind for kind in failure.kinds if kind in _PLAIN_KINDS), None)
        error = (_failure_type(kind) if kind else CodeFailed)("\n".join(filter(None, lines)))
        error.is_students = self._is_student
        return error

    def _stand_in(self, number: int, kind: str, data: object) -> object:
        handle = Handle(self, int(number), clipped(str(kind), 60))
        if data is None:
            return handle
        base = next(base for base in _HELD if isinstance(data, base))
        held = _HELD[base](data)
        vars(held)["__handle__"] = handle
        return held


class Handle:
    """An object that stays in the sandbox. It equals only itself, whatever its class says."""

    __remote__: Remote
    __number__: int
    __kind__: str
    __label__: str

    def __init__(self, remote: Remote, number: int, kind: str) -> None:
        vars(self).update(__remote__=remote, __number__=number, __kind__=kind, __label__=kind)

    def __repr__(self) -> str:
        is_function = self.__kind__ in ("function", "method", "type")
        return self.__label__ if is_function else f"<{self.__kind__} object>"

    def __eq__(self, other: object) -> bool:
        same_side = isinstance(other, Handle) and other.__remote__ is self.__remote__
        return same_side and vars(other)["__number__"] == self.__number__

    def __hash__(self) -> int:
        return self.__number__

    def __bool__(self) -> bool:
        return True

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        found = self.__remote__.call(getattr, self, name, handles=True)
        return _labelled(found, f"{self.__label__}.{name}")

    def __setattr__(self, name: str, value: object) -> None:
        self.__remote__.call(setattr, self, name, value)

    def __call__(self, /, *arguments: object, **keywords: object) -> Any:
        def about() -> str:
            written = [*map(show, arguments), *(f"{k}={show(v)}" for k, v in keywords.items())]
            return f"{self.__label__}({', '.join(written)})"

        return self.__remote__.call(
            requests.call, self, *arguments, about=about, handles=True, keywords=keywords
        )

    def __len__(self) -> int:
        return int(self.__remote__.call(len, self))

    def __getitem__(self, key: object) -> Any:
        return self.__remote__.call(operator.getitem, self, key, handles=True)

    def __iter__(self) -> Iterator[Any]:
        iterator = self.__remote__.call(iter, self, handles=True)
        while item := self.__remote__.call(requests.take_one, iterator, handles=True):
            yield item[0]


class _Held:
    """A container of the student's own class: its content as data, and its methods by handle."""

    def __getattr__(self, name: str) -> Any:
        if "__handle__" not in vars(self):
            raise AttributeError(name)
        return getattr(vars(self)["__handle__"], name)

    def __call__(self, /, *arguments: object, **keywords: object) -> Any:
        return vars(self)["__handle__"](*arguments, **keywords)


_HELD: dict[type, type] = {
    base: type(base.__name__, (base, _Held), {}) for base in (dict, list, tuple, set)
}


def handle_of(value: object) -> Handle | None:
    if isinstance(value, _Held):
        value = vars(value).get("__handle__")
    return value if isinstance(value, Handle) else None


def _labelled(value: Any, label: str) -> Any:
    if isinstance(value, Handle):
        vars(value)["__label__"] = label
    return value


class Module:
    """The `student` and `reference` fixtures: the top-level names of the work."""

    __remote__: Remote

    def __init__(self, remote: Remote) -> None:
        vars(self)["__remote__"] = remote

    def __repr__(self) -> str:
        return "<module>"

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return _labelled(self.__remote__.call(requests.lookup, name, handles=True), name)

    def __setattr__(self, name: str, value: object) -> None:
        self.__remote__.call(requests.assign, name, value)
