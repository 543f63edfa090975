"""Fingerprints of everything that an attempt depends on. A stale attempt would be a wrong mark."""

import hashlib
import os
import re
import sys
from functools import cache
from pathlib import Path

import fairmark
from fairmark.checks.check import Check
from fairmark.course import read_folder
from fairmark.intake.submission import digest
from fairmark.rubric.assignment import Assignment


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


@cache
def of_software() -> str:
    """Python, our own source, and the name and version of everything installed."""
    installed = {
        name
        for folder in filter(os.path.isdir, sys.path)
        for name in os.listdir(folder)
        if name.endswith((".dist-info", ".egg-info"))
    }
    engine = Path(fairmark.__file__).parent
    sources = {str(path.relative_to(engine)): path.read_bytes() for path in engine.rglob("*.py")}
    return fingerprint(sys.version, sorted(installed), digest(sources))


def of_reference(assignment: Assignment, seed: int) -> str:
    """What the reference's replies depend on, besides the requests."""
    files = digest(assignment.reference), digest(assignment.provided)
    return fingerprint(of_software(), files, assignment.modules, assignment.rubric.limits, seed)


def _graders(assignment: Assignment) -> dict[str, bytes]:
    files = read_folder(assignment.graders_folder)
    return {name: content for name, content in files.items() if not name.startswith("samples/")}


def of_check(assignment: Assignment, check: Check, seed: int) -> str:
    """What a check's attempts depend on, besides the submission and its parameters."""
    rubric, settings = assignment.rubric, ascii(check.inputs())
    if ".py" in settings:  # it may run staff's Python, which can reach any data
        staff = digest(assignment.cached(_graders, assignment))
        entries, hidden = rubric.data, assignment.cached(_all_hidden, assignment)
    else:
        # Escapes go first, or a name after a line end or a tab would have n or t before it.
        words = set(re.findall(r"\w+", re.sub(r"\\(x..|.)", " ", repr(check.inputs()))))
        staff, entries = "", {name: entry for name, entry in rubric.data.items() if name in words}
        files = {str(entry.hidden) for entry in entries.values()} & assignment.hidden.keys()
        hidden = digest({name: assignment.hidden[name] for name in files})
    return fingerprint(
        assignment.cached(of_reference, assignment, seed),
        (type(check).__name__, settings, staff, entries, hidden),
        (rubric.submit, rubric.requires, rubric.rules, rubric.parameters, rubric.id_answer),
        (rubric.watched(), rubric.most_memory(), rubric.false_failure_share(check)),
    )


def _all_hidden(assignment: Assignment) -> str:
    return digest(assignment.hidden)
