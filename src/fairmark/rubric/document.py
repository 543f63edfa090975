"""YAML as a person means it, with the line of every key.

Keys are always text, so 1.10 is not 1.1; `no` is text; and 1e-6 is a number.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from fairmark.errors import UsageError
from fairmark.values.text import decode

MAX_BYTES = 1_000_000
MAX_VALUES = 100_000  # after aliases are expanded
MAX_DEPTH = 50
Keys = tuple[str | int, ...]
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,99})")
_DECIMAL = re.compile(r"[-+]?([0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))([eE][-+]?[0-9]+)?")
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class Decimal(float):
    """A number that remembers its spelling, in case it was meant as a name."""

    text: str

    def __str__(self) -> str:
        return self.text


@dataclass
class Document:
    label: str  # the file's name in messages
    value: Any = None
    lines: dict[Keys, int] = field(default_factory=dict)
    problems: list[tuple[int, str]] = field(default_factory=list)

    def line(self, keys: Keys) -> int:
        """The line of the deepest of these keys that was written."""
        written: Keys = ()
        for key in keys:
            written = (*written, key) if (*written, key) in self.lines else written
        return self.lines.get(written, 1)

    def complain(self, keys: Keys, message: str) -> None:
        self.problems.append((self.line(keys), message))

    def raise_problems(self) -> None:
        if problems := sorted(set(self.problems)):
            raise UsageError("\n".join(f"{self.label}:{line}: {text}" for line, text in problems))


def read_document(path: Path, label: str) -> Document:
    document = Document(label)
    if path.stat().st_size > MAX_BYTES:
        raise UsageError(f"{label}:1: the file is over the limit of {MAX_BYTES // 10**6} MB.")
    text = "\n".join(decode(path.read_bytes()).splitlines()) + "\n"
    try:
        depth = 0
        for event in yaml.parse(text, _LOADER):  # first, because composing recurses in C
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise UsageError(f"{label}:1: it is nested more than {MAX_DEPTH} deep.")
        root = yaml.compose(text, _LOADER)
    except yaml.YAMLError as error:
        raise UsageError(f"{label}:{_syntax_problem(error, text.splitlines())}") from None
    document.value = _Reader(document, text.splitlines()).value(root, ()) if root else None
    return document


def _syntax_problem(error: yaml.YAMLError, lines: list[str]) -> str:
    mark = getattr(error, "problem_mark", None)
    number = min(mark.line, len(lines) - 1) if mark else 0
    if re.match(r" *\t", lines[number]):
        return f"{number + 1}: this line is indented with a tab. Use spaces."
    if lines[number].startswith("```"):
        return f"{number + 1}: delete this Markdown fence."
    for suspect in (number, max(0, number - 1)):
        if re.match(r"\xa0| *[\w./]+:\xa0", lines[suspect]):
            return f"{suspect + 1}: this line has a no-break space. Type an ordinary one."
        if re.match(r" *[\w./]+:[^\s:]", lines[suspect]):
            return f"{suspect + 1}: put a space after the colon."
    problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
    start = getattr(error, "context_mark", None)
    since = f" (in what began on line {start.line + 1})" if start and start.line != number else ""
    advice = "Check the indentation, and quote text that holds a colon or starts with a bracket."
    return f"{number + 1}: this is not valid YAML: {problem}{since}. {advice}"


class _Reader:
    def __init__(self, document: Document, lines: list[str]) -> None:
        self.document, self.lines, self.room = document, lines, MAX_VALUES

    def value(self, node: yaml.Node, keys: Keys) -> Any:
        self.room -= 1
        if self.room < 0 or len(keys) > MAX_DEPTH:
            limit = f"{MAX_VALUES:,} values or {MAX_DEPTH} levels"
            raise UsageError(f"{self.document.label}:1: it is over {limit}, counting its aliases.")
        self.document.lines.setdefault(keys, node.start_mark.line + 1)
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item, (*keys, number)) for number, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self.mapping(node, keys)
        text: str = node.value
        if getattr(node, "style", None):
            return text
        end = node.end_mark
        if " " in text or text.isalpha():
            rest = self.lines[end.line][end.column :] if end.line < len(self.lines) else ""
            if re.match(r" #\d", rest):
                message = "what follows # is a comment. To keep it, put the whole text in quotes."
                self.document.problems.append((end.line + 1, message))
        if _DECIMAL.fullmatch(text):
            number = Decimal(text)
            number.text = text
            return number
        return int(text) if _INTEGER.fullmatch(text) else _WORDS.get(text.lower(), text)

    def mapping(self, node: yaml.MappingNode, keys: Keys) -> Any:
        first = str(node.value[0][0].value) if len(node.value) == 1 else ""
        if first.count("(") > first.count(")") and not node.flow_style:
            # A call such as f({"a": 1}), which YAML splits at its colon.
            return self.lines[node.start_mark.line][node.start_mark.column :].strip()
        found: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key, item in node.value:
            name, line = str(key.value), key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                self.document.problems.append((line, "a key must be plain text. Put it in quotes."))
            elif name == "<<" and isinstance(item, yaml.MappingNode):
                merged |= self.value(item, (*keys, name))
            elif name in found:
                earlier = self.document.line((*keys, name))
                message = f'"{name}" is repeated from line {earlier}. Remove or rename one of them.'
                self.document.problems.append((line, message))
            else:
                self.document.lines[(*keys, name)] = line
                found[name] = self.value(item, (*keys, name))
        return merged | found
