about: error_rate counts the right rows. What is built on it keeps its marks.
edits:
  wifi.py:
    - {old: "predicted != y", new: "predicted == y"}
marks: {2/error-rate: 0}
diagnosis: This is the accuracy. Count the rows that differ.
