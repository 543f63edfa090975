"""The manual's own rubrics, graded."""

import re
from fractions import Fraction

import pytest
from support import ROOT, check, scores, student_view

from fairmark.errors import UsageError

EXAMPLES = re.findall(r"```yaml\nchecks:\n(.*?)```", (ROOT / "docs/answers.md").read_text(), re.S)
RUBRIC = f"""\
title: Short answers
submit: [work.py, answers.yaml]
total: 9
parameters: {{p: "int(id[-2]) / 7", gamma: "int(id[-1]) / 7"}}
checks:
{"".join(EXAMPLES)}"""
CODE = """
def policy_values(p, gamma): return [p, gamma]
def circle_area(r): return 3.14159 * r * r / (r > 0)
"""
RIGHT = """\
id: 1012
error: 3/4
method: Boosting
verdict: model 2
values: [1/7, 2/7]
radius: 2
area: 12.57
best_constant: sum(v*y)/sum(v)
beta: 0.5 log(1/err - 1)
error_rate: sum(w * (y != phi)) / sum(w)
"""
FULL = {"2/error": 2, "2/method": 3, "area": 2, "weighted_mean": 2}


@pytest.fixture
def grade(course):
    def graded(*changes, rubric=RUBRIC, reference=RIGHT, **options):
        staff = {"reference/a/work.py": CODE, "reference/a/answers.yaml": reference}
        answers = RIGHT
        for old, new in changes:
            answers = answers.replace(old, new)
        work = {"work.py": "", "answers.yaml": answers}
        return course({"specs/a.yaml": rubric, **staff})(work, **options)

    return graded


def test_right_answers_earn_everything(grade):
    assert scores(grade()) == FULL


def test_a_classmates_numbers_are_wrong(grade):
    assert scores(grade(("id: 1012", "id: 1013"))) == FULL | {"2/method": Fraction(5, 2)}
    assert scores(grade(("id: 1012", "id: 1013"), ("2/7", "3/7"))) == FULL


def test_a_broken_line_goes_to_a_person_and_a_blank_earns_nothing(grade):
    result = grade(("error: 3/4", 'error: ["3/4'), ("12.57", ""))
    assert scores(result) == FULL | {"2/error": "pending", "area": 0}
    assert "A person will read" in check(result, "2/error").feedback
    assert "no answer for area" in check(result, "area").feedback


@pytest.mark.parametrize("visibility", ["hidden", "public"])
def test_students_read_advice_and_never_the_expected_value(grade, visibility):
    rubric = RUBRIC.replace("    answer:", f"    visibility: {visibility}\n    answer:")
    result = grade(("3/4", "25%"), ("[1/7, 2/7]", "[9, ?!]"), ("12.57", "1"), rubric=rubric)
    assert "That is the accuracy." in student_view(result)
    assert not re.search(r"0\.75|\.142|\.285|12\.5", student_view(result))
    assert check(result, "2/error").hidden == (visibility == "hidden")
    assert ("0.75" in check(result, "2/error").staff_feedback) == (visibility == "hidden")


def test_only_staff_are_told_the_slip_that_explains_wrong_numbers(grade):
    result = grade(("[1/7, 2/7]", "[-1/7, -2/7]"))
    assert "wrong sign" in check(result, "2/method").staff_feedback
    assert "wrong sign" not in student_view(result)


def test_a_public_run_does_not_tell_right_from_wrong(grade):
    assert set(scores(grade(runs="public")).values()) == {"pending"}


@pytest.mark.parametrize(
    ("radius", "area", "earned"),
    [(3, 28.3, 2), (3, 12.57, 2), (3, 20, 0), (-3, 28.3, 0), ("", 12.57, 2)],
)
def test_follow_through(grade, radius, area, earned):
    result = grade(("radius: 2", f"radius: {radius}"), ("12.57", str(area)), only=["area"])
    assert scores(result) == {"area": earned}


@pytest.mark.parametrize("verdict", ["", "model 3"])
def test_an_unusable_reference_answer_is_never_a_zero(grade, verdict):
    result = grade(reference=RIGHT.replace("model 2", verdict))
    assert scores(result) == FULL | {"2/method": "error"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (", answers.yaml]", "]", "add that to `submit`"),
        ("is: 0.75", "is: lots", "is no number"),
        ("within: 0.005", "withn: 0.005", 'Did you mean "within"'),
        ("y_i: {between", "z_i: {between", "could not be read"),
    ],
)
def test_a_faulty_question_is_refused_with_its_line(grade, old, new, message):
    with pytest.raises(UsageError, match=rf"a.yaml:\d+: .*{message}"):
        grade(rubric=RUBRIC.replace(old, new))


def test_a_wrong_cell_is_named_as_the_reference_spells_it(course):
    rubric = "submit: answers.yaml\ntotal: 1\nchecks: {a: {points: 1, answer: {t: {kind: number}}}}"
    grade = course({"specs/a.yaml": rubric, "reference/a/answers.yaml": "t: {model_01: 1, b: 2}"})
    assert "Wrong or missing: model_01." in grade({"answers.yaml": "t: {b: 2}"}).checks[0].feedback
