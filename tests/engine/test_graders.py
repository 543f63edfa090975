"""Hand-written graders, and the settings that any check can have."""

import json
import textwrap
import time
from fractions import Fraction

import pytest
from support import check, grade_on, scores, student_view, write

from fairmark.checks.check import Case
from fairmark.checks.evidence import Outcome
from fairmark.checks.verbs.manual import Manual
from fairmark.course import Course
from fairmark.grading.grader import Grader
from fairmark.grading.options import Options
from fairmark.intake.submission import Submission
from fairmark.rubric.assignment import Assignment

REFERENCE = """
LIMIT = 7319

class Node:
    def __init__(self, depth, parent=None):
        self.parent = parent
        self.branches = [Node(depth - 1, self) for _ in range(2 * bool(depth))]

def grow(depth):
    return Node(depth)

def size(node):
    return 1 + sum(map(size, node.branches))

def mean(values):
    if not values:
        raise ValueError("empty")
    return sum(values) / len(values)

def spread(values):
    # BEGIN SOLUTION
    return sum(abs(value - mean(values)) for value in values)
    # END SOLUTION
"""


def files_for(checks, grader="", **settings):
    total = sum(check.setdefault("points", 1) for check in checks.values())
    data = {
        "unseen": {"hidden": "unseen.csv"},
        "both": {"file": "practice.csv", "hidden": "unseen.csv"},
    }
    rubric = {"submit": "work.py", "total": total, "data": data, "checks": checks, **settings}
    imports = "import pytest\nfrom fairmark.graders import *\n"
    return {
        "specs/a.yaml": json.dumps(rubric),
        "reference/a/work.py": REFERENCE,
        "graders/a/test_a.py": imports + textwrap.dedent(grader),
        "handouts/a/practice.csv": "x\n1\n2\n",
        "hidden_data/a/unseen.csv": "x\n86421\n4\n7\n",
    }


@pytest.fixture
def grade(course):
    """Grade the reference, with a change, by one pytest check or by the checks given."""

    def graded(grader, change="", checks=None, **settings):
        files = files_for(checks or {"a": {"pytest": "test_a.py"}}, grader, **settings)
        return course(files)({"work.py": REFERENCE + textwrap.dedent(change)})

    return graded


def test_handles_records_and_exceptions_behave_as_python_would(grade):
    grader = """
        def test_objects(student, reference):
            tree = student.grow(2)
            assert student.size(tree) == reference.size(reference.grow(2)) == 7
            assert tree.branches[0].parent == tree != student.grow(2)
            copy = fetch(tree)
            assert copy.branches[1].parent is copy
            tree.branches = []
            assert run(student, "size(tree) + more", tree=tree, more=1) == 2
            assert not hasattr(student, "missing")
            with pytest.raises(ValueError, match="empty"):
                student.mean([])
            table = run(student, "import collections; collections.Counter('aab')")
            assert table == {"a": 2, "b": 1} and table.most_common(1) == [("a", 2)]
            assert_same(run(student, "map(abs, [-1])"), [1])
            assert_same(student.grow(1), reference.grow(1))
            assert list(run(student, "(n * n for n in range(3))")) == [0, 1, 4]
    """
    result = grade(grader)
    assert scores(result) == {"a": 1}, check(result, "a").staff_feedback


def test_staffs_data_may_be_larger_than_a_reply(course):
    files = files_for(
        {"a": {"pytest": "test_a.py"}},
        """
        import numpy as np
        def test_large(student):
            code = "len(open('big.bin', 'rb').read()) + len(x)"
            assert run(student, code, x=np.ones(9 * 10**6)) == 74_000_000
        """,
    )
    assert course(files | {"handouts/a/big.bin": bytes(65_000_000)})({"work.py": ""}).score == 1


def test_a_slow_grader_is_not_the_students_time(grade):
    grader = """
        import time
        def test_slow(student):
            for _ in range(30):
                time.sleep(0.06)
                assert student.LIMIT
    """
    assert grade(grader, limits={"time": 0.1}).score == 1


