"""`verify` passes a sound rubric, and finds each way of weakening it."""

import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest
from support import ROOT, fairmark, write

from fairmark.course import Course
from fairmark.rubric.assignment import Assignment
from fairmark.verify.report import findings

SPEC, WORK, SETTINGS = "specs/a.yaml", "reference/a/work.py", "graders/a/verify.yaml"
SAMPLE, HIDDEN = "graders/a/samples/lazy.yaml", "hidden_data/a/unseen.csv"
SOUND = {
    SPEC: """\
submit: [work.py]
total: 6
data:
  both: {file: seen.csv, hidden: unseen.csv, label: y}
  unseen: {hidden: unseen.csv, label: y}
checks:
  spread:
    points: 2
    same_as_reference: ["spread([1, 4])", "spread(both.X[:, 0])"]
    hint: Subtract.
  accuracy:
    points: 4
    measure:
      run: classify(unseen.X[:, 0])
      metric: accuracy
      against: unseen.y
      at_least: {0.9: 4, 0.7: 2}
""",
    WORK: """\
import random


def spread(values):
    # BEGIN SOLUTION
    return max(list(values)) - min(list(values))
    # END SOLUTION


def classify(values):
    # BEGIN SOLUTION
    return [int(value > 0) for value in values]
    # END SOLUTION
""",
    "handouts/a/seen.csv": "x,y\n-1.5,0\n2.25,1\n",
    HIDDEN: "x,y\n" + "".join(f"{(n - 9) * 0.3137:.4f},{int(n > 9)}\n" for n in range(20)),
    SAMPLE: """\
edits: {work.py: [{old: " - min(list(values))", new: ""}]}
marks: {spread: 0}
""",
}


def faults(found):
    return [f"{finding.place} {finding.text}" for finding in found if finding.level == "fault"]


@pytest.fixture
def verify(tmp_path, launcher):
    """`verify(test, (file, old, new), ...)` gives the findings on an edited copy of SOUND."""

    def run(test, *edits):
        files = dict(SOUND)
        for name, old, new in edits:
            assert old in files.get(name, "")
            files[name] = files.get(name, "").replace(old, new, 1)
        assignment = Assignment.load(Course(write(tmp_path, files)), "a")
        return [f for _, found in findings(assignment, launcher, test.split()) for f in found]

    return run


def test_a_sound_rubric_has_no_fault(verify):
    found = verify("")
    assert not faults(found)
    assert "95% interval 0.00% to 30.8%" in "".join(finding.text for finding in found)
    assert "band 0.9: margin +0.1\nband 0.7: margin +0.3" in "".join(f.evidence for f in found)


