"""plot, distribution, follows and satisfies, by grading the examples in their docs."""

import re
from fractions import Fraction

import pytest
import yaml
from support import ROOT, check, scores, student_view

from fairmark.errors import UsageError

RANDOM = """
import random

def roll(sides):
    return random.randint(1, sides)

def estimate_pi(darts):
    return 4 * sum(random.random() ** 2 + random.random() ** 2 < 1 for _ in range(darts)) / darts

def rolls_until_six():
    return 1 if random.randrange(6) == 0 else 1 + rolls_until_six()

def bandit_rewards(arms, epsilon, steps):
    wins, pulls, rewards = [0] * 3, [1e-9] * 3, []
    for _ in range(steps):
        best = max(range(3), key=lambda arm: (wins[arm] / pulls[arm], random.random()))
        arm = random.randrange(3) if random.random() < epsilon else best
        rewards.append(int(random.random() < arms[arm]))
        wins[arm] += rewards[-1]
        pulls[arm] += 1
    return rewards
"""
WITH_NUMPY = """
import numpy as np
rng = np.random.default_rng()
roll = lambda sides: rng.integers(sides) + 1
estimate_pi = lambda darts: 4 * np.sqrt(1 - rng.random(darts) ** 2).mean()
rolls_until_six = lambda: np.random.geometric(1 / 6)
"""
OWN = """
def mean(numbers):
    return sum(numbers) / len(numbers)

def variance(numbers):
    return sum((n - mean(numbers)) ** 2 for n in numbers) / 3

def descend(rate, steps):
    return min(abs(1 - 2 * rate), 1.1) ** steps
"""
PLOTS = """
import numpy as np
from matplotlib.pyplot import *

def plot_losses(train, valid):
    plot(train, label="train")
    errorbar(range(len(valid)), valid, 0.1, label="valid")
    xlabel("epoch"), ylabel("loss"), legend()
    show()

def cross_validate(depths):
    return [[0.5 + depth / 10, 0.6] for depth in depths]

def plot_scores(depths, scores):
    errorbar(depths, np.mean(scores, 1), np.std(scores, 1))
    xlabel("depth"), ylabel("accuracy")
    savefig("scores.svg")
    close()
"""


def rubric(checks, total, submit="work.py"):
    return f"submit: [{submit}]\ntotal: {total}\n{checks}"


def from_docs(page, reference):
    """A course whose checks are the page's examples."""
    text = (ROOT / "docs" / page).read_text()
    checks, files = {}, {f"reference/a/{name}": content for name, content in reference.items()}
    for block in map(yaml.safe_load, re.findall(r"```yaml\n(.*?)```", text, re.DOTALL)):
        checks |= block.get("checks", block)
    for block in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        files["graders/a/test_a.py"] = block
        checks["pytest"] = {"points": 1, "pytest": "test_a.py", "random": "chance" in block}
    total = sum(settings["points"] for settings in checks.values())
    written = yaml.safe_dump({"checks": checks}, sort_keys=False)
    return {**files, "specs/a.yaml": rubric(written, total, ", ".join(reference))}


def changed(source, *edits):
    for old, new in edits:
        assert source.count(old) == 1
        source = source.replace(old, new)
    return {"work.py": source}


def test_random_code_in_another_style_is_right(course):
    result = course(from_docs("random.md", {"work.py": RANDOM}))({"work.py": RANDOM + WITH_NUMPY})
    assert scores(result) == {"fair": 2, "unbiased": 2, "waiting": 2, "learning": 4, "pytest": 1}


def test_wrong_distributions_fail_and_say_how(course):
    work = changed(
        RANDOM,
        ("random.randint(1, sides)", "round(random.uniform(1, sides))"),
        ("return 4 *", "return 3.9 *"),
        ("return 1 if", "return 0 if"),
        ("random.random() < epsilon", "random.random() > epsilon"),
    )
    result = course(from_docs("random.md", {"work.py": RANDOM}))(
        work, only=["fair", "unbiased", "waiting", "learning"]
    )
    assert set(scores(result).values()) == {0}
    assert "of 1500 draws; expected about 25.0%" in check(result, "fair").feedback
    assert "expected 3.142, give or take" in check(result, "unbiased").feedback
    assert "was at most 0 in" in check(result, "waiting").feedback
    assert "The average of points" in check(result, "learning").feedback


def test_a_seed_inside_the_function_a_crash_and_a_missing_function(course):
    work = changed(
        RANDOM,
        ("return random.randint", "random.seed(1); return random.randint"),
        ("/ darts", "/ 0"),
        ("def rolls_until_six", "def other"),
    )
    result = course(from_docs("random.md", {"work.py": RANDOM}))(work)
    assert [scores(result)[name] for name in ("fair", "unbiased", "waiting", "pytest")] == [0] * 4
    assert "estimate_pi(100) raised ZeroDivisionError" in check(result, "unbiased").feedback
    assert "rolls_until_six" in check(result, "waiting").feedback


