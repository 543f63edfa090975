"""Help with question 2's trees. Import this file; don't submit it."""

FEATURES = ["sepal length", "sepal width", "petal length", "petal width"]


def show(tree, indent=""):
    """Print a tree, for your report."""
    if not isinstance(tree, dict):
        print(f"{indent}class {tree:g}")
        return
    for sign, side in (("<=", "left"), (">", "right")):
        print(f"{indent}{FEATURES[tree['feature']]} {sign} {tree['threshold']:g}")
        show(tree[side], indent + "    ")


def from_sklearn(classifier, node=0):
    """The tree of a fitted DecisionTreeClassifier, in the form that the brief asks for."""
    nodes = classifier.tree_
    if nodes.children_left[node] < 0:
        return classifier.classes_[nodes.value[node].argmax()]
    return {
        "feature": int(nodes.feature[node]),
        "threshold": float(nodes.threshold[node]),
        "left": from_sklearn(classifier, nodes.children_left[node]),
        "right": from_sklearn(classifier, nodes.children_right[node]),
    }
