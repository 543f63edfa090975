import numpy as np
import pytest


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_depth(student, depth):
    """max_depth limits the number of leaves."""
    tree = student.DecisionTree(max_depth=depth)
    tree.fit(np.arange(64).reshape(-1, 1), np.arange(64))
    assert tree.leaf_count() == 2**depth, "The root is at depth 0."
