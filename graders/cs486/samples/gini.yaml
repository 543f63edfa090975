about: Chooses tests by the Gini index.
edits:
  trees.py:
    - old: "-(counts * np.log2(shares + (counts == 0)))"
      new: "(counts * (1 - shares))"
marks: {2.1/tree/greedy: 0, 2.1/tree/unseen: 1, 2.2/tree: 0}
