import math
from collections import Counter


def entropy(labels):
    total = len(labels)
    result = 0.0
    for count in Counter(labels).values():
        result -= count / total * math.log2(count / total)
    return result


def best_split(X, y):
    candidates = []
    for feature in range(len(X[0])):
        for threshold in sorted({row[feature] for row in X})[:-1]:
            low = [y[i] for i in range(len(X)) if X[i][feature] <= threshold]
            high = [y[i] for i in range(len(X)) if X[i][feature] > threshold]
            cost = len(low) * entropy(low) + len(high) * entropy(high)
            candidates.append((cost, feature, threshold))
    return min(candidates)[1:] if candidates else None


def learn_tree(X, y, depth):
    if depth == 0 or len(set(y)) == 1 or best_split(X, y) is None:
        return {"label": Counter(y).most_common(1)[0][0]}
    feature, threshold = best_split(X, y)
    node = {"feature": feature, "threshold": threshold}
    for side in (True, False):
        keep = [i for i, row in enumerate(X) if (row[feature] <= threshold) == side]
        node[side] = learn_tree([X[i] for i in keep], [y[i] for i in keep], depth - 1)
    return node


def predict(tree, row):
    if "label" in tree:
        return tree["label"]
    return predict(tree[row[tree["feature"]] <= tree["threshold"]], row)
