"""Work as students really hand it in."""

import io
import random
import stat
import zipfile

import pytest
from support import RIGHT_TREE, TREES, grade_on, scores, write

from fairmark.errors import UsageError
from fairmark.intake import files
from fairmark.intake.files import read_submission
from fairmark.intake.match import arrange
from fairmark.rubric.recognition import Wanted, recognise

RIGHT = RIGHT_TREE.encode()
ACCENTED = "# Zo\u00eb\u2019s\n" + RIGHT_TREE + "caf\u00e9 = 1\n"


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


@pytest.mark.parametrize("as_zip", [False, True])
@pytest.mark.parametrize(
    "layout",
    [
        {"hw/tree.py": RIGHT, "__MACOSX/hw/._tree.py": b"\0\5", "__MACOSX/hw/tree.py": b""},
        {"Tree.PY": RIGHT},
        {"tree (1).py": RIGHT},
        {"tree-2.py": RIGHT},
        {"tree.py.txt": RIGHT},
        {"alice_tree.py": RIGHT, "scratch.py": b""},
        {"homework3.py": RIGHT},
        {"tree.py": RIGHT, "tree (1).py": RIGHT},
        {"tree.py": RIGHT, "old/tree.py": b"", ".ipynb_checkpoints/tree.py": b""},
        {"work.zip": zipped({"hw/tree.py": RIGHT})},
        {"tree.py": RIGHT.replace(b"\n", b"\r\n")},
        {"tree.py": RIGHT.replace(b"\n", b"\r")},
        *({"tree.py": ACCENTED.encode(codec)} for codec in ("utf-8-sig", "utf-16", "cp1252")),
        {"hw/tree.py": b"from maths import *", "hw/maths (1).py": RIGHT},
        {"tree.py": b"from statistics import *", "statistics.py": RIGHT},
        {"tree.py": RIGHT + b"assert 'species' in open('train.csv').read()", "train.csv": b"1"},
    ],
)
def test_any_usual_layout_earns_the_same(launcher, tmp_path, layout, as_zip):
    write(tmp_path, {"work.zip": zipped(layout)} if as_zip else layout)
    submission = read_submission(tmp_path / "work.zip" if as_zip else tmp_path)
    result = grade_on(launcher, TREES, submission.files, only=["entropy"])
    assert result.score == 10
    assert not any("left out" in note for note in result.notes)


@pytest.mark.parametrize("names", [("tree.py", "tree (1).py"), ("a/tree.py", "b/tree.py")])
def test_two_candidates_get_a_message_and_no_mark(launcher, names):
    result = grade_on(launcher, TREES, dict(zip(names, (RIGHT, b"draft = 1"), strict=True)))
    assert set(scores(result).values()) == {"pending"}
    assert all(name in result.flags[0] for name in names)


@pytest.mark.parametrize("name", ["hw.rar", "HW.7z", "hw.tar.gz"])
def test_an_archive_that_we_cannot_open_awaits_a_person(launcher, name):
    result = grade_on(launcher, TREES, {name: b"Rar!"})
    assert set(scores(result).values()) == {"pending"}
    assert f"{name} cannot be opened" in result.flags[0]


def test_links_and_names_that_point_outside_are_not_read(tmp_path):
    write(tmp_path, {"secret/tree.py": "reference", "work/notes.txt": "mine"})
    (tmp_path / "work/tree.py").symlink_to(tmp_path / "secret/tree.py")
    (tmp_path / "work/more").symlink_to(tmp_path / "secret")
    link = zipfile.ZipInfo("tree.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    members = {link: "../secret/tree.py", "../up.py": "", "/top.py": "", "notes.txt": "mine"}
    write(tmp_path, {"work.zip": zipped(members)})
    for path, refused in ((tmp_path / "work", 2), (tmp_path / "work.zip", 3)):
        submission = read_submission(path)
        assert (submission.files, len(submission.flags)) == ({"notes.txt": b"mine"}, refused)


@pytest.mark.parametrize(
    "content, words",
    [
        (lambda: zipped({"tree.py": bytes(files.MAX_BYTES + 1)}), "50 MB"),
        (lambda: zipped({f"{n}.py": "" for n in range(files.MAX_FILES + 1)}), "2,000 files"),
        (
            lambda: zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": ""})})})}),
            "zips",
        ),
        (lambda: zipped({"tree.py": RIGHT})[:-40], "not a readable zip"),
    ],
)
def test_a_zip_past_a_limit_is_refused_with_the_reason(tmp_path, content, words):
    submission = read_submission(write(tmp_path, {"work.zip": content()}) / "work.zip")
    assert words in submission.unreadable


def test_the_assignment_is_recognised_by_names_and_then_by_content():
    assignments = {
        "trees": Wanted(["tree.py", "answers.yaml"], {"answers.yaml": b"depth: 3\nroot: petal"}),
        "grid": Wanted(["grid.py", "answers.yaml"], {"answers.yaml": b"gamma: 1\npolicy: up"}),
        "essay": Wanted(["answers.yaml", "report.*"], {"answers.yaml": b"verdict: two"}),
    }
    assert recognise({"Tree.py": b"", "answers.yaml": b""}, assignments) == ["trees"]
    assert recognise({"tree.py": b"", "grid.ipynb": b""}, assignments) == ["grid", "trees"]
    assert recognise({"answers.yaml": b"verdict: one"}, assignments) == ["essay"]
    assert recognise({"cat.png": b""}, assignments) == []
    with pytest.raises(UsageError, match="--spec"):
        recognise({"answers.yaml": b""}, assignments)


def test_any_heap_of_files_gives_each_wanted_one_exactly_one_fate():
    chance, submit = random.Random(0), ["a.py", "b.py", "answers.yaml"]
    starter = b"def f():\n    pass\n"
    folders = ["", "", "src/", "x y/src/", "(/", "\udcff/"]
    names = [*submit, "a (1).py", "a_final.py", "a.ipynb", "util.py", "[.py", "link.html", "a.rar"]
    cell = b'{"cells": [{"cell_type": "code", "source": "%%writefile b.py\\ndef g(): 1"}]}'
    contents = [b"", starter, b"import util\n" + starter, b"from .util import f", cell, b"\xff\0"]
    contents.append(b"def f():\n    a = 1\n    b = 2\n    return a + b\n")
    for _ in range(2_000):
        heap = {
            chance.choice(folders) + chance.choice(names): chance.choice(contents)
            for _ in range(chance.randrange(6))
        }
        work = arrange(heap, submit, (), {"a.py": {"f"}, "b.py": {"g"}}, {"a.py": starter})
        for wanted in submit:
            fates = wanted in work.unclear or wanted in work.origins, wanted in work.missing
            assert sum(fates) == 1, heap
        assert work.origins.keys() <= work.files.keys(), heap
