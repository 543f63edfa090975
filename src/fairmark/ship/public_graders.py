"""The part of graders/NAME/ that some checks need, and nothing else: no other test, no comment."""

import ast
import copy
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress

from fairmark.course import read_folder
from fairmark.intake.sources import python_sources
from fairmark.rubric.assignment import Assignment

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_SELECTOR = re.compile(r"([\w./-]+\.py)::(\w+)(?:::(\w+))?")


class GraderSources:
    def __init__(self, assignment: Assignment) -> None:
        self._trees: dict[str, ast.Module] = {}
        self._sources = python_sources(read_folder(assignment.graders_folder))
        for name, source in self._sources.items():
            with suppress(SyntaxError):  # the checks that need it then fail to run
                if not name.startswith("samples/"):
                    self._trees[name] = ast.parse(source)

    def tests(self, selector: str) -> list[str]:
        """A selector for each test function of a file or class. Any other is left as it is."""
        file, *path = selector.split("::")
        node: object = self._trees.get(file)
        for name in path:
            node = next((s for s in getattr(node, "body", []) if _bound(s) == {name}), None)
        if not isinstance(node, ast.Module | ast.ClassDef):
            return [selector]
        names = [s.name for s in node.body if isinstance(s, _DEFINITIONS) and _is_test(s)]
        return [test for name in names for test in self.tests(f"{selector}::{name}")]

    def needed_by(self, settings: str) -> dict[str, bytes]:
        """The files for the selectors in this text, with only the definitions that those reach."""
        selected = _SELECTOR.findall(settings)
        names = {name for _, *path in selected for name in path}
        files = {file for file, *_ in selected}
        files |= {file for file in self._trees if files and file.endswith("conftest.py")}
        while True:
            kept = {f: _pruned(self._trees[f].body, names) for f in files if f in self._trees}
            used = {word for statements in kept.values() for word in _mentions(statements)}
            imported = {f for f in self._trees if set(f.removesuffix(".py").split("/")) <= used}
            if used <= names and imported <= files:
                return {f: _Writer(self._sources[f]).write(kept[f]) for f in sorted(kept)}
            names, files = names | used, files | imported


def _mentions(statements: list[ast.stmt]) -> Iterator[str]:
    """Every word that could name a definition, a fixture or a module."""
    nodes = [node for statement in statements for node in ast.walk(statement)]
    imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    modules = {name for statement in imports for name in _bound(statement)}
    for node in nodes:
        if isinstance(node, ast.Name | ast.arg | ast.alias | ast.ImportFrom):
            for field in ("id", "arg", "name", "module"):
                yield from (getattr(node, field, None) or "").split(".")
        elif isinstance(node, ast.Attribute) and ast.unparse(node).partition(".")[0] in modules:
            yield node.attr
        elif isinstance(node, ast.Call) and "fixture" in ast.unparse(node.func):
            yield from (str(a.value) for a in node.args if isinstance(a, ast.Constant))


def functions_in(sources: Mapping[str, bytes]) -> set[str]:
    return {
        node.name
        for source in sources.values()
        for node in ast.parse(source).body
        if isinstance(node, ast.FunctionDef) and not _is_test(node)
    }


def _is_test(statement: ast.stmt) -> bool:
    return isinstance(statement, _DEFINITIONS) and statement.name.lower().startswith("test")


def _name_of(alias: ast.alias) -> str:
    return (alias.asname or alias.name).partition(".")[0]


def _bound(statement: ast.stmt) -> set[str]:
    """The names that a statement exists to define. One with none is always needed."""
    if isinstance(statement, _DEFINITIONS):
        is_automatic = any("autouse" in ast.unparse(d) for d in statement.decorator_list)
        return set() if is_automatic else {statement.name}
    if isinstance(statement, ast.Import | ast.ImportFrom):
        names = set(map(_name_of, statement.names))
        return set() if "*" in names or getattr(statement, "module", "") == "__future__" else names
    if isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign):
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        names = {n.id for target in targets for n in ast.walk(target) if isinstance(n, ast.Name)}
        return names - {"pytestmark"}
    return set()


def _pruned(body: list[ast.stmt], names: Collection[str]) -> list[ast.stmt]:
    kept = []
    for statement in body:
        is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
        bound = _bound(statement)
        if is_docstring or (bound and bound.isdisjoint(names)):
            continue
        if isinstance(statement, ast.ClassDef) and _is_test(statement):
            members = [s for s in statement.body if not _is_test(s) or _bound(s) & set(names)]
            statement = copy.copy(statement)
            statement.body = members or [ast.Pass()]
        elif isinstance(statement, ast.Import | ast.ImportFrom) and bound:
            aliases = [alias for alias in statement.names if _name_of(alias) in names]
            statement = copy.copy(statement)
            statement.names = aliases
        kept.append(statement)
    return kept


class _Writer(ast.NodeTransformer):
    """Keeps f-strings as written: Python 3.12 would requote them in a way that 3.10 cannot read."""

    def __init__(self, source: bytes) -> None:
        self._source = source.decode()

    def write(self, statements: list[ast.stmt]) -> bytes:
        module = self.visit(ast.Module(copy.deepcopy(statements), []))
        return f"{ast.unparse(module)}\n".encode()

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.Name:
        return ast.Name(f"({ast.get_source_segment(self._source, node)})")
