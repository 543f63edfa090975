"""Ordinary situations in which an autograder is tempted to give the wrong mark."""

import json
import os

import pytest
from support import check, fairmark, json_lines, scores, student_view, write

RIGHT = "def double(x):\n    return 2 * x\n"
DOUBLE = {
    "specs/a.yaml": """
        submit: [work.py]
        total: 1
        limits: {time: 0.3s}
        checks:
          double: {points: 1, same_as_reference: double(4)}
    """,
    "reference/a/work.py": RIGHT,
}


def grade_class(root, works, **options):
    write(root, DOUBLE | {f"class/{name}/work.py": code for name, code in works.items()})
    finished = fairmark("grade", root / "class", "--json", "--jobs", 1, **options)
    assert finished.returncode == 0, finished.stderr
    return {result["submission"]: result["score"] for result in json_lines(finished)}


def test_the_reference_is_never_graded_in_place_of_the_work(tmp_path):
    reference = tmp_path / "reference/a"
    works = {"blank": "def double(x):\n    pass\n", "empty": "", "right": RIGHT}
    on_the_path = {"cwd": reference, "env": os.environ | {"PYTHONPATH": str(reference)}}
    assert grade_class(tmp_path, works, **on_the_path) == {"blank": 0, "empty": 0, "right": 1}


def test_work_that_hangs_in_a_class_costs_nobody_else(tmp_path):
    works = {"a": RIGHT, "b": "def double(x):\n    while True: pass\n", "c": RIGHT}
    assert grade_class(tmp_path, works, cwd=tmp_path) == {"a": 1, "b": 0, "c": 1}


def test_what_timed_out_prints_nothing_into_the_next_check(course):
    grade = course(
        {
            "specs/a.yaml": """
                submit: [work.py]
                total: 2
                limits: {time: 0.3s}
                checks:
                  first: {points: 1, program: {command: work.py loud}}
                  second: {points: 1, program: {command: work.py quiet}}
            """,
            "reference/a/work.py": "import sys\nprint(sys.argv[1])",
        }
    )
    work = """
        import os, sys, time
        if sys.argv[1] == "loud":
            os.fork()
            for _ in range(1000):
                print("loud", flush=True)
                time.sleep(0.01)
        time.sleep(0.1)
        print(sys.argv[1])
    """
    assert scores(grade({"work.py": work})) == {"first": 0, "second": 1}


def test_a_grader_can_lower_a_workload_that_the_student_left_high(course):
    work = """
        EPOCHS = {}
        def train():
            weight = 0
            for _ in range(EPOCHS):
                weight += (3 - weight) / 2
            return weight
        print(train())
    """
    grader = """
        def test_train(student):
            student.EPOCHS = 60
            assert round(student.train(), 6) == 3
    """
    rubric = DOUBLE["specs/a.yaml"].replace("same_as_reference: double(4)", "pytest: test_a.py")
    files = {"specs/a.yaml": rubric, "graders/a/test_a.py": grader}
    grade = course(files | {"reference/a/work.py": work.format(60)})
    assert grade({"work.py": work.format(10**12)}).score == 1


def test_a_reused_variable_has_its_last_value_in_practice_and_in_marking(course):
    rubric = DOUBLE["specs/a.yaml"].replace("double(4)", "answer")
    grade = course({"specs/a.yaml": rubric, "reference/a/work.py": "answer = 8"})
    work = {"work.ipynb": notebook("answer = 8", "if 1: answer = 31")}
    practice, marked = (check(grade(work, runs=runs), "double") for runs in ("public", "all"))
    assert (practice.score, practice.feedback) == (marked.score, marked.feedback)
    assert marked.feedback.endswith("work.py:4: if 1: answer = 31")


def test_feedback_does_not_tell_which_hidden_row_was_right(course):
    labels = [0, 1] * 10
    grade = course(
        {
            "specs/a.yaml": """
                submit: [work.py]
                total: 2
                data:
                  unseen: {hidden: unseen.csv, label: y}
                checks:
                  accuracy:
                    points: 2
                    measure:
                      run: predict(unseen.X)
                      metric: accuracy
                      against: unseen.y
                      at_least: {0.9: 2, 0.6: 1}
            """,
            "hidden_data/a/unseen.csv": "x,y\n" + "".join(f"{y},{y}\n" for y in labels),
            "reference/a/work.py": "def predict(X): return X[:, 0]",
        }
    )
    one, other = (
        grade({"work.py": f"def predict(X): return {[first, *labels[1:14], *[0] * 6]}"})
        for first in (0, 1)
    )
    assert one.score == other.score == 1
    assert student_view(one) == student_view(other)


STARTER = "def double(x):\n    # Your code goes here.\n    raise NotImplementedError\n"
FENCED = "def double(x):\n    # BEGIN SOLUTION\n    return 2 * x\n    # END SOLUTION\n"


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