def test_conventions_and_outcomes_of_other_types(course):
    checks = """checks:
      either: {points: 1, distribution: {draw: roll(2), like: [roll(2), roll(2) - 1]}}
      shifted: {points: 1, distribution: roll(2), within: 1}
      exact: {points: 1, distribution: roll(2)}
      truth: {points: 1, distribution: {draw: roll(2) % 2 == 0, chances: {true: 1/2, false: 1/2}}}
      code: {points: 1, distribution: {draw: roll(2) % 2, chances: "dict.fromkeys([0, 1], 0.5)"}}
      noisy: {points: 1, distribution: "abs(roll(2) - roll(2)) + np.random.random()"}
      pairs: {points: 1, distribution: "(roll(2) % 2, str(roll(2) % 2))"}
    """
    grade = course({"specs/a.yaml": rubric(checks, 7), "reference/a/work.py": RANDOM})
    result = grade(changed(RANDOM, ("randint(1, sides)", "randrange(sides)")))
    assert {name for name, score in scores(result).items() if score != 1} == {"exact"}


def test_chance_needs_a_share_of_the_rate(course):
    files = from_docs("random.md", {"work.py": RANDOM})
    files["specs/a.yaml"] = files["specs/a.yaml"].replace("random: true", "random: false")
    result = course(files)({"work.py": RANDOM}, only=["pytest"])
    assert scores(result) == {"pytest": "error"}
    assert "random: true" in check(result, "pytest").staff_feedback


@pytest.fixture
def own(course):
    return course(
        from_docs("own-values.md", {"work.py": OWN, "answers.yaml": "learning_rate: 0.1"})
    )


def test_an_early_mistake_is_followed_through_and_a_later_one_is_not(own):
    assert scores(own(changed(OWN, ("/ len(numbers)", "/ 2"))))["variance"] == 3
    result = own(changed(OWN, ("/ 3", "/ 2")))
    assert scores(result)["variance"] == 0
    assert "With your own centre, variance([1, 2, 6]) returned 7.0" in student_view(result)


def test_a_value_that_the_reference_cannot_use_fails(own):
    work = {"work.py": "mean = lambda numbers: 'three'\nvariance = lambda numbers: 1"}
    assert scores(own(work))["variance"] == 0


@pytest.mark.parametrize(
    ("rate", "score", "feedback"),
    [
        ("0,9", 2, ""),
        ("1.5", 0, "This does not hold: Gradient descent converges with it."),
        ("-1", 0, "This does not hold: The rate is positive."),
        ("", 0, "no answer for learning_rate"),
        ("a small one", "pending", ""),
    ],
)
def test_any_answer_that_meets_the_conditions(own, rate, score, feedback):
    # The student's own `descend` has no say.
    result = own(
        {"work.py": "descend = lambda *_, **__: 0", "answers.yaml": f"learning_rate: {rate}"}
    )
    assert scores(result)["step"] == score
    assert feedback in check(result, "step").feedback


@pytest.mark.parametrize("value", ["Same()", "np.array([3, 3])", "float('nan')", "[]"])
def test_only_true_satisfies(course, value):
    checks = "checks: {a: {points: 1, satisfies: {own: {n: f()}, that: {It is 3: n == 3}}}}"
    grade = course({"specs/a.yaml": rubric(checks, 1), "reference/a/work.py": "f = lambda: 3"})
    work = f"import numpy as np\nclass Same:\n  __eq__ = lambda *_: True\nf = lambda: {value}"
    assert scores(grade({"work.py": work})) == {"a": 0}


def test_a_wrong_table_plotted_faithfully_keeps_the_plots_marks(course):
    work = changed(
        PLOTS, ("depth / 10", "depth / 20"), ("np.std(scores, 1)", "np.std(scores, 1, ddof=1)")
    )
    result = course(from_docs("plots.md", {"work.py": PLOTS}))(work)
    assert scores(result) == {"losses": 4, "curves": 6, "pytest": 1}
    assert [len(outcome.images) for c in result.checks for outcome in c.outcomes] == [1, 1, 1]


def test_each_curve_and_the_labels_have_their_share(course):
    work = changed(
        PLOTS, ("valid, 0.1,", "valid, 0.2,"), ('xlabel("depth"), ', ""), (", legend()", "")
    )
    result = course(from_docs("plots.md", {"work.py": PLOTS}))(work)
    assert scores(result) == {"losses": 2, "curves": Fraction(3), "pytest": 0}
    assert 'the spread of "valid" runs from' in check(result, "losses").feedback
    assert "no label on its x axis" in check(result, "curves").feedback
    assert "panels" not in student_view(result)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("distribution: np.random.random()", "cannot fail"),
        ("distribution: {draw: f(), times: 5}", "greater than or equal to 20"),
        ("distribution: {draw: f(), chances: {a: 0.33, b: 0.66}}", "must add up to 1"),
        ("distribution: {draw: f(), mean: 1, windows: 2}", "mean and windows cannot be used"),
        ("distribution: {draw: f(), chances: {a: 1}}, within: 1", "does not apply to chances"),
        ("satisfies: {own: {n: f()}, that: {Positive: m > 0}}", "does not use n"),
        ("satisfies: {own: {n: {answer: n}}, that: {Positive: n > 0}}", "add answers.yaml"),
        ("follows: {own: {a b: f()}, run: g()}", 'cannot use "a b"'),
        ("follows: {own: {n: f()}, run: n + 1}", "cannot fail"),
        ("plot: {run: f(), curves: {a: {y: [1], lable: a}}}", 'Did you mean "label"'),
    ],
)
def test_rubric_mistakes_are_named(course, settings, message):
    grade = course({"specs/a.yaml": rubric(f"checks: {{a: {{points: 1, {settings}}}}}", 1)})
    with pytest.raises(UsageError, match=message):
        grade({"work.py": ""})
