"""EE660 homework 2, question 2: which room is a phone in?

`train` and `test` are pairs (X, y), as load_data returns them. Run this file to make the plots
and the lines for answers.yaml; that takes a few minutes.
"""

import matplotlib.pyplot as plt
import numpy as np
from sklearn.ensemble import RandomForestClassifier

ROOMS = [1, 2, 3, 4]
FEATURE_COUNTS = [2, 3, 4, 7]
TREE_COUNTS = list(range(1, 102, 5))
DEPTHS = list(range(2, 25, 2))
VECTORS = ["train_mean", "train_std", "test_mean", "test_std"]


def load_data(path):
    """Return X, the signal strengths (rows by 7), and y, the room of each row."""
    # BEGIN SOLUTION
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1]
    # STARTER: return None, None
    # END SOLUTION


def error_rate(predicted, y):
    """Return the fraction of the array `predicted` that differs from the array `y`."""
    # BEGIN SOLUTION
    return np.mean(predicted != y)
    # STARTER: return None
    # END SOLUTION


def random_classifier(X):
    """Return an array with a room for each row, drawn independently and with equal chances."""
    # BEGIN SOLUTION
    return np.random.choice(ROOMS, len(X))
    # STARTER: return None
    # END SOLUTION


def constant_classifier(X):
    """Return an array with room 1 for each row."""
    # BEGIN SOLUTION
    return np.full(len(X), 1)
    # STARTER: return None
    # END SOLUTION


def forest_errors(train, test, n_trees, n_features, depth):
    """Fit one new forest, and return its training error and its test error."""
    # BEGIN SOLUTION
    forest = RandomForestClassifier(
        n_estimators=n_trees, max_features=n_features, max_depth=depth, max_samples=0.8
    )
    forest.fit(*train)
    return [error_rate(forest.predict(X), y) for X, y in (train, test)]
    # STARTER: return None, None
    # END SOLUTION


def sweep(train, test, settings, runs=10):
    """Fit `runs` forests for each (n_trees, n_features, depth) in the list `settings`.

    Return four vectors with an entry for each setting: the mean and the standard deviation of
    the training error, then those of the test error.
    """
    # BEGIN SOLUTION
    errors = [[forest_errors(train, test, *setting) for _ in range(runs)] for setting in settings]
    train_mean, test_mean = np.mean(errors, axis=1).T
    train_std, test_std = np.std(errors, axis=1).T
    return train_mean, train_std, test_mean, test_std
    # STARTER: return None, None, None, None
    # END SOLUTION


def least_test_error(values, vectors):
    """Return the value with the least mean test error, that error, and its standard deviation.

    `vectors` is the result of a sweep over the tree counts or depths in `values`.
    """
    # BEGIN SOLUTION
    _, _, test_mean, test_std = vectors
    best = np.argmin(test_mean)
    return values[best], test_mean[best], test_std[best]
    # STARTER: return None, None, None
    # END SOLUTION


def plot_sweep(values, vectors, name):
    """Plot a sweep against `values` in a new figure. `name` says what they are, such as "depth"."""
    # BEGIN SOLUTION
    train_mean, train_std, test_mean, test_std = vectors
    _, axes = plt.subplots()
    axes.errorbar(values, train_mean, train_std, label="training")
    axes.errorbar(values, test_mean, test_std, label="test")
    axes.set(xlabel=name, ylabel="error: mean and standard deviation")
    axes.legend()
    # END SOLUTION


def report(key, values, vectors, name):
    """Save a sweep's plot and print its entry for answers.yaml. Provided."""
    plot_sweep(values, vectors, name)
    plt.savefig(f"{key}.png")
    value, error, deviation = least_test_error(values, vectors)
    print(f"{key}:")
    for title, vector in zip(VECTORS, vectors, strict=True):
        print(f"  {title}: {[round(float(entry), 5) for entry in vector]}")
    print(f"  least: {{at: {value}, error: {error:.5f}, std: {deviation:.5f}}}")
    return error, value


def main():
    """The whole experiment. Provided."""
    train, test = load_data("H2_data_Train.csv"), load_data("H2_data_Test.csv")
    X, y = test
    print(f"random_simulated: {error_rate(random_classifier(X), y):.5f}")
    print(f"constant_simulated: {error_rate(constant_classifier(X), y):.5f}")
    candidates = []
    for n_features in FEATURE_COUNTS:
        vectors = sweep(train, test, [(n_trees, n_features, 5) for n_trees in TREE_COUNTS])
        error, n_trees = report(f"features_{n_features}", TREE_COUNTS, vectors, "number of trees")
        candidates.append((error, n_trees, n_features))
    _, n_trees, n_features = min(candidates)
    vectors = sweep(train, test, [(n_trees, n_features, depth) for depth in DEPTHS])
    _, depth = report("depths", DEPTHS, vectors, "depth")
    print(f"best_setting: {{features: {n_features}, trees: {n_trees}, depth: {depth}}}")


if __name__ == "__main__":
    main()
