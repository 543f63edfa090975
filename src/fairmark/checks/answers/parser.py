"""A formula's text, turned into a function of its symbols' values. No text is ever run.

Values are arrays with one axis for each of the indices i, j and k, so that a sum over an
index is a sum along its axis.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from fairmark.checks.answers.written import Unclear

INDICES = "ijk"
MAX_NESTING = 30


@dataclass(frozen=True)
class Point:
    """A value for every symbol: one number, or one for each of `count` items."""

    values: Mapping[str, Any]
    count: int


Term = Callable[[Point], Any]

_FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "exp": np.exp, "ln": np.log, "log": np.log, "log2": np.log2, "log10": np.log10,
    "sqrt": np.sqrt, "abs": np.abs, "sign": np.sign, "sgn": np.sign, "sin": np.sin,
    "cos": np.cos, "tan": np.tan, "tanh": np.tanh, "arctanh": np.arctanh, "atanh": np.arctanh,
}  # fmt: skip
_REDUCTIONS: dict[str, Callable[..., Any]] = {
    "sum": np.sum, "prod": np.prod, "mean": np.mean, "min": np.min, "max": np.max,
}  # fmt: skip
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power,
    "=": np.equal, "!=": np.not_equal, "<": np.less, "<=": np.less_equal, ">": np.greater,
    ">=": np.greater_equal, "min": np.minimum, "max": np.maximum,
}  # fmt: skip
_CLOSER = {"(": ")", "[": "]", "{": "}", "|": "|"}
_WORDS = [*_FUNCTIONS, *_REDUCTIONS, "frac", "indicator", "ind", "I", "pi", "e", "N", "n"]
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
# What may follow `sum` and still mean "over all the items".
_ALL_ITEMS = (
    r"_(?:\{ ?)?([ijk])(?:(?<=\{.)\})?(?![\w:=]| ?[:=|,}]| in )(?:\^(?:[Nn]|\{[Nn]\}))?",
    r"_[{(]([ijk]) ?= ?1(?:[})](?:\^(?:[Nn]|[{(][Nn][})]))?(?!\^)|(?:\.\.+| to )[Nn][})])",
    r"_\{(?:[ijk] ?: ?)?(?:x_)?([ijk]) +in +[A-Z]\w* ?\}",
)


class Parser:
    """Reads `text`, in which each key of `spellings` names a symbol and its index, if any."""

    def __init__(self, text: str, spellings: Mapping[str, tuple[str, str]], tight: bool) -> None:
        self.text, self.at, self.depth, self.open_bars = text, 0, 0, 0
        self.spellings = spellings
        self.tight = tight  # whether a/2b means a/(2b)
        names = sorted([*spellings, *_WORDS], key=len, reverse=True)
        self.name_pattern = "|".join(map(re.escape, names))

    def formula(self) -> Term:
        term = self.sum_of_terms()
        if self.at < len(self.text):
            self.give_up()
        return term

    def give_up(self) -> NoReturn:
        before = re.search(r"[A-Za-z_]*$", self.text[: self.at])
        assert before
        rest = (before[0] + self.text[self.at :]).strip()
        raise Unclear(
            f'the formula could not be read from "{rest[:20]}"' if rest else "it is cut short"
        )

    def peek(self, pattern: str) -> re.Match[str] | None:
        return re.compile(rf" ?({pattern})").match(self.text, self.at)

    def take(self, pattern: str) -> str:
        if match := self.peek(pattern):
            self.at = match.end()
        return match[1] if match else ""

    def expect(self, pattern: str) -> str:
        return self.take(pattern) or self.give_up()

    def comparison(self) -> Term:
        left = self.sum_of_terms()
        sign = self.take("!=|<=|>=|[=<>]")
        return _combine(sign, left, self.sum_of_terms()) if sign else left

    def sum_of_terms(self) -> Term:
        term = self.product()
        while sign := self.take("[+-]"):
            term = _combine(sign, term, self.product())
        return term

    def product(self) -> Term:
        term = self.signed()
        while (sign := self.take("[*/]")) or self.factor_follows():
            factor = self.run_of_factors() if sign == "/" and self.tight else self.signed()
            term = _combine(sign or "*", term, factor)
        return term

    def run_of_factors(self) -> Term:
        term = self.signed()
        while self.factor_follows():
            term = _combine("*", term, self.signed())
        return term

    def factor_follows(self) -> bool:
        if self.peek(r"(?:if|where|for)\b") or (self.open_bars and self.peek(r"\|")):
            return False
        # `2 3` and `x2` are no products, but `w 1(a != b)` is.
        return bool(self.peek(r"[A-Za-z(\[{|]|1[(\[{]"))

    def signed(self) -> Term:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise Unclear("the formula is nested too deeply")
        if sign := self.take("[+-]"):
            term = _combine(sign, _fixed(0), self.signed())
        else:
            term = self.atom()
            if self.take(r"\^"):
                term = _combine("^", term, self.signed())
        self.depth -= 1
        return term

    def atom(self) -> Term:
        if number := self.take(_NUMBER):
            return _fixed(float(number))
        if self.peek(r"[(\[{|]"):
            return self.group()
        name = self.expect(self.name_pattern)
        if name in self.spellings:
            return _symbol(*self.spellings[name])
        if name in _REDUCTIONS:
            return self.reduction(name)
        if name in _FUNCTIONS:
            argument = self.group() if self.peek(r"[(\[{|]") else self.signed()
            return lambda point: _FUNCTIONS[name](argument(point))
        if name == "frac":
            return _combine("/", self.group(), self.group())
        if name in ("I", "ind", "indicator"):
            return self.group()
        if name in ("N", "n") and any(index for _, index in self.spellings.values()):
            return lambda point: np.float64(point.count)
        return _fixed(getattr(np, name)) if name in ("e", "pi") else self.give_up()

    def group(self) -> Term:
        opener = self.expect(r"[(\[{|]")
        self.open_bars += opener == "|"
        term = self.comparison()
        self.open_bars -= opener == "|"
        self.expect(re.escape(_CLOSER[opener]))
        return (lambda point: np.abs(term(point))) if opener == "|" else term

    def reduction(self, name: str) -> Term:
        index, condition = "", None
        if self.text.startswith("(", self.at) or name not in ("sum", "prod"):
            self.expect(r"\(")
            body = self.comparison()
            if name in ("min", "max") and self.take(","):
                body = _combine(name, body, self.sum_of_terms())
                self.expect(r"\)")
                return body
            if loop := self.take(r"for [ijk] in range\([Nn]\)|, ?[ijk]\b"):
                index = re.findall(r"\b[ijk]\b", loop)[0]
            if name == "sum" and self.take("if|where"):
                condition = self.comparison()
            self.expect(r"\)")
        else:
            if scope := self.take("|".join(_ALL_ITEMS)):
                index = re.findall("[ijk]", scope)[0]
            elif name == "sum" and (scope := self.take(r"_\{(?: ?[ijk] ?[:|,])?")):
                index, condition = "".join(re.findall("[ijk]", scope)), self.comparison()
                self.expect(r"\}")
            body = self.product()
        return _reduce(name, _combine("*", body, condition) if condition else body, index)


def _fixed(value: float) -> Term:
    return lambda point: np.float64(value)


def _combine(operator: str, left: Term, right: Term) -> Term:
    return lambda point: _OPERATORS[operator](left(point), right(point)) * 1.0


def _along(index: str, length: int) -> list[int]:
    return [length if axis == index else 1 for axis in INDICES]


def _symbol(name: str, index: str) -> Term:
    return lambda point: np.reshape(point.values[name], _along(index, -1))


def _reduce(name: str, body: Term, index: str) -> Term:
    def reduced(point: Point) -> Any:
        values = body(point) * np.ones(_along("", 1))
        free = [axis for axis, length in zip(INDICES, values.shape, strict=True) if length > 1]
        if not index and len(free) > 1:
            raise Unclear(f"the formula does not say which index the {name} is over")
        over = index or (free[0] if free else "i")
        values = values * np.ones(_along(over, point.count))
        return _REDUCTIONS[name](values, axis=INDICES.index(over), keepdims=True)

    return reduced
