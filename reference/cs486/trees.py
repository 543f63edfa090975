"""Question 2: decision trees with real-valued features.

A tree is either a class, or a test: {"feature": 2, "threshold": 2.45, "left": TREE, "right": TREE}.
Rows with row[feature] <= threshold go left.
"""

import matplotlib.pyplot as plt
import numpy as np


def load_data(path):
    """The features X (one row for each example) and the classes y of a file like set_a.csv."""
    # BEGIN SOLUTION
    table = np.loadtxt(path, delimiter=",")
    return table[:, :-1], table[:, -1]


def bits_left(groups, y):
    """For each group of rows, given as a mask, its entropy times its size."""
    counts = groups.astype(int) @ (y[:, None] == np.unique(y))
    shares = counts / counts.sum(axis=1, keepdims=True)
    return -(counts * np.log2(shares + (counts == 0))).sum(axis=1)


def possible_tests(X, y):
    """Each (bits left, feature, threshold). The fewer bits are left, the higher the gain."""
    for feature, column in enumerate(X.T):
        values = np.unique(column)
        midpoints = (values[:-1] + values[1:]) / 2
        left = column <= midpoints[:, None]
        for bits, threshold in zip(
            bits_left(left, y) + bits_left(~left, y), midpoints, strict=True
        ):
            yield bits, feature, threshold
    # END SOLUTION


def learn_tree(X, y, max_depth=None):
    """The tree that ID3 grows, with at most max_depth tests on any path (None: no limit)."""
    # BEGIN SOLUTION
    classes, counts = np.unique(y, return_counts=True)
    tests = [] if max_depth == 0 or len(classes) == 1 else list(possible_tests(X, y))
    if not tests:
        return classes[counts.argmax()]
    _, feature, threshold = min(tests)
    left = X[:, feature] <= threshold
    below = None if max_depth is None else max_depth - 1
    return {
        "feature": feature,
        "threshold": threshold,
        "left": learn_tree(X[left], y[left], below),
        "right": learn_tree(X[~left], y[~left], below),
    }
    # END SOLUTION


def predict(tree, X):
    """The class that the tree gives to each row of X."""
    # BEGIN SOLUTION
    classes = []
    for row in X:
        node = tree
        while isinstance(node, dict):
            node = node["left"] if row[node["feature"]] <= node["threshold"] else node["right"]
        classes.append(node)
    return np.array(classes)
    # END SOLUTION


def cross_validate(X, y, depths):
    """Two lists with one number for each maximum depth: mean training and validation accuracy."""
    # BEGIN SOLUTION
    rows = np.arange(len(y))
    training, validation = [], []
    for depth in depths:
        on_kept, on_held = [], []
        for held in np.array_split(rows, 10):
            kept = np.delete(rows, held)
            is_right = predict(learn_tree(X[kept], y[kept], depth), X) == y
            on_kept.append(is_right[kept].mean())
            on_held.append(is_right[held].mean())
        training.append(np.mean(on_kept))
        validation.append(np.mean(on_held))
    return training, validation
    # END SOLUTION


def plot_accuracies(depths, training, validation):
    """Draw both curves against the maximum depth, with axis labels and a legend."""
    # BEGIN SOLUTION
    plt.plot(depths, training, label="training")
    plt.plot(depths, validation, label="validation")
    plt.xlabel("maximum depth")
    plt.ylabel("mean accuracy")
    plt.legend()
    # END SOLUTION


def classify(X, y, unseen):
    """Learn a tree of your best depth from X and y, and return its class for each unseen row."""
    # BEGIN SOLUTION
    return predict(learn_tree(X, y, max_depth=3), unseen)
    # END SOLUTION
