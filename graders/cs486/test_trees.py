"""Question 2. Nothing here depends on how ties are broken or how folds are dealt."""

import numpy as np
import pytest

from fairmark.checks.answers import Unclear
from fairmark.graders import assert_greedy_tree, assert_same, fetch

RULES = {"tests": "midpoint", "split_at_zero_gain": True}
ANY_DEPTH = 2  # for a student who states none
CURVES = ["training", "validation"]
# Beyond the range of spread.csv's 1000 trials: a row or two of 100, or of 900.
MARGIN = {"training": 0.01, "validation": 0.025}


@pytest.mark.parametrize("name", ["a", "noisy"])
def test_loading(student, data, name):
    """load_data gives the four features and, apart from them, the classes."""
    X, y = fetch(student.load_data(data[name].path))
    assert_same(X, data[name].X)
    assert_same(y, data[name].y)


@pytest.mark.parametrize("name", ["noisy", "coarse", "stalemate"])
def test_full_tree_on_other_data(student, data, name):
    """The full tree is greedy on other data too."""
    X, y = data[name].X, data[name].y
    assert_greedy_tree(student.learn_tree(X, y), X, y, **RULES)


def test_predictions(student):
    """predict follows a tree to its leaves, and goes left at a threshold itself."""
    fork = {"feature": 0, "threshold": 5.0, "left": 2, "right": 0}
    tree = {"feature": 3, "threshold": 1.5, "left": 1, "right": fork}
    rows = np.array([[9, 9, 9, 1.4], [9, 9, 9, 1.5], [5, 9, 9, 1.6], [5.1, 0, 0, 2]])
    assert_same(student.predict(tree, rows), [1, 1, 2, 0])


def test_predictions_of_a_deep_tree(student, reference, data):
    """predict follows a deep tree."""
    rows, tree = data.noisy.X, reference.learn_tree(data.a.X, data.a.y)
    assert_same(student.predict(tree, rows), reference.predict(tree, rows))


def test_full_tree_fits_a(student, reference, data):
    """The full tree is 100% right on A."""
    tree = fetch(student.learn_tree(data.a.X, data.a.y))
    assert_same(reference.predict(tree, data.a.X), data.a.y, of="Following your tree on A")


def mean_accuracies(side, entry, depths, curve):
    means = np.array(side.cross_validate(entry.X, entry.y, depths)[CURVES.index(curve)], float)
    assert means.shape == (len(depths),), "Each curve has one mean for each depth."
    return means / 100 if means.max() > 1.5 else means


@pytest.mark.parametrize("curve", CURVES)
def test_curve_on_a(student, data, curve):
    """On A, each mean is one that some shuffle and tie-break gives."""
    spread = dict(zip(data.spread.columns, data.spread.X.T, strict=True))
    depths = [1, 3, 6]
    for depth, mean in zip(depths, mean_accuracies(student, data.a, depths, curve), strict=True):
        low, high = (spread[f"{curve}_{end}"][depth - 1] for end in ("low", "high"))
        assert low - MARGIN[curve] <= mean <= high + MARGIN[curve], f"At depth {depth}."


@pytest.mark.parametrize("curve", CURVES)
def test_curve_on_other_data(student, reference, data, curve):
    """The means are right on data where every way of dealing the folds gives the same."""
    got, right = (
        mean_accuracies(s, data.fold_proof, [1, 2, 3], curve) for s in (student, reference)
    )
    assert_same(got, right, within=0.005)  # two decimal places are enough


@pytest.fixture
def chosen_depth(request):
    """The student's own choice, so that a wrong one is not paid for twice."""
    try:
        depth = request.getfixturevalue("answers").number("q2_2_depth")
    except (AssertionError, Unclear):
        return ANY_DEPTH
    return int(depth) if depth in range(1, 11) else ANY_DEPTH


def test_chosen_tree(student, data, chosen_depth):
    """The tree of your chosen depth, from all of A."""
    tree = student.learn_tree(data.a.X, data.a.y, max_depth=chosen_depth)
    assert_greedy_tree(tree, data.a.X, data.a.y, max_depth=chosen_depth, **RULES)


def test_limited_tree_on_other_data(student, data):
    """Other depths, on other data."""
    X, y = data.noisy.X, data.noisy.y
    for depth in (1, 2, 4):
        tree = student.learn_tree(X, y, max_depth=depth)
        assert_greedy_tree(tree, X, y, max_depth=depth, **RULES)
