"""Running random code many times in one trip. Runs in the sandbox."""

import ast

from fairmark.sandbox.inside import requests, seeds, work


def repeat(setup: str, draw: str, names: dict[str, object], times: int, stream: int) -> object:
    """The values of `draw`. Each stream has its own seed, so that two sides are independent."""
    # The lambda is never called: it only shows `run` which libraries the draw will name.
    mentioned = {node.id for node in ast.walk(ast.parse(draw)) if isinstance(node, ast.Name)}
    scope = requests.run(f"{setup}\nlambda: [{', '.join(mentioned)}]\nglobals()", names)
    *statements, last = ast.parse(draw).body
    assert isinstance(scope, dict) and isinstance(last, ast.Expr)
    before = compile(ast.Module(statements, []), "<draw>", "exec")
    value = compile(ast.Expression(last.value), "<draw>", "eval")
    seeds.reset(work.seed + (stream << 24))
    values = []
    for _ in range(times):
        exec(before, scope)
        values.append(eval(value, scope))
    return values
