"""Whether a decision tree is greedy under some tie-break, judged node by node."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from fairmark.checks.many.choices import TIE
from fairmark.checks.many.trees import Growing, Part
from fairmark.values.compare import Mismatch, difference, kind_of
from fairmark.values.show import counted, show
from fairmark.values.wire import Record


@dataclass(frozen=True)
class _Node:
    value: Any
    rows: Any  # the indices of the training rows that reach it
    path: tuple[str, ...] = ()

    def wrong(self, fault: str) -> Mismatch:
        place = f"Where {' and '.join(self.path)}" if self.path else "At the root"
        return Mismatch(f"{place} ({counted(len(self.rows), 'row')}), {fault}.")


def examine(tree: object, X: Any, y: Any, rules: Growing) -> None:
    judge = _Judge(np.asarray(X), np.asarray(y), rules)
    waiting = [_Node(tree, np.arange(len(judge.X)))]
    while waiting:  # every test leaves fewer rows or fewer features, so even a cycle ends
        waiting += judge.children(waiting.pop())


class _Judge:
    def __init__(self, X: Any, y: Any, rules: Growing) -> None:
        self.X = X if rules.tests == "category" else X.astype(float)
        self.rules = rules
        self.classes, codes = np.unique(y, return_inverse=True)
        self.is_class = np.eye(len(self.classes))[codes]

    def part(self, node: _Node, name: Part) -> Any:
        parts = vars(node.value) if isinstance(node.value, Record) else node.value
        return parts.get(self.rules.fields.get(name, name)) if isinstance(parts, Mapping) else None

    def children(self, node: _Node) -> list[_Node]:
        counts = self.is_class[node.rows].sum(axis=0)
        gains = [self.gains(node.rows, column) for column in range(self.X.shape[1])]
        best = max((gain.max() for gain in gains if gain.size), default=None)
        if self.part(node, "left") is None and not self.part(node, "branches"):
            self.check_leaf(node, counts, best)
            return []
        if len(node.path) == self.rules.max_depth:
            raise node.wrong(f"there is a test below the maximum depth of {len(node.path)}")
        if np.count_nonzero(counts) == 1:
            raise node.wrong("there is a test, though the rows all have one class")
        column = self.column(node)
        split = self.by_category if self.rules.tests == "category" else self.by_threshold
        test, gain, children = split(node, column, gains[column])
        if best is not None and gain < best - TIE:
            raise node.wrong(f"the test {test} gains {gain:.6g}, but another gains {best:.6g}")
        return children

    def check_leaf(self, node: _Node, counts: Any, best: float | None) -> None:
        label = self.part(node, "label") if isinstance(node.value, Mapping | Record) else node.value
        if kind_of(label) not in ("a number", "text"):
            raise node.wrong(f"{show(node.value)} is neither a test nor a class")
        may_split = best is not None and (best > TIE or self.rules.split_at_zero_gain)
        if may_split and np.count_nonzero(counts) > 1 and len(node.path) != self.rules.max_depth:
            raise node.wrong("the tree stops, though the classes are mixed and a test is possible")
        if all(difference(label, commonest) for commonest in self.classes[counts == counts.max()]):
            raise node.wrong(f"the leaf says {show(label)}, which is not the commonest class")

    def column(self, node: _Node) -> int:
        feature = self.part(node, "feature")
        for column in range(self.X.shape[1]):
            names = [column, *self.rules.features[column : column + 1]]
            if not all(difference(feature, name) for name in names):
                return column
        raise node.wrong(f"the feature {show(feature)} is not one of the columns")

    def name(self, column: int) -> str:
        return self.rules.features[column] if self.rules.features else f"x[{column}]"

    def gains(self, rows: Any, column: int) -> Any:
        """The gain of each possible test of one column, thresholds in rising order."""
        values, codes = np.unique(self.X[rows, column], return_inverse=True)
        counts = np.zeros((len(values), len(self.classes)))
        np.add.at(counts, codes, self.is_class[rows])
        total = counts.sum(axis=0)
        if self.rules.tests == "category":
            after = self.disorder(counts).sum(keepdims=True)[: len(values) - 1]
        else:
            below = counts.cumsum(axis=0)[:-1]
            after = self.disorder(below) + self.disorder(total - below)
        return (self.disorder(total) - after) / len(rows)

    def disorder(self, counts: Any) -> Any:
        """The impurity of each group of rows, times its size."""
        shares = counts / counts.sum(axis=-1, keepdims=True)
        cost = 1 - shares if self.rules.criterion == "gini" else -np.log2(shares + (shares == 0))
        return (counts * cost).sum(axis=-1)

    def by_threshold(self, node: _Node, column: int, gains: Any) -> tuple[str, float, list[_Node]]:
        threshold, cells = self.part(node, "threshold"), self.X[node.rows, column]
        test = f"{self.name(column)} <= {show(threshold)}"
        is_real = isinstance(threshold, int | float | np.integer | np.floating)
        if not is_real or not float(cells.min()) <= threshold < float(cells.max()):
            raise node.wrong(f"the test {test} does not divide the rows")
        # The values may be consecutive among these rows, or among all rows.
        if self.rules.tests == "midpoint" and not any(
            _is_midpoint(threshold, values) for values in (cells, self.X[:, column])
        ):
            raise node.wrong(f"the test {test} is not midway between consecutive values")
        is_left, opposite = cells <= threshold, test.replace("<=", ">")
        children = [
            _Node(self.part(node, "left"), node.rows[is_left], (*node.path, test)),
            _Node(self.part(node, "right"), node.rows[~is_left], (*node.path, opposite)),
        ]
        return test, gains[len(np.unique(cells[is_left])) - 1], children

    def by_category(self, node: _Node, column: int, gains: Any) -> tuple[str, float, list[_Node]]:
        branches, cells, name = (
            self.part(node, "branches"),
            self.X[node.rows, column],
            self.name(column),
        )
        if any(step.startswith(f"{name} = ") for step in node.path):
            raise node.wrong(f"{name} is tested again")
        children = []
        for value in np.unique(cells).tolist():
            if not isinstance(branches, Mapping) or value not in branches:
                raise node.wrong(f"the test of {name} has no branch for {show(value)}")
            path = (*node.path, f"{name} = {show(value)}")
            children.append(_Node(branches[value], node.rows[cells == value], path))
        return f"of {name}", gains.sum(), children


def _is_midpoint(threshold: float, values: Any) -> bool:
    low, high = values[values <= threshold].max(), values[values > threshold].min()
    # scikit-learn works in single precision.
    slack = 1e-6 * max(abs(low), abs(high))
    return bool(abs(threshold - (low + high) / 2) <= slack)
