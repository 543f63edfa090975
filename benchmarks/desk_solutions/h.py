import numpy as np


def entropy(labels):
    values, counts = np.unique(labels, return_counts=True)
    total = 0
    for i in range(len(values)):
        probability = counts[i] / len(labels)
        total += -probability * np.log2(probability)
    return total


def information_gain(column, y, threshold):
    left = y[column <= threshold]
    right = y[column > threshold]
    n = len(y)
    return entropy(y) - (len(left) / n) * entropy(left) - (len(right) / n) * entropy(right)


def best_split(X, y):
    best = None
    best_gain = 0
    for feature in range(X.shape[1]):
        values = sorted(set(X[:, feature]))
        for i in range(len(values) - 1):
            threshold = (values[i] + values[i + 1]) / 2
            gain = information_gain(X[:, feature], y, threshold)
            if gain > best_gain:
                best_gain = gain
                best = (feature, threshold)
    return best


def learn_tree(X, y, depth):
    values, counts = np.unique(y, return_counts=True)
    majority = values[np.argmax(counts)]
    if depth == 0 or len(values) == 1:
        return majority
    best = best_split(X, y)
    if best is None:
        return majority
    goes_left = X[:, best[0]] <= best[1]
    return {
        "split": best,
        "left": learn_tree(X[goes_left], y[goes_left], depth - 1),
        "right": learn_tree(X[~goes_left], y[~goes_left], depth - 1),
    }


def predict(tree, row):
    if not isinstance(tree, dict):
        return tree
    feature, threshold = tree["split"]
    if row[feature] <= threshold:
        return predict(tree["left"], row)
    else:
        return predict(tree["right"], row)
