"""Helpers for COMP2611_DT.py. None of them is random, so every run learns the same tree."""

# `from utils import *` passes these on to the coursework.
import bisect  # noqa: F401
import collections
import functools  # noqa: F401
import heapq  # noqa: F401
import operator  # noqa: F401
import os  # noqa: F401
from itertools import chain, combinations  # noqa: F401
from statistics import mean  # noqa: F401

import numpy as np  # noqa: F401


def identity(x):
    return x


def unique(seq):
    """The distinct elements, in order of first appearance."""
    return list(dict.fromkeys(seq))


def argmax_random_tie(seq, key=identity):
    """The element with the highest key. In spite of the name, a tie goes to the first."""
    return max(seq, key=key)


def remove_all(item, seq):
    """A new list without the elements that equal `item`."""
    return [element for element in seq if element != item]


def normalize(dist):
    """Each number divided by the total."""
    total = sum(dist)
    return [number / total for number in dist]


def mode(data):
    """The most frequent element."""
    return collections.Counter(data).most_common(1)[0][0]
