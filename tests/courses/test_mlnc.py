"""The grid world: its known values, its data, and answers as students write them."""

import math
import runpy
import shutil
import subprocess
import sys
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from support import ROOT, fairmark, json_lines, scores

from fairmark.course import Course, read_folder
from fairmark.grading.grader import Grader
from fairmark.grading.options import Options
from fairmark.intake.submission import Submission
from fairmark.rubric.assignment import Assignment

PATHS = [[13, 9, 7, 3, 2], [10, 8, 4, 5, 5, 1], [11, 10, 10, 8, 4, 8, 4, 0, 1]]
BEST = {"s1": "E", "s4": "W", "s5": "E", "s6": "E", "s12": "W"}
BEST |= dict.fromkeys(["s8", "s9", "s10", "s11", "s14"], "N")
# fmt: off
VALUES = {  # of s1 and s4 to s14, by gamma
    0.2: [-0.9011, -3.6945, -1.2205, -1.0408, -3.5548, -1.5007,
          -1.2484, -1.2640, -1.2499, -1.2500, -1.2500, -1.2508],
    0.25: [-0.9496, -3.8326, -1.2940, -1.1298, -3.6524, -1.6561,
           -1.3305, -1.3565, -1.3331, -1.3333, -1.3335, -1.3350],
    0.5: [-1.3103, -4.7924, -1.8617, -1.7455, -4.3571, -2.7541,
          -1.9763, -2.1294, -1.9960, -2.0000, -2.0037, -2.0222],
    0.65: [-1.7193, -5.7553, -2.5264, -2.3752, -5.0995, -3.9068,
           -2.7726, -3.1264, -2.8365, -2.8561, -2.8734, -2.9259],
}
# fmt: on


