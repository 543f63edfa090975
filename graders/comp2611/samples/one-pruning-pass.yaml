about: Calls evaluate once, with no loop.
edits:
  COMP2611_DT.py:
  - old: |-
      while p_value > 0.05:
              clear_counts(tree)
              p_value, delta, error_rate = evaluate(tree, testSet)
    new: pass
marks: {4b: 0}
diagnosis: Your tree has had one pass of pruning, and needs more.
