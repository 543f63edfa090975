"""Any decision tree that is greedy under some tie-break."""

from typing import Any, Literal

from pydantic import Field, NonNegativeInt

from fairmark.checks.settings import Settings

Part = Literal["feature", "threshold", "left", "right", "branches", "label"]


class Growing(Settings):
    """The rules by which the tree was to be grown, and what its nodes call their parts."""

    max_depth: NonNegativeInt | None = Field(None, description="The most tests on a path.")
    criterion: Literal["entropy", "gini"] = Field("entropy", description="What a test reduces.")
    tests: Literal["threshold", "midpoint", "category"] = Field(
        "threshold", description="Any threshold, only midpoints, or a branch for each value."
    )
    split_at_zero_gain: bool = Field(
        False, description="Whether the tree must go on where no test gains anything."
    )
    features: list[str] = Field([], description="Names that nodes may use for the columns.")
    fields: dict[Part, str] = Field({}, description="The assignment's names for a node's parts.")


def assert_greedy_tree(tree: object, X: Any, y: Any, **rules: Any) -> None:
    """Raise Mismatch unless some way of breaking ties grows `tree`. `rules` are Growing's."""
    from fairmark.checks.many.tree_nodes import examine

    examine(tree, X, y, Growing(**rules))
