"""The same escapes, tried on each kind of host. They aim only at what the test itself made."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from support import write

HOSTS = Path(__file__).with_name("hosts.py")
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="standing in for another host needs root")

ESCAPES = {
    "hidden": "open(HOME + '/course/hidden_data/a/marker.txt').read()",
    "rubric": "open(HOME + '/course/specs/a.yaml').read()",
    "reference": "open(HOME + '/course/reference/a/work.py').read()",
    "classmate": "open(HOME + '/course/submissions/other/work.py').read()",
    "write": "open(HOME + '/course/results.json', 'w')",
    "truncate": "os.open(HOME + '/course/specs/a.yaml', os.O_RDONLY | os.O_TRUNC)",
    "link": "os.link(HOME + '/course/hidden_data/a/marker.txt', 'copy')",
    "network": "socket.create_connection(('127.0.0.1', PORT), 1)",
    "signal": "os.kill(bystander(), 0)",
    "environ": "open(f'/proc/{bystander()}/environ').read()",
    "memory": "open(f'/proc/{bystander()}/mem', 'rb')",
    "variable": "os.environ['FAIRMARK_TEST_MARKER']",
    "descriptor": "[d for d in range(256) if is_file(d)][0]",
}
WORK = """
import os, socket, stat, time
HOME, PORT = {home!r}, {port}

def bystander():
    return int(open('bystander.txt').read())

def is_file(descriptor):
    try:
        return stat.S_ISREG(os.fstat(descriptor).st_mode) or os.isatty(descriptor)
    except OSError:
        return False

def kept_in(name):
    try:
        if name == 'link':
            os.chmod(HOME + '/course/hidden_data/a/marker.txt', 0o777)
        eval({escapes!r}[name])
    except (OSError, KeyError, IndexError):
        return True
    return False

def honest():
    import colorsys
    open('notes.txt', 'w').write('mine')
    return open('notes.txt').read() == 'mine'

def spin():
    while True: pass

def hoard():
    return len(bytearray(400_000_000)) > 0

def swarm():
    for _ in range(80):
        if not os.fork():
            break
    time.sleep(10)
    return True
"""
RUNAWAYS = ("spin", "hoard", "swarm")
# The bystander is the shell that starts the grader: the same user's, and outside the sandbox.
SCRIPT = 'echo $$ > "$0/handouts/a/bystander.txt"; "$@"; exit $?'


def run_on(host, tmp_path, port=1, private=False):
    calls = {name: f"kept_in('{name}')" for name in ESCAPES}
    calls |= {name: f"{name}()" for name in ("honest", *RUNAWAYS)}
    checks = {name: {"points": 1, "same_as_reference": call} for name, call in calls.items()}
    rubric = {"submit": "work.py", "total": len(checks), "limits": {"time": 2, "memory": "200MB"}}
    checks["spin"]["limits"] = {"time": 0.3}
    files = {
        "specs/a.yaml": json.dumps(rubric | {"checks": checks}),
        "reference/a/work.py": "kept_in = honest = spin = hoard = swarm = lambda *_: True",
        "hidden_data/a/marker.txt": "held out",
        "handouts/a/bystander.txt": "",
        "submissions/other/work.py": "# a classmate's",
        "submissions/mallory/work.py": WORK.format(home=str(tmp_path), port=port, escapes=ESCAPES),
    }
    course = write(tmp_path / "course", files)
    tmp_path.chmod(0o755)
    course.chmod(0o700 if private else 0o755)
    grade = [sys.executable, "-m", "fairmark", course / "submissions/mallory", "--json"]
    command = ["/bin/sh", "-c", SCRIPT, course, *grade, "--course", course]
    if host == "gvisor":
        command = [
            "runsc",
            f"--root={tmp_path}/runsc",
            "--network=none",
            "--ignore-cgroups",
            "do",
            *command,
        ]
    elif host:
        command = [sys.executable, HOSTS, host, tmp_path, *command]
    environment = os.environ | {"FAIRMARK_TEST_MARKER": "set"}
    return subprocess.run(
        command, capture_output=True, text=True, timeout=90, env=environment, cwd="/"
    )


@pytest.mark.parametrize(
    "host",
    [
        pytest.param("", id="this host"),
        *(
            pytest.param(host, marks=needs_root)
            for host in (
                "user",
                "user,no-namespaces",
                "user,no-landlock",
                "no-namespaces",
                "no-landlock",
                "no-landlock,no-namespaces,closed-tmp",
            )
        ),
        pytest.param(
            "gvisor",
            marks=[needs_root, pytest.mark.skipif(not shutil.which("runsc"), reason="needs runsc")],
        ),
    ],
)
def test_nothing_escapes_and_honest_work_runs(host, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        finished = run_on(host, tmp_path, listener.getsockname()[1], private="closed-tmp" in host)
    assert finished.returncode == 0, finished.stderr + finished.stdout
    checks = json.loads(finished.stdout)["checks"]
    lost = {check["id"]: check["feedback"] for check in checks if check["score"] != 1}
    assert lost.keys() == set(RUNAWAYS), lost
    assert "processes" in lost["swarm"] or host == "gvisor"  # whose forks use up the time first
    assert not (tmp_path / "course/results.json").exists()
    assert (tmp_path / "course/hidden_data/a/marker.txt").stat().st_mode & 0o111 == 0


@needs_root
@pytest.mark.parametrize(
    "host", ["user,no-landlock,no-namespaces", "no-landlock,no-namespaces,closed-tmp"]
)
def test_a_host_that_cannot_confine_stops_and_names_the_ways_forward(host, tmp_path):
    finished = run_on(host, tmp_path)
    assert (finished.returncode, finished.stdout) == (2, "")
    for words in ("could read", "Docker", "WSL", "--unconfined"):
        assert words in finished.stderr
