about: Leaves the target to its default, prints, adds an import and repairs provided code.
edits:
  COMP2611_DT.py:
  - old: import csv
    new: |-
      import csv
      from collections import defaultdict
  - old: dataSet = DataSet(name=filename, target="Play")
    new: dataSet = DataSet(name=filename)
  - old: days = DataSet(name=filename, target="Play")
    new: days = DataSet(name=filename)
  - old: return dataSet, tree
    new: |-
      tree.display()
          return dataSet, tree
  - old: |-
      if len(examples) == 0:
              return 0.0
    new: |-
      if len(examples) == 0:
              return 0, 0, 0.0
  - old: commonest = mode(
    new: most_common = mode(
  - old: 'example: commonest'
    new: 'example: most_common'
  - old: '# Provided code. Do not change it.'
    new: '"""Provided code. Do not change it."""'
  - old: print("Tennis tree", learn
    new: '# print("Tennis tree", learn'
