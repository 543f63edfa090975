"""`new` starts assignments that grade and verify, and the schema describes real rubrics."""

import json
import re

import jsonschema
import pytest
from support import ROOT, fairmark, grade_on, scores, write

from fairmark.course import Course
from fairmark.errors import UsageError
from fairmark.rubric.assignment import Assignment
from fairmark.rubric.document import read_document
from fairmark.rubric.schema import rubric_schema
from fairmark.rubric.starter import starter_files
from fairmark.scaffold.files import start_assignment
from fairmark.verify.report import findings

SOLUTION = '''
import numpy as np

def relu(x):
    # Clip from below.
    return np.maximum(x, 0)

def layer(X, w):
    """One layer.

    >>> layer(np.eye(2), np.array([1, -1]))
    """
    return relu(X @ w)

def fibonacci(n): return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

def _words(text):
    return text.split()

def count(text):
    return len(_words(text))

def noise(n):
    return np.random.rand(n)

class Centre:
    def fit(self, X):
        self.mean = X.mean(axis=0)
    def transform(self, X):
        return X - self.mean

if __name__ == "__main__":
    print(fibonacci(10), count("a: b # c"))
'''


def faults(launcher, assignment):
    return [f for _, found in findings(assignment, launcher) for f in found if f.level == "fault"]


def test_a_new_assignment_verifies_and_is_never_overwritten(tmp_path, launcher):
    assert fairmark("new", "first", cwd=tmp_path).returncode == 0
    assert not faults(launcher, Assignment.load(Course(tmp_path), "first"))
    assert json.loads((tmp_path / "specs/rubric.schema.json").read_text()) == rubric_schema()
    again = fairmark("new", "First", cwd=tmp_path / "specs")
    assert again.returncode == 2 and "specs/first.yaml exists" in again.stderr


def test_a_draft_from_a_solution(tmp_path, launcher):
    write(tmp_path, {"net.py": SOLUTION.replace("\n", "\r\n").encode("utf-8-sig")})
    _, notes = start_assignment(Course(tmp_path), "net", tmp_path / "net.py")
    assignment = Assignment.load(Course(tmp_path), "net")
    checks = assignment.rubric.checks
    assert list(checks) == ["relu", "layer", "fibonacci", "count", "noise", "Centre"]
    assert checks["layer"].same_as_reference[0] == "layer(np.eye(2), np.array([1, -1]))"
    assert checks["count"].same_as_reference == ["count('a: b # c')"]
    assert checks["noise"].defines == ["noise(n)"] and "random" in notes[0]
    assert not faults(launcher, assignment)

    starter = starter_files(assignment)["net.py"].decode()
    assert "One layer." in starter and "def fibonacci(n)" in starter
    assert not re.search("Clip|maximum|n - 1|split|axis", starter)
    wrong = grade_on(launcher, tmp_path, {"net.py": SOLUTION.replace("maximum", "minimum")})
    assert [name for name, score in scores(wrong).items() if score < 10] == ["relu"]


@pytest.mark.parametrize(
    ("name", "file", "text", "message"),
    [
        ("../up", "a.py", "def f(): pass", "cannot name an assignment"),
        ("a", "a.py", "x = 1\ndef f(:", "a.py:2: this is not Python"),
        ("a", "a.py", "x = 1", "no function or class"),
        ("a", "my work.py", "def f(): pass", "can be imported"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, name, file, text, message):
    write(tmp_path, {file: text})
    with pytest.raises(UsageError, match=message):
        start_assignment(Course(tmp_path), name, tmp_path / file)
    assert [path.name for path in tmp_path.iterdir()] == [file]


def test_the_schema_accepts_every_rubric_and_refuses_wrong_keys():
    jsonschema.Draft202012Validator.check_schema(rubric_schema())
    validator = jsonschema.Draft202012Validator(rubric_schema())
    for spec in [*(ROOT / "specs").glob("*.yaml"), ROOT / "tests/trees/specs/trees.yaml"]:
        rubric = read_document(spec, spec.name).value
        validator.validate(rubric)
        first = next(iter(rubric["checks"].values()))
        for checks in ({"a": first | {"withn": 1}}, {"a": {"points": 1}}):
            assert not validator.is_valid(rubric | {"checks": checks})


def keys_and_help():
    schema = rubric_schema()
    for part in (schema, *schema["$defs"].values()):
        yield from ((key, p.get("description")) for key, p in part.get("properties", {}).items())


def test_every_key_has_hover_help():
    assert not [key for key, text in keys_and_help() if not text]


def test_the_docs_name_every_key():
    pages = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    named = set(re.findall(r"[`.](\w+)[`:.]", pages)) | set(re.findall(r"(\w+):", pages))
    assert not {key for key, _ in keys_and_help()} - named
