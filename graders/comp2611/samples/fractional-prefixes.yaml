about: Builds each prefix with a fractional split, which truncation makes one row too long.
edits:
  COMP2611_DT.py:
  - old: prefix = RestaurantDataSet(trainSet.examples[:samples_required])
    new: prefix, _ = train_test_split(trainSet, test_split=1 - samples_required / N)
marks: {3c/size: 0}
