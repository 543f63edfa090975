"""What staff grade by accident adds no student, and changes nobody's mark."""

import csv
import shutil

import pytest
from support import fairmark, write

RIGHT = "def double(x):\n    return 2 * x\n"
WRONG = "def double(x):\n    return x\n"
CLASS = {"ann": "4", "bo": "0", "vic": ""}


@pytest.fixture
def graded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rubric = """
        title: Sums
        submit: [sums.py]
        total: 4
        checks:
          double: {points: 4, same_as_reference: [double(3)]}
    """
    right = ("reference/sums", "class/ann", "class/vic/mine", "copy/bo", "late/zed")
    files = {f"{folder}/sums.py": RIGHT for folder in right}
    files |= {"class/bo/sums.py": WRONG, "class/vic/other/sums.py": WRONG}
    write(tmp_path, files | {"specs/sums.yaml": rubric})
    return fairmark("class", "--jobs", 1)


def exported():
    rows = csv.DictReader(fairmark("export", "sums").stdout.splitlines())
    return {row["submission"]: row["total"] for row in rows}


def test_a_look_at_other_work_is_not_stored(graded):
    for path in ("reference/sums", "class/vic", "class/vic/mine", "class/ann/sums.py", "copy/bo"):
        finished = fairmark(path)
        assert finished.returncode == 0, finished.stderr
        assert "Not stored" in finished.stderr or path == "class/vic"
    assert exported() == CLASS
    fairmark("copy/bo", "--student", "bo")
    assert exported() == CLASS | {"bo": "4"}


def test_strays_are_listed_and_can_be_dropped_and_brought_back(graded):
    assert "Mean 2.0" in graded.stdout  # vic has no mark, which is not a 0
    assert "Graded earlier" not in graded.stderr and "ran nothing again" not in graded.stderr
    fairmark("late/zed")
    shutil.rmtree("class/bo")
    listed = fairmark("class", "--jobs", 1).stderr
    assert "sums: zed, from" in listed and "sums: bo, from" in listed
    assert fairmark("drop", "sums", "bo", "nobody").returncode == 2
    assert exported() == CLASS | {"zed": "4"}
    fairmark("drop", "sums", "bo", "zed")
    assert exported() == {"ann": "4", "vic": ""}
    fairmark("late/zed")
    assert exported() == {"ann": "4", "vic": "", "zed": "4"}
