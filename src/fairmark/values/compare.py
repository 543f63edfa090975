"""Whether a value is right, and if not, why: first its type, then its shape, then its content."""

import cmath
import sys
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from fractions import Fraction
from numbers import Number
from typing import Any

from fairmark.errors import StaffFault
from fairmark.values.show import counted, show
from fairmark.values.wire import NamedValues, Record


class Mismatch(AssertionError):
    """The work is wrong. The message says how, in words for the student."""

    values: tuple[object, object] | None = None  # what came back, and what was expected
    within: "Tolerance | None" = None

    @classmethod
    def of(cls, got: object, fault: str, call: str) -> "Mismatch":
        joint = "; " if fault.startswith("expected") else ": "
        return cls(f"{f'{call} returned' if call else 'Got'} {show(got)}{joint}{fault}.")


@dataclass(frozen=True)
class Tolerance:
    absolute: float = 0
    relative: float = 0

    @staticmethod
    def of(within: "Tolerance | float | None") -> "Tolerance":
        """A number is an absolute tolerance, and None allows only for rounding."""
        if isinstance(within, int | float | Fraction):
            return Tolerance(float(within))
        return within or ROUNDING

    def allows(self, got: Any, expected: Any) -> Any:
        """For finite numbers or arrays of them. A gap of exactly the tolerance is allowed."""
        rounding = 4e-16 * abs(expected) if self.absolute or self.relative else 0
        return abs(got - expected) <= self.absolute + self.relative * abs(expected) + rounding

    def __str__(self) -> str:
        return f"{self.relative * 100:g}%" if self.relative else f"{self.absolute:g}"


ROUNDING = Tolerance(1e-12, 1e-9)  # the default: only what another order of arithmetic changes


