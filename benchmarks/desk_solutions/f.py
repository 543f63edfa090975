import numpy as np


def bits(counts):
    shares = counts / counts.sum(axis=-1, keepdims=True)
    return -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=-1)


def entropy(labels):
    return float(bits(np.bincount(labels)))


def best_split(X, y):
    one_hot = np.eye(y.max() + 1)[y]
    sizes = np.arange(1, len(y))
    lowest, choice = np.inf, None
    for k, order in enumerate(np.argsort(X, axis=0).T):
        below = np.cumsum(one_hot[order], axis=0)[:-1]
        loss = sizes * bits(below) + sizes[::-1] * bits(one_hot.sum(0) - below)
        loss[np.diff(X[order, k]) == 0] = np.inf
        if loss.min() < lowest:
            at = loss.argmin()
            lowest, choice = loss[at], (k, X[order[at : at + 2], k].mean())
    return choice


def learn_tree(X, y, depth):
    nodes, todo = {}, [(1, np.arange(len(y)))]
    while todo:
        number, rows = todo.pop()
        is_open = number < 2**depth and entropy(y[rows]) > 0
        nodes[number] = (is_open and best_split(X[rows], y[rows])) or np.bincount(y[rows]).argmax()
        if isinstance(nodes[number], tuple):
            k, cut = nodes[number]
            todo += [(2 * number, rows[X[rows, k] < cut]), (2 * number + 1, rows[X[rows, k] > cut])]
    return nodes


def predict(tree, row):
    number = 1
    while isinstance(tree[number], tuple):
        k, cut = tree[number]
        number = 2 * number + (row[k] > cut)
    return tree[number]
