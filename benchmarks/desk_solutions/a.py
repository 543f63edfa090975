import numpy as np


def entropy(labels):
    _, counts = np.unique(labels, return_counts=True)
    p = counts / counts.sum()
    return -np.sum(p * np.log2(p))


def best_split(X, y):
    best_gain, best = 0, None
    for j in range(X.shape[1]):
        values = np.unique(X[:, j])
        for t in (values[:-1] + values[1:]) / 2:
            mask = X[:, j] <= t
            rest = mask.mean() * entropy(y[mask]) + (1 - mask.mean()) * entropy(y[~mask])
            if entropy(y) - rest > best_gain:
                best_gain, best = entropy(y) - rest, (j, t)
    return best


def learn_tree(X, y, depth):
    split = best_split(X, y) if depth > 0 else None
    if split is None:
        return np.bincount(y).argmax()
    j, t = split
    mask = X[:, j] <= t
    return j, t, learn_tree(X[mask], y[mask], depth - 1), learn_tree(X[~mask], y[~mask], depth - 1)


def predict(tree, row):
    while isinstance(tree, tuple):
        tree = tree[2] if row[tree[0]] <= tree[1] else tree[3]
    return tree
