"""The checks of COMP2611.

Inputs are built with the provided code alone, so that no task depends on another's answer.
Each helper takes a `side`: the student or the reference.
"""

import pytest

from fairmark.graders import assert_same, fetch, run

RETURNS = {
    "learn_tennis_tree": ("dataSet", "tree"),
    "test_tennis_tree": ("trainSet", "testSet", "tree", "error"),
    "train_restaurant_tree": ("tree", "samples_required"),
    "train_tree": ("tree", "error"),
    "prune_tree": ("testSet", "p_value", "delta", "tree", "error_rate"),
    "evaluate": ("p_value", "DELTA", "error"),
}

# Stops an endless loop at once, and with its cause, where the time limit would take seconds.
LIMITED_EVALUATE = """
def limited(evaluate, passes):
    def counted(*args, **keywords):
        if next(passes, None) is None:
            raise RuntimeError("prune_tree has called evaluate 50 times, and has not stopped")
        return evaluate(*args, **keywords)
    return counted
limited(evaluate, iter(range(50)))
"""

DEVIATION_OF_LEAF = """
leaf = DecisionLeaf("Yes")
leaf.pos, leaf.neg = pos, neg
deviation(leaf, parent_pos, parent_neg)
"""


def call(side, function, *arguments):
    """What a task returns, by name."""
    names = RETURNS[function]
    values = getattr(side, function)(*arguments)
    if not isinstance(values, tuple | list) or len(values) != len(names):
        pytest.fail(f"{function} should return {len(names)} values: {', '.join(names)}.")
    return dict(zip(names, values, strict=True))


def assert_rows(dataset, rows, what):
    dataset = fetch(dataset)
    if not hasattr(dataset, "examples"):
        pytest.fail(f"{what} should be a DataSet, but is {dataset!r:.80}.")
    if len(dataset.examples) != len(rows):
        pytest.fail(f"{what} has {len(dataset.examples)} examples; expected {len(rows)}.")
    for number, (got, expected) in enumerate(zip(dataset.examples, rows, strict=True), 1):
        if list(got) != list(expected):
            pytest.fail(f"{what} has {list(got)} as example {number}; expected {list(expected)}.")
    if dataset.target != len(rows[0]) - 1:
        pytest.fail(f"{what} has column {dataset.target} as its target; expected the last.")


def assert_tree(got, expected, table):
    """Trees are equal if they ask and answer the same, in whatever order their branches are."""

    def action(node):
        if hasattr(node, "branches"):
            return f"tests {table.columns[node.attr]} ({', '.join(sorted(node.branches))})"
        return f"answers {node.result}" if hasattr(node, "result") else f"is {node!r:.80}"

    def compare(node, right, path):
        if action(node) != action(right):
            place = f"Where {' and '.join(path)}" if path else "At its root"
            pytest.fail(f"{place}, your tree {action(node)}; the right one {action(right)}.")
        for value, child in getattr(right, "branches", {}).items():
            compare(node.branches[value], child, [*path, f"{table.columns[right.attr]} = {value}"])

    compare(fetch(got), fetch(expected), [])


def assert_number(got, expected, name, when):
    try:
        assert_same(got[name], expected[name], within=1e-6)
    except AssertionError as mismatch:
        shown = f"{got[name]:.7g}" if isinstance(got[name], float) else f"{got[name]!r:.80}"
        mismatch.args = (f"{when}, {name} is {shown}; expected {expected[name]:.7g}.",)
        raise


def tennis(side, function, data):
    return call(side, function, data.tennis.stem)


def held_out(data):
    return len(data.tennis.rows) // 5


def test_tennis_data(student, data):
    """learn_tennis_tree loads the data set, with Play as its target."""
    assert_rows(tennis(student, "learn_tennis_tree", data)["dataSet"], data.tennis.rows, "dataSet")


def test_tennis_tree(student, reference, data):
    """learn_tennis_tree learns the tree."""
    got, expected = (tennis(side, "learn_tennis_tree", data) for side in (student, reference))
    assert_tree(got["tree"], expected["tree"], data.tennis)


def test_training_part(student, data):
    """test_tennis_tree trains on the first 80% of the rows."""
    got = tennis(student, "test_tennis_tree", data)
    assert_rows(got["trainSet"], data.tennis.rows[: -held_out(data)], "trainSet")


def test_held_out_part(student, data):
    """test_tennis_tree tests on the last 20% of the rows."""
    got = tennis(student, "test_tennis_tree", data)
    assert_rows(got["testSet"], data.tennis.rows[-held_out(data) :], "testSet")


def test_tree_of_training_part(student, reference, data):
    """test_tennis_tree learns its tree from the training set alone."""
    got, expected = (tennis(side, "test_tennis_tree", data) for side in (student, reference))
    assert_tree(got["tree"], expected["tree"], data.tennis)