@pytest.mark.parametrize(
    ("others", "mark", "origin"),
    [
        ({"work.ipynb": notebook(RIGHT)}, 1, "work.ipynb"),
        ({"work_final.py": RIGHT}, 1, "work_final.py"),
        ({"work (1).py": RIGHT}, 1, "work (1).py"),
        ({"mine/work.py": RIGHT}, 1, "untouched starter"),
        ({"work_a.py": RIGHT, "work_b.py": RIGHT + "x = 1"}, "pending", "could each be"),
        ({"test_work.py": "def test_it(): pass"}, 0, ""),
    ],
)
def test_an_untouched_starter_gives_way_to_the_work(course, others, mark, origin):
    grade = course(DOUBLE | {"reference/a/work.py": FENCED})
    result = grade({"work.py": "# By Al\n" + STARTER.replace("\n", "\r\n"), **others})
    assert scores(result) == {"double": mark}
    assert origin in " ".join(result.notes) and bool(result.notes) == bool(origin)


@pytest.mark.parametrize(
    "cells",
    [
        [f"%%writefile work.py\n{RIGHT}", "from work import double"],
        ["%%writefile work.py\nTWO = 2", "%%writefile -a work.py\ndouble = lambda x: TWO * x"],
        [f"%%writefile /content/helper.py\n{RIGHT}", "from helper import double"],
    ],
)
def test_a_module_that_a_notebook_writes_is_read(course, cells):
    assert course(DOUBLE)({"work.ipynb": notebook(*cells)}).score == 1


def test_a_variable_does_not_take_the_place_of_a_function_that_is_asked_for(course):
    result = course(DOUBLE)({"work.py": f"{RIGHT}double = double(3)\n"})
    assert result.score == 1
    assert result.notes == (
        "work.py:3: a variable replaces the function double, which was put back.",
    )


def test_a_variable_that_is_asked_for_may_take_the_place_of_a_function(course):
    rubric = DOUBLE["specs/a.yaml"].replace("double(4)", "double")
    grade = course({"specs/a.yaml": rubric, "reference/a/work.py": "double = 6"})
    assert grade({"work.py": f"{RIGHT}double = double(3)\n"}).score == 1


@pytest.mark.parametrize("imports", ["", "import cmath as m", "from cmath import sqrt"])
def test_follow_through_does_not_depend_on_how_the_student_imports(course, imports):
    reference = """
        import math as m
        from math import sqrt
        def root(x: "int", least=m.e): return m.floor(sqrt(x))
        class Model:
            def root(self, x): return root(x)
        def double(x): return 4 * Model().root(x)
    """
    work = f"""
        {imports}
        def root(x): return 0
        class Model:
            def root(self, x): return 0
        def double(x): return 4 * Model().root(x)
    """
    rubric = DOUBLE["specs/a.yaml"].replace("(4)", "(4), with_reference: [root, Model.root]")
    grade = course({"specs/a.yaml": rubric, "reference/a/work.py": reference})
    assert grade({"work.py": work}).score == 1


def test_a_syntax_error_is_quoted_from_its_own_line(course):
    result = course(DOUBLE)({"work.py": 'def double(x):\n    "Twice."\n    return (2 * x\n'})
    assert check(result, "double").feedback.endswith("work.py:3: return (2 * x")


WORDS = "def words(text):\n    return text.split()\n"
COUNT = "def count(text):\n    return len(words(text))\n"
TWO_FILES = {
    "specs/a.yaml": """
        submit: [prepare.py, classify.py]
        total: 2
        checks:
          words: {points: 1, same_as_reference: words("a b")}
          count: {points: 1, same_as_reference: count("a b"), with_reference: words}
    """,
    "reference/a/prepare.py": WORDS,
    "reference/a/classify.py": f"from prepare import words\n{COUNT}",
}
WRONG_WORDS = WORDS.replace("text.split()", "[]")


def count_with(module):
    return f"from {module} import words\n{COUNT}"


@pytest.mark.parametrize(
    ("work", "marks"),
    [
        ({"prepare.py": WORDS, "classifier.py": count_with("prepare"), "plots.py": ""}, (1, 1)),
        ({"prepare.py": WORDS, "work.ipynb": notebook(count_with("prepare"))}, (1, 1)),
        ({"prep.py": WRONG_WORDS, "classify.py": count_with("prep")}, (0, 1)),
        ({"solution.py": WORDS + COUNT}, (1, 1)),
        ({"a/src/prepare.py": WORDS, "a/classify.py": count_with("src.prepare")}, (1, 1)),
        ({"a/src/prepare.py": WRONG_WORDS, "a/classify.py": count_with("src.prepare")}, (0, 1)),
        ({"prepare.py": WORDS, "plots.py": "def plot(): pass"}, (1, 0)),
        ({"link.html": "<a>"}, ("pending", "pending")),
        (
            {
                "work.ipynb": notebook(
                    f"%%writefile prepare.py\n{WORDS}",
                    f"%%writefile classify.py\n{count_with('prepare')}",
                )
            },
            (1, 1),
        ),
        (
            {
                "prepare.ipynb": notebook(WORDS),
                "classify.ipynb": notebook("%run prepare.ipynb", COUNT),
            },
            (1, 1),
        ),
    ],
)
def test_work_in_several_files_is_found_however_it_is_laid_out(course, work, marks):
    assert tuple(scores(course(TWO_FILES)(work)).values()) == marks


