"""Small changes to Python source, each one a slip that a student could make."""

import ast
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import accumulate

from fairmark.verify.solution import functions, lines_of, with_numbers

_OPERATORS: dict[type[ast.AST], tuple[str, ...]] = {
    ast.Add: ("-",),
    ast.Sub: ("+",),
    ast.Mult: ("/",),
    ast.Div: ("*",),
    ast.FloorDiv: ("*",),
    ast.Mod: ("//",),
    ast.Pow: ("*",),
    ast.BitAnd: ("|",),
    ast.And: ("or",),
    ast.Or: ("and",),
    ast.Eq: ("!=",),
    ast.NotEq: ("==",),
    ast.Lt: ("<=", ">"),
    ast.LtE: ("<", ">="),
    ast.Gt: (">=", "<"),
    ast.GtE: (">", "<="),
    ast.In: ("not in",),
    ast.NotIn: ("in",),
    ast.Is: ("is not",),
    ast.IsNot: ("is",),
}
_OPPOSITES = {"min": "max", "argmin": "argmax", "minimum": "maximum", "any": "all", "sf": "cdf"}
_CALLS = {
    **_OPPOSITES,
    **{second: first for first, second in _OPPOSITES.items()},
    **{"mean": "sum", "std": "var", "log": "log2", "log2": "log", "prod": "sum", "zeros": "ones"},
}
# Keywords that change how a plot looks, or what is asserted, and never a result.
_COSMETIC = {"alpha", "capsize", "dpi", "figsize", "fontsize", "linewidth", "markersize", "strict"}
_SMALLEST = 1e-5  # a number below it is a tolerance, for which any similar value does as well
_OPERATOR_TEXT = re.compile(rb"#.*|(is\s+not|not\s+in|[a-z]+|[-+*/%&<>!=]+)")


_Edit = tuple[int, int, str]  # from, to (in bytes), and what goes there


@dataclass(frozen=True)
class Mutant:
    file: str
    line: int
    function: str  # the function or the method that holds it, if any
    before: str
    after: str  # also the name by which staff mark it as equivalent
    source: bytes


def mutants(file: str, text: str, lines: Container[int]) -> list[Mutant]:
    """Every change to the given lines, in order."""
    editor = _Editor(text.encode())
    spans = {name: lines_of(function) for name, function in functions(text).items()}
    found = []
    for node in _nodes(ast.parse(text)):
        for start, end, new in editor.edits(node):
            line = editor.source.count(b"\n", 0, start) + 1
            source = editor.source[:start] + new.encode() + editor.source[end:]
            before, after = (
                s.split(b"\n")[line - 1].decode().strip() for s in (editor.source, source)
            )
            if line in lines:
                after = f"# {before}" if new == "pass" else after
                function = next((name for name, span in spans.items() if line in span), "")
                found.append((start, Mutant(file, line, function, before, after, source)))
    return [mutant for _, mutant in sorted(found, key=lambda pair: pair[0])]


def answer_mutants(file: str, text: str, lines: Container[int]) -> list[Mutant]:
    """For each line of short answers, the same line with its numbers doubled."""
    written, found = text.split("\n"), []
    for index, before in enumerate(written):
        after = with_numbers(before, lambda number: 2 * number)
        if index + 1 in lines and after != before:
            source = "\n".join([*written[:index], after, *written[index + 1 :]]).encode()
            found.append(Mutant(file, index + 1, "", before.strip(), after.strip(), source))
    return found


def _nodes(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            is_hint = field in ("annotation", "returns", "decorator_list")
            if isinstance(child, ast.AST) and not is_hint and not _is_beside_the_point(child):
                yield from _nodes(child)


def _is_beside_the_point(node: ast.AST) -> bool:
    """Messages, looks and the main guard: code that earns no marks."""
    match node:
        case ast.Expr(ast.Call(ast.Name("print") | ast.Attribute(attr="show"))):
            return True
        case ast.If(ast.Compare(ast.Name("__name__"))) | ast.Raise() | ast.Assert():
            return True
        case ast.keyword(name):
            return name in _COSMETIC
    return False


class _Editor:
    def __init__(self, source: bytes) -> None:
        self.source = source
        self._starts = [0, *accumulate(map(len, source.splitlines(keepends=True)))]

    def span(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        assert node.end_lineno is not None and node.end_col_offset is not None
        start = self._starts[node.lineno - 1] + node.col_offset
        return start, self._starts[node.end_lineno - 1] + node.end_col_offset

    def edits(self, node: ast.AST) -> Iterator[_Edit]:
        match node:
            case ast.FunctionDef():
                yield from self._confusions(node)
            case ast.BinOp(left, op, right) | ast.BoolOp(op, [left, right, *_]):
                yield from self._operator(left, op, right)
            case ast.Compare(left, ops, rights):
                for operands in zip([left, *rights], ops, rights, strict=False):
                    yield from self._operator(*operands)
            case ast.AugAssign(target, op, value):
                yield from self._operator(target, op, value, suffix="=")
                yield *self.span(node), "pass"
            case ast.Expr(ast.Call()) | ast.Break() | ast.Continue():
                yield *self.span(node), "pass"
            case ast.UnaryOp(ast.Not() | ast.USub() | ast.Invert() as op):
                start = self.span(node)[0]
                yield start, start + (len("not") if isinstance(op, ast.Not) else 1), ""
            case ast.Constant(bool(truth)):
                yield *self.span(node), str(not truth)
            case ast.Constant(int(number)):
                yield *self.span(node), str(number + 1)
            case ast.Constant(float(number)) if not 0 < number < _SMALLEST:
                yield *self.span(node), repr(number * 2 or 1.0)
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name) as called) if name in _CALLS:
                end = self.span(called)[1]
                yield end - len(name), end, _CALLS[name]

    def _confusions(self, function: ast.FunctionDef) -> Iterator[_Edit]:
        """One parameter in the place of another with a like name, as trainSet for testSet."""
        names = {parameter.arg for parameter in function.args.args}
        for node in _nodes(function):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in names:
                for other in get_close_matches(node.id, names - {node.id}, n=1, cutoff=0.5):
                    yield *self.span(node), other

    def _operator(
        self, left: ast.expr, op: ast.AST, right: ast.expr, suffix: str = ""
    ) -> Iterator[_Edit]:
        between = _OPERATOR_TEXT.finditer(self.source, self.span(left)[1], self.span(right)[0])
        if found := next((match for match in between if match[1]), None):
            for other in _OPERATORS.get(type(op), ()):
                yield *found.span(), other + suffix
