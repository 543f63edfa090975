"""Calls that may suit a solution's functions: its own examples, and guesses from names."""

import ast
import doctest
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

MAX_GUESSES = 150  # for one function
MAX_EXAMPLES = 4
# By a parameter's annotation or name. {i} differs between parameters.
_LIKELY = [
    (r"k|n_clusters|n_classes", ["2"]),
    (r"int|n|num_\w+|n_\w+|max_\w+|\w*depth|steps|iter\w*|epochs|size|degree|seed", ["3"]),
    (
        r"float|lr|\w*rate|alpha|beta|gamma|lam\w*|eps\w*|threshold|b|bias|p",
        ["abs(data.X[0, {i}])"],
    ),
    (r"str|text|s|words?|sentence", ['"the cat sat on the mat"']),
    (r"X\w*|data|points|features|matrix|rows|A", ["data.X"]),
    (r"w|weights|theta|coef\w*|point|row", ["data.X[{i}]"]),
    (r"cent\w+s|means", ["data.X[:2]"]),
    (r"\w*pred\w*|y_hat|probs?|probabilities", ["abs(data.X[:, {i}])", "data.y[::-1]"]),
    (r"y\w*|labels|targets?|truth|classes|assignments?", ["data.y"]),
    (r"list\b.*", ["data.X[:, {i}].tolist()"]),
]
_ANY = ["data.X[:, {i}]", "abs(data.X[:, {i}])", "data.X", "data.X[0, {i}]", "data.y", "3"]
_ANY += ["data.X[:, {i}].tolist()", '"the cat sat on the mat"']


def parameters(function: ast.FunctionDef) -> list[ast.arg]:
    """Those that a call must give."""
    listed = [*function.args.posonlyargs, *function.args.args]
    required = listed[: len(listed) - len(function.args.defaults)]
    return [parameter for parameter in required if parameter.arg not in ("self", "cls")]


def guessed_arguments(function: ast.FunctionDef) -> list[list[str]]:
    """The likeliest first."""
    choices = [_choices(parameter, i % 3) for i, parameter in enumerate(parameters(function))]
    picks = islice(product(*(enumerate(options) for options in choices)), 50_000)
    ranked = sorted(picks, key=lambda pick: sum(rank for rank, _ in pick))
    return [[argument for _, argument in pick] for pick in ranked[:MAX_GUESSES]]


def _choices(parameter: ast.arg, position: int) -> list[str]:
    clues = [parameter.arg, ast.unparse(parameter.annotation) if parameter.annotation else ""]
    likely = [
        option
        for pattern, options in _LIKELY
        if any(re.fullmatch(pattern, clue) for clue in clues)
        for option in options
    ]
    return [option.format(i=position) for option in dict.fromkeys([*likely, *_ANY])]


def examples(tree: ast.Module, name: str) -> list[str]:
    """Calls of a function that need no variables, from doctests and from top-level code."""
    found = [
        ast.unparse(node)
        for code in _example_code(tree)
        for node in ast.walk(code)
        if isinstance(node, ast.Call) and ast.unparse(node.func) == name
        if {n.id for n in ast.walk(node) if isinstance(n, ast.Name)} <= {name, "np", "math"}
    ]
    return list(dict.fromkeys(found))[:MAX_EXAMPLES]


def _example_code(tree: ast.Module) -> Iterator[ast.AST]:
    yield from (node for node in tree.body if not isinstance(node, ast.FunctionDef | ast.ClassDef))
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef):
            with suppress(SyntaxError, ValueError):
                for example in doctest.DocTestParser().get_examples(ast.get_docstring(node) or ""):
                    yield ast.parse(example.source)
