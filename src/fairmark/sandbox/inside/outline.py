"""What static rules need to know of a module: its imports, and its definitions as syntax."""

import ast
import copy
import hashlib
from collections.abc import Collection, Iterator

Step = tuple[str, int, int]  # a statement's fingerprint without its body, its depth, its line
_BLOCKS = ("body", "handlers", "orelse", "finalbody", "cases")


def _statements(node: ast.AST, depth: int = 0) -> Iterator[tuple[ast.AST, int]]:
    yield node, depth
    for block in _BLOCKS:
        for child in getattr(node, block, ()):
            # A bare string is a comment, whether or not it is a docstring.
            if not (isinstance(child, ast.Expr) and isinstance(child.value, ast.Constant)):
                yield from _statements(child, depth + 1)


def _step(node: ast.AST, depth: int) -> Step:
    head = copy.copy(node)
    vars(head).update({block: [] for block in _BLOCKS if hasattr(node, block)})
    fingerprint = hashlib.sha256(ast.dump(head).encode(errors="replace")).hexdigest()[:16]
    return fingerprint, depth, getattr(node, "lineno", 0)


def definitions(tree: ast.Module, names: Collection[str]) -> dict[str, list[Step]]:
    found = {}
    for statement in tree.body:
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement]
        for target in targets:
            if (name := getattr(target, "name", None) or getattr(target, "id", None)) in names:
                found[str(name)] = [_step(*entry) for entry in _statements(statement)]
    return found


def single_imports(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements, with an import of several names as one for each."""
    for statement in body:
        if isinstance(statement, ast.Import | ast.ImportFrom) and len(statement.names) > 1:
            for alias in statement.names:
                single = copy.copy(statement)
                single.names = [alias]
                yield single
        else:
            yield statement


def imports(tree: ast.Module) -> list[tuple[str, int]]:
    found = []
    for node, _ in _statements(tree):
        if isinstance(node, ast.Import):
            found += [(alias.name, node.lineno) for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and not node.level:
            found += [(f"{node.module}.{alias.name}", node.lineno) for alias in node.names]
    return found


def of(tree: ast.Module, names: Collection[str]) -> dict[str, object]:
    return {"imports": imports(tree), "definitions": definitions(tree, names)}