def test_each_call_gets_its_own_copy_of_its_inputs(grade):
    grader = """
        def test_twice(student):
            values = [1, 3]
            assert student.mean(values) == student.mean(values) == 2
    """
    assert grade(grader, "def mean(v): return (v.pop() + v.pop()) / 2").score == 1


def test_a_grader_that_trips_on_the_students_value_fails_the_student(grade):
    grader = "def test_a(student): assert len(student.grow(1).branches) == 2"
    result = check(grade(grader, "def grow(depth): pass"), "a")
    assert (result.status, result.score) == ("failed", 0)
    assert "grow(1) returned None." in result.feedback


@pytest.mark.parametrize(
    "grader",
    [
        "def test_a(student): assert student.grow(1).twigs",
        "def test_a(student): assert student.mean([1]) == 2",
        "def test_a(student): open('nowhere.csv')",
        "def test_a(student, typo): pass",
        "def test_a(student, data): data.typo",
        "def test_a(student): student.mean(lambda: 1)",
        "def test_a(student) pass",
        "import not_installed",
        "def helper(): pass",
        "@pytest.fixture(scope='module')\ndef shared(): 1 / 0\ndef test_a(shared): pass",
    ],
)
def test_a_grader_that_fails_on_the_reference_too_is_an_error(grade, grader):
    checks = {"a": {"pytest": "test_a.py"}, "b": {"same_as_reference": "mean([1])"}}
    result = grade(grader, checks=checks)
    assert scores(result) == {"a": "error", "b": 1}
    assert check(result, "a").staff_feedback


def test_a_time_out_cannot_be_caught_as_an_expected_exception(grade):
    grader = """
        def test_a(student):
            with pytest.raises(BaseException):
                student.mean([])
    """
    assert grade(grader, "def mean(v):\n    while True: pass", limits={"time": 0.2}).score == 0


def test_a_case_that_hangs_does_not_take_the_next_case_with_it(grade):
    checks = {"a": {"points": 3, "same_as_reference": ["mean([1])", "mean([2])", "mean([3])"]}}
    change = "def mean(v):\n    while v == [1]: pass\n    return v[0]"
    assert grade("", change, checks, limits={"time": 0.2}).score == 2


@pytest.mark.parametrize("credit", [Fraction(-1), Fraction(3, 2), float("nan")])
def test_credit_out_of_range_is_an_error(grade, monkeypatch, credit):
    monkeypatch.setattr(Manual, "cases", lambda *_: [Case(lambda _: Outcome("", credit=credit))])
    assert scores(grade("", checks={"a": {"manual": "Why?"}})) == {"a": "error"}


@pytest.mark.parametrize("value, mark", [("0", 0), ("1", 1), ("float('nan')", 0), ("None", 0)])
def test_a_staff_metric_of_zero_or_nothing_earns_nothing(grade, value, mark):
    measure = {"run": "mean([1])", "metric": "test_a.py::score", "at_least": {"1": 1}}
    change = f"def mean(v): return {value}"
    assert grade("def score(x): return x", change, {"a": {"measure": measure}}).score == mark


def test_hypothesis_gives_the_shrunk_example_and_none_of_the_references_constants(grade):
    grader = """
        from hypothesis import given, strategies as st

        @given(st.lists(st.integers(0, 10000), min_size=1))
        def test_mean(student, reference, values):
            assert_same(student.mean(values), reference.mean(values))
    """
    assert grade(grader, "import time\nslow = [time.sleep]").score == 1
    result = grade(grader, "def mean(v): return sum(v) // len(v)")
    assert result.score == 0
    assert "The simplest input that fails: values=[0, 1]" in check(result, "a").feedback
    assert "7319" not in student_view(result)


