import io
import json
import os
import subprocess
import sys
import zipfile

import pytest
from support import ROOT, fairmark, write

from fairmark.course import Course
from fairmark.errors import UsageError
from fairmark.rubric.assignment import Assignment
from fairmark.rubric.starter import starter_files
from fairmark.sandbox.launcher import Launcher
from fairmark.ship.archive import zipped
from fairmark.ship.bundle import build_bundle
from fairmark.ship.handout import build_handout
from fairmark.ship.leaks import find_leaks
from fairmark.ship.practice import practise
from fairmark.ship.rehearsal import rehearse

SKIPS_FIRST = ("in values)", "in values[1:])")


def unpack(handout, folder):
    """Gives the student's folder, and the checker's content."""
    zipfile.ZipFile(io.BytesIO(handout.content)).extractall(folder)
    zipfile.ZipFile(folder / "sums" / "check.pyz").extractall(folder / "checker")
    return folder / "sums", folder / "checker"


@pytest.fixture(scope="module")
def built(sums, tmp_path_factory, launcher):
    assignment = sums(tmp_path_factory.mktemp("course"))
    return assignment, build_handout(assignment, launcher)


def test_it_holds_the_public_files_and_no_secret(built, tmp_path):
    _, handout = built
    folder, checker = unpack(handout, tmp_path)
    names = {"brief.md", "twin.csv", "sums.py", "answers.yaml", "check.pyz", "CHECKING.txt"}
    assert {file.name for file in folder.iterdir()} == names
    assert handout.checks == ["total", "mean", "twin"]
    assert list(handout.withheld) == ["edge", "accuracy", "root"]
    files = [*folder.iterdir(), *(checker / "course").rglob("*.*"), checker / "plan.json"]
    text = b"".join(file.read_bytes() for file in files if file.suffix != ".pyz")
    for secret in ("MARKER", "float(value)", "7654", "1.732", "913.25", "31.4159", "[1:]"):
        assert secret.encode() not in text


def test_one_command_checks_the_folder_that_it_is_in(built, tmp_path, work):
    folder, _ = unpack(built[1], tmp_path)

    def check():
        command = [sys.executable, folder / "check.pyz"]
        environment = os.environ | {"HOME": str(tmp_path), "LC_ALL": "C", "PIP_NO_INDEX": "1"}
        return subprocess.run(command, capture_output=True, text=True, env=environment, timeout=200)

    starter = check()
    assert starter.returncode == 1, starter.stderr
    assert "NotImplementedError" in starter.stdout
    write(folder, work('"""The sum."""', '"""La somme, déjà vue: ∑."""'))
    right = check()
    assert right.returncode == 0 and "total  4 / 4" in right.stdout
    assert "These run on submission only: edge, accuracy, root." in right.stdout
    assert "Hidden ones can still lose marks" in right.stdout


def test_without_fork_the_feedback_is_what_gradescope_shows_at_once(built, tmp_path, work):
    assignment, handout = built
    folder, checker = unpack(handout, tmp_path)
    write(folder, work(*SKIPS_FIRST))
    with Launcher(fork=False) as launcher:
        at_home = practise(checker, folder, launcher, [])
    online = rehearse(build_bundle(assignment), folder, None, trusted=False).results
    assert at_home["tests"] == [t for t in online["tests"] if t["visibility"] == "visible"]
    assert [test["status"] for test in at_home["tests"]] == ["failed"] * 3
    assert "You skip the first value." in at_home["tests"][0]["output"]
    assert "Follow-through marks are tried on submission, for mean." in at_home["output"]


