import copy
import random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

from fairmark.checks.many import assert_any_of, assert_best, assert_greedy_tree, symmetry
from fairmark.errors import StaffFault
from fairmark.values.compare import Mismatch

AXES = np.array([[0.6, 0.8], [-0.8, 0.6]])


@pytest.mark.parametrize(
    ("up_to", "expected", "right", "wrong"),
    [
        ("order", [1, 2, 2], [(2, 1, 2), np.array([2.0, 2, 1])], [[1, 1, 2], {1, 2}, None, 5]),
        ("order", [[0, 1], [2, 3]], [np.array([[2, 3], [0, 1]])], [[[1, 0], [3, 2]], []]),
        ("order", [{"a": 1}, "b"], [["b", {"a": 1}]], [["b", {"a": 2}]]),
        (
            "labels",
            [0, 0, 1, 2],
            [[2, 2, 0, 1], list("bbac"), pd.Series([5, 5, 6, 7])],
            [[0, 0, 0, 0], [0, 1, 2, 3], [0, 1, 1, 2], [0, 0, 1], [[0], [0], [1], [2]], None],
        ),
        ("labels", {"p": 0, "q": 0, "r": 1}, [{"r": 0, "p": 7, "q": 7}], [{"p": 0, "q": 0}]),
        ("sign", AXES[0], [[-0.6, -0.8]], [[0.6, -0.8], [1.2, 1.6], [np.nan] * 2, "ab", [[1], 2]]),
        ("row_signs", AXES, [AXES * [[1], [-1]], -AXES], [AXES * [1, -1], AXES[::-1], AXES[0]]),
        ("column_signs", AXES, [AXES * [1, -1]], [AXES * [[1], [-1]]]),
        ("scale", AXES[0], [[-3, -4], [0.6j, 0.8j]], [[0, 0], [4, 3], [4, -3], [1e300, 1e300]]),
    ],
)
def test_only_the_named_freedom_is_allowed(up_to, expected, right, wrong):
    for value in [expected, *right]:
        assert_any_of(value, expected, up_to=up_to)
    for value in wrong:
        with pytest.raises(Mismatch):
            assert_any_of(value, expected, up_to=up_to)


def test_any_order_finds_a_pairing_that_sorting_misses():
    assert_any_of([[1.001, 9], [1.0, 5]], [[1.0, 9], [1.001, 5]], up_to="order", within=0.01)


def test_either_convention_but_no_mixture():
    assert_any_of([10, 20], [1, 2], [10, 20])
    with pytest.raises(Mismatch, match=r"f\(\) returned"):
        assert_any_of([1, 20], [1, 2], [10, 20], of="f()")


@pytest.mark.parametrize("up_to", ["order", "labels", "sign"])
def test_a_freedom_that_the_expected_value_lacks_is_the_rubrics_fault(up_to):
    with pytest.raises(StaffFault):
        assert_any_of(1, "text", up_to=up_to)


SCORES = {"s": {"up": 0.1 + 0.2, "left": 0.3, "down": 0.2}, "t": {"up": 0, "left": -1, "down": 1}}


def test_tied_actions():
    assert_best({"s": "left", "t": "down", "exit": None}, SCORES)
    assert_best({"s": ["left", "up"], "t": "down"}, SCORES, every=True)
    assert_best({"s": "down", "t": "left"}, SCORES, lowest=True)
    assert_best(np.array([1, 0]), np.array([[2, 2], [3, 1]]))
    assert_best((0, 1), {(0, 1): 5, (1, 0): 4})


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ({"s": "up", "t": "down"}, "equally good choice is left out"),
        ({"s": {"up", "left", "down"}, "t": "down"}, "'down' is not among the best"),
        ({"s": [], "t": "down"}, "nothing is chosen"),
        ({"s": ["up", "left"]}, "nothing for 't'"),
        (None, "a choice for each"),
    ],
)
def test_every_tied_action_and_no_other(policy, message):
    with pytest.raises(Mismatch, match=message):
        assert_best(policy, SCORES, every=True)


