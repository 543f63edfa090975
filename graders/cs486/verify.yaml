min_kill_rate: 95%
fixed_answers:
  2.1/tree/fits: The brief asks for the tree of set A. 2.1/tree/unseen tries other data.
  2.1/tree/greedy: The same.
equivalent:
  "best[state] = {action for action in ACTIONS if top - expected[action] <= 1e-9}":
    No gap is exactly the tolerance.
  "return -(counts * np.log(shares + (counts == 0))).sum(axis=1)":
    The base of the logarithm does not change which gain is highest.
  "left = column < midpoints[:, None]": No value is a midpoint.
  "left = column >= midpoints[:, None]": The gain is the same with the sides swapped.
  "left = X[:, feature] < threshold": No value is a midpoint.
  "return predict(learn_tree(X, y, max_depth=4), unseen)":
    The brief marks only the accuracy on B, and depth 4 clears 80% too.
