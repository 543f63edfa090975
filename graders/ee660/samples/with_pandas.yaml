about: Right, with data frames, explicit seeds, sample deviations, bands and LaTeX.
edits:
  answers.yaml:
    - {old: "sum_i y_i / N", new: "mean(y)"}
    - {old: "sum_i v_i y_i / sum_i v_i", new: '\frac{\sum_{i=1}^N v_i y_i}{\sum_{i=1}^N v_i}'}
    - {old: "needs_weights: boosting", new: "needs_weights: AdaBoost"}
    - {old: "ln((1 - err) / err) / 2", new: "0.5 * log(1/err - 1)"}
    - {old: "random_theory: 3/4", new: "random_theory: 75%"}
    - {old: "all_features: bagging", new: "all_features: Bagged trees"}
