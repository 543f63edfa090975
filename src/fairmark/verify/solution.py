"""The part of the reference that students write, and copies of it with other bodies."""

import ast
import re
from collections.abc import Callable, Container
from fnmatch import fnmatchcase

from fairmark.checks.answers import FILE_NAME
from fairmark.checks.solution import solution_lines
from fairmark.errors import UsageError
from fairmark.rubric.assignment import Assignment
from fairmark.values.text import text_of

ABSURD = -98765  # a short answer that no tolerance lets through
# Comments are passed over, and so are digits in names, keys and phrases.
_ANSWER_NUMBER = re.compile(
    r"#.*|(?<=[:,\[-] |.\[)(-?\d+\.?\d*(?:e[-+]?\d+)?)(?= *(?:[,\]}#]|$))", re.MULTILINE
)


def functions(text: str) -> dict[str, ast.FunctionDef]:
    """The top-level functions, and the methods as Class.name."""
    found: dict[str, ast.FunctionDef] = {}
    for node in ast.parse(text).body:
        owner, body = (
            (f"{node.name}.", node.body) if isinstance(node, ast.ClassDef) else ("", [node])
        )
        found |= {owner + f.name: f for f in body if isinstance(f, ast.FunctionDef)}
    return found


def lines_of(function: ast.FunctionDef) -> range:
    return range(function.lineno, (function.end_lineno or 0) + 1)


def lines_to_write(text: str) -> set[int]:
    """The lines between solution markers, or all of a file that has none."""
    return solution_lines(text) or set(range(1, text.count("\n") + 2))


def sources(assignment: Assignment) -> dict[str, str]:
    """The reference's modules that are handed in."""
    return {
        name: source.decode()
        for name, source in assignment.reference_modules.items()
        if any(fnmatchcase(name, wanted) for wanted in assignment.rubric.submit)
    }


def check_syntax(assignment: Assignment) -> None:
    for name, source in assignment.reference_modules.items():
        try:
            ast.parse(source)
        except SyntaxError as error:
            place = f"reference/{assignment.name}/{name}:{error.lineno}"
            raise UsageError(f"{place}: this is not Python: {error.msg}.") from None


def to_write(text: str) -> dict[str, ast.FunctionDef]:
    lines = lines_to_write(text)
    return {
        name: function
        for name, function in functions(text).items()
        if not lines.isdisjoint(lines_of(function))
    }


def with_bodies(
    text: str, body: Callable[[ast.FunctionDef], str], only: Container[str] | None = None
) -> bytes:
    """The module, with another body for the functions that students write."""
    tree, chosen = ast.parse(text), to_write(text)
    starts = {f.lineno for name, f in chosen.items() if only is None or name in only}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.lineno in starts:
            node.body = ast.parse(body(node)).body or node.body
    return ast.unparse(tree).encode()


def answers(assignment: Assignment) -> str:
    """The reference's short answers, if it has any."""
    return text_of(assignment.reference.get(FILE_NAME, b""))


def with_numbers(text: str, change: Callable[[float], float]) -> str:
    """Short answers, with every number but 0 changed."""
    return _ANSWER_NUMBER.sub(
        lambda found: f"{change(float(found[1])):g}" if float(found[1] or 0) else found[0], text
    )


def unfinished(function: ast.FunctionDef) -> str:
    return "raise NotImplementedError"
