"""The assignment that `new` starts when it is given no solution."""

FILE_NAME = "solution.py"
SOLUTION = '''\
import numpy as np


def mean_squared_error(predicted, truth):
    """The mean of the squared differences between two arrays."""
    return np.mean((predicted - truth) ** 2)


def standardise(X):
    """X with each column shifted and scaled to mean 0 and (population) standard deviation 1."""
    return (X - X.mean(axis=0)) / X.std(axis=0)
'''
SAMPLE_NAME = "sums-the-errors.yaml"
SAMPLE = """\
# A sample is a small change to the reference. `fairmark verify` checks the marks that it earns.
about: Adds up the squared errors, and does not divide.
edits:
  solution.py:
    - {old: "np.mean(", new: "np.sum("}
marks: {mean_squared_error: 5}  # every other check earns all its marks
diagnosis: This is the sum of the squared errors. Divide it by their number.
credit: 50%  # for a student whose values are these
"""
