from math import log


def entropy(labels):
    counts = {}
    for label in labels:
        if label not in counts:
            counts[label] = 0
        counts[label] += 1
    h = 0
    for label in counts:
        p = counts[label] / len(labels)
        h = h - p * log(p, 2)
    return h


def divide(X, y, column, value):
    X1, y1, X2, y2 = [], [], [], []
    for i in range(len(X)):
        if X[i][column] < value:
            X1.append(X[i])
            y1.append(y[i])
        else:
            X2.append(X[i])
            y2.append(y[i])
    return X1, y1, X2, y2


def best_split(X, y):
    best = [0, -1, 0]
    for column in range(len(X[0])):
        for i in range(len(X)):
            _, y1, _, y2 = divide(X, y, column, X[i][column])
            weight = len(y1) / len(y)
            gain = entropy(y) - weight * entropy(y1) - (1 - weight) * entropy(y2)
            if gain > best[0]:
                best = [gain, column, X[i][column]]
    return best[1], best[2]


def learn_tree(X, y, depth):
    column, value = best_split(X, y)
    if column == -1 or depth <= 0:
        return [max(set(y), key=list(y).count)]
    X1, y1, X2, y2 = divide(X, y, column, value)
    return [column, value, learn_tree(X1, y1, depth - 1), learn_tree(X2, y2, depth - 1)]


def predict(tree, row):
    if len(tree) == 1:
        return tree[0]
    elif row[tree[0]] < tree[1]:
        return predict(tree[2], row)
    else:
        return predict(tree[3], row)
