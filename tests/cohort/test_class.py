"""A class, from its export to its gradebook, through the real command."""

import csv
import json
import os
import select
import signal
import subprocess
import sys
import time
import zipfile
from contextlib import contextmanager, suppress
from fractions import Fraction

import psutil
import pytest
from support import fairmark, json_lines, write

from fairmark.store.current import current_marks
from fairmark.store.database import Store
from fairmark.store.marking import Marking
from fairmark.store.records import Decision

RUBRIC = """
    title: Sums
    submit: [sums.py]
    total: 10
    late: {penalty: 10%, due: 2027-03-01 17:00, timezone: Europe/London}
    checks:
      double: {points: 4, same_as_reference: [double(3), double(0)]}
      square: {points: 6, pytest: "test_sums.py::test_square"}
"""
RIGHT = "def double(x):\n    return 2 * x\ndef square(x):\n    return x * x\n"
WRONG = RIGHT.replace("2 * x", "x")
SLOW = f"import time\n{RIGHT.replace('return x * x', 'time.sleep(0.15); return x * x')}"
GRADER = "def test_square(student):\n    assert student.square(3) == 9\n"


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    course = {"specs/sums.yaml": RUBRIC, "reference/sums/sums.py": RIGHT}
    return write(tmp_path, course | {"graders/sums/test_sums.py": GRADER})


def edit(path, *changes):
    text = path.read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    path.write_text(text)


def totals(finished):
    assert finished.returncode == 0, finished.stderr
    return {line["submission"]: line["score"] for line in json_lines(finished)}


def exported(column="total"):
    rows = csv.DictReader(fairmark("export", "sums").stdout.splitlines())
    return {row["submission"]: row[column] for row in rows}


@contextmanager
def started(*arguments, module="fairmark", **options):
    command = [sys.executable, "-m", module, *map(str, arguments)]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0} | options
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def next_line(stream):
    assert select.select([stream], [], [], 120)[0]
    return stream.readline().decode()


