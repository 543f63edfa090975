"""Named mistakes from samples, and the generic ones."""

import math
import random

import numpy as np
import pandas as pd
import pytest
from support import check, student_view

from fairmark.values.compare import ROUNDING, Tolerance
from fairmark.values.likeness import are_alike, likeness
from fairmark.values.slips import slip

DIAGNOSIS = "This is the lower tail."
SAMPLE = "graders/a/samples/lower.yaml"
FILES = {
    "specs/a.yaml": """
        submit: [work.py]
        total: 10
        data: {unseen: {hidden: unseen.csv}}
        checks:
          tail:
            points: 4
            same_as_reference: ["tail(1)", "tail(unseen.X[0, 0])"]
            within: 1e-3
          secret: {points: 2, same_as_reference: "tail(2)", visibility: hidden}
          literal: {points: 4, pytest: test_a.py}
        """,
    "reference/a/work.py": "import math\ndef tail(x):\n    return math.exp(-x)\n",
    "hidden_data/a/unseen.csv": "x\n0.3\n",
    "graders/a/test_a.py": "def test_it(student):\n    assert abs(student.tail(3) - 0.05) < 0.01\n",
    SAMPLE: f"""
        edits: {{work.py: [{{old: math.exp, new: 1 - math.exp}}]}}
        marks: {{tail: 1, literal: 1}}
        diagnosis: {DIAGNOSIS}
        credit: 25%
        """,
}


def work(expression):
    return {"work.py": f"import math\ntail = lambda x: {expression}"}


def test_the_same_values_from_other_code_get_the_diagnosis_and_credit(course):
    result = course(FILES)(work("-math.expm1(-x)"))
    assert [c.score for c in result.checks] == [1, 0, 1]
    assert [c.feedback.count(DIAGNOSIS) for c in result.checks] == [1, 0, 1]


def test_a_named_mistake_replaces_the_generic_guess(course):
    named = check(course(FILES)(work("-math.expm1(-x)")), "tail")
    unnamed = check(course(FILES)(work("-math.exp(-x)")), "tail")
    assert "complement" not in named.feedback + named.staff_feedback
    assert "wrong sign" in unnamed.feedback


def test_values_match_within_the_checks_tolerance(course):
    assert check(course(FILES)(work("round(1 - math.exp(-x), 3)")), "tail").score == 1


@pytest.mark.parametrize("expression", ["x + 5", "1 / 0", "None", "1 - math.exp(-1)"])
def test_other_wrong_values_get_no_credit(course, expression):
    result = course(FILES)(work(expression))
    assert result.score == 0
    assert DIAGNOSIS not in check(result, "literal").feedback


def test_a_generic_diagnosis_of_a_hidden_case_is_for_staff_alone(course):
    result = course(FILES | {SAMPLE: ""})(work("1 - math.exp(-x)"))
    assert "complement" in check(result, "tail").feedback
    assert "complement" in check(result, "secret").staff_feedback
    assert "complement" not in check(result, "secret").feedback
    assert "0.135" not in student_view(result) and "0.74" not in student_view(result)


def test_a_broken_sample_stops_only_the_marks_that_may_depend_on_it(course):
    broken = FILES[SAMPLE].replace("old: math.exp", "old: gone")
    assert course(FILES | {SAMPLE: broken})(work("math.exp(-x)")).score == 10
    assert check(course(FILES | {SAMPLE: broken})(work("5")), "tail").status == "error"
    unpaid = broken.replace("credit: 25%", "")
    assert check(course(FILES | {SAMPLE: unpaid})(work("5")), "tail").status == "failed"


@pytest.mark.parametrize(
    ("got", "expected", "words"),
    [
        (98, 99, "off by one: too low"),
        ([2, 3, 7], [1, 2, 6], "off by one: too high"),
        (-0.3, 0.3, "sign"),
        (0.75, 0.25, "complement"),
        (85.0, 0.85, "a percentage, where"),
        (math.log(2), 1.0, "base e, where base 2"),
        ({"a": 1.5, "b": 3}, {"b": 6, "a": 3}, "0.5 times"),
        (np.array([7.0, 14, 28]), [1, 2, 4], "7 times"),
        ([[1, 2, 3], [4, 5, 6]], np.array([[1, 4], [2, 5], [3, 6]]), "transpose"),
    ],
)
def test_generic_slips(got, expected, words):
    assert words in slip(got, expected, ROUNDING)


@pytest.mark.parametrize(
    ("got", "expected"),
    [
        (7.3, 2),
        (0, 1),
        ([1, 5], [2, 4]),
        (math.nan, 1),
        ("1", 2),
        ([[1], [1, 2]], [1]),
        (10**999, 1),
    ],
)
def test_other_differences_get_no_story(got, expected):
    assert slip(got, expected, ROUNDING) == ""


def test_a_likeness_ignores_types_and_notices_any_one_change():
    rng, close = random.Random(0), Tolerance(1e-9)
    for _ in range(50):
        values = [rng.random() for _ in range(rng.choice([1, 5, 200]))]
        for same in (tuple(values), np.array(values), pd.Series(values)):
            assert are_alike(likeness(values), likeness(same), close)
        changed = list(values)
        changed[rng.randrange(len(values))] += 0.01
        assert not are_alike(likeness(values), likeness(changed), close)


def test_a_value_too_large_to_remember_matches_nothing():
    assert likeness(np.zeros(10**6)) == likeness([0] * 10**6) == ()
