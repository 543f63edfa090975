"""A short, storable likeness of a value, by which two wrong answers are found to be the same."""

import hashlib
import math
import re
from collections.abc import Iterator, Mapping, Set
from fractions import Fraction
from itertools import islice
from typing import Any

from fairmark.values.compare import Tolerance
from fairmark.values.wire import Record

Likeness = tuple[float | str, ...]
MAX_KEPT = 40  # parts that are kept whole, so that a tolerance applies; the rest are digested
MAX_PARTS = 100_000
MAX_DEPTH = 100
_NUMBER = re.compile(r"(-?\d+\.?\d*(?:e[-+]?\d+)?)")


def likeness(value: object) -> Likeness:
    """The same for equivalent types, such as a list and an array. Empty if it is too large."""
    parts = list(islice(_parts(value, set(), 0), MAX_PARTS + 1))
    if len(parts) > MAX_PARTS:
        return ()
    if len(parts) <= MAX_KEPT:
        return tuple(parts)
    rest = [p if isinstance(p, str) else f"{round(p, 9) + 0.0:.5g}" for p in parts[MAX_KEPT:]]
    return (*parts[:MAX_KEPT], _digest(ascii(rest)))


def words_and_numbers(message: str) -> list[float | str]:
    """A message, with the numbers in it as numbers."""
    return [float(part) if i % 2 else part for i, part in enumerate(_NUMBER.split(message))]


def are_alike(first: Likeness, second: Likeness, within: Tolerance) -> bool:
    return len(first) == len(second) and all(
        a == b if isinstance(a, str) or isinstance(b, str) else within.allows(a, b)
        for a, b in zip(first, second, strict=True)
    )


def _digest(text: str) -> str:
    return hashlib.sha256(ascii(text).encode()).hexdigest()[:12]


def _parts(value: Any, seen: set[int], depth: int) -> Iterator[float | str]:
    if hasattr(type(value), "__array__") or hasattr(type(value), "toarray"):
        if math.prod(value.shape) > MAX_PARTS:
            yield from [""] * (MAX_PARTS + 1)
            return
        value = (value.toarray() if hasattr(value, "toarray") else value.__array__()).tolist()
    if isinstance(value, Record) and id(value) not in seen:
        seen.add(id(value))
        value = {name: item for name, item in vars(value).items() if not name.startswith("_")}
    if isinstance(value, Mapping):
        value = sorted(value.items(), key=lambda item: ascii(item[0]))
    elif isinstance(value, Set):
        value = sorted(value, key=ascii)
    if isinstance(value, list | tuple) and depth < MAX_DEPTH:
        yield f"[{len(value)}"
        for item in value:
            yield from _parts(item, seen, depth + 1)
    elif isinstance(value, int | float | Fraction) and -1e300 < value < 1e300:
        yield float(value)
    else:
        yield _digest(str(value) if isinstance(value, str | float | None) else "object")