def eventually(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def slow_class(here, size):
    write(here, {f"class/s{n:02}/sums.py": f"{SLOW}# {n}" for n in range(size)})
    return {f"s{n:02}": 10 for n in range(size)}


def test_from_an_export_to_the_gradebook(here):
    with zipfile.ZipFile("gradebook.zip", "w") as export:
        export.writestr("CW_zn_attempt_2027-03-01-09-00-00_sums.py", WRONG)
        export.writestr("CW_zn_attempt_2027-03-01-16-00-00_sums (1).py", RIGHT)
        export.writestr("CW_bl_attempt_2027-03-03-09-00-00_sums.py", WRONG)
        export.writestr("CW_jp_attempt_2027-03-03-09-00-00_sums.py", RIGHT)
        export.writestr("CW_av_attempt_2027-03-01-09-00-00_work.zip", "damaged")
        export.writestr("stray.txt", "")
    roster = "name,username,extension\nZoë,zn,\nBob,bl,\nJo,jp,2 days\nAnn,av,\nCy,cd,\n"
    sheet = "Username,Sums [Total Pts: 10 Score] |7\nzn,{}\nbl,{}\njp,{}\nav,\ncd,\n"
    write(here, {"roster.csv": roster, "sheet.csv": sheet.format("", "", "")})

    first = fairmark("gradebook.zip", "--roster", "roster.csv")
    rows = [line.split() for line in first.stdout.splitlines()]
    assert ["bl", "2", "6", "6", "late,", "-2"] in rows
    for listed in ("stray.txt", "Cy", "zn: 2", "av: work.zip is not a readable zip"):
        assert f"\n  {listed}" in first.stderr

    again = fairmark("gradebook.zip", "--json")  # without the roster, whose extension must hold
    assert totals(again) == {"av": 0, "bl": 6, "jp": 10, "zn": 10}
    assert "(3 ran nothing again)" in again.stderr  # the damaged zip never ran
    assert totals(fairmark("gradebook.zip", "--json", "--student", "ZN")) == {"zn": 10}

    filled = fairmark("export", "sums", "-o", "sheet.csv")
    assert (here / "sheet.csv").read_text() == sheet.format(10, 6, 10)
    assert "av: pending" in filled.stderr
    assert fairmark("export", "sums", "-o", "roster.csv").returncode == 2
    assert (here / "roster.csv").read_text() == roster


def test_regrades(here):
    write(here, {"class/al/sums.py": RIGHT, "class/bo/sums.py": WRONG})
    assert totals(fairmark("class", "--json")) == {"al": 10, "bo": 8}

    edit(here / "specs/sums.yaml", ("points: 6", "points: 2"), ("points: 4", "points: 8"))
    assert exported("status") == {"al": "stale", "bo": "stale"}
    moved = fairmark("class").stderr
    assert "bo: 8 to 6 (-2). double 2 to 4, square 6 to 2, as the points changed" in moved
    assert "(2 ran nothing again)" in moved

    (here / "graders/sums/test_sums.py").unlink()
    broken = fairmark("class", "--json")
    assert broken.returncode == 3
    assert json_lines(broken)[0]["flags"] == ["Earlier marks are kept, but are stale: square (2)."]
    assert exported() == {"al": "", "bo": ""}

    write(here, {"graders/sums/test_sums.py": GRADER, "class/bo/sums.py": RIGHT})
    with Store(here / "results") as store:
        seen = {"al": next(current_marks(store, "sums", ["al"])).checks["double"].version}
        Marking(store, "sums").decide("double", seen, Decision(Fraction(1), reason="Copied."), "TA")
    mended = fairmark("class", "--json")
    assert totals(mended) == {"al": 3, "bo": 10}
    assert "bo: 6 to 10 (+4). double 4 to 8, as the submission" in mended.stderr

    assert totals(fairmark("class/bo", "--json", "--only", "square")) == {"bo": 2}
    assert exported() == {"al": "3", "bo": "10"}
    assert "ran nothing again" not in fairmark("class", "--fresh", "--jobs", 1).stderr


def test_a_folder_may_hold_work_for_several_assignments(here):
    other = "submit: [b.py]\ntotal: 1\nchecks:\n  f: {points: 1, defines: [f()]}\n"
    work = {"class/al/sums.py": RIGHT, "class/bo/b.py": "def f(): ...", "class/cy/a.txt": ""}
    write(here, {"specs/other.yaml": other, **work})
    both = fairmark("class", "--json")
    assert [(r["assignment"], r["score"]) for r in json_lines(both)] == [("sums", 10), ("other", 1)]
    assert "cy: its assignment is unclear" in both.stderr
    one = fairmark("class", "--json", "--spec", "sums")
    assert totals(one) == {"al": 10, "cy": 0}
    assert "bo is for other" in one.stderr


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_leaves_no_process_and_resumes(here, how):
    expected = slow_class(here, 8)
    with started("class", "--json", "--jobs", 2) as run:
        next_line(run.stdout)
        descendants = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(how)
        assert b"Traceback" not in run.stderr.read()
    eventually(lambda: all(map(has_ended, descendants)))
    saved = len(exported())
    resumed = fairmark("class", "--json")
    assert totals(resumed) == expected
    assert 0 < saved < 8
    assert f"({saved} ran nothing again)" in resumed.stderr


def test_a_worker_that_dies_costs_only_its_submission(here):
    dying = "import os\ndef test_square(student):\n    student.square(3) == 9 or os._exit(1)\n"
    work = {f"class/{name}/sums.py": RIGHT for name in ("al", "cy")}
    work["class/bo/sums.py"] = RIGHT.replace("x * x", "0")
    write(here, {"graders/sums/test_sums.py": dying, **work})
    assert fairmark("class", "--jobs", 1).returncode == 3
    assert exported() == {"al": "10", "bo": "", "cy": "10"}


def test_names_stay_text(here):
    write(here, {f"class/{name}/sums.py": RIGHT for name in ("\udcff", "\x1b[2J", "=[red]'")})
    assert "\x1b" not in fairmark("class").stdout
    assert exported() == {"\\udcff": "10", "\\x1b[2J": "10", "'=[red]'": "10"}


def test_two_runs_at_once(here):
    expected = slow_class(here, 3)
    with started("class", "--jobs", 1) as other:
        assert totals(fairmark("class", "--json", "--jobs", 1)) == expected
        other.communicate()
    assert other.returncode == 0
    assert set(exported().values()) == {"10"}


def test_the_progress_bar_shows_on_a_terminal(here):
    slow_class(here, 3)
    ours, theirs = os.openpty()
    with started("class", "--jobs", 1, stderr=theirs, env=os.environ | {"TERM": "xterm"}) as run:
        run.communicate()
    drawn = os.read(ours, 100_000)
    for end in (ours, theirs):
        os.close(end)
    assert b"Grading" in drawn
    assert b"2/3" in drawn


def test_watch_follows_the_work_and_the_graders(here):
    write(here, {"al/sums.py": WRONG})
    with started("al", "--watch", "--json") as run:
        assert json.loads(next_line(run.stdout))["score"] == 8
        write(here, {"al/sums.py": RIGHT})
        assert json.loads(next_line(run.stdout))["score"] == 10
        write(here, {"graders/sums/test_sums.py": GRADER.replace("9", "8")})
        assert json.loads(next_line(run.stdout))["checks"][1]["status"] == "error"
        run.send_signal(signal.SIGINT)
        assert run.wait() == 130


def test_a_cluster_survives_losing_a_worker(here, tmp_path_factory):
    expected = slow_class(here, 12) | {"spy": 4}
    elsewhere = tmp_path_factory.mktemp("cluster")
    marker = write(elsewhere, {"marker": "9"}) / "marker"
    spy = RIGHT.replace("x * x", f"int(open({str(marker)!r}).read())")
    write(here, {"class/spy/sums.py": spy})
    quiet = {"cwd": elsewhere, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    file = elsewhere / "scheduler.json"
    scheduler = ["scheduler", *local, "--port", 0, "--scheduler-file", file]
    with started(*scheduler, module="dask", **quiet):
        address = json.loads(eventually(lambda: file.exists() and file.read_text()))["address"]
        worker = ["worker", address, *local, "--nthreads", 1, "--no-nanny"]
        with (
            started(*worker, module="dask", **quiet) as doomed,
            started(*worker, module="dask", **quiet) as survivor,
            started("class", "--json", "--cluster", address) as run,
        ):
            lines = [next_line(run.stdout)]
            helpers = eventually(psutil.Process(doomed.pid).children)
            # From here on, nobody could be reading the course's own files.
            for folder in ("reference", "graders"):
                (here / folder).rename(here / f"{folder}-gone")
            doomed.kill()
            output, errors = run.communicate(timeout=120)
            assert run.returncode == 0, errors
            lines += output.splitlines()
            assert {r["submission"]: r["score"] for r in map(json.loads, lines)} == expected
            eventually(lambda: all(map(has_ended, helpers)))
            assert psutil.Process(survivor.pid).children() == []
