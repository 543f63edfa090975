title: CART, random forests and AdaBoost
submit: [wifi.py, answers.yaml, report.*]
requires: [numpy, scipy, pandas, matplotlib, scikit-learn]
total: 100
limits: {time: 10s, memory: 500MB}
data:
  train: {file: H2_data_Train.csv, label: -1}
  test: {file: H2_data_Test.csv, label: -1}
  unseen: {file: H2_data_Test.csv, hidden: unseen.csv, label: -1}
checks:
  1/a-formula:
    points: 2
    answer:
      best_constant: {kind: formula, symbols: {y_i: {between: [-3, 3]}}}
  1/a-proof:
    points: 5
    manual: Is the mean proved to be the best constant?
    guide: The derivative $-2 \sum_i (y_i - w)$ is zero at the mean, and the second, $2N$, is positive.
    items: {The derivative or a completed square: 2, Solved for w: 2, Shown to be a minimum: 1}
  1/b-formula:
    points: 4
    answer:
      best_weighted_constant:
        kind: formula
        symbols: {y_i: {between: [-3, 3]}, v_i: {}}
        mistakes:
          The importances need not add up to N.: sum_i v_i y_i / N
          The importances need not add up to 1.: sum_i v_i y_i
  1/b-derivation:
    points: 6
    manual: Is the weighted mean derived?
    guide: $\sum_i v_i (y_i - w) = 0$ gives the weighted mean; $2 \sum_i v_i > 0$ makes it a minimum.
    items: {The weighted cost differentiated: 2, Solved for w: 3, Shown to be a minimum: 1}
  1/c:
    points: 3
    answer:
      needs_weights:
        kind: name
        any_of: [boosting, AdaBoost, adaptive boosting, gradient boosting, boosted]
        ignore: [method, algorithm, trees, regression]
        mistakes:
          In bagging every point matters equally.: bagging
          In a random forest every point matters equally.: random forest

  2/loading:
    points: 2
    same_as_reference: load_data(unseen.path)
    hint: The first line is a header, and the room is no feature.
  2/error-rate:
    points: 1
    same_as_reference: error_rate(unseen.X[:, 0] // 8, unseen.X[:, 3] // 8)
  2/a-random:
    points: 2
    distribution:  # of neighbouring rows together, since 1, 2, 3, 4, 1, ... is even but not random
      setup: |
        rooms = random_classifier(np.resize(unseen.X, (4000, 7)))
        pairs = iter(np.reshape(rooms, (2000, 2)).tolist())
      draw: tuple(next(pairs))
      times: 2000
      chances: "{(a, b): 1 / 16 for a in ROOMS for b in ROOMS}"
    hint: Draw each row's room on its own, from 1 to 4.
  2/a-constant:
    points: 1
    same_as_reference: constant_classifier(unseen.X)
  2/a-theory:
    points: 2
    answer:
      random_theory: &theory
        kind: number
        proportion: true
        mistakes: {"That is the accuracy, not the error.": 0.25}
      constant_theory: *theory
  2/a-simulation:
    points: 1
    answer:
      # Five standard deviations of an error that is measured on 500 rows.
      random_simulated: {kind: number, proportion: true, is: 0.75, within: 0.1}
      constant_simulated: {kind: number, proportion: true, computed: np.mean(test.y != 1)}

  2/b-settings:
    points: 3
    experiment:
      run: &one_forest |
        few, others = (train.X[:80], train.y[:80]), (test.X[:40], test.y[:40])
        forest_errors(few, others, 4, 5, 3)
      watch: &fit sklearn.ensemble.RandomForestClassifier.fit
      settings:
        n_estimators: 4
        max_features: 5
        max_depth: 3
        criterion: gini
        bootstrap: true
        max_samples: {any_of: [0.8, 64]}
    with_reference: error_rate
  2/b-hygiene:
    points: 2
    experiment:
      run: *one_forest
      watch: *fit
      data: train.X[:80]
      all_rows: true
      held_out: test.X[:40]
    with_reference: error_rate
  2/b-errors:
    points: 2
    pytest: test_code.py::test_errors
    with_reference: error_rate
  2/b-sweep:
    points: 3
    pytest: [test_code.py::test_runs, test_code.py::test_means, test_code.py::test_deviations]
    with_reference: [forest_errors, error_rate]
  2/b-fresh-runs:
    points: 1
    pytest: test_code.py::test_runs_differ
    with_reference: error_rate
  2/b-least:
    points: 1
    same_as_reference: |
      vectors = (np.sin(unseen.X[:9, :4].T + np.arange(9) ** 0.5) + 1) / 2
      least_test_error(list(range(2, 20, 2)), tuple(vectors))
  2/b-plot-means:
    points: 2
    plot:
      run: |
        vectors = np.array([[.3, .2, .1], [.03, .02, .01], [.5, .35, .4], [.06, .04, .05]])
        plot_sweep([1, 6, 11], tuple(vectors), "number of trees")
      curves:
        training error: {x: [1, 6, 11], y: [0.3, 0.2, 0.1]}
        test error: {x: [1, 6, 11], y: [0.5, 0.35, 0.4]}
      percent: true
  2/b-plot-deviations:
    points: 1
    pytest: test_code.py::test_plotted_deviations
  2/b-plot-labels:
    points: 1
    pytest: test_code.py::test_labels

  2/b-i-results:
    points: 3
    pytest: test_results.py::test_two_features
    visibility: hidden
    hint: &paste Run wifi.py on the handout's data, and paste what it prints into answers.yaml.
  2/b-i-discussion:
    points: 3
    manual: Does the report say how the errors and their deviations change with more trees?
    items:
      Both errors fall quickly and then level off, without overfitting: 2
      The deviations shrink as more trees are averaged: 1
  2/b-ii-results:
    points: 4
    pytest: test_results.py::test_more_features
    visibility: hidden
    hint: *paste
  2/b-ii-discussion:
    points: 3
    manual: Does the report compare 2, 3 and 4 features?
    guide: The differences are about one standard deviation, so any of them may come out best.
    items:
      The least errors are compared, in the light of their deviations: 2
      More features make each tree better but the trees more alike: 1
  2/b-iii-results:
    points: 2
    pytest: test_results.py::test_all_features
    visibility: hidden
    hint: *paste
  2/b-iii-name:
    points: 1
    answer:
      all_features:
        kind: name
        any_of: [bagging, bagged, bootstrap aggregating, bootstrap aggregation]
        ignore: [method, decision, trees]
        mistakes:
          These trees are grown independently of each other.: boosting
          With every feature it has a name of its own.: random forest
  2/b-iii-discussion:
    points: 3
    manual: Does the report compare bagging with the forests that draw fewer features?
    items:
      Its errors are compared with the others: 1
      Its trees differ only by their samples, so averaging gains less: 2
  2/b-iv-results:
    points: 3
    pytest: test_results.py::test_depths
    visibility: hidden
    hint: Sweep the depth at the features and trees that you give in best_setting.
  2/b-iv-discussion:
    points: 3
    manual: Does the report discuss the effect of depth?
    items:
      Shallow trees underfit: 1
      The training error falls to about zero: 1
      The test error levels off, as the trees are fully grown or are averaged: 1
  2/b-v-best:
    points: 2
    pytest: [test_results.py::test_best_forest, test_results.py::test_best_depth]
  2/b-v-discussion:
    points: 3
    manual: Does the report compare the best forest with the classifiers of (a)?
    items:
      The errors are set side by side: 2
      It concludes that the signals say much about the room: 1

  3/a-coefficient:
    points: 3
    answer:
      coefficient:
        kind: formula
        any_of: [w_im, w_im / sum_i w_im]
        symbols: &round
          w_im: {}
          y_i: {values: [-1, 1]}
          phi(x_i): {values: [-1, 1]}
          beta: {}
  3/a-derivation:
    points: 5
    manual: Is the best weak learner shown to minimise the weighted error?
    guide: >
      $L = e^{-\beta} \sum_i w_{im} + (e^\beta - e^{-\beta}) \sum_i w_{im} [y_i \ne \phi(x_i)]$.
      The first term is free of $\phi$, and the second's factor is positive because $\beta > 0$.
    items:
      The sum is split into right and wrong points: 2
      The term without phi is set apart: 2
      The factor is shown to be positive: 1
  3/b:
    points: 3
    manual: Does the report say what the weak learner must do?
    items:
      It minimises the weighted classification error: 2
      So it attends most to the points that earlier rounds got wrong: 1
  3/c-beta:
    points: 2
    answer:
      beta:
        kind: formula
        symbols: {err: {between: [0.05, 0.45], also: [err_m, epsilon]}}
        mistakes: {The derivative has exp(2 beta) in it.: ln((1 - err) / err)}
  3/c-err:
    points: 3
    answer:
      err:
        kind: formula
        symbols: *round
        mistakes: {The weights need not add up to 1.: "sum_i w_im [y_i != phi(x_i)]"}
  3/c-derivation:
    points: 6
    manual: Is the best beta derived?
    guide: >
      $L$ is proportional to $(1 - err) e^{-\beta} + err \, e^\beta$, which is convex. Its derivative
      is zero where $e^{2\beta} = (1 - err) / err$.
    items: {L is written in terms of err: 2, Its derivative is set to zero: 2, Solved for beta: 2}
  3/d-answer:
    points: 1
    answer:
      same_err: {kind: choice, options: [yes, no]}
  3/d-explanation:
    points: 2
    manual: Does the report explain why the two errors are the same?
    items: {Dividing by the total weight is the lecture's rescaling: 2}
