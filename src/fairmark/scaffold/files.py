"""The files of a new assignment."""

import ast
import random
import re
from contextlib import closing, suppress
from pathlib import Path

from fairmark.course import STAFF_FOLDERS, Course
from fairmark.errors import UsageError
from fairmark.rubric import schema
from fairmark.sandbox import libraries
from fairmark.sandbox.launcher import CannotConfine, Launcher
from fairmark.sandbox.program import Plan, Program
from fairmark.sandbox.proof import prove_confinement
from fairmark.scaffold import example
from fairmark.scaffold.draft import POINTS, Draft, Drafter, is_asked_for, scalar
from fairmark.scaffold.fences import fenced
from fairmark.values.table import read_table
from fairmark.values.text import text_of

ROWS = 20
_RUBRIC = """\
# yaml-language-server: $schema={schema}
title: {title}
submit: [{file}]
requires: [{requires}]  # what students may import
total: {total}
limits: {{time: 10s, memory: 500MB}}  # for each check
data:
  # Random numbers, to replace with your own. Feedback comes from `file`, and marks from `hidden`.
  data: {{file: practice.csv, hidden: unseen.csv, label: label}}
checks:
"""


def start_assignment(
    course: Course, name: str, solution: Path | None
) -> tuple[list[str], list[str]]:
    """Gives the names of the files written, and what staff should know."""
    _check_name(course, name)
    file, text = _read(solution) if solution else (example.FILE_NAME, example.SOLUTION)
    public, hidden = _table(ones=13), _table(ones=random.SystemRandom().choice([3, 4, 5, 6, 8, 9]))
    drafts, notes = _drafts(file, text, public, hidden)
    files = {
        f"specs/{name}.yaml": _rubric(name, file, text, drafts),
        f"reference/{name}/{file}": fenced(text),
        f"handouts/{name}/brief.md": _brief(name, file, drafts),
        f"handouts/{name}/practice.csv": public,
        f"hidden_data/{name}/unseen.csv": hidden,
        f"specs/{schema.FILE_NAME}": schema.schema_text(),
    }
    if not solution:
        files[f"graders/{name}/samples/{example.SAMPLE_NAME}"] = example.SAMPLE
    (course.graders(name) / "samples").mkdir(parents=True)
    for relative, content in files.items():
        (course.root / relative).parent.mkdir(parents=True, exist_ok=True)
        (course.root / relative).write_text(content, "utf-8")
    return list(files), notes + [f"{draft.name}: {draft.note}." for draft in drafts if draft.note]


def _check_name(course: Course, name: str) -> None:
    if not re.fullmatch(r"\w[\w-]{0,99}", name):
        raise UsageError(f'"{name}" cannot name an assignment. Use letters, digits, - and _.')
    for folder in (*STAFF_FOLDERS, "handouts"):
        for path in (course.root / folder).glob("*"):
            if path.stem.casefold() == name.casefold():
                raise UsageError(f"{folder}/{path.name} exists already. Choose another name.")


def _read(solution: Path) -> tuple[str, str]:
    if solution.suffix != ".py" or not solution.stem.isidentifier():
        raise UsageError(f"{solution}: give a Python file that can be imported, like solution.py.")
    text = text_of(solution.read_bytes())
    try:
        body = ast.parse(text).body
    except (SyntaxError, ValueError) as error:
        line = getattr(error, "lineno", None) or 1
        raise UsageError(f"{solution}:{line}: this is not Python: {error.args[0]}.") from None
    if not any(
        isinstance(n, ast.FunctionDef | ast.ClassDef) and is_asked_for(n.name) for n in body
    ):
        raise UsageError(f"{solution} has no function or class to draft a check from.")
    return solution.name, text


def _table(ones: int) -> str:
    """Three features and two classes. It has no seed, with which a student could make it again."""
    rng = random.SystemRandom()
    labels = [int(row < ones) for row in range(ROWS)]
    rng.shuffle(labels)
    rows = [[*(f"{rng.uniform(-1, 1):.4f}" for _ in range(3)), str(label)] for label in labels]
    return "".join(",".join(row) + "\n" for row in [["x1", "x2", "x3", "label"], *rows])


def _drafts(file: str, text: str, public: str, hidden: str) -> tuple[list[Draft], list[str]]:
    source = text.encode()
    needed = libraries.imported([source, b"import numpy"])
    tables = [read_table(table.encode(), "data", True, "label") for table in (public, hidden)]

    def plan() -> Plan:
        launcher.preload(needed)
        confined = False  # it is staff's own code, which may run on any system
        with suppress(CannotConfine):
            prove_confinement(launcher, [])
            confined = True
        return Plan({file: source}, [file], [file], needed, 10, 500_000_000, confined)

    with Launcher() as launcher, closing(Program(launcher, plan)) as program:
        drafts = {draft.name: draft for draft in Drafter(program, *tables).drafts(ast.parse(text))}
        return list(drafts.values()), program.report.notes


def _rubric(name: str, file: str, text: str, drafts: list[Draft]) -> str:
    modules = {module.partition(".")[0] for module in libraries.imported([text.encode()])}
    requires = sorted("scikit-learn" if m == "sklearn" else m for m in modules | {"numpy"})
    rubric = _RUBRIC.format(
        schema=schema.FILE_NAME,
        title=scalar(name),
        file=file,
        requires=", ".join(requires),
        total=POINTS * len(drafts),
    )
    for draft in drafts:
        rubric += f"  {draft.name}:" + f"  # {draft.note}" * bool(draft.note) + "\n"
        rubric += "".join(f"    {line}\n" for line in (f"points: {POINTS}", *draft.lines))
    return rubric


def _brief(name: str, file: str, drafts: list[Draft]) -> str:
    tasks = "".join(f"- `{draft.name}`\n" for draft in drafts)
    return (
        f"# {name}\n\nComplete these in `{file}`, and submit that file.\n\n{tasks}\n"
        "Your feedback comes from public cases. Your marks come from hidden ones like them.\n"
    )
