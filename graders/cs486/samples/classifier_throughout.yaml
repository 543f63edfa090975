about: Takes the scikit-learn option in every part.
edits:
  trees.py:
    - old: "import numpy as np\n"
      new: "import numpy as np\nfrom sklearn.tree import DecisionTreeClassifier as Tree\nfrom treetools import from_sklearn\n"
    - old: "    classes, counts = np.unique(y, return_counts=True)\n"
      new: "    return from_sklearn(Tree(criterion=\"entropy\", max_depth=max_depth).fit(X, y))\n"
marks: {2.1: 13, 2.2: 19, 2.3: 7}
