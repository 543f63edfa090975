about: Uses the classifier for set B alone.
edits:
  trees.py:
    - old: "import numpy as np\n"
      new: "import numpy as np\nfrom sklearn.tree import DecisionTreeClassifier as Tree\nfrom treetools import from_sklearn\n"
    - old: "predict(learn_tree(X, y, max_depth=3), unseen)"
      new: "Tree(criterion=\"entropy\", max_depth=3).fit(X, y).predict(unseen)"
marks: {2.3: 7}
