"""answers.yaml, read an entry at a time so that a broken line spoils nothing around it.

A YAML library gives up on the whole file at the first slip. So the layout is followed here,
and the library sees one bracketed or quoted value at a time.
"""

import re
from typing import Any

import yaml

from fairmark.checks.answers.written import Unreadable, Written, is_blank, key_of

MAX_DEPTH = 8
_TOO_DEEP = Unreadable(f"it is nested more than {MAX_DEPTH} levels deep")

_RETYPED = str.maketrans(
    "\u2018\u2019\u201c\u201d\u201e\u2212\u2013\xa0\u202f\u3000\uff1a\uff0c",
    '\'\'"""--   :,',
    "\ufeff\u200b",
)
_NAME = r"""(?:"[^"]{1,80}"|'[^']{1,80}'|-?\w[\w ./()-]{0,80})"""
_ENTRY = re.compile(rf"\s*({_NAME}) ?[:=](.*)")
_BULLET = re.compile(r"\s*-(?: |$)")
_STRAY = re.compile(r"\s*(?:[^\W\d]\w*;? |\W{3,}$)")  # an entry without its colon, or a rule
_BLOCK_TEXT = re.compile(r"[|>][+-]?")
_COMMENT = re.compile(r"""^\s*#.*|(?<=\s)#.*|((?<![\w'])(?:"[^"]*"|'[^']*'))""")
_DECIMAL_COMMA = re.compile(r"(?<![\w.])(?<!\d,)(?!(?<=\[)\d+,\d+\])(\d+),(\d+)(?![\d.:]|,[-\d])")
_HELD_COMMA = "\u066b"  # hides a decimal comma from YAML, which would split at it


def read_entries(text: str) -> dict[str, Written]:
    lines = [
        _COMMENT.sub(lambda match: match[1] or "", line).rstrip()
        for line in text.translate(_RETYPED).expandtabs(4).splitlines()
    ]
    lines = [line for line in lines if line and not re.fullmatch(r"---|\.\.\.|```\w*", line)]
    if lines and lines[0].startswith("{") and isinstance(whole := _inline(lines), dict):
        return whole  # saved as JSON
    return _mapping(lines, 0)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _unclosed(line: str) -> int:
    return sum(map(line.count, "[{(")) - sum(map(line.count, "]})"))


def _mapping(lines: list[str], depth: int) -> dict[str, Written]:
    entries: dict[str, Written] = {}
    strays: dict[str, Written] = {}
    start = 0
    while start < len(lines):
        end = start + 1
        if entry := _ENTRY.fullmatch(lines[start]):
            head = entry[2].strip()
            end = _end_of_entry(lines, start, head)
            _add(entries, entry[1], _value(head, lines[start + 1 : end], depth + 1))
        else:  # perhaps an entry that has lost its colon
            name, _, rest = lines[start].strip().partition(" ")
            strays[key_of(name.rstrip(";"))] = _inline([rest])
        start = end
    return entries | {key: value for key, value in strays.items() if key not in entries}


def _end_of_entry(lines: list[str], start: int, head: str) -> int:
    margin, unclosed = _indent(lines[start]), _unclosed(head)
    is_text = bool(_BLOCK_TEXT.fullmatch(head))
    for end in range(start + 1, len(lines)):
        line = lines[end]
        is_inside = _indent(line) > margin
        if not _ENTRY.fullmatch(line):
            awaits_value = is_text or (not head and _indent(lines[end - 1]) <= margin)
            continues = awaits_value or unclosed > 0 or (not head and bool(_BULLET.match(line)))
            belongs = is_inside or (continues and not _STRAY.match(line))
        elif is_text:
            belongs = is_inside and _indent(line) >= _indent(lines[start + 1])
        elif head:
            belongs = is_inside and unclosed > 0 and head[0] == "{"
        else:  # A single space before a single key is a slip more often than a table.
            belongs = _indent(line) > margin + _is_lone(lines, end, margin)
        if not belongs:
            return end
        unclosed += _unclosed(line)
    return len(lines)


def _is_lone(lines: list[str], at: int, margin: int) -> bool:
    neighbours = lines[at - 1 : at] + lines[at + 1 : at + 2]
    return all(_indent(line) <= margin for line in neighbours)


def _add(entries: dict[str, Written], name: str, value: Written) -> None:
    key = key_of(name)
    if is_blank(entries.get(key, "")):
        entries[key] = value
    elif not is_blank(value) and value != entries[key]:
        entries[key] = Unreadable(f"{name.strip()} is answered twice, differently")


def _value(head: str, body: list[str], depth: int) -> Written:
    if depth > MAX_DEPTH:
        return _TOO_DEEP
    if _BLOCK_TEXT.fullmatch(head):
        return "\n".join(line.strip() for line in body)
    if head or not body:
        return _inline([head, *body])
    if _BULLET.match(body[0]):
        return _bullets(body, depth)
    if body[0].lstrip()[0] not in "[{" and any(map(_ENTRY.fullmatch, body)):
        return _mapping(body, depth)
    return _inline(body)


def _bullets(lines: list[str], depth: int) -> Written:
    items: list[list[str]] = []
    for line in lines:
        if _BULLET.match(line) and _indent(line) <= _indent(lines[0]) + 1:
            items.append([line.replace("-", " ", 1)])
        else:
            items[-1].append(line)
    return [_value("", [line for line in item if line.strip()], depth + 1) for item in items]


def _inline(lines: list[str]) -> Written:
    text = "\n".join(line.strip() for line in lines).strip()
    if not text.startswith(("[", "{", '"', "'")):
        return text
    if text[0] == text[-1] == '"' and re.search(r"(?<!\\)\\(?![nux])[a-z]{2}", text):
        return text[1:-1]  # LaTeX, in which YAML would take \f and \b for escapes
    source = _DECIMAL_COMMA.sub(rf"\1{_HELD_COMMA}\2", text)
    if text[0] in "\"'":
        source = re.sub(r"(?<!\\)\n", "\n\n", source)  # so that YAML keeps the line breaks
    try:
        loaded: Written = yaml.load(source, _Loader)
    except RecursionError:
        return _TOO_DEEP
    except (yaml.YAMLError, ValueError, OverflowError):
        return text  # as in `[a + b] * 2`: the answer's kind may still read it
    return loaded


class _Loader(yaml.BaseLoader):
    """Keeps every scalar as text, and refuses what could grow without bound."""

    def fetch_alias(self) -> None:
        raise yaml.YAMLError

    def fetch_flow_collection_start(self, TokenClass: Any) -> None:
        if self.flow_level >= MAX_DEPTH:
            raise RecursionError
        super().fetch_flow_collection_start(TokenClass)

    def construct_scalar(self, node: Any) -> Any:
        return node.value.replace(_HELD_COMMA, ",").encode(errors="replace").decode()

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        entries: dict[str, Written] = {}
        for key, value in node.value:
            _add(entries, str(self.construct_object(key)), self.construct_object(value))
        # {up, left} is a set.
        is_set = ":" not in node.start_mark.buffer[node.start_mark.index : node.end_mark.index]
        return [self.construct_object(key) for key, _ in node.value] if is_set else entries
