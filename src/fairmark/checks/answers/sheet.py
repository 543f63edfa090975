"""A student's answers, for graders written in Python."""

from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache

from fairmark.checks.answers.numbers import as_number
from fairmark.checks.answers.reader import read_entries
from fairmark.checks.answers.written import (
    Blank,
    Unclear,
    Unreadable,
    Written,
    as_items,
    as_text,
    given,
    is_blank,
    key_of,
    quoted,
)
from fairmark.values.text import decode

FILE_NAME = "answers.yaml"
MAX_BYTES = 256_000


@dataclass(frozen=True)
class Answers:
    entries: dict[str, Written]
    otherwise: Written = ""  # what stands for an entry that is not there

    def __contains__(self, key: object) -> bool:
        return not is_blank(self.entry(key))

    def entry(self, key: object) -> Written:
        return self.entries.get(key_of(key), self.otherwise)

    def value(self, key: object) -> "str | list[Written] | dict[str, Written]":
        if key not in self:
            raise Blank(f"{FILE_NAME} has no answer for {key}.")
        return given(deepcopy(self.entry(key)))

    def text(self, key: object) -> str:
        return as_text(self.value(key))

    def number(self, key: object) -> float:
        return as_number(self.value(key))

    def numbers(self, key: object, count: int | None = None) -> list[float]:
        return [as_number(item) for item in as_items(self.value(key), count)]

    def lines(self, key: object) -> list[str]:
        value = self.value(key)
        texts = [value] if isinstance(value, str) else list(map(as_text, _values(value)))
        return [line.strip() for text in texts for line in text.splitlines() if line.strip()]

    def table(self, key: object) -> "Answers":
        value = self.value(key)
        if not isinstance(value, dict):
            raise Unclear(f"{quoted(value)} is not a table of `name: value` rows")
        return Answers(value)


def _values(value: list[Written] | dict[str, Written]) -> list[Written]:
    return list(value.values()) if isinstance(value, dict) else value


@lru_cache(maxsize=4)  # every case of every check asks for the same file
def read_answers(content: bytes) -> Answers:
    """Never fails: whatever is wrong is reported by the answers that it affects."""
    if len(content) > MAX_BYTES:
        return Answers({}, Unreadable(f"{FILE_NAME} is larger than {MAX_BYTES // 1000} kB"))
    return Answers(read_entries(decode(content)))
