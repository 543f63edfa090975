about: Uses a name that NumPy has removed.
edits:
  trees.py:
    - old: "delimiter=\",\")"
      new: "delimiter=\",\", dtype=np.float)"
marks: {2.1/tree/loading: 0}
