"""How the errors of right forests vary, on whichever data files are in place.

Repeating the sweep would take minutes. Instead one pool of full trees is grown for each feature
count: a forest is a random draw from the pool, and a tree cut off at a depth is distributed like
one grown to that depth.
"""

import numpy as np

POOL = 200  # trees
DRAWS = 100  # forests for each setting
RUNS = 10  # behind each reported entry
SIGMAS = 4.5
BAD_RUN = 0.12  # the most that it adds to an entry
DEEPEST = 24

_pools = {}


def expected(data, n_features, tree_counts, depths):
    """For "train" and "test": each setting's mean error and deviation, and the number of rows."""
    train, test = data.train, data.test
    key = (n_features, train.text, test.text)
    if key not in _pools:
        _pools[key] = Forests(train, test, n_features)
    spreads = [_pools[key].expect(tree_counts, depth) for depth in depths]
    mean, deviation = np.concatenate(spreads, axis=1)
    return {
        name: (mean[:, column], deviation[:, column], _pools[key].sizes[column])
        for column, name in enumerate(["train", "test"])
    }


class Forests:
    def __init__(self, train, test, n_features, seed=0, size=POOL):
        from sklearn.ensemble import RandomForestClassifier

        self.seed = seed
        self.sizes = np.array([len(train.y), len(test.y)])
        pool = RandomForestClassifier(
            size, max_features=n_features, max_depth=DEEPEST, max_samples=0.8, random_state=seed
        ).fit(train.X, train.y)
        self.classes = pool.classes_
        self.truth = np.searchsorted(self.classes, np.concatenate([train.y, test.y]))
        self.trees = [tree.tree_ for tree in pool.estimators_]
        self.leaves = pool.apply(np.vstack([train.X, test.X])).T
        self.known = {}

    def expect(self, tree_counts, depth):
        """The mean and deviation of the errors: each has a row a count, and a column a data set."""
        key = (tuple(tree_counts), depth)
        if key not in self.known:
            errors = self.errors(tree_counts, depth)
            self.known[key] = errors.mean(axis=1), errors.std(axis=1)
        return self.known[key]

    def errors(self, tree_counts, depth, draws=DRAWS):
        """By count, draw and data set. A draw is like a seed: it always picks the same trees."""
        votes, truth, in_set = self.votes(depth)
        shape = (draws, len(truth), len(self.classes))
        picks = np.random.default_rng(self.seed).integers(
            len(votes), size=(max(tree_counts), draws)
        )
        errors = []
        for count in tree_counts:
            forests = [np.bincount(draw, minlength=len(votes)) for draw in picks[:count].T]
            predicted = (np.float32(forests) @ votes).reshape(shape).argmax(axis=2)
            errors.append((predicted != truth) @ in_set)
        return np.array(errors)

    def votes(self, depth):
        """On the rows that some tree gets wrong: each tree's votes, the truth and the weight."""
        pairs = zip(self.trees, self.leaves, strict=True)
        votes = np.array([_shares_at(tree, depth)[leaves] for tree, leaves in pairs])
        rows = np.flatnonzero((votes.argmax(axis=2) != self.truth).any(axis=0))
        in_set = np.column_stack([rows < self.sizes[0], rows >= self.sizes[0]]) / self.sizes
        return votes[:, rows].reshape(len(votes), -1), self.truth[rows], in_set


def _shares_at(tree, depth):
    """For each node, the class shares of its ancestor at `depth`, or its own if it is higher."""
    left, right = tree.children_left, tree.children_right
    depths = tree.compute_node_depths() - 1
    ancestor = np.arange(tree.node_count)
    for level in range(depth, tree.max_depth):
        forks = np.flatnonzero((depths == level) & (left >= 0))
        ancestor[left[forks]] = ancestor[right[forks]] = ancestor[forks]
    return tree.value[ancestor, 0].astype(np.float32)


def implausible_means(reported, mean, deviation, n_trees, rows):
    """The entries that the chance in ten runs and in our own pool cannot explain."""
    allowed = SIGMAS * deviation * np.sqrt(1 / RUNS + n_trees / POOL) + 2 / rows
    too_high = _but_for_one_bad_run(reported - mean - allowed)
    return np.flatnonzero(too_high | (reported < mean - allowed))


def implausible_deviations(reported, deviation, n_trees, rows):
    """Ten runs fix one deviation only loosely, so the tight limits are on the vector as a whole."""
    # With the same ten seeds, forests of one size are so alike that their entries stray together.
    highest = 1.65 if np.ptp(n_trees) else 2.1
    too_high = np.minimum(reported / (deviation + 0.1 / rows), 2.5).mean() > highest
    too_low = np.mean(reported < 0.35 * deviation - 0.1 / rows) > 0.7
    if too_high or too_low:
        return np.arange(len(reported))
    return np.flatnonzero(
        _but_for_one_bad_run(reported - 3 * deviation - 2 / rows) | (reported < 0)
    )


def _but_for_one_bad_run(excess):
    """Now and then a small forest misses a whole room, and lifts one entry far above the rest."""
    return excess > (BAD_RUN if (excess > 0).sum() == 1 else 0)
