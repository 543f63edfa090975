"""Building small courses, and grading on them."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from fairmark.course import Course
from fairmark.grading.grader import Grader
from fairmark.grading.options import Options
from fairmark.intake.submission import Submission
from fairmark.rubric.assignment import Assignment

ROOT = Path(__file__).parent.parent
TREES = ROOT / "tests" / "trees"  # a small course with the one assignment "trees"
RIGHT_TREE = (TREES / "reference" / "trees" / "tree.py").read_text()


def lacking(what):
    """Skip a test that this machine cannot run. CI must have everything."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def as_bytes(content):
    return content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode()


def write(folder, files):
    """Write {relative name: text or bytes}. Text is dedented."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def fairmark(*arguments, **options):
    """Run the command in a process of its own."""
    command = [sys.executable, "-m", "fairmark", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=900, **options)


def json_lines(finished):
    return [json.loads(line) for line in finished.stdout.splitlines()]


def grade_on(launcher, root, files, name=None, only=(), **options):
    """The Result of these files, from the real engine in this process."""
    course = Course(root)
    assignment = Assignment.load(course, name or next(iter(course.specs())))
    submission = Submission("student", {name: as_bytes(text) for name, text in files.items()})
    with Grader(assignment, launcher, Options(**options)) as grader:
        return grader.grade(submission, only=only).result


def scores(result):
    """Each check's score, or its status where it has none."""
    return {c.id: c.status if c.score is None else c.score for c in result.checks}


def check(result, check_id):
    return next(found for found in result.checks if found.id == check_id)


def student_view(result):
    """All that the student may read."""
    return "\n".join([*result.notes, *(c.feedback + c.practice_feedback for c in result.checks)])
