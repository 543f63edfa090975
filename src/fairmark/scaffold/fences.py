"""Putting solution markers round the bodies of a solution's functions."""

import ast
from collections.abc import Iterator

from fairmark.checks.solution import BEGIN, END, STARTER, solution_lines


def fenced(text: str) -> str:
    """The text with markers, unless it has its own. Headers and docstrings stay in the starter."""
    if solution_lines(text):
        return text
    lines = text.split("\n")
    for start, end, stand_in in sorted(_blocks(ast.parse(text).body, lines), reverse=True):
        first = next(line for line in lines[start:end] if line.strip()[:1] not in ("", "#"))
        indent = first[: len(first) - len(first.lstrip())]
        ending = [f"{indent}{STARTER} {stand_in}"] * bool(stand_in) + [indent + END]
        lines[start:end] = [indent + BEGIN, *lines[start:end], *ending]
    return "\n".join(lines)


def is_helper(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__")


def _first_line(node: ast.stmt) -> int:
    return min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))


def _blocks(body: list[ast.stmt], lines: list[str]) -> Iterator[tuple[int, int, str]]:
    """Each slice of the lines to fence, and what the starter has in its place."""
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from _blocks(node.body, lines)
        if not isinstance(node, ast.FunctionDef):
            continue
        end, work = node.end_lineno or 0, node.body[ast.get_docstring(node) is not None :]
        if is_helper(node.name):
            yield _first_line(node) - 1, end, ""
        elif work and lines[work[0].lineno - 1].encode()[: work[0].col_offset].strip():
            stand_in = f"def {node.name}({ast.unparse(node.args)}): raise NotImplementedError"
            yield node.lineno - 1, end, stand_in  # the body shares a line with the header
        elif work:
            start = _first_line(work[0]) - 1
            docstring_end = (node.body[0].end_lineno or 0) if work != node.body else 0
            while start > docstring_end and lines[start - 1].strip()[:1] in ("", "#"):
                start -= 1  # comments on the solution are part of it
            yield start, end, ""
