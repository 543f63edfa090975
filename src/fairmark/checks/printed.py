"""Whether a program's output is right, and if not, where it first goes wrong."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Literal, NamedTuple

from fairmark.values.compare import Tolerance, difference
from fairmark.values.show import show

Comparison = Literal["words", "numbers", "exact"]

# A number stands alone: the 2 of "x2" is part of a word, and the dash of "1-3" is no sign.
_TOKEN = re.compile(
    r"(?P<number>(?:(?<![\w.])[-+])?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?)|\w+|\S"
)


class Token(NamedTuple):
    value: object
    line: int
    text: str  # of its line


def tokens(output: str, comparison: Comparison) -> Iterator[Token]:
    for number, line in enumerate(output.rstrip().splitlines(), 1):
        if comparison == "exact":
            yield Token(line.rstrip(), number, line)
            continue
        for found in _TOKEN.finditer(line):
            if digits := found["number"]:
                is_whole = digits.lstrip("+-").isdigit() and len(digits) < 4000
                yield Token(int(digits) if is_whole else float(digits), number, line)
            elif comparison == "words":
                yield Token(found[0].casefold(), number, line)


def first_difference(got: str, expected: str, how: Comparison, within: Tolerance | None) -> str:
    """The rest of a sentence about `got`, or "" if it is right."""
    for mine, theirs in zip_longest(tokens(got, how), tokens(expected, how)):
        if mine is None:
            start = "stops too soon" if got.strip() else "is empty"
            return f"{start}; expected {show(theirs.text)}"
        if theirs is None:
            return f"has more than expected on line {mine.line}: {show(mine.text)}"
        if difference(mine.value, theirs.value, within):
            allowed = f" (numbers within {within})" if within else ""
            return (
                f"has {show(mine.text)} on line {mine.line}; expected {show(theirs.text)}{allowed}"
            )
    return ""


def contains(got: str, phrase: str, within: Tolerance | None) -> bool:
    """Whole words and numbers only: 10 is not found in 100."""
    words, wanted = ([token.value for token in tokens(text, "words")] for text in (got, phrase))
    return any(
        not any(difference(words[start + i], word, within) for i, word in enumerate(wanted))
        for start in range(len(words) - len(wanted) + 1)
    )
