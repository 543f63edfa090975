"""How often right random code fails: `python benchmarks/false_failures.py [SEEDS]`.

Two right solutions of mlnc are graded under many seeds. Failures at the rubric's rate are too rare
to count cheaply, so each run is first graded at a far looser rate, which shows whether the stated
rate is kept. Whatever fails at the rubric's rate fails there too, so only those runs are repeated.
Then each kind of judgement meets simulated right draws, often enough to show the default rate.
"""

import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
from scipy.stats import binomtest

from fairmark.checks import chance
from fairmark.course import Course
from fairmark.grading.grader import Grader
from fairmark.grading.options import Options
from fairmark.grading.samples import load_samples
from fairmark.intake.submission import Submission
from fairmark.rubric.assignment import Assignment
from fairmark.sandbox.launcher import Launcher

ROOT = Path(__file__).resolve().parents[1]
LOOSE = Fraction(1, 4)
DEFAULT = 0.001
SIMULATIONS = 10_000


def report(name, stated, failures, runs):
    low, high = binomtest(failures, runs).proportion_ci(0.95)
    print(
        f"{name:<22} stated {float(stated):<6g} failed {failures:>3} of {runs:<6} "
        f"95% interval {low:.5f} to {high:.5f}",
        flush=True,
    )


def failing(assignment, rate, launcher, options, works):
    """The works that lose a mark in a random check."""
    rubric = assignment.rubric.model_copy(update={"false_failure_rate": rate})
    # Without follow-through, a failure gets no second try.
    random = {
        check_id: check.model_copy(update={"with_reference": []})
        for check_id, check in rubric.checks.items()
        if check.is_random
    }
    assignment = replace(assignment, rubric=rubric.model_copy(update={"checks": random}))
    with Grader(assignment, launcher, options) as grader:
        results = [(work, grader.grade(work).result) for work in works]
    return [work for work, result in results if result.score < result.max_score]


def measure_assignment(seeds):
    assignment = Assignment.load(Course(ROOT), "mlnc")
    samples = {sample.submission.name: sample.submission for sample in load_samples(assignment)}
    works = [Submission("reference", assignment.reference), samples["other_style"]]
    stated = assignment.rubric.false_failure_rate
    failed = {LOOSE: [], stated: []}
    with Launcher() as launcher:
        for seed in range(seeds):
            suspects, options = works, Options(seed=seed, runs="marks", recordings={})
            for rate, names in failed.items():
                suspects = failing(assignment, rate, launcher, options, suspects)
                names += [work.name for work in suspects]
            print(f"Seed {seed}: failures so far {[*map(len, failed.values())]}", file=sys.stderr)
    for rate, names in failed.items():
        for work in works:
            report(work.name, rate, names.count(work.name), seeds)


def measure_judgements():
    rng = np.random.default_rng(0)
    quarters = dict.fromkeys(range(4), 0.25)
    judgements = {
        "chances": lambda: chance.assert_chances(
            rng.integers(4, size=200).tolist(), quarters, DEFAULT
        ),
        "mean, normal": lambda: chance.assert_mean(rng.normal(size=100), 0, 1, DEFAULT),
        "mean, log-normal": lambda: chance.assert_mean(
            rng.lognormal(size=100), np.exp(0.5), rng.lognormal(size=400).std(), DEFAULT
        ),
        "mean, rare event": lambda: chance.assert_mean(
            rng.random(100) < 0.05, 0.05, (rng.random(400) < 0.05).std(), DEFAULT
        ),
        "curves, heavy tails": lambda: chance.assert_curves(
            rng.pareto(1, (30, 10)), rng.pareto(1, (120, 10)), 1, DEFAULT
        ),
    }
    for name, judge in judgements.items():
        failures = 0
        for _ in range(SIMULATIONS):
            try:
                judge()
            except AssertionError:
                failures += 1
        report(name, DEFAULT, failures, SIMULATIONS)


if __name__ == "__main__":
    measure_assignment(int(sys.argv[1]) if sys.argv[1:] else 100)
    measure_judgements()