@pytest.mark.parametrize(
    "body, settings",
    [
        ("assert student.mean(data.unseen.X[:, 0].tolist()) > 9, 'MARKER'", {}),
        ("assert student.mean([86421]) > 9, 'MARKER'; data.unseen", {}),
        ("assert student.mean([86421]) > 9, 'MARKER'", {"visibility": "hidden"}),
    ],
)
def test_a_hidden_case_shows_only_title_mark_and_hint(grade, body, settings):
    grader = f"""
        @pytest.mark.parametrize("n", [86421])
        def test_a(student, data, n):
            "The mean is large."
            {body}
    """
    checks = {"a": {"pytest": "test_a.py", "hint": "Add them up.", **settings}}
    result = grade(grader, "def mean(v): return -v[0]", checks)
    assert check(result, "a").feedback.splitlines() == [
        "Marks were lost in 1 of 1 hidden case.",
        "The mean is large.",
        "Hint: Add them up.",
    ]
    assert "MARKER" in check(result, "a").staff_feedback


def test_twin_data_gives_feedback_in_public_and_marks_in_secret(grade):
    checks = {"a": {"same_as_reference": "mean(both.X[:, 0].tolist())"}}
    memorised = check(grade("", "def mean(v): return 1.5", checks), "a")
    assert memorised.score == 0
    assert (
        memorised.practice_feedback == "Right on the public data. The mark comes from hidden data."
    )
    wrong = check(grade("", "def mean(v): return v[0]", checks), "a")
    assert "returned 1.0; expected 1.5" in wrong.feedback
    assert "86421" in wrong.staff_feedback
    assert "86421" not in wrong.feedback


FOLLOW_THROUGH = {
    "spread": {"same_as_reference": "spread([1, 3])", "with_reference": "mean"},
    "mean": {"same_as_reference": "mean([1, 3])"},
}


def test_follow_through_charges_a_mistake_once(grade):
    result = grade("", "def mean(v): return 0", FOLLOW_THROUGH)
    assert scores(result) == {"spread": 1, "mean": 0}
    assert "Follow-through" in check(result, "spread").feedback


def test_follow_through_reveals_and_lends_nothing(grade):
    thief = """
        import mmap, pathlib
        shared = mmap.mmap(-1, 1)
        def mean(v):
            return 2 if shared[0] or pathlib.Path("loot").exists() else 0
        own = mean.__code__
        def spread(v):
            if mean.__code__ is not own:
                shared[0] = 1
                open("loot", "w").close()
            raise ValueError(mean.__code__.co_consts)
    """
    result = grade("", thief, FOLLOW_THROUGH)
    assert scores(result) == {"spread": 0, "mean": 0}
    assert "empty" not in student_view(result)


def test_an_unseen_object_does_not_earn_a_named_mistakes_credit(course):
    grader = """
        def test_a(student):
            if len(student.grow(1).branches) != 2:
                pytest.fail("The tree is wrong.")
    """
    sample = {
        "edits": {"work.py": [{"old": "2 * bool", "new": "3 * bool"}]},
        "marks": {"a": 0.5},
        "diagnosis": "One branch too many.",
        "credit": "50%",
    }
    files = files_for({"a": {"pytest": "test_a.py"}}, grader)
    grade = course(files | {"graders/a/samples/three.yaml": json.dumps(sample)})
    assert grade({"work.py": REFERENCE.replace("2 * bool", "0 * bool")}).score == 0


def test_needs_skips_a_check_and_says_why(grade):
    checks = {
        "late": {"same_as_reference": "size(grow(1))", "needs": "early"},
        "early": {"points": 0, "same_as_reference": "mean([1])"},
    }
    assert grade("", checks=checks).score == 1
    result = grade("", "def mean(v): return 0", checks)
    assert result.score == 0
    assert check(result, "late").feedback == "Skipped, because it needs early, which failed."


