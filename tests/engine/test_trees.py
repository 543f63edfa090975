"""The example rubric, with every verb that it shows."""

import shutil
import subprocess
import sys
from functools import partial

import pytest
from support import RIGHT_TREE, TREES, check, grade_on, scores, student_view, write

FULL = {"interface": 4, "entropy": 10, "depth": 6, "accuracy": 20, "discussion": "pending"}


@pytest.fixture
def grade(launcher):
    return lambda source, **options: grade_on(launcher, TREES, {"tree.py": source}, **options)


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(TREES, tmp_path / "trees")


def edited(old, new):
    assert RIGHT_TREE.count(old) == 1
    return RIGHT_TREE.replace(old, new)


def test_right_work_earns_every_automatic_mark(grade):
    result = grade(RIGHT_TREE)
    assert scores(result) == FULL
    assert (result.score, result.max_score, result.pending, result.flags) == (40, 50, 10, ())


def test_a_wrong_value_is_explained_with_the_call_and_the_line(grade):
    result = grade(edited("np.log2", "np.log"))
    assert scores(result) == FULL | {"entropy": 0}
    feedback = check(result, "entropy").feedback.splitlines()
    assert feedback[:3] == [
        "entropy([0, 0, 1, 1]) returned 0.693147; expected 1.0 (within 1e-06).",
        "It looks like a logarithm to base e, where base 2 is wanted.",
        "tree.py:4: def entropy(labels):",
    ]
    assert feedback[-1] == "Hint: Use logarithms to base 2."
    assert "unseen" not in student_view(result)
    assert "entropy(unseen.X[:, 0].round()) returned" in check(result, "entropy").staff_feedback


def test_cases_share_points_exactly(grade):
    result = grade(
        edited("    shares =", "    assert len(labels) != 4\n    shares ="), only=["entropy"]
    )
    assert result.score * 3 == 20
    assert result.as_json()["score"] == 6.67


def test_a_failed_assertion_gives_title_inputs_call_and_message(grade):
    feedback = check(grade(edited("self.max_depth - 1", "0")), "depth").feedback
    assert feedback.splitlines()[:4] == [
        "max_depth limits the number of leaves. With depth=2:",
        "DecisionTree.leaf_count() returned 2.",
        "The root is at depth 0.",
        "assert 2 == (2 ** 2)",
    ]


def test_an_exception_gives_the_students_own_line_and_no_traceback(grade):
    feedback = check(grade(edited("/ len(labels)", "/ size(labels)")), "entropy").feedback
    assert "entropy([0, 0, 1, 1]) raised NameError: name 'size' is not defined." in feedback
    assert "tree.py:6: shares = " in feedback
    assert "fairmark" not in feedback


@pytest.mark.parametrize(
    "header, points",
    [("(labels, base=2)", 4), ("(labels, *more)", 4), ("(labels, base)", 2), ("(y, labels=0)", 2)],
)
def test_signatures_may_only_add_what_is_optional(grade, header, points):
    source = edited("def entropy(labels)", f"def entropy{header}")
    assert grade(source, only=["interface"]).score == points


def test_an_empty_or_missing_file_earns_nothing_and_says_why(launcher, grade):
    assert scores(grade("")) == dict.fromkeys(FULL, 0) | {"discussion": "pending"}
    missing = grade_on(launcher, TREES, {"notes.txt": "sorry"})
    assert missing.score == 0
    assert "tree.py was not submitted." in check(missing, "entropy").feedback


def test_public_runs_leave_hidden_marks_open_and_say_so(grade):
    result = grade(RIGHT_TREE, runs="public")
    assert scores(result) == FULL | {"entropy": "pending", "accuracy": "pending"}
    assert "Only the public checks were run" in result.notes[0]


LIBRARY_TREE = """
class DecisionTree(DecisionTree):
    def fit(self, X, y):
        self.model = make(max_depth=self.max_depth, criterion="entropy").fit(X, y)
    def predict(self, X):
        return self.model.predict(X)
    def leaf_count(self):
        return self.model.get_n_leaves()
"""


@pytest.mark.parametrize(
    "alias",
    [
        "from sklearn.tree import DecisionTreeClassifier as make",
        "import sklearn.tree._classes as c\nclass make(c.DecisionTreeClassifier): pass",
        "import importlib\nmake = getattr(importlib.import_module('skl' 'earn.tree'), "
        "'DecisionTree' + 'Classifier')",
    ],
)
def test_a_cap_follows_use_under_any_alias(grade, alias):
    result = grade(RIGHT_TREE + alias + LIBRARY_TREE)
    assert scores(result) == FULL | {"accuracy": 12}
    assert "Build the tree yourself for full marks." in check(result, "accuracy").feedback
    assert "tree.py:" in result.flags[0]


@pytest.mark.parametrize(
    "use",
    [
        "",
        "print(Library().fit([[0], [1]], [0, 1]).score([[0]], [0]))",
        "fit = DecisionTree.fit\ndef compared(self, X, y):\n    theirs = Library().fit(X, y)\n"
        "    print(f'{theirs.score(X, y):.2f}')\n    return fit(self, X, y)\n"
        "DecisionTree.fit = compared",
    ],
)
def test_no_cap_applies_where_the_work_stands_without_the_library(grade, use):
    result = grade(f"{RIGHT_TREE}from sklearn.tree import DecisionTreeClassifier as Library\n{use}")
    assert (scores(result), result.flags) == (FULL, ())


@pytest.mark.parametrize(
    "lost, spoilt",
    [
        ("hidden_data/trees/unseen.csv", {"entropy", "accuracy"}),
        ("handouts/trees/train.csv", {"entropy", "accuracy"}),
        ("graders/trees/test_tree.py", {"depth"}),
        ("reference/trees/tree.py", {"entropy"}),
    ],
)
def test_a_missing_staff_file_is_our_error(launcher, copy, lost, spoilt):
    (copy / lost).unlink()
    result = grade_on(launcher, copy, {"tree.py": RIGHT_TREE})
    assert scores(result) == FULL | dict.fromkeys(spoilt, "error")
    assert lost.split("/")[0] not in student_view(result)


def test_a_missing_library_is_our_error(launcher, copy):
    spec = copy / "specs/trees.yaml"
    spec.write_text(spec.read_text().replace("[numpy,", "[no-such-library, numpy,"))
    result = grade_on(launcher, copy, {"tree.py": RIGHT_TREE})
    assert scores(result) == dict.fromkeys(FULL, "error") | {"discussion": "pending"}
    assert "no-such-library" in check(result, "depth").staff_feedback


def test_pytest_runs_the_graders_and_the_rubrics_checks(tmp_path):
    work = write(tmp_path, {"tree.py": edited("self.max_depth - 1", "0")})
    command = [sys.executable, "-B", "-m", "pytest", "-p", "no:cacheprovider", "graders/trees"]
    run = partial(subprocess.run, cwd=TREES, capture_output=True, text=True)
    output = run([*command, "--submission", work]).stdout
    assert "3 failed, 6 passed, 1 skipped" in output
    assert "The root is at depth 0." in output
