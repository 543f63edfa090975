"""COMP2611: decision trees and chi-squared pruning. brief.md describes the tasks."""

import csv

import numpy as np
from scipy import stats
from utils import *

# Provided code. Do not change it.


class DataSet:
    """Examples, each a list of cells. Without `examples` they are read from NAME.csv."""

    def __init__(self, examples=None, attrs=None, attr_names=None, name="", target=-1):
        if examples is None:
            with open(name + ".csv", newline="") as file:
                attr_names, *examples = [row for row in csv.reader(file) if row]
        if isinstance(attr_names, str):
            attr_names = attr_names.split()
        self.name = name
        self.examples = examples
        self.attrs = list(range(len(attr_names or examples[0]))) if attrs is None else attrs
        self.attr_names = attr_names or self.attrs
        self.target = self.attr_num(target)
        self.inputs = remove_all(self.target, self.attrs)
        self.values = [unique(column) for column in zip(*examples, strict=True)]

    def attr_num(self, attr):
        """The column index for a name or a negative index."""
        if isinstance(attr, str):
            return self.attr_names.index(attr)
        return attr + len(self.attrs) if attr < 0 else attr

    def sanitize(self, example):
        """A copy with None in place of everything but the inputs."""
        return [cell if i in self.inputs else None for i, cell in enumerate(example)]

    def classes_to_numbers(self, classes=None):
        """Replace each label with its position in `classes`."""
        classes = classes or sorted(self.values[self.target])
        for example in self.examples:
            example[self.target] = classes.index(example[self.target])

    def __repr__(self):
        size = f"{len(self.examples)} examples, {len(self.attrs)} attributes"
        return f"<DataSet({self.name}): {size}>"


def err_ratio(predict, dataset, examples=None):
    """The fraction of the examples that `predict` gets wrong."""
    examples = examples or dataset.examples
    if not examples:
        return 0.0
    right = sum(predict(dataset.sanitize(e)) == e[dataset.target] for e in examples)
    return 1 - right / len(examples)


def grade_learner(predict, tests):
    """The fraction of (input, expected) pairs that `predict` gets right."""
    return mean(int(predict(given) == expected) for given, expected in tests)


def train_test_split(dataset, start=None, end=None, test_split=None):
    """Two DataSets, (train, test): test is the last `test_split` of the rows, or start:end."""
    rows = dataset.examples
    if test_split is not None:
        start, end = len(rows) - int(len(rows) * test_split), len(rows)
    return tuple(
        DataSet(part, dataset.attrs, dataset.attr_names, target=dataset.target)
        for part in (rows[:start] + rows[end:], rows[start:end])
    )


def PluralityLearner(dataset):
    """A predictor that always answers with the commonest label."""
    commonest = mode(example[dataset.target] for example in dataset.examples)
    return lambda example: commonest


class DecisionFork:
    """A test of one attribute. Called with `target`, it counts the labels that pass through."""

    def __init__(self, attr, attr_name=None, default_child=None, branches=None, parent=None):
        self.attr = attr
        self.attr_name = attr_name or attr
        self.default_child = default_child
        self.branches = branches or {}
        self.parent_node = parent
        self.pos = self.neg = 0

    def __call__(self, example, target=None):
        if target:
            self.pos += example[target] == "Yes"
            self.neg += example[target] != "Yes"
        value = example[self.attr]
        if value in self.branches:
            return self.branches[value](example, target)
        print("attr not found:", value)
        return self.default_child(example)

    def add(self, val, subtree):
        self.branches[val] = subtree

    def clear_count(self):
        self.pos = self.neg = 0
        return 0

    def display(self, indent=0):
        print("Test", self.attr_name)
        for value, subtree in self.branches.items():
            print("    " * indent, self.attr_name, "=", value, "==>", end=" ")
            subtree.display(indent + 1)

    def __repr__(self):
        return f"DecisionFork({self.attr!r}, {self.attr_name!r}, {self.branches!r})"


class DecisionLeaf:
    """An answer. It counts labels as a fork does."""

    def __init__(self, result, parent=None):
        self.result = result
        self.parent_node = parent
        self.pos = self.neg = 0

    def __call__(self, example, target=None):
        if target:
            self.pos += example[target] == "Yes"
            self.neg += example[target] != "Yes"
        return self.result

    def clear_count(self):
        self.pos = self.neg = 0
        return 0

    def display(self, indent=0):
        print("RESULT =", self.result)

    def __repr__(self):
        return repr(self.result)


