"""The best of several options, where some may tie."""

from collections.abc import Iterator, Mapping
from typing import Any

from fairmark.checks.many.symmetry import Within, items_of
from fairmark.errors import StaffFault
from fairmark.values.compare import Mismatch, difference, kind_of
from fairmark.values.show import show

TIE = 1e-9  # scores this close differ only by the order of their arithmetic


def assert_best(
    got: object,
    scores: object,
    *,
    every: bool = False,
    lowest: bool = False,
    within: Within = None,
    of: str = "",
) -> None:
    """Raise Mismatch unless `got` is an option with the best score, or `every` such option.

    `scores` maps options to numbers; a list's options are its indices. A table of such rows
    asks for a choice in each row.
    """

    def faults(choice: Any, table: Any, at: str) -> Iterator[str]:
        rows = _by_key(table)
        if not rows:
            raise StaffFault(f"{show(table)} holds no scores to choose by.")
        if all(kind_of(score) == "a number" for score in rows.values()):
            top = (min if lowest else max)(rows.values())
            best = [key for key in rows if not difference(rows[key], top, within or TIE)]
            if fault := _wrong_choice(choice, best, every):
                yield f"at {at}, {fault}" if at else fault
            return
        mine = _by_key(choice)
        if not isinstance(choice, Mapping) and len(mine) != len(rows):
            yield f"{at or 'it'} should have a choice for each of {show(list(rows))}"
        for key, row in rows.items():
            if key not in mine:
                yield f"{at or 'it'} has nothing for {show(key)}"
            else:
                yield from faults(mine[key], row, f"{at}[{show(key)}]")

    if found := next(faults(got, scores, ""), ""):
        raise Mismatch.of(got, found, of)


def _by_key(table: Any) -> dict[Any, Any]:
    if hasattr(type(table), "to_dict"):
        return dict(table.to_dict("index") if table.ndim == 2 else table.to_dict())
    return dict(table) if isinstance(table, Mapping) else dict(enumerate(items_of(table) or []))


def _wrong_choice(choice: Any, best: list[Any], every: bool) -> str:
    listed = None if _is_among(choice, best) else items_of(choice)
    chosen = [choice] if listed is None else listed
    if not chosen:
        return "nothing is chosen"
    for option in chosen:
        if not _is_among(option, best):
            return f"{show(option)} is not among the best"
    if every and not all(_is_among(option, chosen) for option in best):
        return "an equally good choice is left out"
    return ""


def _is_among(option: Any, options: list[Any]) -> bool:
    return any(not difference(option, other) for other in options)