def nested(nodes, classes, at=0):
    if nodes.children_left[at] < 0:
        return classes[nodes.value[at].argmax()]
    return {
        "feature": nodes.feature[at],
        "threshold": nodes.threshold[at],
        "left": nested(nodes, classes, nodes.children_left[at]),
        "right": nested(nodes, classes, nodes.children_right[at]),
    }


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 10**6), st.sampled_from([None, 1, 3]), st.sampled_from(["entropy", "gini"]))
def test_every_tree_that_scikit_learn_grows_is_greedy(seed, depth, criterion):
    source = np.random.default_rng(seed)
    X, y = source.integers(0, 6, (30, 3)) / 10, source.integers(0, 3, 30)
    fitted = DecisionTreeClassifier(criterion=criterion, max_depth=depth, random_state=seed)
    tree = nested(fitted.fit(X, y).tree_, fitted.classes_)
    rules = {"tests": "midpoint", "split_at_zero_gain": True}
    assert_greedy_tree(tree, X, y, max_depth=depth, criterion=criterion, **rules)


X = [[1, 1], [2, 2], [3, 1], [4, 2], [5, 1]]
Y = [0, 0, 1, 1, 2]
RIGHT = {"feature": 0, "threshold": 4.5, "left": 1, "right": 2}
TREE = {"feature": 0, "threshold": 2.5, "left": 0, "right": RIGHT}


@pytest.mark.parametrize(
    ("change", "rules", "message"),
    [
        ({"threshold": 1.5}, {}, r"At the root \(5 rows\), the test x\[0\] <= 1.5 gains 0.32"),
        ({"threshold": 2}, {"tests": "midpoint"}, "not midway"),
        ({"threshold": 5}, {}, "does not divide"),
        ({"threshold": np.nan}, {}, "does not divide"),
        ({"threshold": "2.5"}, {}, "does not divide"),
        ({"feature": -2}, {}, "not one of the columns"),
        ({"left": 1}, {}, r"Where x\[0\] <= 2.5 \(2 rows\), the leaf says 1"),
        ({"left": RIGHT}, {}, "all have one class"),
        ({"right": 1}, {}, "the tree stops"),
        ({"right": None}, {}, "neither a test nor a class"),
        ({}, {"max_depth": 1}, "below the maximum depth"),
    ],
)
def test_a_tree_that_no_tie_break_grows(change, rules, message):
    assert_greedy_tree(TREE, X, Y)
    with pytest.raises(Mismatch, match=message):
        assert_greedy_tree(TREE | change, X, Y, **rules)


def test_a_cycle_ends():
    tree = copy.deepcopy(TREE)
    tree["right"] = tree
    with pytest.raises(Mismatch, match="does not divide"):
        assert_greedy_tree(tree, X, Y)


def test_trees_on_categories_with_other_field_names():
    rows, labels = [["a", "c"], ["a", "d"], ["b", "c"], ["b", "d"]], ["no", "yes", "yes", "no"]
    rules = {"tests": "category", "features": ["p", "q"], "fields": {"feature": "attr"}}

    def fork(attr, **branches):
        return {"attr": attr, "branches": branches}

    by_p = fork("p", a=fork("q", c="no", d={"label": "yes"}), b=fork(1, c="yes", d="no"))
    by_q = fork("q", c=fork("p", a="no", b="yes"), d=fork("p", a="yes", b="no"))
    for tree in (by_p, by_q, "yes"):
        assert_greedy_tree(tree, rows, labels, **rules)
    for tree, message in [
        ("yes", "the tree stops"),
        (fork("p", a="no"), "no branch for 'b'"),
        (fork("p", a="no", b=fork("p", b="no")), "tested again"),
    ]:
        with pytest.raises(Mismatch, match=message):
            assert_greedy_tree(tree, rows, labels, split_at_zero_gain=True, **rules)


@pytest.mark.parametrize("item", [lambda n: n / 7, lambda n: {n, -n - 1}, lambda n: {"n": [n]}])
def test_a_long_collection_in_any_order_is_not_compared_pair_by_pair(item, monkeypatch):
    right = [item(n) for n in range(500)]
    shuffled = random.Random(0).sample(right, len(right))
    calls, compare = [], symmetry.difference
    monkeypatch.setattr(symmetry, "difference", lambda *pair: calls.append(1) or compare(*pair))
    assert_any_of(shuffled, right, up_to="order")
    for stranger in (-1000, 1000):
        with pytest.raises(Mismatch, match="it lacks"):
            assert_any_of([item(stranger), *shuffled[1:]], right, up_to="order")
    assert len(calls) < 10 * len(right)
