about: Holds out half of the rows.
edits:
  COMP2611_DT.py:
  - old: test_split=0.2
    new: test_split=0.5
marks: {2: 0}
diagnosis: You hold out half of the rows, where the brief asks for 20%.
