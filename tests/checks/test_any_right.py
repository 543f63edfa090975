"""The manual's own examples, graded."""

import re
import textwrap

import pytest
from support import ROOT, check, scores

from fairmark.errors import UsageError

MANUAL = (ROOT / "docs/many-answers.md").read_text()
CHECKS = textwrap.indent("".join(re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)), "  ")
RUBRIC = f"""\
title: Many
submit: [work.py]
total: 13
data:
  train: {{file: train.csv, label: kind}}
checks:
  python: {{points: 1, pytest: test_many.py::test_many}}
{CHECKS}"""
WORK = """
class Node:
    def __init__(self, **parts): vars(self).update(parts)
def likelihood(n): return {}
def neighbours(n): return {}
def clusters(X): return {}
def components(X): return {}
def action_values(gamma): return dict(s=dict(up=gamma, left=gamma, down=0))
def greedy_policy(gamma): return dict(s={})
def learn_tree(X, y, max_depth):
    return Node(feature={}, threshold={}, left=Node(label="a", left=None), right="b")
"""
REFERENCE = ("2**-n", [4, 6], [0, 0, 1], [[1, 0], [0, 1]], ["up", "left"], 0, 2.5)
OTHER = ("2**-n / 4", (6, 4), [7, 7, 3], [[1, 0], [0, -1]], {"left", "up"}, 1, 25)
WRONG = ("2**-n / 2", [4, 4], [0, 1, 1], [[0, 1], [1, 0]], ["up"], 0, 1.5)


def files(rubric=RUBRIC):
    return {
        "specs/many.yaml": rubric,
        "reference/many/work.py": WORK.format(*REFERENCE),
        "handouts/many/train.csv": "p,q,kind\n1,10,a\n2,20,a\n3,30,b\n",
        "graders/many/test_many.py": re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)[0],
    }


def test_other_right_answers_earn_everything_and_near_misses_nothing(course):
    grade = course(files())
    assert grade({"work.py": WORK.format(*OTHER)}).score == 13
    wrong = grade({"work.py": WORK.format(*WRONG)})
    assert set(scores(wrong).values()) == {0}
    assert "items 0 and 1 belong together" in check(wrong, "shapes").feedback
    assert "At the root (3 rows), the test x[0] <= 1.5 gains" in check(wrong, "tree").feedback


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (", up_to: order", "", "give one of"),
        ("up_to: order", "up_to: order, every: true", "go with `best_of`"),
        ("run: neighbours(5)", "run: len(train.X)", "cannot fail"),
        ("tests: midpoint", "test: midpoint", 'Did you mean "tests"'),
    ],
)
def test_a_faulty_rule_is_refused_with_its_line(course, old, new, message):
    with pytest.raises(UsageError, match=rf"many.yaml:\d+: .*{message}"):
        course(files(RUBRIC.replace(old, new)))({"work.py": ""})