def test_graders_that_would_give_something_away_stay_behind(sums, tmp_path, launcher, work):
    tests = ["copies", "renames", "rewrites", "asks", "states", "fine", "withheld"]
    checks = "".join(f"  {t}: {{points: 1, pytest: test_more.py::test_{t}}}\n" for t in tests)
    files = {
        "specs/sums.yaml": f"submit: [sums.py, answers.yaml]\ntotal: 9\nchecks:\n{checks}"
        "  mixed: {points: 2, pytest: test_more.py::TestMixed}\n"
        "data: {unseen: {hidden: unseen.csv, label: y}}\nhandout: {withhold: withheld}\n",
        "graders/sums/samples/skips-first.yaml": "edits: {sums.py: [{old: (value), new: (9)}]}",
        "graders/sums/helpers.py": "def unused(): return 'MARKER'\ndef three(): return 3\n",
        "graders/sums/test_more.py": """
            from helpers import three, unused

            def test_copies(student, rows=((1,), (99,))):
                def right():
                    return [int(row[0] > 50.25) for row in rows]
                assert student.classify(rows) == right()

            def test_renames(student, table=((1,), (99,))):
                assert student.classify(table) == [int(r[0] > 50.25) for r in table]

            def mean(numbers):
                return sum(numbers) / len(numbers)

            def test_rewrites(student):
                assert student.mean([1, 2]) == mean([1, 2])

            def test_asks(student, reference):
                assert reference.mean([student.total([1, 2]), 1]) == 2

            def test_states(answers):
                assert answers.text("root").startswith("1.7")

            def test_fine(student):
                assert student.total([1, 2]) == three(), f"Add {' and '.join('12')}."

            def test_withheld(student):
                assert student.total([2]) == 2, unused()

            class TestMixed:
                def test_public(self, student):
                    assert student.total([3]) == 3

                def test_hidden(self, student, data):
                    assert student.total(data.unseen.y) == 1, "MARKER"
            """,
    }
    handout = build_handout(sums(tmp_path / "course", files=files), launcher)
    assert handout.checks == ["fine", "mixed"]
    reasons = ["solution line", "other names", "its own mean", "live reference", "private answers"]
    for id_, reason in zip(tests, reasons, strict=False):
        assert reason in handout.withheld[id_]
    folder, checker = unpack(handout, tmp_path)
    graders = "".join(file.read_text() for file in (checker / "course").rglob("*.py"))
    assert "MARKER" not in graders and "50.25" not in graders
    assert """f"Add {' and '.join('12')}.\"""" in graders  # as any Python can read it
    results = practise(checker, write(folder, work()), launcher, [])
    shown = [(test["name"], test["status"], test.get("score")) for test in results["tests"]]
    assert shown == [("fine", "passed", 1), ("mixed (public cases)", "passed", None)]


def test_a_leak_stops_the_command_and_keeps_the_earlier_zip(sums, tmp_path):
    inner = io.BytesIO()
    with zipfile.ZipFile(inner, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("test.csv", "31.4159,12.5,0\n")
    sums(tmp_path, files={"handouts/sums/data.zip": inner.getvalue(), "out.zip": zipped({})})
    finished = fairmark("handout", "sums", "-o", "out.zip", cwd=tmp_path)
    assert finished.returncode == 2
    assert "data.zip/test.csv holds a hidden row (hidden_data/sums/unseen.csv:2)" in finished.stderr
    assert (tmp_path / "out.zip").read_bytes() == zipped({})


def test_a_solution_that_was_never_fenced_stops_the_build(sums, tmp_path, launcher, work):
    unfenced = work()["sums.py"].decode().partition("def classify")[0]
    unfenced += "def classify(rows):\n    return [int(row[0] > 50) for row in rows]\n"
    with pytest.raises(UsageError, match="The starter passes the check accuracy,"):
        build_handout(sums(tmp_path, files={"reference/sums/sums.py": unfenced}), launcher)


def test_the_recorded_values_are_only_those_of_public_cases(built, tmp_path):
    _, checker = unpack(built[1], tmp_path)
    assert len(json.loads((checker / "plan.json").read_text())["replies"]) == 5


@pytest.mark.parametrize("name", Course(ROOT).specs())
def test_this_courses_own_starters_hold_no_secret(name):
    assignment = Assignment.load(Course(ROOT), name)
    assert (starters := starter_files(assignment))
    assert find_leaks(assignment, {**assignment.provided, **starters}) == []
