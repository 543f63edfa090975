import textwrap

import pytest
from support import write

from fairmark.course import Course
from fairmark.rubric.assignment import Assignment

SOLUTION = '''\
def total(values):
    """The sum."""
    # BEGIN SOLUTION
    return sum(float(value) for value in values)
    # END SOLUTION


def mean(values):
    # BEGIN SOLUTION
    result = total(values) / max(len(values), 1)
    # STARTER: result = 0
    # END SOLUTION
    return result


def classify(rows):
    # BEGIN SOLUTION
    return [int(row[0] > 50.25) for row in rows]
    # END SOLUTION
'''
COURSE = {
    "specs/sums.yaml": """
        title: Sums
        submit: [sums.py, answers.yaml]
        total: 20
        limits: {time: 2s}
        data:
          twin: {file: twin.csv, hidden: twin.csv, label: y}
          unseen: {hidden: unseen.csv, label: y}
        checks:
          total:
            points: 4
            same_as_reference: ["total([1, 2])", "total([5, 6, 7])"]
            within: 1e-6
            hint: Add them all.
          mean:
            points: 4
            same_as_reference: ["mean([1, 2])", "mean(unseen.X[:, 0]) + 7654"]
            with_reference: total
          twin:
            points: 2
            pytest: test_sums.py::test_twin
          edge:
            points: 2
            pytest: test_sums.py::test_edge
            visibility: hidden
          accuracy:
            points: 2
            measure:
              {run: classify(unseen.X), metric: accuracy, against: unseen.y, at_least: {0.6: 2}}
          root:
            points: 1
            answer: {root: {kind: number}}
          essay:
            points: 5
            manual: Is it explained?
            guide: GUIDE-MARKER
        caps:
          - {if_uses: statistics.fmean, points: {essay: 3}}
        """,
    "reference/sums/sums.py": SOLUTION,
    "reference/sums/answers.yaml": """
        # BEGIN SOLUTION
        root: 1.7320508
        # STARTER: root:
        # END SOLUTION
        """,
    "graders/sums/test_sums.py": '''
        EDGE = "TEST-MARKER"


        def test_twin(student, reference, data):
            """total adds a column."""  # COMMENT-MARKER
            assert student.total(data.twin.X[:, 0]) == reference.total(data.twin.X[:, 0])


        def test_edge(student):
            assert student.total([]) == 0, EDGE
        ''',
    "graders/sums/samples/skips-first.yaml": """
        edits: {sums.py: [{old: "in values)", new: "in values[1:])"}]}
        marks: {total: 0, twin: 0}
        diagnosis: You skip the first value.
        """,
    "handouts/sums/brief.md": "Write total, mean and classify.\n",
    "handouts/sums/twin.csv": "x,z,y\n1.5,2,0\n2.5,3,1\n4,4,0\n",
    "hidden_data/sums/twin.csv": "x,z,y\n913.25,17.75,1\n24.125,33.5,0\n77.5,8.25,1\n",
    "hidden_data/sums/unseen.csv": "x,z,y\n31.4159,12.5,0\n62.8318,44.25,1\n94.2477,71.75,0\n",
}


@pytest.fixture(scope="session")
def sums():
    """`sums(folder, more_rubric, {file: text})` writes a small course, and gives its assignment."""

    def load(folder, rubric="", files=None):
        spec = textwrap.dedent(COURSE["specs/sums.yaml"]) + textwrap.dedent(rubric)
        write(folder, COURSE | {"specs/sums.yaml": spec} | (files or {}))
        return Assignment.load(Course(folder), "sums")

    return load


@pytest.fixture(scope="session")
def work():
    """`work(old, new)` is the right submission with one change."""

    def changed(old="", new=""):
        assert old in SOLUTION
        return {"sums.py": SOLUTION.replace(old, new).encode(), "answers.yaml": b"root: 1.732\n"}

    return changed
