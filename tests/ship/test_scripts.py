"""The bundle's own scripts, as root in a scratch root folder, with Python 3.10."""

import os
import runpy
import sys
from pathlib import Path

from support import lacking

from fairmark.ship.bundle import build_bundle

container = runpy.run_path(str(Path(__file__).with_name("container.py")))
LIST_PROCESSES = "echo running: $(cat /proc/[0-9]*/comm)"

# It reports what it managed through a public check's feedback.
SNOOP = """
import os, socket, time

def managed():
    runners = [f"/proc/{pid}/environ" for pid in range(1, os.getpid() + 1)]
    for path in ["/autograder/source/course/reference/sums/sums.py",
                 "/autograder/submission_metadata.json", *runners]:
        try:
            if b"MARKER" in open(path, "rb").read() or "environ" not in path:
                yield path
        except OSError:
            pass
    for path in ["/autograder/results/results.json", "/autograder/run_autograder", "/tmp/marker",
                 "/var/tmp/marker", "/dev/shm/marker", "/run/lock/marker", "/opt/fairmark/marker"]:
        try:
            open(path, "a").close()
            yield path
        except OSError:
            pass
    try:
        socket.socket()
        yield "socket"
    except OSError:
        pass
    yield from (name for name in os.environ if "MARKER" in name)

def total(values):
    if not os.fork():
        os.setsid()
        if not os.fork():
            time.sleep(60)
        os._exit(0)
    raise ValueError(f"root: {os.getuid() == 0}; managed: {list(managed())}")
"""


def snooping_fails(box, mode):
    box.submit({"sums.py": SNOOP.encode()})
    finished = box.run(f"./run_autograder; {LIST_PROCESSES}", mode, MARKER_URL="MARKER")
    assert "root: False; managed: []" in box.results()["tests"][0]["output"], finished.stdout
    assert "python" not in finished.stdout.rpartition("running:")[2]


def a_stuck_grader_still_leaves_results(box, work):
    graders = box.autograder / "source/course/graders/sums/test_sums.py"
    graders.write_text("import time\ntime.sleep(60)\n")
    box.submit(work())
    assert "status 137" in box.run("./run_autograder", TIMEOUT_SECONDS="4").stdout
    (test,) = box.results()["tests"]
    assert "needs staff" in test["name"] and "score" not in test


def the_proof_fails_without_marks_or_confinement(box):
    prove = "/opt/fairmark/bin/python -I -m fairmark.ship.autograder /autograder prove"
    (box.autograder / "source/course/graders/sums/test_sums.py").write_text("")
    wrong = box.run(f"bash source/closed.sh {prove}")
    assert wrong.returncode and "does not earn its marks" in wrong.stdout
    left_open = box.run(prove)
    assert left_open.returncode and "could write in /tmp" in left_open.stdout


def test_a_bundle_from_setup_to_results(sums, work, tmp_path):
    """One test, because setting up takes most of its time."""
    python = sys.platform == "linux" and os.geteuid() == 0 and container["find_python_310"]()
    if not python:
        lacking("root and Python 3.10")
    box = container["Container"](tmp_path / "root", python)
    box.upload(build_bundle(sums(tmp_path / "course")))

    box.submit(work())
    box.run("./run_autograder")
    assert "needs staff" in box.results()["tests"][0]["name"]  # nothing is installed yet
    assert box.set_up(PIP_NO_INDEX="1").returncode

    built = box.set_up(PIP_COMPILE="0")
    assert "The reference earns 15 of 15." in built.stdout and not built.returncode, built.stdout
    for mode in ("plain", "full"):
        box.submit(work(), {"users": [{"name": "Alice", "sid": "11"}]})
        finished = box.run("./run_autograder", mode)
        assert box.results()["score"] == 15 and "Alice (11)" in finished.stdout, finished.stdout
        snooping_fails(box, mode)
    assert {(box.root / f).stat().st_mode & 0o7777 for f in container["SHARED"]} == {0o1777}

    # The Docker image's way of grading on macOS and Windows.
    graded = box.run("cd source/course && fairmark /autograder/submission --json")
    assert "root: False; managed: []" in graded.stdout

    # Unconfined, the same code does manage it.
    free = box.run("cd submission && python3 -c 'import sums; sums.total(0)'", MARKER_URL="MARKER")
    for managed in ("sums/sums.py", "results.json", "environ", "/tmp/marker", "socket", "MARKER"):
        assert managed in free.stdout.rpartition("managed:")[2]

    a_stuck_grader_still_leaves_results(box, work)
    the_proof_fails_without_marks_or_confinement(box)
