"""Values that are right in another order, under other labels, with another sign or convention."""

from collections.abc import Callable, Mapping, Set
from typing import Any, Literal

from fairmark.errors import StaffFault
from fairmark.values.compare import Mismatch, Tolerance, assert_same, difference, is_a, kind_of
from fairmark.values.show import counted, show

UpTo = Literal["order", "labels", "sign", "row_signs", "column_signs", "scale"]
Within = Tolerance | float | None


def assert_any_of(
    got: object, *right: object, up_to: UpTo | None = None, within: Within = None, of: str = ""
) -> None:
    """Raise Mismatch unless `got` is one of `right`, but for what `up_to` leaves free."""
    if not right:
        raise StaffFault("assert_any_of needs at least one right value.")
    mismatches = []
    for expected in right:
        try:
            if up_to is None:
                assert_same(got, expected, within, of=of)
            elif fault := _FAULTS[up_to](got, expected, within):
                raise Mismatch.of(got, fault, of)
        except Mismatch as found:
            mismatches.append(found)
        else:
            return
    raise mismatches[0]


def items_of(value: Any) -> list[Any] | None:
    """A collection's items, or a table's rows, as plain values."""
    if isinstance(value, list | tuple | Set | range):
        return list(value)
    array = value.to_numpy() if hasattr(type(value), "to_numpy") else value
    return list(array.tolist()) if is_a(array, "numpy", "ndarray") and array.ndim else None


def _reordered(got: Any, expected: Any, within: Within) -> str:
    mine, theirs = items_of(got), items_of(expected)
    if theirs is None:
        raise StaffFault(f"{show(expected)} has no order to ignore.")
    if mine is None:
        return f"that is {kind_of(got)}; expected a collection"
    if len(mine) != len(theirs):
        return f"it has {counted(len(mine), 'item')}; expected {len(theirs)}"
    # Sorting settles nearly every answer, without comparing every pair.
    mine, theirs = _sorted(mine), _sorted(theirs)
    if not (astray := [b for a, b in zip(mine, theirs, strict=True) if difference(a, b, within)]):
        return ""
    for wanted in astray[0], astray[-1]:
        if all(difference(item, wanted, within) for item in mine):
            return f"it lacks {show(wanted)}, in any order"
    import numpy as np
    from scipy.optimize import linear_sum_assignment

    differs = np.array([[bool(difference(a, b, within)) for a in mine] for b in theirs])
    unmatched = [
        row for row, at in enumerate(linear_sum_assignment(differs)[1]) if differs[row, at]
    ]
    return f"it lacks {show(theirs[unmatched[0]])}, in any order" if unmatched else ""


def _sorted(items: list[Any]) -> list[Any]:
    """Sets have only a partial order, and dicts none, so they go by their sorted contents."""

    def key(item: Any) -> Any:
        if isinstance(item, Mapping | Set):
            return sorted(map(key, item.items() if isinstance(item, Mapping) else item))
        inner = items_of(item)
        return item if inner is None else list(map(key, inner))

    try:
        return sorted(items, key=key)
    except (TypeError, ValueError):
        return items


def _relabelled(got: Any, expected: Any, within: Within) -> str:
    mine, theirs = (_labels(value) for value in (got, expected))
    if theirs is None:
        raise StaffFault(f"{show(expected)} is not one label for each item.")
    if mine is None or mine.keys() != theirs.keys():
        return f"expected one label for each of {counted(len(theirs), 'item')}"
    first_of_mine: dict[Any, Any] = {}
    first_of_theirs: dict[Any, Any] = {}
    for item, label in theirs.items():
        with_me = first_of_mine.setdefault(mine[item], item)
        with_them = first_of_theirs.setdefault(label, item)
        if with_me != with_them:
            other, where = (with_me, "apart") if with_me != item else (with_them, "together")
            return f"items {show(other)} and {show(item)} belong {where}"
    return ""


def _labels(value: Any) -> dict[Any, Any] | None:
    items = None if isinstance(value, Set) else items_of(value)
    labels = dict(value) if isinstance(value, Mapping) else dict(enumerate(items or []))
    is_plain = all(kind_of(label) in ("a number", "text") for label in labels.values())
    return labels if labels and is_plain else None


def _rescaled(axis: int | None, any_size: bool = False) -> Callable[[Any, Any, Within], str]:
    """Compares after undoing a change of sign, or of size, of each vector along `axis`."""

    def fault(got: Any, expected: Any, within: Within) -> str:
        import numpy as np

        mine, theirs = _numbers(got), _numbers(expected)
        if theirs is None or (axis is not None and theirs.ndim != 2):
            raise StaffFault(
                f"{show(expected)} is not a {'matrix' if axis is not None else 'vector'}."
            )
        if mine is None or mine.shape != theirs.shape:
            return f"expected finite numbers in the shape {theirs.shape}"
        overlap = np.sum(mine.conj() * theirs, axis=axis, keepdims=True)
        factor = np.where(overlap.real < 0, -1, 1)
        if any_size:
            with np.errstate(all="ignore"):
                factor = overlap / np.sum(abs(mine) ** 2) if overlap.any() else np.ones(1)
        found = difference(mine * factor, theirs, within)
        return found and f"even with the nearest {'scale' if any_size else 'signs'}, {found}"

    return fault


def _numbers(value: Any) -> Any:
    import numpy as np

    try:
        array = np.asarray(items_of(value))
    except ValueError:
        return None
    return array * 1.0 if array.dtype.kind in "iufc" and np.isfinite(array).all() else None


_FAULTS: dict[str, Callable[[Any, Any, Within], str]] = {
    "order": _reordered,
    "labels": _relabelled,
    "sign": _rescaled(None),
    "row_signs": _rescaled(1),
    "column_signs": _rescaled(0),
    "scale": _rescaled(None, any_size=True),
}
