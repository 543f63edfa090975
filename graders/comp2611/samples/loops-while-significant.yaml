about: Loops while the p-value is below 0.05.
edits:
  COMP2611_DT.py:
  - old: while p_value > 0.05
    new: while p_value < 0.05
marks: {4b: 0}
