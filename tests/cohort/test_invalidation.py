"""Whatever changes, a regrade gives what grading afresh gives, and runs no more than it must."""

import random

import pytest
from support import write

from fairmark.cohort.jobs import Graders
from fairmark.cohort.session import Session
from fairmark.course import Course
from fairmark.grading import fingerprint
from fairmark.grading.examiner import Examiner
from fairmark.grading.options import Options
from fairmark.intake.submission import Person, Submission
from fairmark.store.database import Store

FILES = {
    "specs/a.yaml": """
        submit: [work.py]
        total: {total}
        limits: {{memory: {memory}}}
        parameters: {{p: "int(id) {formula}"}}
        data:
          seen: {{file: seen.csv, label: y}}
          unseen: {{hidden: unseen.csv, label: {label}}}
        checks:
          plain: {{points: {points}, same_as_reference: ["near({case})"], within: {within}}}
          public: {{points: 1, same_as_reference: ["near(len(seen.rows))"]}}
          personal: {{points: 1, same_as_reference: ["near(p)"], hint: {hint}}}
          shifted: {{points: 1, same_as_reference: ["shifted(1)"]}}
          large: {{points: 1, same_as_reference: ["large()"]}}
          larger: {{points: 1, same_as_reference: ["large()"], limits: {{memory: {own}}}}}
          chained: {{points: 1, same_as_reference: ["twice(2)"], with_reference: {helped}}}
          gated: {{points: 1, same_as_reference: ["near(0)"], needs: {needs}}}
          tabbed: {{points: 1, same_as_reference: ["near(len(\\tunseen.X) * 1000)"], within: 25}}
          written: {{points: 1, pytest: "test_a.py::test_near"}}
          banded:
            points: 4
            measure:
              run: guess(len(unseen.X))
              metric: accuracy
              against: unseen.y
              at_least: {{0.9: 4, {band}: 2}}
        caps: [{{if_uses: {capped}, points: {{shifted: 0.5}}}}]
    """,
    "reference/a/work.py": """
        import given
        def near(x): return x * {reference}
        def twice(x): return 2 * near(x)
        def shifted(x): return x + given.SHIFT
        def large(): return 1
        def guess(n): return [0] * (n - 1) + [1]
    """,
    "handouts/a/given.py": "SHIFT = {provided}\n",
    "handouts/a/seen.csv": "x,y\n{seen}",
    "hidden_data/a/unseen.csv": "x,y,z\n{unseen}",
    "graders/a/test_a.py": """
        from slack import SLACK
        def test_near(student, reference):
            assert abs(student.near({grader}) - reference.near({grader})) <= SLACK
    """,
    "graders/a/slack.py": "SLACK = {helper}\n",
}
WORK = """import statistics
def near(x): return x * {work}
def twice(x): return 2 * near(x)
def shifted(x): return statistics.fmean([x + 1])
def large(): return len(bytearray(150_000_000)) > 0 and 1
def guess(n): return [0] * n
"""
# Each input has two values. Their lengths differ, as cached bytecode is checked by size and second.
INPUTS = {
    "work": [1.01, 1],
    "student": [3, 4],
    "formula": ["+ 1", "* 0"],
    "case": [1, 100],
    "within": [0.1, 0.001],
    "memory": ["100MB", "300MB"],
    "own": ["100MB", "300MB"],
    "reference": [1, 1.02],
    "provided": [1, 20],
    "seen": ["1,2\n3,4\n", "1,2\n3,4\n5,6\n"],
    "unseen": ["1,0,0\n2,0,0\n3,0,0\n4,1,1\n", "1,0,0\n2,1,1\n"],
    "label": ["y", "z"],
    "grader": [1, 100],
    "helper": [0.5, 0.001],
    "capped": ["statistics.mode", "statistics.fmean"],
    "helped": ["shifted", "near"],
    "needs": ["public", "shifted"],
    "software": ["old", "new"],
    "points": [1, 5],
    "band": [0.5, 0.8],
    "hint": ["Look.", "Think."],
}
MOST_RERUN = {"points": 0, "band": 0, "hint": 0, "case": 1, "within": 1, "needs": 1, "helped": 1}
MOST_RERUN |= {"grader": 1, "helper": 1, "unseen": 3, "label": 3}


@pytest.mark.parametrize("seed", range(2))
def test_a_regrade_equals_a_fresh_grading(tmp_path, launcher, monkeypatch, seed):
    ran = []
    attempt = Examiner.attempt
    monkeypatch.setattr(Examiner, "attempt", lambda *given: ran.append(given[1]) or attempt(*given))
    chance = random.Random(seed)
    state = {name: chance.choice(values) if seed else values[0] for name, values in INPUTS.items()}
    monkeypatch.setattr(fingerprint, "of_software", lambda: state["software"])
    course = Course(tmp_path / "course")

    def grade(store, cache):
        ran.clear()
        people = (Person("Al", str(state["student"])),)
        work = Submission("al", {"work.py": WORK.format(**state).encode()}, people)
        session = Session(course, store, "al")
        job = session.job("a", work)
        with Graders(course, session.assignments, launcher, Options(cache=cache)) as graders:
            report = session.record(job, graders.grade(job))
        assert not report.errors
        return report.result, list(ran)

    with Store(tmp_path / "results", create=True) as store:
        results = []
        for changed in [None, *chance.sample(list(INPUTS), len(INPUTS))]:
            if changed:
                state[changed] = next(one for one in INPUTS[changed] if one != state[changed])
            values = state | {"total": 13 + state["points"]}
            write(course.root, {name: text.format(**values) for name, text in FILES.items()})
            regraded, reran = grade(store, tmp_path / "results")
            with Store(None) as empty:
                fresh, needed = grade(empty, None)
            assert regraded == fresh, changed
            assert len(reran) <= MOST_RERUN.get(changed, len(needed)), (changed, reran)
            if changed in ("software", "work"):
                assert reran == needed
            results.append(repr(fresh))
    assert len(set(results)) > len(INPUTS) / 2  # so most changes did matter
