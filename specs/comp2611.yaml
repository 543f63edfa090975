title: "COMP2611: decision trees and pruning"
submit: [COMP2611_DT.py]
requires: [numpy, scipy]
total: 20
limits: {time: 5s, memory: 500MB}
rules:
  imports: [utils, numpy, csv, scipy]
  unchanged:
    [DataSet, err_ratio, grade_learner, train_test_split, PluralityLearner, DecisionFork,
     DecisionLeaf, DecisionTreeLearner, information_content, order, clear_counts, replaceFork,
     RestaurantDataSet, T, waiting_decision_tree, SyntheticRestaurant, SyntheticRestaurantTest,
     SyntheticRestaurantPruneTest]
data:  # feedback comes from each file, and marks from its hidden twin
  tennis: {file: tennis.csv, hidden: club_days.csv}
  train: {file: practice_train.csv, hidden: train.csv}
  test: {file: practice_test.csv, hidden: test.csv}
  prune: {file: practice_prune.csv, hidden: prune.csv}
  counts: {file: practice_counts.csv, hidden: counts.csv}
  chance: {file: practice_chance.csv, hidden: chance.csv}
checks:
  1/data:
    points: 1
    pytest: test_tasks.py::test_tennis_data
    hint: Load the file that `filename` names, with Play as the target.
  1/tree:
    points: 1
    pytest: test_tasks.py::test_tennis_tree
    hint: Learn the tree from every row of the file that `filename` names.
  2/train:
    points: 1
    pytest: test_tasks.py::test_training_part
    with_reference: [learn_tennis_tree]
    hint: The training set is the first 80% of the rows, in their order.
  2/test:
    points: 1
    pytest: test_tasks.py::test_held_out_part
    with_reference: [learn_tennis_tree]
    hint: The test set is the last 20% of the rows, in their order.
  2/tree:
    points: 1
    pytest: test_tasks.py::test_tree_of_training_part
    with_reference: [learn_tennis_tree]
    hint: Split first, then learn from the training set alone. tennis.csv gives the same tree either way.
  2/error:
    points: 1
    pytest: test_tasks.py::test_error_on_held_out_part
    with_reference: [learn_tennis_tree]
    hint: Measure the error on the test set, with a tree that has not seen it.
  3a:
    points: 1
    pytest: test_tasks.py::test_training_set
  3b:
    points: 1
    pytest: test_tasks.py::test_test_set
  3c/tree:
    points: 1
    pytest: test_tasks.py::test_tree_of_all_examples
    with_reference: [train_tree]
    hint: Return the tree from all N examples of the `trainSet` that is passed in.
  3c/size:
    points: 1.5
    pytest: test_tasks.py::test_least_size
    with_reference: [train_tree]
    hint: >-
      Find the least number of examples whose error equals the final one. A size is not a list
      index, and a fractional test_split can be one row out.
  3c/ends:
    points: 0.5
    pytest: test_tasks.py::test_least_size_at_either_end
    with_reference: [train_tree]
    hint: Try every size from 1 to N, both included.
  3d/tree:
    points: 1
    pytest: test_tasks.py::test_restaurant_tree
    with_reference: [train_restaurant_tree]
    hint: Learn from the whole of the `trainSet` that is passed in.
  3d/error:
    points: 1
    pytest: test_tasks.py::test_restaurant_error
    with_reference: [train_restaurant_tree]
    hint: Measure the error on the `testSet` that is passed in.
  4a:
    points: 1
    pytest: test_tasks.py::test_pruning_set
  4b/tree:
    points: 1
    pytest: test_tasks.py::test_pruned_tree
    with_reference: [evaluate, deviation]
    hint: A p-value above 0.05 means that a fork was pruned, so clear the counts and evaluate again.
  4b/numbers:
    points: 1
    pytest: test_tasks.py::test_numbers_of_last_pass
    with_reference: [evaluate, deviation]
    hint: Return the p-value, delta and error of the last pass, the one that prunes nothing.
  4c:
    points: 2
    pytest: test_tasks.py::test_deviation
    hint: Add one term for the positives and one for the negatives, each with its own expected count.
  4d:
    points: 2
    pytest: test_tasks.py::test_p_value
    with_reference: [deviation]
    hint: Take the upper tail, with one degree of freedom fewer than the fork has branches.
