title: Decision trees
submit: [tree.py]
requires: [numpy, pandas, scipy, scikit-learn]
total: 50
limits: {time: 10s, memory: 500MB}
data:
  train: {file: train.csv, label: species}
  unseen: {hidden: unseen.csv, label: species}
checks:
  interface:
    points: 4
    defines:
      - entropy(labels)
      - DecisionTree.fit(X, y)
  entropy:
    points: 10
    same_as_reference:
      - entropy([0, 0, 1, 1])
      - entropy(train.y)
      - entropy(unseen.X[:, 0].round())
    within: 1e-6
    hint: Use logarithms to base 2.
  depth:
    points: 6
    pytest: test_tree.py::test_depth
  accuracy:
    points: 20
    measure:
      run: |
        tree = DecisionTree(max_depth=5)
        tree.fit(train.X, train.y)
        tree.predict(unseen.X)
      metric: accuracy
      against: unseen.y
      at_least: {0.8: 20, 0.7: 14, 0.6: 8}
  discussion:
    points: 10
    manual: Does the docstring explain why deep trees overfit?
caps:
  - if_uses: sklearn.tree.DecisionTreeClassifier
    points: {accuracy: 12}
    reason: Build the tree yourself for full marks.