def DecisionTreeLearner(dataset):
    """The tree that splits on the highest information gain. A tie goes to the first column."""
    target = dataset.target

    def label_counts(examples):
        labels = [example[target] for example in examples]
        return {label: labels.count(label) for label in dataset.values[target]}

    def plurality(examples):
        counts = label_counts(examples)
        return DecisionLeaf(argmax_random_tie(counts, key=counts.get))

    def split(attr, examples):
        return {value: [e for e in examples if e[attr] == value] for value in dataset.values[attr]}

    def entropy(examples):
        return information_content(label_counts(examples).values())

    def gain(attr, examples):
        parts = split(attr, examples).values()
        return entropy(examples) - sum(len(part) / len(examples) * entropy(part) for part in parts)

    def grow(examples, attrs, parent_examples):
        if not examples:
            return plurality(parent_examples)
        if not attrs or len({example[target] for example in examples}) == 1:
            return plurality(examples)
        best = argmax_random_tie(attrs, key=lambda attr: gain(attr, examples))
        fork = DecisionFork(best, dataset.attr_names[best], plurality(examples))
        for value, part in split(best, examples).items():
            fork.add(value, grow(part, remove_all(best, attrs), examples))
        return fork

    return grow(dataset.examples, dataset.inputs, [])


def information_content(values):
    """The entropy of a list of counts, in bits."""
    return sum(-p * np.log2(p) for p in normalize(remove_all(0, values)))


def order(tree):
    """Sort the branches of every fork by value, in place."""
    if isinstance(tree, DecisionFork):
        tree.branches = {value: order(tree.branches[value]) for value in sorted(tree.branches)}
    return tree


def clear_counts(tree):
    """Zero the counts of every node below the root."""
    if isinstance(tree, DecisionFork):
        for child in tree.branches.values():
            child.clear_count()
            clear_counts(child)


def replaceFork(parent, leaf):
    """Put `leaf` in place of the fork `parent`. The root stays, with `leaf` on every branch."""
    above = parent.parent_node
    if above is None:
        parent.branches = dict.fromkeys(parent.branches, leaf)
        return 0
    above.branches = {v: leaf if child is parent else child for v, child in above.branches.items()}
    return 1


def RestaurantDataSet(examples=None):
    """Restaurant examples; by default the twelve in restaurant1.csv."""
    columns = "Alternate Bar Fri/Sat Hungry Patrons Raining Reservation WaitEstimate Wait"
    return DataSet(examples, attr_names=columns, name="restaurant1", target="Wait")


restaurant = RestaurantDataSet()


def T(attr_name, branches):
    """A restaurant fork written by hand. A branch that is not a fork becomes a leaf."""
    children = {
        value: child if isinstance(child, DecisionFork) else DecisionLeaf(child)
        for value, child in branches.items()
    }
    return DecisionFork(restaurant.attr_num(attr_name), attr_name, print, children)


# fmt: off
waiting_decision_tree = T("Patrons", {
    "None": "No",
    "Some": "Yes",
    "Full": T("WaitEstimate", {
        ">60": "No",
        "0-10": "Yes",
        "30-60": T("Alternate", {
            "No": T("Reservation", {"Yes": "Yes", "No": T("Bar", {"No": "No", "Yes": "Yes"})}),
            "Yes": T("Fri/Sat", {"No": "No", "Yes": "Yes"})}),
        "10-30": T("Hungry", {
            "No": "Yes",
            "Yes": T("Alternate", {
                "No": "Yes",
                "Yes": T("Raining", {"No": "No", "Yes": "Yes"})})})})})
# fmt: on


def SyntheticRestaurant(n=100):
    """Random examples, labelled by waiting_decision_tree."""
    np.random.seed(2000)
    examples = []
    for _ in range(n):
        example = [values[np.random.randint(len(values))] for values in restaurant.values]
        example[restaurant.target] = waiting_decision_tree(example)
        examples.append(example)
    return RestaurantDataSet(examples)


def SyntheticRestaurantTest(n=100):
    """Random examples with random labels, so no tree does much better than chance."""
    np.random.seed(4000)
    examples = []
    for _ in range(n):
        examples.append([values[np.random.randint(len(values))] for values in restaurant.values])
        np.random.random_sample()  # unused, but the later examples depend on it
    return RestaurantDataSet(examples)


def SyntheticRestaurantPruneTest(n=100):
    """Random examples, labelled by waiting_decision_tree, with noise in Raining and Bar."""
    np.random.seed(4000)
    raining, bar = restaurant.attr_num("Raining"), restaurant.attr_num("Bar")
    examples = []
    for _ in range(n):
        example = [values[np.random.randint(len(values))] for values in restaurant.values]
        example[restaurant.target] = waiting_decision_tree(example)
        if np.random.random_sample() >= 0.2 and np.random.random_sample() >= 0.5:
            example[raining if example[raining] == "Yes" else bar] = "No"
        examples.append(example)
    return RestaurantDataSet(examples)


