about: Generates the training set again in 3c, and ignores the one passed in.
edits:
  COMP2611_DT.py:
  - old: tree = DecisionTreeLearner(RestaurantDataSet(trainSet.examples[:N]))
    new: |-
      trainSet = SyntheticRestaurant(N)
          tree = DecisionTreeLearner(RestaurantDataSet(trainSet.examples[:N]))
marks: {3c: 0}
