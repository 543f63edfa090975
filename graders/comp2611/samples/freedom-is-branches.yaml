about: Uses as many degrees of freedom as there are branches.
edits:
  COMP2611_DT.py:
  - old: len(parent.branches) - 1
    new: len(parent.branches)
marks: {4d: 0}
diagnosis: "You have one degree of freedom too many: it is the number of branches less one."
