about: Does not clear the counts between passes.
edits:
  COMP2611_DT.py:
  - old: |-
      clear_counts(tree)
              p_value
    new: p_value
marks: {4b: 0}
diagnosis: The counts of earlier passes are still in the tree. Call clear_counts between passes.