NOISY = (WORK, "int(value > 0)", "int(value > 0) ^ (random.random() < 0.07)")
LOOSE_ANSWER = [
    (SPEC, "[work.py]\ntotal: 6", "[work.py, answers.yaml]\ntotal: 7"),
    (
        SPEC,
        "checks:",
        "checks:\n  p: {points: 1, answer: {p: {kind: number, within: 0.1}}}",
    ),
    ("reference/a/answers.yaml", "", "p: 0.03\n"),
]
WEAKENINGS = {
    "the reference fails": (
        "reference",
        [(WORK, "value > 0", "value > 1")],
        'specs/a.yaml:11 The reference does not earn all of "accuracy"',
    ),
    "the reference is not Python": ("", [(WORK, "):", ")")], "work.py:4: this is not Python"),
    "a data file is missing": (
        "reference",
        [(SPEC, "file: seen", "file: sen")],
        "specs/a.yaml:4 handouts/a/sen.csv is missing",
    ),
    "follow-through names nothing": (
        "reference",
        [(SPEC, "hint: Subtract.", "with_reference: clasify")],
        'specs/a.yaml:10 with_reference names "clasify"',
    ),
    "follow-through needs a private helper": (
        "reference",
        [
            (SPEC, "hint: Subtract.", "with_reference: classify"),
            (WORK, "import random", "# BEGIN SOLUTION\nEDGE = 0\n# END SOLUTION"),
            (WORK, "> 0", "> EDGE"),
        ],
        "The reference's classify uses EDGE, which is not in the students' starter",
    ),
    "a tolerance lets a sample through": (
        "samples",
        [(SPEC, "hint: Subtract.", "within: 10")],
        'specs/a.yaml:7 A sample gets the wrong mark for "spread"',
    ),
    "a right solution loses marks": (
        "samples",
        [(SAMPLE, "marks: {spread: 0}", "")],
        'A sample gets the wrong mark for "spread"',
    ),
    "a sample no longer applies": ("samples", [(SAMPLE, "- min", "-min")], "occurs 0 times"),
    "a diagnosis can never be given": (
        "samples",
        [(SAMPLE, 'new: ""', 'new: " / no"'), (SAMPLE, "marks", "diagnosis: No.\nmarks")],
        "not given its own diagnosis",
    ),
    "the starter earns marks": (
        "unfinished",
        [(WORK, "    # END", "    # STARTER: return 3\n    # END")],
        'The untouched starter earns 1 in "spread"',
    ),
    "a constant passes": (
        "cheats",
        [(SPEC, "[1, 4]", "[4, 4]"), (SPEC, 'X[:, 0])"]', 'X[:1, 0])"]')],
        'always returns 0 passes "spread"',
    ),
    "0 is near enough to a short answer": (
        "cheats",
        LOOSE_ANSWER,
        'answers 0 for every number passes "p"',
    ),
    "the input passes": (
        "cheats",
        [(WORK, "return max(", "return sorted(values) or max(")],
        'returns its input passes "spread"',
    ),
    "no case is hidden": (
        "cheats",
        [(SPEC, "both.X[:, 0]", "[2, 9]")],
        'memorised the public answers passes "spread"',
    ),
    "the majority reaches a band": (
        "cheats",
        [(SPEC, "0.7: 2", "0.5: 2")],
        'specs/a.yaml:17 Always predicting the majority class reaches a band of "accuracy"',
    ),
    "too many mutants survive": (
        "mutation",
        [(SETTINGS, "", "min_kill_rate: 95%")],
        "graders/a/verify.yaml:1 5 of 6 mutants lose a mark (83.3%); the minimum is 95%",
    ),
    "a band is within the noise": ("luck", [NOISY], 'Right work fails "accuracy" on'),
    "a value is tied to the random stream": (
        "luck",
        [(WORK, "max(list(values))", "random.random()")],
        'Right work fails "spread" if it draws its random numbers in another order',
    ),
    "a hint gives a hidden value": (
        "leaks",
        [(SPEC, "Subtract.", "It should be about 5.96.")],
        'specs/a.yaml:7 The feedback of "spread" holds the hidden value 5.96',
    ),
    "a hint gives the solution": (
        "leaks",
        [(SPEC, "Subtract.", "return max(list(values)) - min(list(values))")],
        'The feedback of "spread" holds a solution line',
    ),
    "the handout has the hidden data": (
        "leaks",
        [("handouts/a/more.csv", "", SOUND[HIDDEN])],
        "more.csv holds a copy of hidden_data/a/unseen.csv",
    ),
}


@pytest.mark.parametrize("weakening", WEAKENINGS)
def test_a_weakened_rubric_has_a_fault(verify, weakening):
    test, edits, expected = WEAKENINGS[weakening]
    assert expected in "\n".join(faults(verify(test, *edits)))


def test_a_question_about_the_public_inputs_may_be_memorised(verify):
    settings = (SETTINGS, "", "fixed_answers: {spread: It asks for these two.}")
    assert not faults(verify("cheats", (SPEC, "both.X[:, 0]", "[2, 9]"), settings))


def test_survivors_are_advice_until_marked_equivalent(verify):
    survivor, summary = verify("mutation")
    changed = "return [int(value >= 0) for value in values]"
    assert (survivor.level, survivor.place) == ("advice", f"{WORK}:12")
    assert survivor.evidence.endswith(f"+ {changed}") and "specs/a.yaml:11" in survivor.remedy
    assert summary.evidence == "question spread: 3 of 3 (100%)\nquestion accuracy: 2 of 3 (66.6%)"

    settings = f'min_kill_rate: 1\nequivalent: {{"{changed}": One row., gone: Stale.}}'
    stale, summary = verify("mutation", (SETTINGS, "", settings))
    assert (stale.level, stale.evidence) == ("advice", "gone")
    assert summary.level == "ok" and "5 of 5" in summary.text


