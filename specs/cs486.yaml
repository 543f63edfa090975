title: Value iteration and decision trees
submit: [grid.py, trees.py, answers.yaml, report.*]
requires: [numpy, pandas, matplotlib, scikit-learn]
total: 110
limits: {time: 20s, memory: 500MB}
data:
  a: {file: set_a.csv, label: -1}
  b: {hidden: set_b.csv, label: -1}
  noisy: {hidden: noisy.csv, label: -1}
  coarse: {hidden: coarse.csv, label: -1}
  stalemate: {hidden: stalemate.csv, label: -1}
  fold_proof: {hidden: fold_proof.csv, label: -1}
  spread: {hidden: spread.csv}
checks:
  1.1/working:
    points: 3
    answer:
      q1_1_actions:
        kind: number
        within: 0.00051
        computed:  # with or without the reward
          - action_values("s13", utilities(-0.05, 2))
          - "{a: v - 0.05 for a, v in action_values('s13', utilities(-0.05, 2)).items()}"
      q1_1_u3:
        kind: number
        within: 0.00051
        computed: utilities(-0.05, 3)["s13"]
        mistakes: {The exits have their values from U0 on.: -0.15}
  1.1/utilities:
    points: 5
    pytest: test_grid.py::TestCheapSteps::test_utilities
    visibility: hidden  # here and below, since the right table could simply be copied
    hint: Update every state from the iteration before. The exits keep their values from U0 on.
  1.1/policies:
    points: 5
    pytest: test_grid.py::TestCheapSteps::test_policies
    visibility: hidden
    hint: List every action within 1e-9 of the best.
  1.1/changes:
    points: 2
    pytest: test_grid.py::TestCheapSteps::test_changes
    visibility: hidden
    hint: A state that gains or loses a tied action has changed.

  1.2/working:
    points: 3
    answer:
      q1_2_actions:
        kind: number
        within: 0.00051
        computed:
          - action_values("s13", utilities(-0.1, 2))
          - "{a: v - 0.1 for a, v in action_values('s13', utilities(-0.1, 2)).items()}"
      q1_2_u3:
        kind: number
        within: 0.00051
        computed: utilities(-0.1, 3)["s13"]
        mistakes: {The exits have their values from U0 on.: -0.3}
  1.2/utilities:
    points: 5
    pytest: test_grid.py::TestDearSteps::test_utilities
    visibility: hidden
    hint: Update every state from the iteration before. The exits keep their values from U0 on.
  1.2/policies:
    points: 5
    pytest: test_grid.py::TestDearSteps::test_policies
    visibility: hidden
    hint: List every action within 1e-9 of the best.
  1.2/changes:
    points: 2
    pytest: test_grid.py::TestDearSteps::test_changes
    visibility: hidden
    hint: A state that gains or loses a tied action has changed.

  1.3/states:
    points: 2
    answer:
      q1_3_states:
        kind: set
        options: &states [s11, s12, s13, s14, s21, s23, s31, s32, s33]
        computed: changed_states(policy(utilities(-0.05, 10)), policy(utilities(-0.1, 10)))
  1.3/why:
    points: 3
    manual: Does the report explain why the two policies differ?
    guide: s12 goes left at R = -0.05, and right at R = -0.1.
    items:
      Left is the longer, safer way round: 1
      Right is shorter, but passes the -1 exit: 1
      Dearer steps make that risk worth taking: 1

  1.4/whether:
    points: 1
    bonus: true
    answer:
      q1_4_differ:
        kind: choice
        options: ["yes", "no"]
        mistakes: {Ten iterations are too few to reach the optimal policies.: "no"}
  1.4/where:
    points: 2
    bonus: true
    answer:
      q1_4_states:
        kind: set
        options: *states
        computed: changed_states(policy(utilities(-0.04, 200)), policy(utilities(-0.05, 200)))
  1.4/how:
    points: 2
    bonus: true
    needs: [1.4/where]
    answer:
      q1_4_action_004: &action
        kind: choice
        options: {up: [u, north, ↑], right: [r, east, →], down: [d, south, ↓], left: [l, west, ←]}
      q1_4_action_005: *action

  2.1/code:
    points: 5
    manual: Is the code for the full tree documented?
    items: {Readable and commented code: 3, How to run it: 2}
  2.1/tree/loading:
    points: 2
    pytest: test_trees.py::test_loading
    hint: Read the file that `path` names.
  2.1/tree/fits:
    points: 6
    pytest: test_trees.py::test_full_tree_fits_a
  2.1/tree/greedy:
    points: 7
    any_right:
      run: learn_tree(a.X, a.y)
      greedy_tree: {X: a.X, y: a.y, tests: midpoint, split_at_zero_gain: true}
  2.1/tree/unseen:
    points: 3
    pytest: test_trees.py::test_full_tree_on_other_data
    hint: Values and whole rows may repeat, and the best gain may be 0.
  2.1/tree/predictions:
    points: 2
    pytest: [test_trees.py::test_predictions, test_trees.py::test_predictions_of_a_deep_tree]

  2.2/code:
    points: 5
    manual: Is the code for depth limits and cross-validation documented?
    items: {Depth limits: 2, Cross-validation: 2, How to run it: 1}
  2.2/plot/training:
    points: 7
    pytest:
      - test_trees.py::test_curve_on_a[training]
      - test_trees.py::test_curve_on_other_data[training]
    with_reference: &learner [learn_tree, possible_tests, bits_left, predict]
    hint: Give one mean for each depth, measured on the nine folds that the tree learned from.
  2.2/plot/training-drawn:
    points: 3
    plot:
      run: &drawing plot_accuracies([1, 2, 4], [0.7, 0.85, 0.95], [0.65, 0.8, 0.75])
      curves:
        training accuracy: {x: [1, 2, 4], y: [0.7, 0.85, 0.95], label: train}
      labels: [x, y]
      percent: true
  2.2/plot/validation:
    points: 5
    pytest:
      - test_trees.py::test_curve_on_a[validation]
      - test_trees.py::test_curve_on_other_data[validation]
    with_reference: *learner
    hint: Give one mean for each depth, measured on the fold that was left out.
  2.2/plot/validation-folds:
    points: 2
    experiment:
      run: cross_validate(a.X[:97], a.y[:97], [2])
      watch: [learn_tree, sklearn.tree.DecisionTreeClassifier.fit]
      data: a.X[:97]
      folds: 10
  2.2/plot/validation-drawn:
    points: 3
    plot:
      run: *drawing
      curves:
        validation accuracy: {x: [1, 2, 4], y: [0.65, 0.8, 0.75], label: [val, test]}
      labels: [legend]
      percent: true
  2.2/depth:
    points: 3
    answer:
      # Best under every shuffle and tie-break in spread.csv. With another set A, list them all.
      q2_2_depth: {kind: number, any_of: [3]}
    hint: Choose by validation accuracy, not training accuracy.
  2.2/tree:
    points: 5
    pytest: [test_trees.py::test_chosen_tree, test_trees.py::test_limited_tree_on_other_data]
    hint: A tree of depth 1 has one test, and each leaf gives the commonest class of its rows.
  2.2/accuracy:
    points: 2
    answer:
      q2_2_accuracy:
        kind: number
        within: 0.005
        proportion: true
        using: {depth: q2_2_depth}  # a wrong depth costs only its own marks
        computed:
          - np.mean(predict(learn_tree(a.X, a.y, 3), a.X) == a.y)
          - np.mean(predict(learn_tree(a.X, a.y, depth), a.X) == a.y)
    hint: Measure the tree on all of A. The validation accuracy is another number.

  2.3/instructions:
    points: 5
    manual: Could you run the tree on set B from these instructions alone, and see its accuracy?
  2.3/accuracy:
    points: 10
    measure:
      run: classify(a.X, a.y, b.X)
      metric: accuracy
      against: b.y
      at_least: {0.8: 10, 0.7: 8, 0.6: 6, 0.5: 4, 0.4: 2}
caps:
  - if_uses: sklearn.tree.DecisionTreeClassifier
    points:
      2.1/code: 3
      2.1/tree: 13
      2.2/code: 3
      2.2/plot: 13
      2.2/depth: 2
      2.2/tree: 3
      2.2/accuracy: 1
      2.3/instructions: 3
      2.3/accuracy: 7
    reason: Grow the tree with your own code for full marks.