def test_follow_through_leaves_in_a_right_definition_that_the_work_relies_on(course):
    source = "def one(): return {}\ndef box(x): return {}\ndef double(x): return {}\n"
    rubric = DOUBLE["specs/a.yaml"].replace("(4)", "(4), with_reference: [one, box]")
    reference = source.format(1, "(x,)", "2 * one() * box(x)[0]")
    grade = course({"specs/a.yaml": rubric, "reference/a/work.py": reference})
    result = grade({"work.py": source.format(0, "[x]", "2 * one() * box(x).pop()")})
    assert result.score == 1
    assert "with a right one in place" in check(result, "double").feedback


@pytest.mark.parametrize(("labels", "mark"), [("[0, 0, 1]", 1), ("(0, 0, 1)", 1), ("[1, 2, 2]", 0)])
def test_a_condition_gets_the_students_values_in_the_references_type(course, labels, mark):
    rubric = """
        submit: [work.py]
        total: 1
        checks:
          a:
            points: 1
            satisfies:
              own: {found: labels}
              that: {Holds: np.sum(found == 0) >= np.sum(found == 2) + (found == 1).sum()}
    """
    reference = "import numpy\nlabels = numpy.array([0, 0, 1])"
    grade = course({"specs/a.yaml": rubric, "reference/a/work.py": reference})
    assert grade({"work.py": f"labels = {labels}"}).score == mark


def test_draws_that_never_vary_are_named(course):
    verb = "distribution: {draw: coin(), chances: {0: 1/2, 1: 1/2}}"
    rubric = DOUBLE["specs/a.yaml"].replace("same_as_reference: double(4)", verb)
    source = "import random\ndef coin(): return random{}.randrange(2)"
    grade = course({"specs/a.yaml": rubric, "reference/a/work.py": source.format("")})
    result = grade({"work.py": source.format(".Random(42)")})
    assert "Every draw was the same" in check(result, "double").feedback


@pytest.mark.parametrize("finished", ["work_final.py", "final/work.py"])
def test_a_person_chooses_between_a_barely_begun_starter_and_other_work(course, finished):
    longer = "def double(x):\n    once = x\n    twice = once + x\n    return twice\n"
    grade = course(DOUBLE | {"reference/a/work.py": FENCED})
    result = grade({"work.py": f"import os\n{STARTER}", finished: longer})
    assert scores(result) == {"double": "pending"}
    assert f"work.py and {finished} could each be" in " ".join(result.notes)


@pytest.mark.parametrize(
    "imports",
    [
        "from .given import two",
        "from src.given import two",
        "from project.src.helper import two",
        "from . import helper; two = helper.two",
        "from src import given; two = given.two",
        "import src.helper as h; two = h.two",
    ],
)
def test_work_that_is_laid_out_as_a_package_imports_its_neighbours(course, imports):
    grade = course(DOUBLE | {"handouts/a/given.py": "two = 2"})
    work = f"{imports}\ndef double(x): return two * x"
    result = grade({"project/src/work.py": work, "project/src/helper.py": "from .given import two"})
    assert (result.score, result.notes) == (1, ())


def test_a_check_may_name_what_the_student_no_longer_imports(course):
    grade = course(
        {
            "specs/a.yaml": DOUBLE["specs/a.yaml"].replace("double(4)", "double(FOUR)"),
            "handouts/a/given.py": "FOUR = 4",
            "reference/a/work.py": f"from given import FOUR\n{RIGHT}",
        }
    )
    result = grade({"work.py": RIGHT, "given.py": "FOUR = 5"})
    assert result.score == 1
    assert result.notes == ("Changes to given.py were not used: the provided copy replaces it.",)


@pytest.mark.parametrize(
    "box",
    [
        "class Box(collections.namedtuple('Box', 'size')): pass",
        "class Box:\n def __init__(s, n): s._size = n\n size = property(lambda s: s._size)",
        "class Box:\n def __init__(s, n): s.size, s.log = n, logging.getLogger()",
        "class Box:\n def __init__(s, n): s.size, s.ids, s.out = n, itertools.count(), sys.stdout",
    ],
)
def test_an_object_is_right_however_it_keeps_its_attributes(course, box):
    rubric = DOUBLE["specs/a.yaml"].replace("double(4)", "Box(4)")
    reference = "class Box:\n def __init__(self, n): self.size = n"
    grade = course({"specs/a.yaml": rubric, "reference/a/work.py": reference})
    head = "import collections, itertools, logging, sys\nlogging.basicConfig()\n"
    assert grade({"work.py": head + box}).score == 1
    assert grade({"work.py": f"{head}{box}\nMade = Box\ndef Box(n): return Made(5)"}).score == 0


def test_follow_through_reaches_a_methods_alias(course):
    source = """
        class Box:
            def times(self, x): return {} * x
            __mul__ = times
        def double(x): return Box() * x
    """
    rubric = DOUBLE["specs/a.yaml"].replace("(4)", "(4), with_reference: Box.times")
    grade = course({"specs/a.yaml": rubric, "reference/a/work.py": source.format(2)})
    assert grade({"work.py": source.format(3)}).score == 1
