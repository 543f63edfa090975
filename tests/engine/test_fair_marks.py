"""Ordinary situations in which an autograder is tempted to give the wrong mark."""

import json
import os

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
    cells = [{"cell_type": "code", "source": f"answer = {value}"} for value in (8, 31)]
    work = {"work.ipynb": json.dumps({"cells": cells})}
    practice, marked = (check(grade(work, runs=runs), "double") for runs in ("public", "all"))
    assert (practice.score, practice.feedback) == (marked.score, marked.feedback)
    assert marked.feedback.endswith("work.py:4: answer = 31")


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