def test_a_surviving_short_answer_is_traced_to_its_check(verify):
    survivor = verify("mutation", *LOOSE_ANSWER)[-2]
    assert survivor.evidence == "- p: 0.03\n+ p: 0.06"
    assert survivor.remedy == 'Add a case to "p" (specs/a.yaml:7).'


def test_a_mutant_that_never_ends_is_killed(verify):
    loop = "    while not len(values):\n        pass\n    return max("
    *_, summary = verify("mutation", (WORK, "    return max(", loop))
    assert summary.evidence.startswith("question spread: 4 of 4")


def test_right_and_wrong_work_that_overlap_are_named(verify):
    wrong = 'edits: {work.py: [{old: "> 0) ^ (random.random() < 0.07", new: "> 1"}]}'
    wrong += "\nmarks: {accuracy: 2}"
    found = verify("luck", NOISY, ("graders/a/samples/noisier.yaml", "", wrong))
    assert any('overlap in "accuracy"' in finding.text for finding in found)


def test_a_band_that_the_reference_misses_gets_a_threshold(verify):
    found = verify("luck", (WORK, "value > 0", "value > 1"))
    assert "band 0.9: margin -0.05" in found[1].evidence
    assert found[1].remedy == "Suggested threshold for full marks: 0.675."


def test_a_limit_that_half_a_cpu_would_pass_is_a_fault(verify):
    # It runs by the CPU clock, so a busy machine changes nothing.
    spin = "    while __import__('time').process_time() < 0.6: pass\n    return max("
    found = verify(
        "time", (WORK, "    return max(", spin), (SPEC, "hint: Subtract.", "limits: {time: 1s}")
    )
    assert [(finding.level, finding.place) for finding in found] == [("fault", "specs/a.yaml:10")]


def test_comp2611_fails_with_the_public_tennis_file_in_place_of_the_hidden_one(tmp_path):
    for folder in ("reference", "graders", "hidden_data", "handouts"):
        shutil.copytree(ROOT / folder / "comp2611", tmp_path / folder / "comp2611")
    write(tmp_path, {"specs/comp2611.yaml": (ROOT / "specs/comp2611.yaml").read_bytes()})
    shutil.copy(
        ROOT / "handouts/comp2611/tennis.csv", tmp_path / "hidden_data/comp2611/club_days.csv"
    )
    for sample in (tmp_path / "graders/comp2611/samples").glob("[!t]*"):
        sample.unlink()
    done = fairmark("verify", "--course", tmp_path, "--only", "samples")
    assert done.returncode == 1
    assert 'wrong mark for "2/tree"' in done.stdout


def test_an_invalid_rubric_is_a_wrong_call(tmp_path):
    write(tmp_path, SOUND | {SPEC: SOUND[SPEC].replace("hint", "hnt")})
    done = fairmark("verify", cwd=tmp_path)
    assert done.returncode == 2 and 'specs/a.yaml:10: unknown key "hnt"' in done.stderr


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_no_process(how):
    command = [sys.executable, "-m", "fairmark", "verify", "comp2611", "--only", "samples"]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE) as run:
        while len(family := psutil.Process(run.pid).children(recursive=True)) < 5:
            assert run.poll() is None
            time.sleep(0.05)
        run.send_signal(how)
        assert b"Traceback" not in run.stderr.read()
    _, alive = psutil.wait_procs(family, timeout=20)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_a_variable_whose_value_the_feedback_shows_is_a_fault(tmp_path, launcher):
    rubric = "submit: work.py\ntotal: 1\nchecks: {a: {points: 1, same_as_reference: share%s}}"
    for setting, count in (("", 1), (", visibility: hidden", 0)):
        write(tmp_path, {"specs/a.yaml": rubric % setting, WORK: "share = 0.84"})
        [(_, found)] = findings(Assignment.load(Course(tmp_path), "a"), launcher, ["cheats"])
        assert len(faults(found)) == count
