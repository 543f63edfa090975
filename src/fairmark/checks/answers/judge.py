"""A whole answer, perhaps a table, against every right alternative and known mistake."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from fairmark.checks.answers.numbers import as_number
from fairmark.checks.answers.question import THREE_FIGURES, Question, as_written
from fairmark.checks.answers.written import (
    Blank,
    Unclear,
    Unreadable,
    Written,
    as_items,
    given,
    is_blank,
    key_of,
    quoted,
    spelt,
)
from fairmark.values.compare import Tolerance
from fairmark.values.slips import slip


@dataclass(frozen=True)
class Cell:
    place: tuple[str, ...]
    is_right: bool = False
    doubt: str = ""  # why a person must look


@dataclass(frozen=True)
class Verdict:
    credit: Fraction  # what is certainly earned
    doubt: str = ""  # if set, a person may find that more was earned
    wrong: tuple[str, ...] = ()  # the places of a table's wrong cells
    mistake: str = ""
    expected: Written = ""  # the alternative that it was judged against


def judge(question: Question, written: Written, alternatives: Sequence[Written]) -> Verdict:
    verdicts = [_against(question, written, expected) for expected in alternatives]
    best = max(verdicts, key=lambda verdict: (verdict.credit, bool(verdict.doubt)))
    if best.credit == 1:
        return best
    for advice, wrong in _mistakes(question):
        if _against(question, written, wrong).credit == 1:
            return Verdict(best.credit, "", best.wrong, advice, best.expected)
    return best


def flaw(question: Question, alternatives: Sequence[Written]) -> str:
    """Why these expected values could not mark anyone fairly, if there is a reason."""
    for expected in [*alternatives, *(wrong for _, wrong in _mistakes(question))]:
        cells = list(_cells(question, expected, expected, ()))
        if not cells or not all(cell.is_right for cell in cells):
            reason = next((cell.doubt for cell in cells if cell.doubt), "it is blank or NaN")
            return f"{quoted(expected)} is no {question.kind}: {reason}"
    verdicts = (judge(question, option, alternatives) for option in question.options)
    if question.kind == "choice" and alternatives and all(v.credit == 1 for v in verdicts):
        return "every option is right, so the answer can't be wrong"
    return ""


def slip_in(question: Question, written: Written, expected: Written) -> str:
    """A sentence for staff, if a wrong sign, factor or the like explains wrong numbers."""

    def numbers(value: Written, shape: Written) -> object:
        if question.is_cell(shape):
            return as_number(value)
        paired = zip(_paired(question, value, shape), _rows(shape), strict=True)
        return [numbers(item, row) for item, (_, row) in paired]

    if question.kind != "number":
        return ""
    within = question.within or Tolerance(relative=THREE_FIGURES)
    try:
        return slip(numbers(written, expected), numbers(expected, expected), within)
    except (Blank, Unclear):
        return ""


def _mistakes(question: Question) -> Iterator[tuple[str, Written]]:
    for advice, value in question.mistakes.items():
        # Several wrong names or options may share their advice.
        is_several = question.kind in ("name", "choice") and isinstance(value, list)
        for wrong in value if is_several else [value]:
            yield advice, as_written(wrong)


def _against(question: Question, written: Written, expected: Written) -> Verdict:
    cells = list(_cells(question, written, expected, ()))
    length = {"all": 0, "rows": 1, "cells": None}[question.credit]
    units: dict[tuple[str, ...], list[Cell]] = {}
    for cell in cells:
        units.setdefault(cell.place[:length], []).append(cell)
    earned = sum(all(cell.is_right for cell in unit) for unit in units.values())
    # A doubt matters only where no other cell has already lost the marks.
    open_units = [unit for unit in units.values() if all(c.is_right or c.doubt for c in unit)]
    doubts = (cell.doubt for unit in open_units for cell in unit if cell.doubt)
    wrong = [" ".join(c.place) for c in cells if c.place and not (c.is_right or c.doubt)]
    return Verdict(Fraction(earned, len(units)), next(doubts, ""), tuple(wrong), "", expected)


def _cells(
    question: Question, written: Written, expected: Written, place: tuple[str, ...]
) -> Iterator[Cell]:
    try:
        if question.is_cell(expected):
            yield Cell(place, question.is_right(written, expected))
            return
        paired = _paired(question, written, expected)
    except (Blank, Unclear) as trouble:
        doubt = str(trouble) if isinstance(trouble, Unclear) else ""
        yield from (Cell(inner, doubt=doubt) for inner in _places(question, expected, place))
        return
    for (label, wanted), item in zip(_rows(expected), paired, strict=True):
        yield from _cells(question, item, wanted, (*place, label))


def _rows(table: Written) -> list[tuple[str, Written]]:
    if isinstance(table, dict):
        return [(spelt(key), row) for key, row in table.items()]
    assert isinstance(table, list)
    return [(f"item {number}", item) for number, item in enumerate(table, 1)]


def _places(
    question: Question, expected: Written, place: tuple[str, ...]
) -> Iterator[tuple[str, ...]]:
    if question.is_cell(expected):
        yield place
    else:
        for label, inner in _rows(expected):
            yield from _places(question, inner, (*place, label))


def _paired(question: Question, written: Written, expected: Written) -> list[Written]:
    """What was written for each row of `expected`."""
    value, rows = given(written), _rows(expected)
    if isinstance(value, dict) and isinstance(expected, dict):
        mine = {key_of(key): item for key, item in value.items()}
        keys = list(map(key_of, expected))
        unknown = [key for key, item in mine.items() if key not in keys and not is_blank(item)]
        # A missing row may be there under another name.
        missing = Unreadable(f"the table has no row {quoted(spelt(unknown[0]))}") if unknown else ""
        return [mine.get(key, missing) for key in keys]
    items = as_items(value, len(rows))
    if not question.any_order or isinstance(expected, dict):
        return items
    from scipy.optimize import linear_sum_assignment

    credits = [[float(_against(question, item, row).credit) for item in items] for _, row in rows]
    return [items[at] for at in linear_sum_assignment(credits, maximize=True)[1]]
