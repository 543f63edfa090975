"""Short answers: reading answers.yaml, and judging what it says."""

from fairmark.checks.answers.sheet import FILE_NAME, Answers, read_answers
from fairmark.checks.answers.written import Blank, Unclear

__all__ = ["FILE_NAME", "Answers", "Blank", "Unclear", "read_answers"]
