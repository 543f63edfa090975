"""The starter: the reference without its solution blocks."""

import ast
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from fnmatch import fnmatchcase

from fairmark.checks.solution import BEGIN, END, STARTER
from fairmark.errors import UsageError
from fairmark.intake.match import Work, arrange
from fairmark.intake.sources import lines_added
from fairmark.rubric.assignment import Assignment
from fairmark.values.text import text_of

TEXT_SUFFIXES = (".py", ".yaml", ".yml", ".md", ".txt", ".tex")


@dataclass
class Block:
    line: int  # of its opening marker
    indent: str
    solution: list[str] = field(default_factory=list)
    starter: list[str] = field(default_factory=list)


def starter_files(assignment: Assignment) -> dict[str, bytes]:
    """The starter of each file that students submit. Raises UsageError for a bad marker.

    A file with no markers is all solution, so it has no starter unless handouts/ provides one.
    """
    submit = assignment.rubric.submit
    starters = {name: content for name, content in assignment.provided.items() if name in submit}
    for name, parts in reference_parts(assignment).items():
        if is_fenced(parts) and any(fnmatchcase(name, wanted) for wanted in submit):
            label = f"reference/{assignment.name}/{name}"
            if name in starters:
                raise UsageError(
                    f"handouts/{assignment.name}/{name} would hide the starter that is made "
                    f"from {label}. Delete it."
                )
            starters[name] = _starter(parts, assignment.reference[name], label).encode()
    return starters


def arranged(assignment: Assignment, files: Mapping[str, bytes]) -> Work:
    """A submission's files, under the rubric's names."""
    has_rivals = len(files) > 1
    starters = assignment.cached(_known_starters, assignment) if has_rivals else {}
    submit, provided = assignment.rubric.submit, assignment.provided
    work = arrange(files, submit, provided, assignment.asked, starters)
    for path, content in files.items():
        name = path.rpartition("/")[2]
        is_given = name.endswith(".py") and name in provided and name not in submit
        if is_given and content != provided[name] and lines_added(content, provided[name]):
            work.notes.append(f"Changes to {name} were not used: the provided copy replaces it.")
    return work


def _known_starters(assignment: Assignment) -> dict[str, bytes]:
    with suppress(UsageError):  # a bad marker stops `handout` and `verify`, and no grading
        return starter_files(assignment)
    return {}


def reference_parts(assignment: Assignment) -> dict[str, list[str | Block]]:
    """Each text file of the reference, as its given lines and its solution blocks."""
    return {
        name: list(_parts(lines_of(content), f"reference/{assignment.name}/{name}"))
        for name, content in assignment.reference.items()
        if name.lower().endswith(TEXT_SUFFIXES)
    }


def is_fenced(parts: list[str | Block]) -> bool:
    return any(isinstance(part, Block) for part in parts)


def lines_of(content: bytes) -> list[str]:
    return text_of(content).split("\n")


def _parts(lines: list[str], label: str) -> Iterator[str | Block]:
    block: Block | None = None
    for number, line in enumerate(lines, 1):
        text = line.strip()
        indent = line[: len(line) - len(line.lstrip())]
        if text == BEGIN and block:
            raise UsageError(f'{label}:{block.line}: this block has no "{END}".')
        if text == BEGIN:
            block = Block(number, indent)
        elif text == END or text.startswith(STARTER):
            if not block:
                raise UsageError(f'{label}:{number}: no "{BEGIN}" comes before this.')
            if text == END:
                yield block
                block = None
            else:
                block.starter.append(indent + text.removeprefix(STARTER).removeprefix(" "))
        elif _resembles_marker(text, is_prose=not label.endswith((".py", ".yaml", ".yml"))):
            raise UsageError(
                f'{label}:{number}: "{text}" looks like a misspelt marker. Write "{BEGIN}", '
                f'"{STARTER}" or "{END}" on a line of its own, or reword the comment.'
            )
        elif block:
            block.solution.append(line)
        else:
            yield line
    if block:
        raise UsageError(f'{label}:{block.line}: this block has no "{END}".')


def _resembles_marker(line: str, is_prose: bool) -> bool:
    if re.search(r"(BEGIN|END)[\W_]*(SOLUTION|ANSWER\b|HIDDEN)", line):
        return True
    comment = line.partition("#")[2].strip("# ")
    words = re.findall("[a-z]+", comment.lower())

    def has(*wanted: str, cutoff: float = 0.65) -> bool:
        return any(get_close_matches(word, wanted, cutoff=cutoff) for word in words[:3])

    if has("solution", "soln") and has("begin", "start", "end", "stop"):
        return len(words) <= 3 or comment.isupper()
    if has("beginsolution", "endsolution", cutoff=0.9):
        return True
    if is_prose or not (first := re.match(r"[A-Z]{3,}\b|[A-Za-z]+(?= ?:)", comment)):
        return False
    known = ["STARTER", "SOLUTION"] if first[0].isupper() else ["STARTER"]
    return bool(get_close_matches(first[0].upper(), known, cutoff=0.85))


def _starter(parts: list[str | Block], content: bytes, label: str) -> str:
    is_python = label.endswith(".py")
    tree = _parsed(text_of(content), label, "this") if is_python else None
    lines: list[str] = []
    for part in parts:
        if isinstance(part, str):
            lines.append(part)
        else:
            lines += [f"{part.indent}# Your code goes here."] * is_python
            lines += part.starter or (_placeholder(part, tree) if tree else [])
    text = "\n".join(lines)
    if is_python:
        _parsed(text, f"The starter of {label}", f'without a "{STARTER}" line, this')
    return text


def _placeholder(block: Block, tree: ast.Module) -> list[str]:
    """It raises in a function, so that no given line runs on as if the work were done."""
    in_function = any(
        node.lineno < block.line <= (node.end_lineno or 0)
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    )
    statement = "raise NotImplementedError" if in_function else "pass"
    return [block.indent + statement] if block.indent else [""]


def _parsed(source: str, label: str, subject: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError as error:
        raise UsageError(f"{label}:{error.lineno}: {subject} is not Python: {error.msg}.") from None
