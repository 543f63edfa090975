"""How often ee660's check of reported sweeps fails right work, by simulation.

Students' forests are drawn from a larger pool than the grader's, with another seed. They either
leave their forests unseeded, or reuse the same ten seeds for every setting.

    python benchmarks/ee660_sweeps.py [FOLDER WITH THE TWO DATA FILES]
"""

import runpy
import sys
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from fairmark.values.table import read_table

ROOT = Path(__file__).resolve().parents[1]
spread = SimpleNamespace(**runpy.run_path(str(ROOT / "graders/ee660/spread.py")))
POOL, FORESTS, STUDENTS = 1200, 300, 2000
SWEEPS = {
    "tree counts": (np.arange(1, 102, 5), [5]),
    "depths, 21 trees": (np.array([21]), range(2, 25, 2)),
    "depths, 101 trees": (np.array([101]), range(2, 25, 2)),
}


def failures(grader, students, trees, depths, rng):
    """By way of seeding, how many students lose a mark."""
    mean, deviation = np.concatenate([grader.expect(trees, depth) for depth in depths], axis=1)
    errors = np.concatenate([students.errors(trees, depth, FORESTS) for depth in depths])
    failed = Counter()
    for seeding, seeds in (("unseeded", len(errors)), ("same seeds", 1)):
        for _ in range(STUDENTS):
            runs = np.take_along_axis(errors, rng.integers(FORESTS, size=(seeds, 10, 1)), axis=1)
            means, deviations = runs.mean(axis=1), runs.std(axis=1, ddof=rng.integers(2))
            failed[seeding] += any(
                len(spread.implausible_means(means[:, i], mean[:, i], deviation[:, i], trees, rows))
                or len(
                    spread.implausible_deviations(deviations[:, i], deviation[:, i], trees, rows)
                )
                for i, rows in enumerate(grader.sizes)
            )
    return failed


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else ROOT / "handouts/ee660"
    files = [folder / f"H2_data_{name}.csv" for name in ("Train", "Test")]
    data = [read_table(file.read_bytes(), file.name, label=-1) for file in files]
    rng = np.random.default_rng(0)
    for features in (2, 3, 4, 7):
        grader, students = spread.Forests(*data, features), spread.Forests(*data, features, 1, POOL)
        for name, settings in SWEEPS.items():
            failed = dict(failures(grader, students, *settings, rng))
            print(f"{features} features, {name}: {failed} of {STUDENTS} each")
