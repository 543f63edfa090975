about: Fails where no test has a positive gain.
edits:
  trees.py:
    - old: "= min(tests)"
      new: "= min(t for t in tests if t[0] < bits_left(np.ones((1, len(y))), y)[0] - 1e-9)"
marks: {2.1/tree/unseen: 2}
