"""Every assignment's reference earns its automatic marks, and every sample what it declares."""

import pytest
from support import ROOT

from fairmark.course import Course
from fairmark.grading.grader import Grader
from fairmark.grading.options import Options
from fairmark.grading.samples import load_samples, surprises
from fairmark.intake.submission import Submission
from fairmark.rubric.assignment import Assignment
from fairmark.sandbox.launcher import Launcher


@pytest.mark.parametrize("name", Course(ROOT).specs())
def test_samples_earn_their_marks(name):
    assignment = Assignment.load(Course(ROOT), name)
    expected = [(Submission("reference", assignment.reference), {})]
    expected += [(sample.submission, sample.settings.marks) for sample in load_samples(assignment)]
    with Launcher() as launcher, Grader(assignment, launcher, Options(runs="marks")) as grader:
        found = {
            f"{work.name}: {key}": surprise
            for work, marks in expected
            for key, surprise in surprises(assignment, marks, grader.grade(work).result).items()
        }
    assert len(expected) > 2
    assert not found, "\n".join(f"{place} {surprise}" for place, surprise in found.items())