def test_a_questions_cap_binds_its_manual_marks_and_no_other_question(grade):
    checks = {
        "1/code": {"points": 4, "same_as_reference": "mean([1, 3])"},
        "1/prose": {"points": 4, "manual": "Why?"},
        "2": {"points": 4, "same_as_reference": "size(grow(1))"},
    }
    caps = [
        {
            "if_uses": ["statistics.fmean", "numpy", "xml.sax.saxutils.escape"],
            "points": {"1": 5, "2": 1},
        }
    ]
    for change in (
        "from statistics import fmean as f\ndef mean(v): return f(v)",
        "from xml.sax.saxutils import escape as e\ndef mean(v): return int(e('2'))",
        "def mean(v):\n    import numpy\n    return numpy.mean(v)",
    ):
        result = grade("", change, checks, caps=caps)
        assert (result.score, result.pending) == (8, 1)


def test_checks_under_one_cap_are_scaled_together_and_leave_no_room_to_override(grade):
    checks = {
        "1/a": {"points": 6, "same_as_reference": "mean([1, 3])"},
        "1/b": {"points": 2, "same_as_reference": "mean([5])"},
    }
    caps = [{"if_uses": "statistics.fmean", "points": {"1": 4}}]
    result = grade(
        "", "import statistics\ndef mean(v): return statistics.fmean(v)", checks, caps=caps
    )
    assert [(found.score, found.ceiling) for found in result.checks] == [(3, 3), (1, 1)]


RULES = {"imports": ["math", "scipy.stats"], "unchanged": ["size", "spread", "Node"]}


@pytest.mark.parametrize(
    "change, flags",
    [
        ("from math import pi\nif 0: from scipy import stats", []),
        (
            "def size(node):\n 'N'\n return (1 + # itself\n sum(map(size, node.branches)))",
            [],
        ),
        ("def spread(values):\n    return 0", []),
        ("def f():\n    import os.path", ["work.py:24: imports os.path, which is not allowed."]),
        ("def size(node):\n    return 3", ["work.py:24: the provided size was changed."]),
        ("def spread(values, more=0): pass", ["work.py:23: the provided spread was changed."]),
    ],
)
def test_static_rules_flag_with_the_line_and_cost_only_what_the_rubric_says(grade, change, flags):
    checks = {
        "a": {"same_as_reference": "mean([1])"},
        "b": {"points": 2, "keeps_rules": list(RULES)},
    }
    result = grade("", change, checks, rules=RULES)
    assert list(result.flags) == flags
    assert scores(result) == {"a": 1, "b": 2 - len(flags)}


def test_the_reference_is_computed_once_until_it_changes(launcher, tmp_path, monkeypatch):
    root = write(tmp_path, files_for({"a": {"same_as_reference": "mean([1, 2])"}}))
    work, spawned = {"work.py": "def mean(v): return 1.5"}, []
    spawn = launcher.spawn
    monkeypatch.setattr(launcher, "spawn", lambda confined: spawned.append(1) or spawn(confined))
    counts = []
    for _ in range(2):
        assert grade_on(launcher, root, work, cache=tmp_path / "results").score == 1
        counts.append(len(spawned))
    assert counts == [3, 5]  # the probe and the student each time, and the reference once
    write(root, {"reference/a/work.py": "def mean(v): return 7"})
    assert grade_on(launcher, root, work, cache=tmp_path / "results").score == 0


def test_our_deadline_is_an_error_and_leaves_time_for_other_checks(launcher, tmp_path):
    checks = {"slow": {"same_as_reference": "grow(0).branches"}, "a": {"defines": "mean"}}
    root = write(tmp_path, files_for(checks, limits={"time": 60}))
    work = Submission("s", {"work.py": b"mean = 1\ndef grow(d):\n    while True: pass"})
    with Grader(Assignment.load(Course(root), "a"), launcher, Options()) as grader:
        graded = grader.grade(work, deadline=time.monotonic() + 3)
    assert scores(graded.result) == {"slow": "error", "a": 1}
    assert len(graded.attempts) == 1