def is_a(value: object, module: str, name: str) -> bool:
    """isinstance, without importing a library that cannot have made the value."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def _is_sparse(value: object) -> bool:
    return "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(value)


def _simplified(value: Any, other: Any) -> Any:
    """The value in the plainest type that can stand beside `other`."""
    if is_a(value, "pandas", "Series"):
        is_series = is_a(other, "pandas", "Series")
        by_label = isinstance(other, Mapping) or (is_series and _labelled(other))
        if (by_label or (is_series and _labelled(value))) and value.index.is_unique:
            return value.to_dict()
        return value.to_numpy()
    if is_a(value, "pandas", "DataFrame"):
        if is_a(other, "pandas", "DataFrame") and _labelled(value) and _labelled(other):
            return dict(value.items())  # of Series, whose rows then go by their labels
        if isinstance(other, Mapping) or is_a(other, "pandas", "DataFrame"):
            return {name: column.to_numpy() for name, column in value.items()}
        return value.to_numpy()
    if is_a(value, "numpy", "generic") or (is_a(value, "numpy", "ndarray") and value.ndim == 0):
        return value.item()
    return list(value) if isinstance(value, range) else value


def _labelled(series: Any) -> bool:
    return bool(series.index.dtype.kind not in "iu")


def kind_of(value: object) -> str:
    if value is None:
        return "None"
    if isinstance(value, Number):
        return "a number"
    if isinstance(value, list | tuple) or is_a(value, "numpy", "ndarray") or _is_sparse(value):
        return "a sequence"
    for kind, name in ((str, "text"), (Mapping, "a dict"), (Set, "a set"), (Record, "an object")):
        if isinstance(value, kind):
            return name
    return "an object" if hasattr(value, "__kind__") else f"a {type(value).__name__}"


def _shape(value: Any) -> tuple[int, ...]:
    if not isinstance(value, list | tuple):
        return tuple(value.shape) if kind_of(value) == "a sequence" else ()
    inner = {_shape(item) for item in value}
    return (len(value), *inner.pop()) if len(inner) == 1 else (len(value),)


def _close(got: Any, expected: Any, tolerance: Tolerance) -> bool:
    if got == expected:
        return True
    if tolerance is ROUNDING and isinstance(expected, int) and isinstance(got, int):
        return False
    try:
        if cmath.isfinite(got) and cmath.isfinite(expected):
            return bool(tolerance.allows(got, expected))
        return cmath.isnan(got) and cmath.isnan(expected)
    except OverflowError:
        return False


class _Comparison:
    """Yields differences, of which the caller wants only the first."""

    def __init__(self, tolerance: Tolerance) -> None:
        self.tolerance = tolerance
        self.seen: set[tuple[int, int]] = set()  # pairs of records, so that cycles end

    def values(self, got: Any, expected: Any, at: str) -> Iterator[str]:
        got, expected = _simplified(got, expected), _simplified(expected, got)
        kind, subject = kind_of(expected), f"{at} is " if at else ""
        if kind == "a set" and kind_of(got) == "a sequence":
            got = _as_set(got)
        if {type(got), type(expected)} == {Record, NamedValues}:
            yield from self.records(got, expected, at)
        elif kind_of(got) != kind:
            yield f"{subject}{kind_of(got)}; expected {kind}: {show(expected)}"
        elif kind == "a sequence":
            yield from self.sequences(got, expected, at)
        elif kind == "a dict":
            yield from self.mappings(got, expected, at)
        elif isinstance(expected, Record) and isinstance(got, Record):
            yield from self.records(got, expected, at)
        elif kind == "a number":
            if not _close(got, expected, self.tolerance):
                yield self.wrong_number(got, expected, at)
        elif got != expected:
            yield f"{subject}{show(got)}; " * bool(at) + f"expected {show(expected)}"

    def wrong_number(self, got: Any, expected: Any, at: str) -> str:
        written = repr if show(got) == show(expected) and isinstance(got, float) else show
        within = "" if self.tolerance is ROUNDING else f" (within {self.tolerance})"
        stated = f"{at or 'that'} is {written(got)}; " if at or written is repr else ""
        return f"{stated}expected {written(expected)}{within}"

    def sequences(self, got: Any, expected: Any, at: str) -> Iterator[str]:
        shape, wanted = _shape(got), _shape(expected)
        subject = at or "it"
        if shape[0] != wanted[0] and len(shape) == len(wanted) == 1:
            yield f"{subject} has {counted(shape[0], 'item')}; expected {wanted[0]}"
        elif shape[0] != wanted[0] or (shape != wanted and _is_regular(got, expected)):
            yield f"{subject} has shape {shape}; expected {wanted}"
        elif _is_sparse(got) and _is_sparse(expected):
            got, expected = got.tocsr(), expected.tocsr()  # not every format can be indexed
            rows, columns = (abs(got) + abs(expected)).nonzero()
            for row, column in zip(rows, columns, strict=True):
                yield from self.values(
                    got[row, column], expected[row, column], f"[{row}, {column}]"
                )
        else:
            got, expected = (v.toarray() if _is_sparse(v) else v for v in (got, expected))
            for index in self.suspects(got, expected):
                yield from self.values(got[index], expected[index], f"{at}[{index}]")

    def suspects(self, got: Any, expected: Any) -> Any:
        """The rows worth a closer look: of two numeric arrays, only those that differ."""
        if not all(is_a(v, "numpy", "ndarray") and v.dtype.kind in "biuf" for v in (got, expected)):
            return range(len(expected))
        import numpy

        same = got == expected
        if "f" in (got.dtype.kind, expected.dtype.kind):
            with numpy.errstate(all="ignore"):
                near = self.tolerance.allows(got.astype(float), expected.astype(float))
            same |= near & numpy.isfinite(expected)
        return numpy.flatnonzero(~same.all(axis=tuple(range(1, same.ndim)))).tolist()

    def mappings(self, got: Any, expected: Any, at: str) -> Iterator[str]:
        if missing := [key for key in expected if key not in got]:
            yield f"{at or 'it'} lacks the keys {show(missing)}"
        elif extra := [key for key in got if key not in expected]:
            yield f"{at or 'it'} has the extra keys {show(extra)}"
        else:
            for key, item in expected.items():
                yield from self.values(got[key], item, f"{at}[{show(key)}]")

    def records(self, got: object, expected: object, at: str) -> Iterator[str]:
        public = {name: item for name, item in vars(expected).items() if name[0] != "_"}
        if not public and not at:
            raise StaffFault(f"{expected} has no attributes to compare. Compare what it does.")
        if (id(got), id(expected)) in self.seen:
            return
        self.seen.add((id(got), id(expected)))
        for name, item in public.items():
            if name in vars(got):
                yield from self.values(vars(got)[name], item, f"{at}.{name}")
            else:
                yield f"{at or 'it'} has no attribute {name}"


def _is_regular(*sequences: Any) -> bool:
    """Whether shapes tell the whole story: no part is ragged, a table or an object."""

    def regular(value: Any) -> bool:
        if isinstance(value, list | tuple):
            return len({_shape(item) for item in value}) < 2 and all(map(regular, value))
        if kind_of(value) == "a sequence":
            return bool(value.dtype.kind != "O")
        return isinstance(value, Number | str)

    return all(map(regular, sequences))


def _as_set(sequence: Any) -> Any:
    """A sequence without repeats stands for a set."""
    try:
        members = set(sequence)
    except TypeError:
        return sequence
    return members if len(members) == len(sequence) else sequence


def difference(got: object, expected: object, within: Tolerance | float | None = None) -> str:
    """The first way in which `got` is not `expected`, or "" if it is."""
    return next(_Comparison(Tolerance.of(within)).values(got, expected, ""), "")


def assert_same(
    got: object, expected: object, within: Tolerance | float | None = None, *, of: str = ""
) -> None:
    """Raise Mismatch unless the two are the same. `of` names the call that gave `got`."""
    if not (found := difference(got, expected, within)):
        return
    if got is None:
        found = found.removeprefix("None; ")
    mismatch = Mismatch.of(got, found, of)
    mismatch.values, mismatch.within = (got, expected), Tolerance.of(within)
    raise mismatch
