import pandas as pd
from scipy import stats


def entropy(labels):
    return stats.entropy(pd.Series(labels).value_counts(), base=2)


def best_split(X, y):
    frame, target = pd.DataFrame(X), pd.Series(y)
    scores = {}
    for name, column in frame.items():
        cuts = column.drop_duplicates().sort_values().rolling(2).mean().dropna()
        for cut in cuts:
            groups = target.groupby(column > cut)
            scores[name, cut] = (groups.apply(entropy) * groups.size()).sum()
    return min(scores, key=scores.get, default=None)


def learn_tree(X, y, depth):
    tree = {"guess": pd.Series(y).mode().iloc[0], "test": None}
    if depth and pd.Series(y).nunique() > 1:
        tree["test"] = best_split(X, y)
    if tree["test"]:
        above = X[:, tree["test"][0]] > tree["test"][1]
        tree["children"] = [learn_tree(X[part], y[part], depth - 1) for part in (~above, above)]
    return tree


def predict(tree, row):
    while tree["test"]:
        name, cut = tree["test"]
        tree = tree["children"][int(row[name] > cut)]
    return tree["guess"]