@pytest.fixture(scope="module")
def code():
    """The names of the handout and the reference."""
    grid = runpy.run_path(str(ROOT / "handouts/mlnc/gridworld.py"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "gridworld", SimpleNamespace(**grid))
        return SimpleNamespace(**grid | runpy.run_path(str(ROOT / "reference/mlnc/coursework.py")))


@pytest.mark.parametrize("gamma", VALUES)
@pytest.mark.parametrize("p", [0.5, 0.95])
def test_values_of_the_uniform_policy(code, p, gamma):
    world = code.GridWorld(p)
    values = code.evaluate_policy(world, code.uniform_policy(world), gamma)
    assert values[~world.absorbing] == pytest.approx(VALUES[gamma], abs=5.1e-5)
    assert not values[world.absorbing].any()


def test_likelihoods(code):
    def each(p, policy):
        return [code.likelihood(code.GridWorld(p), policy, path) for path in PATHS]

    assert each(0.55, np.full((14, 4), 0.25)) == pytest.approx([2**-8, 2**-10, 2**-15])
    assert math.prod(each(0.7, code.read_policy(BEST))) == pytest.approx(1.05e-6, rel=0.005)
    assert math.prod(each(0.95, code.read_policy(BEST))) == pytest.approx(5.28e-9, rel=0.005)
    for state in ("s5", "s6"):
        assert math.prod(each(0.7, code.read_policy(BEST | {state: "N"}))) == 0


def test_traces_are_read_as_people_write_them(code):
    [trace] = code.read_traces("S12,W,-1,S5,N,-1,S1,E,0")
    assert trace == [(11, 3, -1), (4, 0, -1), (0, 1, 0)]
    assert code.write_trace(trace) == "S12,W,-1,S5,N,-1,S1,E,0"
    assert code.read_traces("\n s12, w, -1.0; S05 N \u22121,S01,E,0,\r\n") == [trace]
    with pytest.raises(ValueError, match='trace 2 has "S1,E"'):
        code.read_traces(["S1,E,0", "S1,E"])


def test_the_generator_writes_the_committed_data(tmp_path):
    folders = [f"{folder}/mlnc" for folder in ("hidden_data", "handouts", "reference")]
    for folder in folders:
        shutil.copytree(
            ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.csv", "*.txt")
        )
    subprocess.run([sys.executable, tmp_path / folders[0] / "generate.py"], check=True)
    for folder in folders:
        assert read_folder(tmp_path / folder) == read_folder(ROOT / folder)


@pytest.fixture(scope="module")
def mark(launcher):
    """The score of one check, for an answers.yaml."""
    with Grader(Assignment.load(Course(ROOT), "mlnc"), launcher, Options(runs="marks")) as grader:

        def score(check_id, answers):
            work = Submission("student", {"answers.yaml": f"id: 876543240\n{answers}".encode()})
            return scores(grader.grade(work, only=[check_id]).result)[check_id]

        yield score


@pytest.mark.parametrize(
    ("trace", "score"),
    [
        ("S12,W,-1,S11,N,-1,S9,N,-1,S5,N,-1,S1,N,-1,S1,E,0", Fraction(6, 10)),
        ("S14,E,-1,S10,E,-1,S8,W,-1,S7,S,-1,S6,N,0", Fraction(6, 10)),  # with slips
        ("S14,N,-1,S10,N,-1,S8,N,-1,S4,W,-10", Fraction(6, 10)),
        ("S5,N,-1,S1,E,0", 0),  # not a start
        ("S14,S,-1,S10,N,-1,S8,N,-1,S4,W,-10", 0),  # no move slips backwards
        ("S14,N,-1,S10,N,-1,S8,N,-1,S4,W,0", 0),  # s4 is not beside the goal
        ("S14,N,0,S10,N,-1,S8,N,-1,S4,W,-10", 0),
        ("S14,N,-1,S10,N,-1", 0),
        ("S14,N,-1,S10,N,-1,S8,N,-1,S4,W,-10,S3,W,0", 0),
        ("S14 went north", "pending"),
    ],
)
def test_each_stated_trace_earns_a_tenth(mark, trace, score):
    assert mark("4/a-traces", f"traces: |\n  {trace}") == score


def test_one_trace_written_ten_times_is_not_ten_traces(mark):
    line = "  S14,E,-1,S10,E,-1,S8,W,-1,S7,S,-1,S6,N,0\n"
    assert mark("4/a-traces", "traces: |\n" + line * 10) == Fraction(12, 10)


@pytest.mark.parametrize(
    ("rows", "score"),
    [
        (BEST, 10),
        (BEST | {"s6": "W", "s7": "S", "s8": "E"}, 10),  # not the best, but good enough
        (dict.fromkeys(BEST, [0.25] * 4) | {"s14": "N"}, 10),
        (dict.fromkeys(BEST, [0.25] * 4), 0),
        (dict.fromkeys(BEST, [0.255] * 4), 0),
        (dict.fromkeys(BEST, [1] * 4), 0),
        (BEST | {"s14": [2, 0, -1, 0]}, 0),
        (BEST | {"s14": ""}, 0),
        (BEST | {"s14": "towards s10"}, "pending"),
    ],
)
def test_any_policy_that_beats_the_uniform_one(mark, rows, score):
    table = "".join(f"\n  {state}: {row}" for state, row in rows.items())
    assert mark("3/b-policy", f"policy:{table}") == score


def test_estimates_follow_the_students_own_traces(mark):
    traces = "traces: |\n  S14,E,-1,S10,E,-1,S8,W,-1,S7,S,-1,S6,N,0\n"
    own = "estimates: {s6: 0, s7: -1, s8: -1.2, s10: -1.24, s14: -1.248, s1: nan}"
    assert mark("4/b-estimates", traces + own) == 6
    assert mark("4/b-estimates", traces + own.replace("-1.2,", "-1.25,")) == 0
    assert mark("4/b-estimates", "traces: |\n  S1,E,0\nestimates: {s1: 0}") == "pending"


def test_the_example_student_is_recognised_and_loses_marks_for_two_mistakes(tmp_path):
    [result] = json_lines(fairmark(ROOT / "submissions/erin", "--json", "--results", tmp_path))
    lost = {check["id"] for check in result["checks"] if check["status"] in ("failed", "partial")}
    assert (result["assignment"], result["score"], result["pending"]) == ("mlnc", 76, 10)
    assert lost == {"4/a-starts", "4/b-code", "4/b-estimates"}
    assert "01523447 was taken from the submission" in " ".join(result["notes"])
