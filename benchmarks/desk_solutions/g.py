from dataclasses import dataclass
from itertools import pairwise
from math import log2
from statistics import mode


@dataclass
class Fork:
    axis: int
    at: float
    below: object
    above: object


def entropy(labels):
    labels = list(labels)
    return sum(-p * log2(p) for p in (labels.count(c) / len(labels) for c in set(labels)))


def best_split(X, y):
    def remainder(test):
        sides = {True: [], False: []}
        for point, label in zip(X, y, strict=True):
            sides[point[test[0]] <= test[1]].append(label)
        return sum(len(side) * entropy(side) for side in sides.values())

    tests = [
        (axis, (a + b) / 2)
        for axis, column in enumerate(zip(*X, strict=True))
        for a, b in pairwise(sorted(set(column)))
    ]
    return min(tests, key=remainder, default=None)


def learn_tree(X, y, depth):
    if not (depth and entropy(y) and (test := best_split(X, y))):
        return mode(y)
    examples = list(zip(X, y, strict=True))
    below = zip(*(e for e in examples if e[0][test[0]] <= test[1]), strict=True)
    above = zip(*(e for e in examples if e[0][test[0]] > test[1]), strict=True)
    return Fork(*test, learn_tree(*below, depth - 1), learn_tree(*above, depth - 1))


def predict(tree, row):
    match tree:
        case Fork(axis, at, below, above):
            return predict(below if row[axis] <= at else above, row)
    return tree
