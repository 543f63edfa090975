"""The command, as staff run it on one student's work."""

import os
import shutil
import subprocess
import sys

import pytest
from support import RIGHT_TREE, ROOT, TREES, fairmark, json_lines, write


@pytest.mark.parametrize(
    "student, score, lost",
    [
        ("alice", 20, []),
        ("bob", 14, ["2/tree", "2/error", "4b/tree", "4b/numbers", "4d"]),
    ],
)
def test_grade_py_marks_an_example_student(tmp_path, student, score, lost):
    command = [
        sys.executable,
        "grade.py",
        f"submissions/{student}",
        "--json",
        "--results",
        tmp_path,
    ]
    finished = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    (result,) = json_lines(finished)
    assert (finished.returncode, finished.stderr) == (0, "")
    assert (result["submission"], result["assignment"]) == (student, "comp2611")
    assert (result["score"], result["max_score"], result["pending"]) == (score, 20, 0)
    assert [check["id"] for check in result["checks"] if check["status"] != "passed"] == lost


def test_the_terminal_shows_a_table_and_then_each_lost_mark_in_any_locale(tmp_path):
    raises = "def entropy(labels):\n    raise ValueError('[red]\\x1b[2J d\u00e9j\u00e0 \u2713')"
    work = write(tmp_path / "zo\u00eb", {"tree.py": RIGHT_TREE + raises})
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    finished = fairmark(work, "--course", TREES, "--results", tmp_path / "r", env=environment)
    assert (finished.returncode, finished.stderr) == (0, "")
    words = " ".join(finished.stdout.split())
    assert "interface | 4 / 4 | passed" in words
    assert "Total | 4 / 50 | 10 pending" in words
    assert "entropy([0, 0, 1, 1]) raised ValueError: [red]\\x1b[2J d\\xe9j\\xe0" in words
    assert "Traceback" not in words


def test_public_output_says_that_it_is_not_the_whole_mark(tmp_path):
    work = TREES / "reference/trees/tree.py"
    finished = fairmark(work, "--course", TREES, "--results", tmp_path, "--public")
    assert "Only the public checks were run" in finished.stdout


def test_a_submissions_files_cannot_pass_for_our_libraries(tmp_path):
    bomb = f"open({str(tmp_path / 'marker')!r}, 'w')"
    names = ("numpy.py", "yaml.py", "conftest.py", "argparse.py", "pytest.py", "msgpack.py")
    work = write(tmp_path / "work", {"tree.py": RIGHT_TREE, **dict.fromkeys(names, bomb)})
    finished = fairmark(".", "--course", TREES, "--results", tmp_path / "r", "--json", cwd=work)
    assert json_lines(finished)[0]["score"] == 40
    assert not (tmp_path / "marker").exists()


def test_exit_status_tells_a_wrong_call_from_our_error(tmp_path):
    course = shutil.copytree(TREES, tmp_path / "course")
    work = course / "reference/trees"
    for arguments, words in (
        (["nowhere"], "nowhere"),
        ([work, "--spec", "tres"], 'Did you mean "trees"?'),
        ([work, "--only", "entrpy"], 'Did you mean "entropy"?'),
        ([work, "--course", tmp_path], "no specs/"),
    ):
        finished = fairmark(*arguments, cwd=course)
        assert (finished.returncode, finished.stdout) == (2, "")
        assert words in finished.stderr
    (course / "graders/trees/test_tree.py").unlink()
    finished = fairmark(work, "--json", "--only", "depth", cwd=course)
    assert finished.returncode == 3
    assert [(c["status"], c["score"]) for c in json_lines(finished)[0]["checks"]] == [
        ("error", None)
    ]
    (course / "specs/trees.yaml").write_text("submit: tree.py\ntotal: 1\nchecks: {a: {points: 1}}")
    finished = fairmark(work, cwd=course)
    assert (finished.returncode, finished.stderr[:19]) == (2, "specs/trees.yaml:3:")


def test_a_check_worth_nothing_goes_through_every_command(tmp_path):
    work = "def f(x):\n    # BEGIN SOLUTION\n    return x + 1\n    # END SOLUTION\n"
    rubric = """
        submit: [work.py]
        total: 2
        checks:
          gate: {points: 0, same_as_reference: f(1)}
          main: {points: 2, same_as_reference: f(2), needs: gate, visibility: hidden}
    """
    write(tmp_path, {"specs/a.yaml": rubric, "reference/a/work.py": work})
    write(tmp_path, {"class/al/work.py": work, "class/bo/work.py": "def f(x): return 3"})
    for words in ("grade class", "report a", "handout a", "rehearse a class/bo", "export a"):
        finished = fairmark(*words.split(), cwd=tmp_path)
        assert finished.returncode == 0, finished.stderr
    assert [row.split(",")[7] for row in finished.stdout.splitlines()] == ["total", "2", "0"]
