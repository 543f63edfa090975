about: Counts down from N until the error changes, and so misses an earlier match.
edits:
  COMP2611_DT.py:
  - old: 'for samples_required in range(1, N + 1):'
    new: 'for samples_required in range(N, 0, -1):'
  - old: prefix = RestaurantDataSet(trainSet.examples[:samples_required])
    new: 'prefix = RestaurantDataSet(trainSet.examples[: max(samples_required - 1, 1)])'
  - old: == final_error
    new: '!= final_error'
marks: {3c/size: 0}
