"""Questions with many right answers."""

from fairmark.checks.many.choices import assert_best
from fairmark.checks.many.symmetry import assert_any_of
from fairmark.checks.many.trees import assert_greedy_tree

__all__ = ["assert_any_of", "assert_best", "assert_greedy_tree"]
