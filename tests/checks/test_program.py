import json
import re

import pytest
from support import ROOT, check, scores, student_view, write

from fairmark.checks.printed import contains, first_difference
from fairmark.course import Course
from fairmark.errors import UsageError
from fairmark.rubric.assignment import Assignment
from fairmark.ship.public_rubric import PublicRubric
from fairmark.values.compare import Tolerance

# The manual's example is the rubric under test.
EXAMPLE = re.search(r"```yaml\n(.*?)```", (ROOT / "docs" / "programs.md").read_text(), re.DOTALL)[1]
RIGHT = """
import argparse, sys

parser = argparse.ArgumentParser()
parser.add_argument("file", nargs="?")
parser.add_argument("--save")
options = parser.parse_args()
numbers = [float(word) for word in (open(options.file) if options.file else sys.stdin)]
if not numbers:
    print("There are no numbers.")
    sys.exit(1)
mean = sum(numbers) / len(numbers)
if __name__ == "__main__":
    print("Mean:", mean)
if options.save:
    saved = open(options.save, "w")
    saved.write(f"{mean}")
"""
COURSE = {
    "specs/a.yaml": EXAMPLE,
    "reference/a/mean.py": RIGHT,
    "hidden_data/a/unseen.txt": "7001\n7002\n",
}
FULL = {"prints": 3, "saves": 1, "refuses": 1}


@pytest.mark.parametrize(
    ("old", "new", "changed", "message"),
    [
        ('"Mean:", mean', 'f"\\n  MEAN : {mean:.3f}  "', {}, ""),
        ("sys.stdin", "open(0)", {}, ""),
        ('print("Mean:", mean)', "sys.stdout.buffer.write(b'Mean: %f' % mean)", {}, ""),
        ("/ len", "// len", {"prints": 0, "saves": 0}, "has 'Mean: 2.0' on line 1; expected"),
        ('"Mean:", mean', "", {"prints": 0}, "is empty; expected 'Mean: 2.33'"),
        ('"Mean:", mean', '"Mean:", mean, 7', {"prints": 0}, "more than expected on line 1"),
        ('"Mean:", mean', '"x" * 2_000_000', {"prints": 0}, "over the limit"),
        ("exit(1)", "exit()", {"refuses": 0}, "ended with status 0; expected 1"),
        ("no numbers", "none", {"refuses": 0}, "lacks 'no numbers'"),
        ("if options.save", "if False", {"saves": 0}, "did not write mean.txt"),
        ("if not numbers", "if False", {"refuses": 0}, "mean.py:11: mean = sum"),
        ("import argparse", "import argparse(", dict.fromkeys(FULL, 0), "mean.py, line 1"),
    ],
)
def test_a_script_is_judged_by_what_it_prints_and_writes(course, old, new, changed, message):
    result = course(COURSE)({"mean.py": RIGHT.replace(old, new), "mean.txt": "1.5"})
    assert scores(result) == FULL | changed
    assert message in student_view(result)
    assert "700" not in student_view(result)


def test_each_run_imports_helpers_afresh(course):
    work = RIGHT.replace("mean = sum", "import seen\nseen.all += numbers\nmean = sum")
    work = work.replace("sum(numbers)", "sum(seen.all)")
    assert scores(course(COURSE)({"mean.py": work, "seen.py": "all = []"})) == FULL


def test_a_script_is_imported_only_if_the_reference_has_a_guard(course):
    unguarded = RIGHT.replace('__name__ == "__main__"', "True")
    result = course(COURSE | {"reference/a/mean.py": unguarded})({"mean.py": unguarded})
    assert (scores(result), list(result.notes)) == (FULL, [])


def test_a_missing_script_is_named(course):
    result = course(COURSE)({"notes.txt": ""})
    assert "mean.py was not submitted" in check(result, "saves").feedback


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


def test_a_notebook_runs_as_a_script(course):
    assert scores(course(COURSE)({"mean.ipynb": notebook("%matplotlib inline", RIGHT)})) == FULL


def test_a_notebooks_broken_cells_cost_only_themselves(course):
    calls = "".join(f"  {f}: {{points: 1, same_as_reference: {f}(2)}}\n" for f in "fgh")
    grade = course(
        {
            "specs/a.yaml": f"title: A\nsubmit: [work.py]\ntotal: 3\nchecks:\n{calls}",
            "reference/a/work.py": "f = g = h = abs",
        }
    )
    cells = [
        "!pip install numpy\nfrom google.colab import drive",
        "%%time\ndef f(x):\n    display(x)\n    return x",
        "def g(x):\n    return (x",
        "note = '''never closed",
        "open('/content/data.csv')",
        "def h(x):\n    '''Its argument.'''\n    return x",
    ]
    assert scores(grade({"Work (1).ipynb": notebook(*cells)})) == {"f": 1, "g": 0, "h": 1}
    assert set(scores(grade({"work.ipynb": "{"})).values()) == {"pending"}


@pytest.mark.parametrize(
    ("got", "expected", "how", "same"),
    [
        ("a=0.50,b=1e3", "A = .5, b = 1000", "words", True),
        ("-1", "1", "words", False),
        ("1 2", "12", "words", False),
        ("x2", "x 2", "words", False),
        ("12345678901234567891", "12345678901234567890", "words", False),
        ("Enter k: error 0.25 (1-3)", "0.25 1 3", "numbers", True),
        ("1 2", "2 1", "numbers", False),
        ("a b \r\nc\n\n", "a b\nc", "exact", True),
        ("a  b", "a b", "exact", False),
    ],
)
def test_comparisons(got, expected, how, same):
    assert (not first_difference(got, expected, how, None)) == same


def test_a_phrase_is_found_only_whole():
    assert contains("so, DEPTH 10.001!", "depth 10", Tolerance(0.01))
    assert not contains("depth 100", "depth 10", None)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("mean.py few.txt", "men.py few.txt", 'Did you mean "mean.py"'),
        ("mean.py few.txt", "mean.py < few.txt", "no shell reads <"),
        ("unseen.path", "unsen.path", 'Did you mean "unseen.path"'),
    ],
)
def test_a_rubric_fault_is_named(course, old, new, message):
    with pytest.raises(UsageError, match=message):
        course(COURSE | {"specs/a.yaml": EXAMPLE.replace(old, new)})({"mean.py": RIGHT})


def test_a_silent_reference_is_our_fault(course):
    silent = RIGHT.replace('print("Mean:", mean)', "pass")
    result = course(COURSE | {"reference/a/mean.py": silent})({"mean.py": silent})
    assert check(result, "prints").status == "error"


def test_the_handout_has_the_public_runs_of_a_mixed_check(tmp_path):
    assignment = Assignment.load(Course(write(tmp_path, {"specs/a.yaml": EXAMPLE})), "a")
    public = PublicRubric(assignment)
    assert len(public.checks["prints"]["program"]) == 2 and public.in_part == {"prints"}
