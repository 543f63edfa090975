import itertools

import pandas as pd
from matplotlib import pyplot
from sklearn import ensemble

seeds = itertools.count()


def load_data(path):
    frame = pd.read_csv(path)
    return frame.drop(columns="7"), frame["7"]


def error_rate(predicted, y):
    return sum(a != b for a, b in zip(predicted, y, strict=True)) / len(y)


def random_classifier(X):
    return pd.Series([1, 2, 3, 4]).sample(len(X), replace=True, random_state=7).to_numpy()


def constant_classifier(X):
    return [1] * len(X)


def fitted(X, y, n_trees, n_features, depth):
    model = ensemble.RandomForestClassifier(n_trees, criterion="gini", random_state=next(seeds))
    model.set_params(max_depth=depth, max_features=n_features, max_samples=int(0.8 * len(X)))
    return model.fit(pd.DataFrame(X), y)


def forest_errors(train, test, n_trees, n_features, depth):
    model = fitted(*train, n_trees, n_features, depth)
    return 1 - model.score(*train), 1 - model.score(*test)


def sweep(train, test, settings, runs=10):
    rows = []
    for _, (index, setting) in itertools.product(range(runs), enumerate(settings)):
        model = fitted(*train, *setting)
        rows.append((index, 1 - model.score(*train), 1 - model.score(*test)))
    table = pd.DataFrame(rows).groupby(0).agg(["mean", "std"])
    return [column for _, column in table.items()]


def least_test_error(values, vectors):
    error, deviation, value = min(zip(vectors[2], vectors[3], values, strict=True))
    return value, error, deviation


def plot_sweep(values, vectors, name):
    pyplot.figure()
    for label, mean, deviation in (("Test set", *vectors[2:]), ("Train set", *vectors[:2])):
        pyplot.plot(values, 100 * mean, "o-", label=label)
        pyplot.fill_between(values, 100 * (mean - deviation), 100 * (mean + deviation), alpha=0.3)
    pyplot.xlabel(name)
    pyplot.ylabel("error (%)")
    pyplot.legend()
    pyplot.show()
