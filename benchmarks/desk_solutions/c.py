import numpy as np


class Node:
    def __init__(self, feature=None, threshold=None, left=None, right=None, value=None):
        self.feature = feature
        self.threshold = threshold
        self.left = left
        self.right = right
        self.value = value


def entropy(labels):
    probabilities = np.bincount(labels) / len(labels)
    return -np.sum([p * np.log2(p) for p in probabilities if p > 0])


def best_split(X, y):
    best_gain = -1
    best_feature, best_threshold = None, None
    for feature in range(X.shape[1]):
        for threshold in np.unique(X[:, feature]):
            left = y[X[:, feature] <= threshold]
            right = y[X[:, feature] > threshold]
            if len(left) == 0 or len(right) == 0:
                continue
            child = len(left) / len(y) * entropy(left) + len(right) / len(y) * entropy(right)
            gain = entropy(y) - child
            if gain > best_gain:
                best_gain = gain
                best_feature, best_threshold = feature, threshold
    return best_feature, best_threshold


def learn_tree(X, y, depth):
    feature, threshold = best_split(X, y)
    if depth == 0 or feature is None or len(np.unique(y)) == 1:
        return Node(value=np.argmax(np.bincount(y)))
    left_rows = X[:, feature] <= threshold
    right_rows = X[:, feature] > threshold
    left = learn_tree(X[left_rows], y[left_rows], depth - 1)
    right = learn_tree(X[right_rows], y[right_rows], depth - 1)
    return Node(feature, threshold, left, right)


def predict(tree, row):
    if tree.value is not None:
        return tree.value
    if row[tree.feature] <= tree.threshold:
        return predict(tree.left, row)
    return predict(tree.right, row)
