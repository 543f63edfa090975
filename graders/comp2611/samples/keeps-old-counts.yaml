about: Does not clear the counts between passes.
edits:
  COMP2611_DT.py:
  - old: |-
      clear_counts(tree)
              p_value
    new: p_value
marks: {4b: 0}
