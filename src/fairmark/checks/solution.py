"""Reading the reference's source: its solution markers and its definitions."""

import ast
from collections.abc import Mapping

from fairmark.errors import StaffFault

BEGIN, END, STARTER = "# BEGIN SOLUTION", "# END SOLUTION", "# STARTER:"


def solution_lines(source: str) -> set[int]:
    """The numbers of the lines between solution markers, the markers included."""
    inside, numbers = False, set()
    for number, line in enumerate(source.split("\n"), 1):
        inside |= line.strip() == BEGIN
        if inside:
            numbers.add(number)
        inside &= line.strip() != END
    return numbers


def definition(modules: Mapping[str, bytes], path: str) -> tuple[str, str]:
    """The file that defines `name` or `Class.name`, and that definition without its comments."""
    for file, source in modules.items():
        node: ast.AST | None = ast.parse(source)
        for name in path.split("."):
            node = next((s for s in reversed(getattr(node, "body", [])) if _defines(s, name)), None)
        if node:
            return file, ast.unparse(node)
    raise StaffFault(f'with_reference names "{path}", which the reference does not define.')


def _defines(statement: ast.stmt, name: str) -> bool:
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement]
    return any(name in (getattr(t, "name", None), getattr(t, "id", None)) for t in targets)
