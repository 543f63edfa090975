import numpy as np


def entropy(labels):
    # BEGIN SOLUTION
    shares = np.unique(labels, return_counts=True)[1] / len(labels)
    return -(shares * np.log2(shares)).sum()
    # END SOLUTION


class DecisionTree:
    def __init__(self, max_depth):
        self.max_depth = max_depth
        self.children = []

    def fit(self, X, y):
        # BEGIN SOLUTION
        labels, counts = np.unique(y, return_counts=True)
        self.label = labels[counts.argmax()]
        tests = [(j, value) for j in range(X.shape[1]) for value in np.unique(X[:, j])[1:]]
        if self.max_depth and len(labels) > 1 and tests:

            def remainder(test):
                left = X[:, test[0]] < test[1]
                return sum(side.sum() * entropy(y[side]) for side in (left, ~left))

            self.column, self.threshold = min(tests, key=remainder)
            left = X[:, self.column] < self.threshold
            below = self.max_depth - 1
            self.children = [DecisionTree(below).fit(X[side], y[side]) for side in (left, ~left)]
        return self
        # END SOLUTION

    def predict(self, X):
        # BEGIN SOLUTION
        return [self.leaf_for(row).label for row in X]
        # END SOLUTION

    def leaf_for(self, row):
        if not self.children:
            return self
        return self.children[int(row[self.column] >= self.threshold)].leaf_for(row)

    def leaf_count(self):
        return sum(child.leaf_count() for child in self.children) or 1
