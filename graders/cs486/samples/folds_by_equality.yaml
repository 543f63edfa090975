about: Drops from training every row that equals a held-out one.
edits:
  trees.py:
    - old: "np.delete(rows, held)"
      new: "rows[~(X[:, None] == X[held]).all(axis=2).any(axis=1)]"
marks: {2.2/plot/training: 3.5, 2.2/plot/validation: 2.5}
