"""Question 1. Each function is given right inputs, so that one mistake costs one item."""

import pytest

from fairmark.graders import assert_any_of, assert_best, assert_same

STATES = ["s11", "s12", "s13", "s14", "s21", "s23", "s31", "s32", "s33"]
ITERATIONS = range(1, 11)


class TestCheapSteps:
    reward = -0.05

    @pytest.mark.parametrize("iterations", ITERATIONS)
    def test_utilities(self, student, reference, iterations):
        """The utilities after each iteration."""
        got, right = (
            student.utilities(self.reward, iterations),
            reference.utilities(self.reward, iterations),
        )
        assert_same(*({s: values[s] for s in STATES} for values in (got, right)), within=0.00051)

    @pytest.mark.parametrize("iterations", ITERATIONS)
    def test_policies(self, student, reference, iterations):
        """The policy at each iteration has every tied action."""
        values = reference.utilities(self.reward, iterations)
        scores = {state: reference.action_values(state, values) for state in STATES}
        assert_best(student.policy(values), scores, every=True)

    def test_changes(self, student, reference):
        """The states whose policy changed, at all ten iterations."""
        policies = [reference.policy(reference.utilities(self.reward, k)) for k in (0, *ITERATIONS)]
        for k in ITERATIONS:
            pair = policies[k - 1], policies[k]
            assert_any_of(
                student.changed_states(*pair), reference.changed_states(*pair), up_to="order"
            )


class TestDearSteps(TestCheapSteps):
    reward = -0.1
