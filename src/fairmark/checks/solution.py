"""Reading the reference's source: its solution markers and its definitions."""

import ast
from collections.abc import Iterator, Mapping
from typing import Any

from fairmark.errors import StaffFault
from fairmark.sandbox.inside.outline import single_imports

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
    """The file that defines `name` or `Class.name`, and code that makes that definition.

    It has no comments, and brings its own imports, since students name libraries as they like.
    """
    for file, source in modules.items():
        tree = ast.parse(source)
        node: ast.AST | None = tree
        for name in path.split("."):
            node = next((s for s in reversed(getattr(node, "body", [])) if _defines(s, name)), None)
        if isinstance(node, ast.stmt):
            used = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
            maker: Any = ast.parse(f"def _make(): global {name}\n_make()")
            maker.body[0].body += [*_imports(tree, used, modules), node]
            return file, ast.unparse(maker)
    raise StaffFault(f'with_reference names "{path}", which the reference does not define.')


def _imports(tree: ast.Module, used: set[str], own: Mapping[str, bytes]) -> Iterator[ast.stmt]:
    """Of these names. What comes from the solution's other modules must be the student's."""
    for statement in single_imports(tree.body):
        if isinstance(statement, ast.Import | ast.ImportFrom):
            [alias] = statement.names
            module = getattr(statement, "module", None) or alias.name
            if (alias.asname or alias.name).partition(".")[0] in used and f"{module}.py" not in own:
                yield statement


def _defines(statement: ast.stmt, name: str) -> bool:
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement]
    return any(name in (getattr(t, "name", None), getattr(t, "id", None)) for t in targets)
