"""The assignment that every grader marks: 15 functions, each checked with one call."""

import random
import time

HEADER = """import numpy as np
import pandas as pd
from scipy import stats


def series(n, state):
    values = []
    for _ in range(n):
        state = (state * 1103515245 + 12345) % 2147483648
        values.append(state / 2147483648)
    return np.array(values)
"""
# Each is a statistic of x = series(n, ...), so n sets how much a submission computes.
STATISTICS = {
    "mean": "x.mean()",
    "spread": "x.std(ddof=1)",
    "median": "np.median(x)",
    "entropy": "stats.entropy(np.bincount((x * 8).astype(int)), base=2)",
    "gini": "1 - ((np.bincount((x * 8).astype(int)) / n) ** 2).sum()",
    "slope": "np.polyfit(np.linspace(0, 1, n), np.sort(x), 1)[0]",
    "correlation": "np.corrcoef(x, x**2)[0, 1]",
    "log_loss": "-np.log(x + 1e-9).mean()",
    "accuracy": "((x > 0.5) == (x > 0.4)).mean()",
    "p_value": "stats.chi2.sf(x.mean() * 6, 3)",
    "density": "stats.norm.pdf(x.mean())",
    "quantile": "pd.Series(x).quantile(0.9)",
    "smoothed": "pd.Series(x).rolling(5).mean().max()",
    "by_class": "pd.DataFrame({'x': x, 'y': x > 0.5}).groupby('y').x.mean().max()",
    "distance": "np.linalg.norm(x - 0.5) / n**0.5",
}
POINTS = {name: 2 if index < 5 else 1 for index, name in enumerate(STATISTICS)}
TOLERANCE = 1e-6


def source(wrong=(), author="staff"):
    functions = [
        f"def {name}(n):\n    x = series(n, {index + 1})\n"
        f"    return float({body}){' + 0.25' * (name in wrong)}\n"
        for index, (name, body) in enumerate(STATISTICS.items())
    ]
    return "\n\n".join([f"{HEADER}\n\nAUTHOR = {author!r}\n", *functions])


def solve(n):
    """The right answers, and the CPU seconds that a submission needs for them."""
    names = {}
    exec(source(), names)
    seconds = []
    for _ in range(3):
        start = time.process_time()
        answers = {name: names[name](n) for name in STATISTICS}
        seconds.append(time.process_time() - start)
    return answers, min(seconds)


def size_for(seconds):
    """The n at which a submission computes for about this long."""
    n = 20_000
    for _ in range(2):
        n = int(n * seconds / solve(n)[1])
    return n


def write_class(folder, count):
    """Distinct submissions with up to three mistakes each. Gives the mark that each has earned."""
    chance, marks = random.Random(0), {}
    for number in range(count):
        name = f"student{number:04}"
        wrong = chance.sample(list(STATISTICS), chance.choice([0, 0, 1, 2, 3]))
        (folder / name).mkdir(parents=True)
        (folder / name / "work.py").write_text(source(wrong, name))
        marks[name] = sum(points for check, points in POINTS.items() if check not in wrong)
    return marks


def write_course(folder, n, points=POINTS):
    checks = "".join(
        f"  {name}: {{points: {points[name]}, same_as_reference: ['{name}({n})'], "
        f"within: {TOLERANCE:f}}}\n"
        for name in STATISTICS
    )
    for part in ("specs", "reference/statistics"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    (folder / "reference/statistics/work.py").write_text(source())
    (folder / "specs/statistics.yaml").write_text(
        "title: Statistics\nsubmit: [work.py]\nrequires: [numpy, pandas, scipy]\n"
        f"total: {sum(points.values())}\nchecks:\n{checks}"
    )
