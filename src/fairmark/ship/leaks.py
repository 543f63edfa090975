"""Searching what students will get for solution lines, hidden rows and private answers."""

import ast
import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from functools import cached_property

from fairmark.checks.answers import FILE_NAME as ANSWERS
from fairmark.checks.answers import read_answers
from fairmark.checks.answers.written import Written, is_blank, key_of, spelt
from fairmark.checks.solution import solution_lines
from fairmark.rubric.assignment import Assignment
from fairmark.rubric.starter import Block, is_fenced, lines_of, reference_parts
from fairmark.ship.hidden_rows import HiddenRows, cells
from fairmark.values.show import clipped

# Anything shorter turns up by chance. Lengths leave out spaces.
LEAST_LINE, LEAST_BLOCK, LEAST_SENTENCE, LEAST_FORMULA, LEAST_DIGITS = 25, 12, 60, 8, 4
LEAST_TOKENS = 14
_NUMBER = re.compile(r"(?<![\w.])\d*\.?\d+(?:[eE][-+]?\d{1,3})?(?!\w)")
_ANYONES = re.compile(r"\s*(#|@|(import|from|def|class)\b|for \w+ in \w+(\(len\(\w+\)\))?:|if __)")


def find_leaks(assignment: Assignment, files: Mapping[str, bytes]) -> list[str]:
    """A message for each secret in these files. Raises UsageError for a bad solution marker."""
    secrets = assignment.cached(Secrets, assignment)
    return [
        f"{name} holds {secret}"
        for name, content in _unpacked(files)
        for secret in secrets.found_in(name, content)
    ]


def _unpacked(files: Mapping[str, bytes]) -> Iterator[tuple[str, bytes]]:
    for name, content in files.items():
        if zipfile.is_zipfile(io.BytesIO(content)):
            with zipfile.ZipFile(io.BytesIO(content)) as inner:
                yield from _unpacked({f"{name}/{n}": inner.read(n) for n in inner.namelist()})
        else:
            yield name, content


def squeezed(text: str) -> str:
    """Without what reformatting, or quoting in a notebook, would change."""
    return re.sub(r"""[\s"'\\]""", "", text.replace("\\n", ""))


def _shape(code: str) -> list[str]:
    code = re.sub(r"^\s*(return |\w+ = )", "", code)
    return re.findall(r"\w+|[^\w\s]", re.sub(r"(?<![.\w])[A-Za-z_]\w*", "_", code))


