about: Uses the child's positives in the term for negatives too.
edits:
  COMP2611_DT.py:
  - old: (value.neg - expected_neg)
    new: (value.pos - expected_neg)
marks: {4c: 0}
diagnosis: Your term for the negatives uses value.pos.