def test_error_on_held_out_part(student, reference, data):
    """test_tennis_tree returns that tree's error on the test set."""
    got, expected = (tennis(side, "test_tennis_tree", data) for side in (student, reference))
    assert got["tree"] is not None, "test_tennis_tree returned no tree to measure."
    assert_number(got, expected, "error", "On the last 20% of the rows")


def assert_generated(student, reference, function):
    rows = fetch(getattr(reference, function)()).examples
    assert_rows(getattr(student, function)(), rows, f"{function}()")


def test_training_set(student, reference):
    """genSyntheticTrainSet returns 200 examples from SyntheticRestaurant."""
    assert_generated(student, reference, "genSyntheticTrainSet")


def test_test_set(student, reference):
    """genSyntheticTestSet returns 100 examples from SyntheticRestaurantTest."""
    assert_generated(student, reference, "genSyntheticTestSet")


def test_pruning_set(student, reference):
    """genPruneTestSet returns 1000 examples from SyntheticRestaurantPruneTest."""
    assert_generated(student, reference, "genPruneTestSet")


def least_size(side, data, size):
    train, test = map(side.RestaurantDataSet, (data.train.rows[:size], data.test.rows))
    return call(side, "train_restaurant_tree", train, test, size)


def learned(side, data):
    return side.DecisionTreeLearner(side.RestaurantDataSet(data.train.rows))


def assert_least_size(student, reference, data, size):
    got, expected = (least_size(side, data, size) for side in (student, reference))
    assert_number(got, expected, "samples_required", f"With N = {size} training examples")


def test_tree_of_all_examples(student, reference, data):
    """train_restaurant_tree returns the tree from all N examples."""
    got = least_size(student, data, len(data.train.rows))
    assert_tree(got["tree"], learned(reference, data), data.train)


def test_least_size(student, reference, data):
    """train_restaurant_tree finds the fewest examples that give the same error."""
    assert_least_size(student, reference, data, len(data.train.rows))


def test_least_size_at_either_end(student, reference, data):
    """train_restaurant_tree is right when one example is enough, and when all N are needed."""
    for size in (2, 8):
        assert_least_size(student, reference, data, size)


def trained(side, data):
    return call(side, "train_tree", *map(side.RestaurantDataSet, (data.train.rows, data.test.rows)))


def test_restaurant_tree(student, reference, data):
    """train_tree learns from the whole training set."""
    assert_tree(trained(student, data)["tree"], trained(reference, data)["tree"], data.train)


def test_restaurant_error(student, reference, data):
    """train_tree returns the error on the test set."""
    assert_number(trained(student, data), trained(reference, data), "error", "On the test set")


def pruned(side, data):
    side.evaluate = run(side, LIMITED_EVALUATE)
    return call(side, "prune_tree", learned(side, data), side.RestaurantDataSet(data.prune.rows))


def test_pruned_tree(student, reference, data):
    """prune_tree prunes until nothing more needs it."""
    assert_tree(pruned(student, data)["tree"], pruned(reference, data)["tree"], data.prune)


def test_numbers_of_last_pass(student, reference, data):
    """prune_tree returns the p-value, delta and error of its last pass."""
    got, expected = pruned(student, data), pruned(reference, data)
    for name in ("p_value", "delta", "error_rate"):
        assert_number(got, expected, name, "After pruning")


def test_deviation(student, reference, data):
    """deviation measures how far a child's counts are from those expected."""
    for row in data.counts.rows:
        counts = dict(zip(data.counts.columns, map(int, row), strict=True))
        got, expected = (
            {"the deviation": run(side, DEVIATION_OF_LEAF, **counts)}
            for side in (student, reference)
        )
        when = "For a child with pos {pos} and neg {neg}, of {parent_pos} and {parent_neg}"
        assert_number(got, expected, "the deviation", when.format(**counts))


def evaluated(side, data, column, values):
    # The fork under test is not the root, which pruning treats differently.
    fork = side.T(column, dict.fromkeys(values, "No"))
    tree = side.T("Alternate", {"Yes": "Yes", "No": fork})
    return call(side, "evaluate", tree, side.RestaurantDataSet(data.chance.rows))


@pytest.mark.parametrize(
    "columns", [["Bar"], ["Patrons", "WaitEstimate"]], ids=["two branches", "more branches"]
)
def test_p_value(student, reference, data, columns):
    """evaluate finds the p-value of a fork."""
    for column in columns:
        values = sorted({row[data.chance.columns.index(column)] for row in data.chance.rows})
        got, expected = (evaluated(side, data, column, values) for side in (student, reference))
        when = f"For a fork with {len(values)} branches and DELTA {expected['DELTA']:.7g}"
        assert_number(got, expected, "p_value", when)
