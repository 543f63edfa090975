"""Measure what right work can report for set A: python hidden_data/cs486/spread.py [COURSE]

Writes spread.csv, with a row for each maximum depth: the range of both mean accuracies over
shuffled folds and random tie-breaks, how often the depth was best, and the least accuracy on B
of any greedy tree of that depth from all of A.
"""

import runpy
import sys
from pathlib import Path

import numpy as np

from fairmark.values.table import read_table

TRIALS = 1000
DEPTHS = np.arange(1, 11)
COLUMNS = "depth,training_low,training_high,validation_low,validation_high,times_best,worst_on_b"
REFERENCE = Path(__file__).parents[2] / "reference/cs486/trees.py"
possible_tests = runpy.run_path(str(REFERENCE))["possible_tests"]


def choices(X, y):
    """The tied best tests of a node, and its tied commonest classes."""
    classes, counts = np.unique(y, return_counts=True)
    tests = list(possible_tests(X, y)) if len(classes) > 1 else []
    least = min(tests)[0] if tests else 0
    return [test[1:] for test in tests if test[0] < least + 1e-9], classes[counts == counts.max()]


def predictions(X, y, rows, source, depth=0):
    """What a tree with random tie-breaks says of `rows` when cut at each of DEPTHS."""
    tests, commonest = choices(X, y)
    said = np.full((len(rows), len(DEPTHS)), source.choice(commonest))
    if tests and depth < DEPTHS[-1]:
        feature, threshold = tests[source.integers(len(tests))]
        for side in (np.less_equal, np.greater):
            here, there = side(X[:, feature], threshold), side(rows[:, feature], threshold)
            below = predictions(X[here], y[here], rows[there], source, depth + 1)
            said[there, depth:] = below[:, depth:]
    return said


def curves(X, y, order, source):
    folds = []
    for held in np.array_split(order, 10):
        kept = np.setdiff1d(order, held)
        is_right = predictions(X[kept], y[kept], X, source) == y[:, None]
        folds.append([is_right[kept].mean(axis=0), is_right[held].mean(axis=0)])
    return np.mean(folds, axis=0)


def fewest_right(X, y, rows, labels, depth):
    """The least number of `rows` that any greedy tree gets right, found by trying every tie."""
    tests, commonest = choices(X, y)
    if not tests or not depth or not len(rows):
        return min(np.sum(labels == label) for label in commonest)
    totals = []
    for feature, threshold in tests:
        here, there = X[:, feature] <= threshold, rows[:, feature] <= threshold
        totals.append(
            fewest_right(X[here], y[here], rows[there], labels[there], depth - 1)
            + fewest_right(X[~here], y[~here], rows[~there], labels[~there], depth - 1)
        )
    return min(totals)


def main(course):
    a, b = (
        read_table((course / name).read_bytes(), name, label=-1)
        for name in ("handouts/cs486/set_a.csv", "hidden_data/cs486/set_b.csv")
    )
    source = np.random.default_rng(0)
    in_order = [np.arange(len(a.y))] * (TRIALS // 20)
    orders = in_order + [source.permutation(len(a.y)) for _ in range(TRIALS - len(in_order))]
    training, validation = np.stack([curves(a.X, a.y, order, source) for order in orders], axis=1)
    is_best = validation > validation.max(axis=1, keepdims=True) - 1e-9
    worst = [fewest_right(a.X, a.y, b.X, b.y, depth) / len(b.y) for depth in DEPTHS]
    ranges = [
        extreme(curve, axis=0) for curve in (training, validation) for extreme in (np.min, np.max)
    ]
    table = np.column_stack(
        [DEPTHS, *ranges, np.bincount(is_best.argmax(axis=1), minlength=10), worst]
    )
    np.savetxt(
        course / "hidden_data/cs486/spread.csv", table, "%.4g", ",", header=COLUMNS, comments=""
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2])
