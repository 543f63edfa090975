about: Reads "the same error" as "no worse".
edits:
  COMP2611_DT.py:
  - old: == final_error
    new: <= final_error
marks: {3c/size: 0, 3c/ends: 0}
diagnosis: You stop at an error that is no worse. The brief asks for exactly the same error.
