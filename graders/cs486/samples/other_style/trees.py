import random
from collections import Counter
from itertools import pairwise
from math import log

import pandas as pd
from matplotlib import pyplot
from sklearn.metrics import accuracy_score
from sklearn.model_selection import StratifiedKFold


def load_data(path):
    frame = pd.read_csv(path, header=None)
    return frame.iloc[:, :4], frame[4]


def spread(counts):
    total = sum(counts.values())
    return sum(count * log(total / count) for count in counts.values() if count)


def grow(rows, room):
    labels = Counter(row[-1] for row in rows)
    candidates = []
    for feature in range(4) if len(labels) > 1 and room else ():
        rows.sort(key=lambda row: row[feature])
        below = Counter()
        for at, (row, following) in enumerate(pairwise(rows), 1):
            below[row[-1]] += 1
            if row[feature] < following[feature]:
                cost = round(spread(below) + spread(labels - below), 10)
                candidates.append((cost, random.random(), feature, at))
    if not candidates:
        return float(max(labels, key=lambda label: (labels[label], random.random())))
    *_, feature, at = min(candidates)
    rows.sort(key=lambda row: row[feature])
    return {
        "feature": feature,
        "threshold": (rows[at - 1][feature] + rows[at][feature]) / 2,
        "size": len(rows),
        "left": grow(rows[:at], room - 1),
        "right": grow(rows[at:], room - 1),
    }


def learn_tree(X, y, max_depth=None):
    rows = [[*row, label] for row, label in zip(X.tolist(), y.tolist(), strict=True)]
    return grow(rows, len(rows) if max_depth is None else max_depth)


def follow(tree, row):
    if not isinstance(tree, dict):
        return tree
    return follow(tree["right" if row[tree["feature"]] > tree["threshold"] else "left"], row)


def predict(tree, X):
    return [follow(tree, row) for row in X]


def cross_validate(X, y, depths):
    curves = ([], [])
    for depth in depths:
        totals = [0, 0]
        for parts in StratifiedKFold(10, shuffle=True).split(X, y):
            tree = learn_tree(X[parts[0]], y[parts[0]], depth)
            for which, part in enumerate(parts):
                totals[which] += accuracy_score(y[part], predict(tree, X[part]))
        for curve, total in zip(curves, totals, strict=True):
            curve.append(round(10 * total, 2))
    return curves


def plot_accuracies(depths, training, validation):
    _, axes = pyplot.subplots()
    axes.plot(depths, validation, "s--", label="Validation accuracy")
    axes.plot(depths, training, "o-", label="Training accuracy")
    axes.set(xlabel="Depth limit", ylabel="Accuracy", title="Ten-fold cross-validation")
    axes.legend()
    pyplot.show()


def classify(X, y, unseen):
    return predict(learn_tree(X, y, 3), unseen)


features, classes = load_data("set_a.csv")
print(learn_tree(features.to_numpy(), classes.to_numpy()))
