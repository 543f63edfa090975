about: Tries a threshold only between sorted neighbours with different labels, and so misses some.
edits:
  trees.py:
    - old: "        values = np.unique(column)\n        midpoints = (values[:-1] + values[1:]) / 2"
      new: "        order = column.argsort(kind=\"stable\")\n        values = column[order]\n        changes = (np.diff(y[order]) != 0) & (np.diff(values) > 0)\n        midpoints = ((values[:-1] + values[1:]) / 2)[changes]"
marks: {2.1/tree/greedy: 0, 2.1/tree/unseen: 1, 2.2/tree: 0}
