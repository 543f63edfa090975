"""How a class did: the distribution of marks, and how each question behaved."""

import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from fairmark.marks.result import question_of
from fairmark.rubric.model import Rubric

BINS = 10
FEWEST_FOR_CORRELATION = 5

Scores = Mapping[str, Fraction]  # one student's settled marks, by check


@dataclass(frozen=True)
class Question:
    id: str
    out_of: Fraction
    mean: float
    full: float  # the share of students with every mark
    discrimination: float | None

    @property
    def difficulty(self) -> float:
        return max(0.0, 1 - self.mean / self.out_of)


@dataclass(frozen=True)
class Figures:
    totals: list[Fraction]
    out_of: Fraction
    questions: list[Question]
    checks_left_out: list[str]
    students_left_out: int

    @property
    def summary(self) -> dict[str, float]:
        totals = list(map(float, self.totals))
        return {
            "Mean": statistics.fmean(totals),
            "Median": statistics.median(totals),
            "Standard deviation": statistics.pstdev(totals),
            "Lowest": min(totals),
            "Highest": max(totals),
        }

    @property
    def histogram(self) -> list[int]:
        """The last bin takes full marks, and bonus marks too."""
        bins = Counter(min(BINS * total // self.out_of, BINS - 1) for total in self.totals)
        return [bins[number] for number in range(BINS)]


def figures(rubric: Rubric, everyone: Sequence[Scores]) -> Figures:
    """A missing mark never counts as 0: its check is left out if most lack it, else its student."""
    settled = Counter(check for scores in everyone for check in scores)
    checks = [check for check in rubric.checks if 2 * settled[check] > len(everyone)]
    out_of = sum(
        (rubric.checks[c].points for c in checks if not rubric.checks[c].bonus), Fraction()
    )
    whole = [scores for scores in everyone if out_of and scores.keys() >= set(checks)]
    totals = [sum((scores[check] for check in checks), Fraction()) for scores in whole]
    questions = []
    for id_ in dict.fromkeys(map(question_of, checks)) if whole else ():
        parts = [check for check in checks if question_of(check) == id_]
        points = sum((rubric.checks[check].points for check in parts), Fraction())
        if not points:  # it is there only for others' `needs`
            continue
        earned = [sum((scores[check] for check in parts), Fraction()) for scores in whole]
        rest = [total - own for total, own in zip(totals, earned, strict=True)]
        full = earned.count(points) / len(earned)
        questions.append(
            Question(id_, points, statistics.fmean(earned), full, _correlation(earned, rest))
        )
    left_out = [check for check in rubric.checks if check not in checks]
    return Figures(totals, out_of, questions, left_out, len(everyone) - len(whole))


def _correlation(first: list[Fraction], second: list[Fraction]) -> float | None:
    if len(first) < FEWEST_FOR_CORRELATION or len(set(first)) == 1 or len(set(second)) == 1:
        return None
    return statistics.correlation(list(map(float, first)), list(map(float, second)))