class Secrets:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._allowed = list(assignment.rubric.handout.not_secret)
        self.lines = dict(self._solution_lines())  # each with its place
        self._answers = _answers(assignment.reference.get(ANSWERS, b""))
        self._answers.pop(key_of(assignment.rubric.id_answer), None)
        self._data = {entry.file for entry in assignment.rubric.data.values()}
        self._tables = {
            name: self._table(content)
            for name, content in assignment.hidden.items()
            if not name.endswith((".py", ".md"))
        }

    def found_in(self, name: str, content: bytes) -> Iterator[str]:
        assignment, lines = self._assignment, lines_of(content)
        text = squeezed("".join(lines))
        for line, place in self.lines.items():
            if squeezed(line) in text:
                yield f"a solution line ({place}): {clipped(line, 100)}"
        rows = list(map(cells, lines))
        for file, hidden in assignment.hidden.items():
            label = f"hidden_data/{assignment.name}/{file}"
            if hidden.strip() and hidden == content:
                yield f"a copy of {label}."
            elif file in self._tables and (number := self._tables[file].first_in(rows)):
                yield f"a hidden row ({label}:{number})."
        if name not in self._data and not name.endswith((".csv", ".tsv")):
            stated = _answers(content) if name == ANSWERS else {}
            numbers = {Decimal(number) for line in lines for number in _NUMBER.findall(line)}
            for key, values in self._answers.items():
                secret = [value for value in values if value not in self._allowed]
                if (secret and stated.get(key) == values) or any(
                    _gives_away(value, text, numbers) for value in secret
                ):
                    yield f"the private answer to {spelt(key)}."

    @cached_property
    def functions(self) -> set[str]:
        """The names of the functions that hold a solution."""
        return {
            node.name
            for source in self._assignment.reference_modules.values()
            if (fenced := solution_lines(source.decode()))
            for node in ast.walk(ast.parse(source))
            if isinstance(node, ast.FunctionDef)
            and not fenced.isdisjoint(range(node.lineno, (node.end_lineno or 0) + 1))
        }

    def reworded_in(self, content: bytes) -> str:
        """The place of a long solution line that this code has with its variables renamed."""
        shape = " ".join(_shape(" ".join(lines_of(content)).replace("\\n", " ")))
        for line, place in self.lines.items():
            if len(tokens := _shape(line)) >= LEAST_TOKENS and " ".join(tokens) in shape:
                return place
        return ""

    def _solution_lines(self) -> Iterator[tuple[str, str]]:
        assignment = self._assignment
        files = reference_parts(assignment)
        given = [
            line
            for parts in filter(is_fenced, files.values())
            for part in parts
            for line in (part.starter if isinstance(part, Block) else [part])
        ]
        public = squeezed("".join(given + self._allowed))
        for name, parts in files.items():
            is_provided = name in assignment.provided and name not in assignment.rubric.submit
            for number, line in _telling_lines(name, parts) if not is_provided else ():
                if squeezed(line) not in public:
                    yield line.strip(), f"reference/{assignment.name}/{name}:{number}"

    def _table(self, content: bytes) -> HiddenRows:
        lines = lines_of(content)
        first_rows = {cells(lines_of(c[:100_000])[0]) for c in self._assignment.provided.values()}
        first = cells(lines[0])
        is_header = first in first_rows or not any(map(_NUMBER.search, first))
        headers = [first] * (is_header and len(lines) > 2)
        return HiddenRows(lines, {*headers, *map(cells, self._allowed)})


def _telling_lines(name: str, parts: list[str | Block]) -> Iterator[tuple[int, str]]:
    """The solution's lines that nobody would write by chance."""
    is_python = name.endswith(".py")
    least = LEAST_LINE if name.endswith((".py", ".yaml", ".yml")) else LEAST_SENTENCE
    blocks = [part for part in parts if isinstance(part, Block)]
    if not blocks:
        lines = list(map(str, parts))
        blocks = [Block(0, "", _without_docstrings(lines) if is_python else lines)]
    for block in blocks:
        code = {
            number: line.partition("  #")[0]
            for number, line in enumerate(block.solution, block.line + 1)
            if line.strip() and not _ANYONES.match(line)
        }
        long = [(number, line) for number, line in code.items() if len(squeezed(line)) >= least]
        whole = " ".join(line.strip() for line in code.values())
        is_telling = is_python and len(squeezed(whole)) >= LEAST_BLOCK
        yield from long or [(block.line + 1, whole)] * is_telling


def _without_docstrings(lines: list[str]) -> list[str]:
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse("\n".join(lines))):
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                for number in range(node.lineno - 1, node.end_lineno or 0):
                    lines[number] = ""
    return lines


def _answers(content: bytes) -> dict[str, list[str]]:
    """The cells of each answer that is filled in."""

    def cells_of(value: Written) -> list[str]:
        if isinstance(value, dict | list):
            items = value.values() if isinstance(value, dict) else value
            return [cell for item in items for cell in cells_of(item)]
        return [value] if isinstance(value, str) and not is_blank(value) else []

    return {key: cells_of(value) for key, value in read_answers(content).entries.items()}


def _gives_away(answer: str, text: str, numbers: set[Decimal]) -> bool:
    if not _NUMBER.fullmatch(answer.lstrip("-+")):
        is_formula = len(squeezed(answer)) >= LEAST_FORMULA and re.search(r"[/*^(+]", answer)
        return bool(is_formula) and squeezed(answer) in text
    wanted = abs(Decimal(answer))
    for number in numbers:
        digits = min(len(value.normalize().as_tuple().digits) for value in (wanted, number))
        if digits >= LEAST_DIGITS and f"{number:.{digits - 1}e}" == f"{wanted:.{digits - 1}e}":
            return True
    return False
