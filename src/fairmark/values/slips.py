"""Recognising the slips that turn a right number, or an array of them, into a wrong one."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from fairmark.values.compare import Tolerance

_LOGARITHMS = {"base 2": math.log(2), "base e": 1.0, "base 10": math.log(10)}
# One number is some multiple of any other, so only these count as a factor there.
_PLAIN_FACTORS = (2, 3, 4, 10, 1 / 2, 1 / 3, 1 / 4, 1 / 10)


def slip(got: object, expected: object, within: Tolerance) -> str:
    """A sentence naming the slip that would explain `got`, or "".

    With `got` it gives `expected` away, so it is as secret as they are.
    """
    if isinstance(got, Mapping) and isinstance(expected, Mapping) and set(got) == set(expected):
        got, expected = [got[key] for key in expected], list(expected.values())
    theirs, right = _numbers(got), _numbers(expected)
    # A lone 0 is what unfinished work returns.
    if theirs is None or right is None or not theirs.any():
        return ""

    def is_theirs(candidate: Any) -> bool:
        return bool(candidate.shape == theirs.shape and within.allows(theirs, candidate).all())

    if is_theirs(right):
        return ""
    return next(_explanations(theirs, right, is_theirs), "")


def _explanations(theirs: Any, right: Any, is_theirs: Callable[[Any], bool]) -> Iterator[str]:
    if right.ndim == 2 and is_theirs(right.T):
        yield "It is the transpose of the right answer."
    if theirs.shape != right.shape:
        return
    if is_theirs(-right):
        yield "It has the wrong sign."
    if ((right >= 0) & (right <= 1)).all() and is_theirs(1 - right):
        yield "It is the complement: one minus the right answer."
    for step, way in ((1, "high"), (-1, "low")):
        if is_theirs(right + step):
            yield f"It is off by one: too {way}."
    if is_theirs(right * 100):
        yield "It looks like a percentage, where a fraction is wanted."
    if is_theirs(right / 100):
        yield "It looks like a fraction, where a percentage is wanted."
    for wanted, unit in _LOGARITHMS.items():
        for used, their_unit in _LOGARITHMS.items():
            if is_theirs(right * unit / their_unit):
                yield f"It looks like a logarithm to {used}, where {wanted} is wanted."
    factors = list(_PLAIN_FACTORS)
    if len(set(right[right != 0].tolist())) > 1:
        factors.append((theirs * right).sum() / (right * right).sum())
    for factor in factors:
        if is_theirs(right * factor):
            yield f"It is off by a constant factor: {factor:.4g} times the right answer."


def _numbers(value: object) -> Any:
    """The value as an array of floats, if it holds finite numbers and nothing else."""
    if not isinstance(value, int | float | list | tuple) and not hasattr(type(value), "__array__"):
        return None
    import numpy

    try:
        array = numpy.asarray(value)
    except (ValueError, TypeError):
        return None
    if array.dtype.kind not in "iuf" or not (abs(array.astype(float)) < 1e100).all():
        return None
    return array.astype(float)
