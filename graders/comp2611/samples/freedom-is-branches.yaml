about: Uses as many degrees of freedom as there are branches.
edits:
  COMP2611_DT.py:
  - old: len(parent.branches) - 1
    new: len(parent.branches)
marks: {4d: 0}
