"""How well similarity tells disguised copies from independent solutions.

desk_solutions/ holds eight solutions to one task, with the same four function names. A model wrote
them, in different styles. The reference for cs486 and its second style are two more.
"""

import ast
import random
from pathlib import Path

from fairmark.report.similarity import KINDS, LEAST_SHARE, Comparison

ROOT = Path(__file__).parent.parent
SOLUTIONS = [
    *sorted((ROOT / "benchmarks" / "desk_solutions").glob("*.py")),
    ROOT / "reference" / "cs486" / "trees.py",
    ROOT / "graders" / "cs486" / "samples" / "other_style" / "trees.py",
]


def rename(tree, draw):
    nodes = list(ast.walk(tree))
    own = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    own |= {n.arg for n in nodes if isinstance(n, ast.arg) and n.arg != "self"}
    own |= {n.attr for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)}
    own |= {n.name for n in nodes if isinstance(n, ast.FunctionDef | ast.ClassDef)} - {"__init__"}
    names = {name: f"v{draw.randrange(10**6)}" for name in sorted(own)}
    attributes = {
        n.attr for n in nodes if isinstance(getattr(n, "ctx", 0), ast.Store) and hasattr(n, "attr")
    }
    for node in nodes:
        for field in ("id", "arg", "name", "attr"):
            old = getattr(node, field, None)
            if old in names and (field != "attr" or old in attributes):
                setattr(node, field, names[old])


def reorder(tree, draw):
    """Shuffle the definitions, and swap neighbouring assignments that share no name."""
    draw.shuffle(tree.body)
    for body in (
        node.body for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.For)
    ):
        for at in range(len(body) - 1):
            pair = body[at : at + 2]
            if all(isinstance(statement, ast.Assign) for statement in pair) and not any(
                _names(one.targets[0]) & _names(other) for one, other in (pair, pair[::-1])
            ):
                body[at : at + 2] = pair[::-1]


def _names(node):
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}


def pad(tree, draw):
    """A new docstring for each function, and a useless statement after a third of the others."""
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.FunctionDef | ast.For):
            body = ast.parse('"""My own work."""').body * isinstance(node, ast.FunctionDef)
            for statement in node.body:
                useless = ast.parse(f"unused = {draw.randrange(100)}").body
                body += [statement, *useless * (draw.random() < 1 / 3)]
            node.body = body


DISGUISES = {
    "renamed": [rename],
    "reordered": [reorder],
    "renamed and reordered": [rename, reorder],
    "renamed, reordered and padded": [rename, reorder, pad],
}


def disguised(source, changes, draw):
    tree = ast.parse(source)
    for change in changes:
        change(tree, draw)
    return ast.unparse(tree)


def _shares(sources, **thresholds):
    comparison = Comparison(KINDS[0], {})
    for name, source in sources.items():
        comparison.add(name, {"trees.py": source.encode()})
    return {
        (pair.first, pair.second): pair.share for pair in comparison.pairs(least=0, **thresholds)
    }


def measure(seeds=5):
    """Each class is the independent solutions and one copy."""
    sources = {str(number): path.read_text() for number, path in enumerate(SOLUTIONS)}
    honest = _shares(sources, fewest=0).values()
    print(
        f"independent: {sum(share >= LEAST_SHARE for share in honest)} of "
        f"{len(sources) * (len(sources) - 1) // 2} pairs listed; the highest share is "
        f"{max(honest, default=0):.0%}, and {LEAST_SHARE:.0%} is listed"
    )
    for label, changes in DISGUISES.items():
        found, false = [], 0
        for name, source in sources.items():
            for seed in range(seeds):
                shares = _shares(
                    sources | {"copy": disguised(source, changes, random.Random(seed))}
                )
                found.append(shares.pop((name, "copy"), 0))
                false += sum(share >= LEAST_SHARE for share in shares.values())
        print(
            f"{label}: {sum(share >= LEAST_SHARE for share in found)} of {len(found)} copies "
            f"listed, and {false} other pairs; the lowest share is {min(found):.0%}"
        )
