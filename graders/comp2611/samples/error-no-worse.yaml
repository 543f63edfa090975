about: Reads "the same error" as "no worse".
edits:
  COMP2611_DT.py:
  - old: == final_error
    new: <= final_error
marks: {3c/size: 0, 3c/ends: 0}
