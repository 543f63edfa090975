"""Whether two formulas are the same function, judged by their values at seeded points."""

import random
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from fairmark.checks.answers.notation import respell
from fairmark.checks.answers.parser import INDICES, Parser, Point
from fairmark.checks.answers.symbol import Symbol
from fairmark.checks.answers.written import MAX_LENGTH, Unclear

POINTS = 24
_UPDATE = re.compile(r"^([^=]+?) ?(?<!\^)([-+*/^])=(.+)")  # Q += step, but not the w^*= of a name
_INDEX = re.compile(r"(?<=_)i(?=[a-z]?\b)")


def same_formula(written: str, expected: str, symbols: Mapping[str, Symbol]) -> bool:
    wanted = values_of(expected, symbols)
    if sum(np.isfinite(value).all() for value in wanted) < POINTS // 2:
        raise Unclear("the formula is undefined for most values of its symbols: set `between`")
    # In `beta = a = b` the first part only names the answer, and the others must all be right.
    parts = _sides(written)
    verdicts = {_agree(values_of(part, symbols), wanted) for part in parts[1:] or parts}
    if len(verdicts) > 1:
        raise Unclear("the two sides of the equation differ")
    if verdicts == {False} and _agree(values_of(parts[-1], symbols, tight=True), wanted):
        raise Unclear("it is right only if everything after a / is in the denominator")
    return verdicts == {True}


def constant(text: str) -> float:
    return float(np.ravel(values_of(text, {}, points=1)[0])[0])


def values_of(
    text: str, symbols: Mapping[str, Symbol], tight: bool = False, points: int = POINTS
) -> list[Any]:
    term = Parser(_sides(text)[-1], _spellings(symbols), tight).formula()
    with np.errstate(all="ignore"):
        return [term(point) for point in _points(symbols, points)]


def _sides(text: str) -> list[str]:
    """The parts between equals signs that are outside every bracket."""
    if len(text) > MAX_LENGTH:
        raise Unclear(f"it is longer than {MAX_LENGTH} characters")
    sides, depth = [""], 0
    for token in re.findall(r"[!<>]=|.", _UPDATE.sub(r"\1 \2 (\3)", respell(text).rstrip("."))):
        depth += (token in "([{") - (token in ")]}")
        if token == "=" and not depth:
            sides.append("")
        else:
            sides[-1] += token
    return [side.strip() for side in sides]


def _agree(got: list[Any], wanted: list[Any]) -> bool:
    return all(
        np.allclose(mine, theirs, rtol=1e-9, atol=1e-12 * min(1, np.abs(theirs).max() or 1))
        for mine, theirs in zip(got, wanted, strict=True)
        if np.isfinite(theirs).all()
    )


def _points(symbols: Mapping[str, Symbol], points: int) -> Iterator[Point]:
    source = random.Random(0)
    for number in range(points):
        count = 3 + number % 5
        sizes = {name: count if _INDEX.search(respell(name)) else 1 for name in symbols}
        values = {
            name: [symbol.draw(source) for _ in range(sizes[name])]
            for name, symbol in symbols.items()
        }
        yield Point(values, count)


def _spellings(symbols: Mapping[str, Symbol]) -> dict[str, tuple[str, str]]:
    """Each way to write a symbol, with the index that it then has. Declared ways win."""
    declared: dict[str, tuple[str, str]] = {}
    shortened: dict[str, tuple[str, str]] = {}
    for name, symbol in symbols.items():
        indices = INDICES if _INDEX.search(respell(name)) else [""]
        for spelling in map(respell, (name, *symbol.also)):
            for index in indices:
                written = _INDEX.sub(index, spelling)
                declared.setdefault(written, (name, index))
                shortened.setdefault(written.replace("_", ""), (name, index))
            if indices[0]:
                shortened.setdefault(re.split(r"[_(]", spelling)[0], (name, "i"))
    return shortened | declared
