"""My own ID3 for the full tree. For depth limits I took the scikit-learn option."""

import matplotlib.pyplot as plt
import numpy as np
from sklearn import model_selection
from sklearn.tree import DecisionTreeClassifier
from treetools import from_sklearn


def load_data(path):
    table = np.genfromtxt(path, delimiter=",")
    return table[:, :4], table[:, 4]


def entropy(y):
    p = np.unique(y, return_counts=True)[1] / len(y)
    return -np.sum(p * np.log2(p))


def learn_tree(X, y, max_depth=None):
    if max_depth is not None:
        return from_sklearn(DecisionTreeClassifier(criterion="entropy", max_depth=max_depth).fit(X, y))
    if entropy(y) == 0:
        return y[0]
    best = None
    for f in range(4):
        values = sorted(set(X[:, f]))
        for low, high in zip(values, values[1:]):
            left = X[:, f] <= low
            remainder = left.mean() * entropy(y[left]) + (~left).mean() * entropy(y[~left])
            if best is None or remainder < best[0]:
                best = (remainder, f, (low + high) / 2, left)
    _, f, threshold, left = best
    return {"feature": f, "threshold": threshold,
            "left": learn_tree(X[left], y[left]), "right": learn_tree(X[~left], y[~left])}


def predict(tree, X):
    if not isinstance(tree, dict):
        return np.full(len(X), tree)
    left = X[:, tree["feature"]] <= tree["threshold"]
    return np.where(left, predict(tree["left"], X), predict(tree["right"], X))


def cross_validate(X, y, depths):
    training, validation = model_selection.validation_curve(
        DecisionTreeClassifier(criterion="entropy"), X, y,
        param_name="max_depth", param_range=depths, cv=10)
    return training.mean(axis=1), validation.mean(axis=1)


def plot_accuracies(depths, training, validation):
    plt.plot(depths, training, label="training")
    plt.plot(depths, validation, label="validation")
    plt.legend()
    plt.show()


def classify(X, y, unseen):
    return predict(learn_tree(X, y, 3), unseen)
