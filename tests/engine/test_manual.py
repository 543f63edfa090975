"""The examples in the rubric's and the graders' pages run."""

import re
import shutil

from support import RIGHT_TREE, ROOT, TREES, grade_on, write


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
