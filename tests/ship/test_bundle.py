import io
import json
import os
import subprocess
import sys
import zipfile

import pytest
from support import fairmark, write

from fairmark.errors import StaffFault, UsageError
from fairmark.ship.bundle import build_bundle
from fairmark.ship.settings import misfits, within_container


def test_the_zip_is_ready_to_upload_and_holds_one_assignment(sums, tmp_path):
    other = {"specs/other.yaml": "", "hidden_data/other/a.csv": "1", "submissions/x/sums.py": ""}
    assignment = sums(tmp_path, files=other)
    finished = fairmark("gradescope", "sums", "-o", "a.zip", cwd=tmp_path)
    assert "Autograder points: 15" in finished.stdout
    assert "essay (5): Is it explained?" in finished.stdout and "Warning" not in finished.stdout
    archive = zipfile.ZipFile(tmp_path / "a.zip")
    for name in ("setup.sh", "run_autograder"):
        assert archive.getinfo(name).external_attr >> 16 & 0o777 == 0o755
        assert archive.read(name).startswith(b"#!") and b"\r" not in archive.read(name)
    course = [name for name in archive.namelist() if name.startswith("course/")]
    assert course and all("/sums" in name for name in course)
    assert "Dockerfile" in archive.namelist()
    assert archive.read("course/specs/sums.yaml") == assignment.course.spec("sums").read_bytes()


def test_an_installed_wheel_builds_the_same_engine_with_no_checkout(sums, tmp_path):
    def engine(bundle):
        archive = zipfile.ZipFile(bundle)
        (name,) = [name for name in archive.namelist() if name.endswith(".whl")]
        return zipfile.ZipFile(io.BytesIO(archive.read(name)))

    first = engine(io.BytesIO(build_bundle(sums(tmp_path / "course"))))
    first.extractall(tmp_path / "site")
    (tmp_path / "site" / "fairmark" / "installed.txt").write_text("")
    command = [sys.executable, "-m", "fairmark", "gradescope", "sums", "-o", "b.zip"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    subprocess.run(command, cwd=tmp_path / "course", env=environment, check=True, timeout=200)
    second = engine(tmp_path / "course" / "b.zip")
    assert set(second.namelist()) == {*first.namelist(), "fairmark/installed.txt"}
    assert b"pydantic" in zipfile.ZipFile(tmp_path / "course" / "b.zip").read("requirements.txt")


def test_libraries_are_pinned_by_their_installed_names(sums, tmp_path):
    rubric = "requires: [sklearn, csv, pip]\ngradescope: {versions: {pip: '24.0'}}"
    archive = zipfile.ZipFile(io.BytesIO(build_bundle(sums(tmp_path, rubric))))
    assert archive.read("requirements.txt").decode().split()[-2:] == ["scikit-learn", "pip"]
    assert {"pip==24.0"} == {
        p for p in archive.read("constraints.txt").decode().split() if p[:4] == "pip="
    }


@pytest.mark.parametrize(
    ("rubric", "message"),
    [
        ("gradescope: {leaderboard: total}", r"sums.yaml:\d+: .*not a `measure` check"),
        ("gradescope: {show: {totl: hidden}}", 'Did you mean "total"'),
        ("gradescope: {timeout: 60min}", "40min at most"),
        ("handout: {withhold: nothing}", "no check"),
        ("requires: [no-such-library]", "not installed here"),
    ],
)
def test_wrong_settings_stop_the_build(sums, tmp_path, rubric, message):
    with pytest.raises(UsageError, match=message):
        build_bundle(sums(tmp_path, rubric))


def test_missing_data_stops_the_build(sums, tmp_path):
    assignment = sums(tmp_path)
    (tmp_path / "hidden_data/sums/unseen.csv").unlink()
    with pytest.raises(StaffFault, match=r"unseen\.csv is missing"):
        build_bundle(assignment.load(assignment.course, "sums"))


def test_limits_that_cannot_fit_are_named(sums, tmp_path):
    rubric = """
        submit: sums.py
        total: 3
        checks:
          big: {points: 1, defines: total, limits: {memory: 2GB}}
          slow: {points: 1, defines: total, limits: {time: 5min}}
          small: {points: 1, defines: total, limits: {memory: 100MB}}
        """
    assignment = sums(tmp_path, files={"specs/sums.yaml": rubric})
    memory, time = misfits(assignment.rubric)
    assert "memory limit of big " in memory and "time limit of slow " in time
    fitted = within_container(assignment).rubric
    limits = [fitted.limits_of(check) for check in fitted.checks.values()]
    assert [(limit.memory // 10**6, limit.time) for limit in limits] == [
        (505, 10),
        (500, 300),
        (100, 10),
    ]


def test_rehearse_shows_each_view_of_a_zip(sums, tmp_path, work):
    (tmp_path / "a.zip").write_bytes(
        build_bundle(sums(tmp_path / "course", "late: {penalty: 10%}"))
    )
    write(tmp_path / "bob", work("in values)", "in values) or 1"))
    late = {
        "created_at": "2027-03-02T10:00:00Z",
        "assignment": {"due_date": "2027-03-02T09:00:00Z"},
    }
    (tmp_path / "late.json").write_text(json.dumps(late))
    finished = fairmark("rehearse", "a.zip", "bob", "--metadata", "late.json", cwd=tmp_path)
    assert finished.returncode == 0, finished.stderr
    at_once, rest = finished.stdout.split("The student sees when grades are published")
    published, staff = rest.split("Staff also see")
    assert "total  4 / 4" in at_once and "edge" not in at_once and "score" not in at_once
    assert "edge  0 / 2" in published and "Autograder score: 11" in published
    assert "TEST-MARKER" in staff and "TEST-MARKER" not in at_once + published
