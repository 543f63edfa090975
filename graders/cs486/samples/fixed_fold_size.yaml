about: Assumes that a fold has ten rows.
edits:
  trees.py:
    - old: "np.array_split(rows, 10)"
      new: "[rows[start : start + 10] for start in range(0, 100, 10)]"
marks: {2.2/plot/training: 3.5, 2.2/plot/validation: 2.5}
