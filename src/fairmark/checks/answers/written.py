"""An answer as it was written, and the two ways in which it can't be marked."""

import re
from dataclasses import dataclass
from typing import TypeAlias

from fairmark.errors import Unjudged


class Blank(AssertionError):
    """No answer was given, which earns nothing."""


class Unclear(Unjudged):
    """An answer that only a person can judge."""


@dataclass(frozen=True)
class Unreadable:
    """Stands in for an entry, so that the entries around it can still be marked."""

    reason: str


Written: TypeAlias = "str | Unreadable | list[Written] | dict[str, Written]"

MAX_LENGTH = 500  # of a number or a formula
_PLACEHOLDER = re.compile(r"[\s?_.~-]*|null|todo|tbd", re.IGNORECASE)


def is_blank(written: Written) -> bool:
    if isinstance(written, dict):
        return bool(written) and all(map(is_blank, written.values()))
    if isinstance(written, list):
        return bool(written) and all(map(is_blank, written))
    return isinstance(written, str) and bool(_PLACEHOLDER.fullmatch(written))


def given(written: Written) -> "str | list[Written] | dict[str, Written]":
    if isinstance(written, Unreadable):
        raise Unclear(written.reason)
    if is_blank(written):
        raise Blank("no answer was given")
    return written


class Key(str):
    """A name in its one spelling, which remembers how it was written."""

    written: str


def spelt(key: str) -> str:
    return key.written if isinstance(key, Key) else key


def key_of(name: object) -> str:
    """One spelling for `Q1 beta` and `q1_beta`, and one for `S08` and `s8`."""
    written = (spelt(name) if isinstance(name, str) else str(name)).strip("\"' ")
    joined = re.sub(r"(?<=[^\W\d])[\s_-]+|[\s_-]+(?=[^\W\d])", "", written.casefold())
    key = Key(re.sub(r"(?<![\d.])0+(?=\d)", "", joined))
    key.written = written
    return key


def shown(written: Written) -> str:
    if isinstance(written, dict):
        return "{" + ", ".join(f"{spelt(k)}: {shown(v)}" for k, v in written.items()) + "}"
    if isinstance(written, list):
        return "[" + ", ".join(map(shown, written)) + "]"
    return "(unreadable)" if isinstance(written, Unreadable) else written


def quoted(written: Written) -> str:
    text = shown(written)
    return f'"{text}"' if len(text) <= 80 else f'"{text[:77]}..."'


def as_text(written: Written) -> str:
    value = given(written)
    if isinstance(value, list) and len(value) == 1:
        return as_text(value[0])
    if not isinstance(value, str):
        raise Unclear(f"{quoted(value)} is not a single answer")
    return value


def as_items(written: Written, count: int | None = None) -> list[Written]:
    """A list's items. Where commas could be decimal or separators, `count` decides."""
    value = given(written)
    items = list(value.values()) if isinstance(value, dict) else value
    if isinstance(items, str):
        ways = sorted(_cuts(items), key=_is_uncut)
    elif all(isinstance(item, str) for item in items):
        ways = sorted([items, *_cuts("\n".join(map(shown, items)))], key=_is_uncut)
    else:
        ways = [items]
    for way in ways:
        if count in (None, len(way)):
            return way
    raise Unclear(f"{quoted(value)} is not a list of {count}")


def _cuts(text: str) -> list[list[Written]]:
    text = re.sub(r"^(?:np\.)?array\((.*)\)$", r"\1", text, flags=re.DOTALL)
    text = re.sub(r"^\(([^()]*)\)$", r"\1", text).strip("[], \n")
    return [
        [part.strip() for part in re.split(separator, text) if part.strip()]
        for separator in (r"[;\n]|,\s", r",?[;\s]+", r"[;,\n]", r"[;,\s]+")
    ]


def _is_uncut(items: list[Written]) -> bool:
    """Whether some item still looks like several numbers."""
    several = re.compile(r";|[\d.]\s+-?\d|\.\d*,|,-|,\d*[.,]")
    return any(several.search(shown(item)) for item in items)
