about: Learns the tree from every row, and splits afterwards.
edits:
  COMP2611_DT.py:
  - old: DecisionTreeLearner(trainSet)
    new: DecisionTreeLearner(days)
marks: {2/tree: 0, 2/error: 0}
diagnosis: Your tree was learned from every row, the test rows included.
