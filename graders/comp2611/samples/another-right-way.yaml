about: Splits by position, reuses earlier tasks, and prunes until the tree stops changing.
edits:
  COMP2611_DT.py:
  - old: days = DataSet(name=filename, target="Play")
    new: |-
      days, _ = learn_tennis_tree(filename)
          size = len(days.examples)
  - old: train_test_split(days, test_split=0.2)
    new: train_test_split(dataset=days, start=size - size // 5, end=size)
  - old: SyntheticRestaurantTest(100)
    new: SyntheticRestaurantTest()
  - old: tree = DecisionTreeLearner(RestaurantDataSet(trainSet.examples[:N]))
    new: tree, _ = train_tree(trainSet, testSet)
  - old: prefix = RestaurantDataSet(trainSet.examples[:samples_required])
    new: _, prefix = train_test_split(trainSet, start=0, end=samples_required)
  - old: 'while p_value > 0.05:'
    new: |-
      before = None
          while before != repr(tree):
              before = repr(tree)
  - old: return total
    new: return np.float64(total)
  - old: stats.chi2.sf(DELTA, len(parent.branches) - 1)
    new: 1 - stats.chi2(df=len(children) - 1).cdf(DELTA)
