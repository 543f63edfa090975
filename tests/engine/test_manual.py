"""The manual's examples run. Those of each verb are with that verb's tests."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest
import yaml
from support import RIGHT_TREE, ROOT, TREES, fairmark, grade_on, write

from fairmark.course import STAFF_FOLDERS, Course
from fairmark.rubric.assignment import Assignment
from fairmark.rubric.starter import starter_files
from fairmark.verify.settings import VerifySettings


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)


def test_the_rubric_page_shows_the_rubric_that_is_tested():
    assert blocks("rubric.md", "yaml")[0] == (TREES / "specs/trees.yaml").read_text()


def test_the_graders_page_passes_right_work_and_fails_wrong(launcher, tmp_path):
    course = shutil.copytree(TREES, tmp_path / "course")
    head = "submit: tree.py\ntotal: 6\ndata: {train: {file: train.csv, label: species}}\n"
    rubric = head + blocks("graders.md", "yaml")[0] + blocks("rubric.md", "yaml")[1]
    grader = blocks("graders.md", "python")[0]
    write(course, {"specs/trees.yaml": rubric, "graders/trees/test_growth.py": grader})
    assert grade_on(launcher, course, {"tree.py": RIGHT_TREE}).score == 6
    assert (
        grade_on(launcher, course, {"tree.py": RIGHT_TREE.replace("log2", "log")}).score * 5 == 24
    )


@pytest.fixture
def clone(tmp_path):
    """This repository's course, with a class's export, roster and grade sheet beside it."""
    students = (f"submissions/{name}" for name in ("alice", "bob", "carol", "farid"))
    for folder in (*STAFF_FOLDERS, "handouts", *students):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as export:
        export.write(ROOT / "submissions/alice/COMP2611_DT.py", "ngzoë_1001_555_COMP2611_DT.py")
    sheet = 'Student,ID,SIS User ID,Section,comp2611 (7)\n"Ng, Zoë",1001,20231011,A,\n'
    return write(tmp_path, {"roster.csv": blocks("class.md", "csv")[0], "gradebook.csv": sheet})


@pytest.mark.parametrize(
    ("page", "file", "content"),
    [
        ("class.md", "gradebook-marked.csv", b"A,20\n"),
        ("gradescope.md", "results/comp2611-gradescope.zip", b"run_autograder"),
        ("reports.md", "results/eecs349-report/students/farid.html", b"not final"),
    ],
)
def test_a_pages_commands_run_in_a_clone(clone, page, file, content):
    """Other tests run those that need a server, and those that take long."""
    lines = "".join(blocks(page, "sh")).splitlines()
    commands = [re.fullmatch(r"(?:fairmark|python grade.py) (.*)", line) for line in lines]
    for command in (found[1] for found in commands if found and "--cluster" not in found[1]):
        finished = fairmark(*shlex.split(command, comments=True), cwd=clone)
        assert finished.returncode == 0, command + finished.stderr
    assert content in (clone / file).read_bytes()


def test_the_readme_shows_real_output(clone):
    shown = blocks("../README.md", "text")[0].split()
    environment = os.environ | {"PYTHONUTF8": "1"}
    printed = fairmark("submissions/carol", cwd=clone, env=environment).stdout.split()
    assert printed[: len(shown)] == shown


def test_the_graders_page_debugs_with_pytest(clone):
    command = [sys.executable, "-m", *blocks("graders.md", "sh")[0].split()]
    finished = subprocess.run(command, cwd=clone, capture_output=True, text=True)
    assert re.search(r"\d+ failed, \d+ passed", finished.stdout), finished.stdout


def test_the_settings_on_other_pages_are_valid(tmp_path):
    course = Course(shutil.copytree(TREES, tmp_path / "course"))
    rubric = course.spec("trees").read_text()
    for page in ("class.md", "gradescope.md", "handout.md"):
        for settings in blocks(page, "yaml"):
            course.spec("trees").write_text(rubric + settings)
            loaded = Assignment.load(course, "trees").rubric
            assert settings.partition(":")[0] in loaded.model_fields_set
    manual = f"submit: work.py\ntotal: 3\n{blocks('desk.md', 'yaml')[0]}"
    fenced = blocks("handout.md", "python")[0]
    write(course.root, {"specs/a.yaml": manual, "reference/a/work.py": fenced})
    assert b"    result = 0\n    return" in starter_files(Assignment.load(course, "a"))["work.py"]
    assert VerifySettings(**yaml.safe_load(blocks("verify.md", "yaml")[1])).equivalent


def test_the_verify_pages_sample_earns_its_marks(clone):
    shutil.rmtree(clone / "graders/comp2611/samples")
    write(clone, {"graders/comp2611/samples/tail.yaml": blocks("verify.md", "yaml")[0]})
    finished = fairmark("verify", "comp2611", "--only", "samples", cwd=clone)
    assert "0 right, 1 wrong" in finished.stdout, finished.stdout
