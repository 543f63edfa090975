about: Always loads tennis.csv in task 1.
edits:
  COMP2611_DT.py:
  - old: dataSet = DataSet(name=filename
    new: dataSet = DataSet(name="./tennis"
marks: {1: 0}
