"""Compiling staff's code. The grader does it once, since a fork pays for each page it touches."""

import ast
import functools
import marshal


def _path(node: ast.expr) -> list[str]:
    if isinstance(node, ast.Attribute):
        return [*_path(node.value), node.attr]
    if isinstance(node, ast.Call):  # Tree(3).fit is Tree's
        return _path(node.func)
    return [node.id if isinstance(node, ast.Name) else ""]


@functools.lru_cache(maxsize=1000)
def compiled(code: str) -> bytes:
    """The statements, the last expression, the names used, and what may be the call under test."""
    statements = ast.parse(code).body
    names = [node for s in statements for node in ast.walk(s) if isinstance(node, ast.Name)]
    used = list(dict.fromkeys(node.id for node in names))
    last = statements[-1].value if isinstance(statements[-1], ast.Expr) else None
    expression = ast.Expression(last) if last else ast.parse("None", mode="eval")
    callees = [_path(node.func) for node in ast.walk(expression) if isinstance(node, ast.Call)]
    body = compile(ast.Module(statements[:-1] if last else statements, []), "<rubric>", "exec")
    value = compile(expression, "<rubric>", "eval")
    return marshal.dumps((body, value, used, callees + [[name] for name in used]))