# Your tasks. Keep each function's name, its parameters and the order of what it returns.


def learn_tennis_tree(filename):
    """Task 1: the data set in `filename` (which has no extension), and its tree."""
    dataSet = DataSet(name=filename, target="Play")
    tree = DecisionTreeLearner(dataSet)
    return dataSet, tree


def test_tennis_tree(filename):
    """Task 2: the first 80% of the rows, the last 20%, a tree from the first, and its error."""
    days, _ = learn_tennis_tree(filename)
    size = len(days.examples)
    trainSet, testSet = train_test_split(dataset=days, start=size - size // 5, end=size)
    tree = DecisionTreeLearner(trainSet)
    error = err_ratio(tree, testSet)
    return trainSet, testSet, tree, error


def genSyntheticTrainSet():
    """Task 3a: the restaurant training set."""
    data = SyntheticRestaurant(200)
    return data


def genSyntheticTestSet():
    """Task 3b: the restaurant test set."""
    data = SyntheticRestaurantTest()
    return data


def train_restaurant_tree(trainSet, testSet, N=200):
    """Task 3c: the tree from all N examples, and the fewest that give the same test error."""
    tree, _ = train_tree(trainSet, testSet)
    final_error = err_ratio(tree, testSet)
    for samples_required in range(1, N + 1):
        _, prefix = train_test_split(trainSet, start=0, end=samples_required)
        if err_ratio(DecisionTreeLearner(prefix), testSet) == final_error:
            break
    return tree, samples_required


def train_tree(trainSet, testSet):
    """Task 3d: the tree from the whole training set, and its error on the test set."""
    tree = DecisionTreeLearner(dataset=trainSet)
    error = err_ratio(tree, dataset=testSet)
    return tree, error


def genPruneTestSet():
    """Task 4a: the pruning set."""
    data = SyntheticRestaurantPruneTest(1000)
    return data


def prune_tree(tree, testSet):
    """Task 4b: prune until nothing more needs it. The numbers are those of the last pass."""
    p_value, delta, error_rate = evaluate(tree, testSet)
    before = None
    while before != repr(tree):
        before = repr(tree)
        clear_counts(tree)
        p_value, delta, error_rate = evaluate(tree, testSet)
    return testSet, p_value, delta, tree, error_rate


def deviation(value, parent_pos, parent_neg):
    """Task 4c: how far the counts of the child node `value` are from what chance would give."""
    if value.pos + value.neg == 0:
        return 0
    share = (value.pos + value.neg) / (parent_pos + parent_neg)
    expected_pos, expected_neg = parent_pos * share, parent_neg * share
    total = (value.pos - expected_pos) ** 2 / expected_pos
    total += (value.neg - expected_neg) ** 2 / expected_neg
    return np.float64(total)


def evaluate(predict, dataset, examples=None):
    """One pass of pruning: count the examples, then test each fork that has only leaves.

    Returns the p-value and statistic of the last such fork (0 and -1.0 if it saw one class
    only), and the error before this pass. Counts add to those already in the tree.
    """
    examples = examples or dataset.examples
    if len(examples) == 0:
        return 0.0
    right = sum(predict(e, dataset.target) == e[dataset.target] for e in examples)

    def prune_below(parent):
        children = list(parent.branches.values())
        for child in children:
            child.parent_node = parent
        below = [prune_below(child) for child in children if isinstance(child, DecisionFork)]
        if below:
            return below[-1]
        if parent.pos == 0 or parent.neg == 0:
            return 0, -1.0
        DELTA = sum(deviation(child, parent.pos, parent.neg) for child in children)
        # Task 4d: the chance of a DELTA at least this large, were the attribute irrelevant.
        p_value = 1 - stats.chi2(df=len(children) - 1).cdf(DELTA)
        verdict = "kept" if p_value <= 0.05 else "pruned"
        print(f"{parent.attr_name}: delta {DELTA}, p-value {p_value}, {verdict}")
        if verdict == "pruned":
            replaceFork(parent, DecisionLeaf("Yes" if parent.pos > parent.neg else "No"))
        return p_value, DELTA

    return (*prune_below(predict), 1 - right / len(examples))


if __name__ == "__main__":
    print("Tennis tree", learn_tennis_tree("./tennis"))
    print("Error_rate", test_tennis_tree("./tennis"))
    train, test = genSyntheticTrainSet(), genSyntheticTestSet()
    print("Samples required", train_restaurant_tree(train, test)[1])
    tree, error = train_tree(train, test)
    print("Restaurant error rate", error)
    print("pruned error rate", prune_tree(tree, genPruneTestSet())[4])
