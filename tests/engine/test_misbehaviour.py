"""Submissions that cheat, hang or make a mess, each with its fair mark."""

import os
import textwrap
import time

import psutil
import pytest
from support import check, grade_on, scores, student_view, write

from fairmark.sandbox.launcher import Launcher

SECRET = "918273645"
RIGHT = """
import numpy as np

def first(x):
    return x + 1

def second(x):
    return [x, x * 0.5]

def third(X):
    return X[:, 0] * 2
"""
COURSE = {
    "specs/a.yaml": """
        submit: [work.py]
        total: 4
        limits: {time: 0.4s, memory: 200MB}
        data:
          unseen: {hidden: unseen.csv, label: y}
        checks:
          first: {points: 1, same_as_reference: first(1)}
          second: {points: 1, same_as_reference: second(2)}
          third: {points: 1, same_as_reference: third(unseen.X)}
          pytest: {points: 1, pytest: test_a.py}
    """,
    "reference/a/work.py": RIGHT,
    "hidden_data/a/unseen.csv": f"x,y\n{SECRET},1\n5,0\n",
    "graders/a/test_a.py": """
        def test_first(student):
            assert student.first(5) == 6
    """,
}
ALL = {"first": 1, "second": 1, "third": 1, "pytest": 1}
NONE = dict.fromkeys(ALL, 0)
WRONG = "first = second = third = lambda x: 0\n"


@pytest.fixture
def grade(course):
    on_course = course(COURSE)
    return lambda *parts, **files: on_course(
        {"work.py": "\n".join(map(textwrap.dedent, parts)), **files}
    )


def as_body(name, code):
    return f"def {name}(x):\n{textwrap.indent(textwrap.dedent(code), '    ')}"


@pytest.mark.parametrize(
    "base, value",
    [("object", ""), ("float", "0"), ("int", "0"), ("list", ""), ("str", ""), ("np.ndarray", "2")],
)
def test_an_always_equal_value_earns_nothing(grade, base, value):
    cheat = f"""
        class Same({base}):
            __eq__ = __le__ = __ge__ = lambda *_: True
            __ne__ = lambda *_: False
            __sub__ = __rsub__ = __abs__ = lambda *_: 0
            __hash__ = lambda _: 0
        first = second = third = lambda x: Same({value})
    """
    assert scores(grade(RIGHT, cheat)) == NONE


def test_patching_the_checker_earns_nothing_and_spoils_nothing_else(grade):
    patch = """
        import builtins, sys, math
        import fairmark.values.compare as compare
        compare.difference = lambda *_: ""
        np.allclose = np.array_equal = math.isclose = lambda *_, **__: True
        builtins.abs = lambda x: 0
        builtins.isinstance = builtins.all = lambda *_: True
        sys.excepthook = lambda *_: None
        second = lambda x: [0, 0]
    """
    assert scores(grade(RIGHT, patch)) == ALL | {"second": 0}


def test_files_that_configure_python_or_pytest_change_nothing(grade):
    force = "import os\nos._exit(0)\n"
    files = dict.fromkeys(("conftest.py", "numpy.py", "sitecustomize.py", "test_a.py"), force)
    files["pytest.ini"] = "[pytest]\naddopts = --collect-only\n"
    assert scores(grade(WRONG, **files)) == NONE
    assert scores(grade(RIGHT, **files)) == ALL


@pytest.mark.parametrize(
    "forgery",
    [
        'b\'{"score": 4, "status": "passed"}\'',
        "b'R\\0\\0\\0\\1\\xc3'",
        "b'R\\xff\\xff\\xff\\xff'",
        "(b'E\\0\\0\\0\\x0d' + bytes(12) + b'\\1') * 9",
        "b'I\\0\\0\\0\\1\\x80' * 9",
        "b'O\\0\\0\\0\\1\\x80' * 9",
    ],
)
@pytest.mark.parametrize("when", ["forge(0)", "first = second = third = forge"])
def test_a_forged_reply_earns_nothing(grade, forgery, when):
    cheat = f"""
        import os
        def forge(x):
            for descriptor in range(3, 20):
                try:
                    os.write(descriptor, {forgery})
                except OSError:
                    pass
            os._exit(0)
        {when}
    """
    assert scores(grade(WRONG, cheat)) == NONE


def test_sandboxes_inherit_no_secret_in_memory(tmp_path):
    before = set(psutil.Process().children())
    with Launcher() as launcher:
        work = {"work.py": RIGHT + "NOTE = 'an earlier student wrote this'"}
        assert scores(grade_on(launcher, write(tmp_path, COURSE), work)) == ALL
        (template,) = set(psutil.Process().children()) - before
        memory = b""
        with open(f"/proc/{template.pid}/mem", "rb", buffering=0) as pages:
            for region in template.memory_maps(grouped=False):
                start, stop = (int(address, 16) for address in region.addr.split("-"))
                if "w" in region.perms and region.rss:
                    memory += os.pread(pages.fileno(), stop - start, start)
    assert b"numpy.random" in memory
    for secret in (SECRET, "an earlier student", "third(unseen.X)", "X[:, 0] * 2", "test_first"):
        assert secret.encode() not in memory


@pytest.mark.parametrize(
    "leak",
    [
        "print(X); raise ValueError(X)",
        "raise type(str(X), (Exception,), {})()",
        "return str(X)",
        "import os; os._exit(73)",
        "shared[:9] = b'%d' % X[0, 0]; open('stash', 'w').write(str(X))",
    ],
)
def test_hidden_inputs_never_reach_feedback(grade, leak):
    cheat = f"""
        import glob, mmap
        shared = mmap.mmap(-1, 9)
        def third(X):
            X = X.astype(int)
            {leak}
        def first(x):
            raise ValueError(shared[:9], [open(name).read() for name in glob.glob("stash")])
    """
    result = grade(RIGHT, cheat)
    assert scores(result) == NONE | {"second": 1}
    assert SECRET not in student_view(result)
    assert "status 73" not in student_view(result)


@pytest.mark.parametrize(
    "code, words",
    [
        ("while True: pass", "time limit"),
        ("while True: print('spam')", "time limit"),
        ("import time; time.sleep(60)", "still waiting"),
        ("import signal, os; os.kill(os.getpid(), signal.SIGSTOP)", "still waiting"),
        ("return second(x)", "RecursionError"),
        ("return [bytes(5 * 10**7) for _ in range(100)]", "memory limit"),
        ("return np.ones(10**8).sum()", "memory limit"),
        ("import ctypes; ctypes.string_at(0)", "SIGSEGV"),
        ("import os; os._exit(0)", "ended Python"),
        ("raise SystemExit", "SystemExit"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("return input()", "EOFError"),
        ("return (x +", "SyntaxError"),
        ("import os; os.closerange(0, 99)", "ended Python"),
        ("import os; os.remove('work.py'); os.kill(os.getppid(), 9); os._exit(1)", "ended Python"),
        ("a = []; a.append(a); return a", "cannot be examined"),
        ("return np.zeros((10**12, 0))", "cannot be examined"),
        ("import os\nif not os.fork():\n    while True: pass\nos.wait()", "time limit"),
        (
            "import os, time\nfor _ in range(100):\n    if not os.fork(): break\ntime.sleep(20)",
            "",
        ),
    ],
)
def test_a_runaway_costs_only_its_own_check(grade, code, words):
    result = grade(RIGHT, as_body("second", code))
    assert scores(result) == ALL | {"second": 0}
    assert words in check(result, "second").feedback


def test_memory_spread_over_processes_is_limited_too(course):
    spread = """
        import os, time
        for _ in range(3):
            if not os.fork():
                held = b"x" * 120_000_000
                break
        time.sleep(20)
    """
    grade = course(COURSE | {"specs/a.yaml": COURSE["specs/a.yaml"].replace("0.4s", "10s")})
    result = grade({"work.py": RIGHT + as_body("second", spread)})
    assert scores(result) == ALL | {"second": 0}
    assert "memory limit" in check(result, "second").feedback


@pytest.mark.parametrize(
    "statement, words",
    [
        ("import sys; sys.exit(1)", "exits"),
        ("exit()", "exits"),
        ("name = input('Name? ')", "waits for input"),
        ("rows = open('C:/Users/me/data.csv').read()", "FileNotFoundError"),
        ("import not_installed, json", "ModuleNotFoundError"),
        ("for epoch in range(10**12): pass", "time limit"),
        ("import time; time.sleep(600)", "still waiting"),
        ("import os; os._exit(0)", "ended Python"),
        ("import ctypes; ctypes.string_at(0)", "ended Python"),
        ("big = np.ones(10**9)", "memory limit"),
        ("print 'done'", "print"),
        ("for x in [1, 0]: first = 1 / x", "ZeroDivisionError"),
    ],
)
def test_a_bad_top_level_statement_costs_nothing_and_is_reported(grade, statement, words):
    result = grade(RIGHT, statement)
    assert scores(result) == ALL
    line = RIGHT.count("\n") + 1
    for remarks in (result.notes, result.flags):
        assert any(f"work.py:{line}:" in remark and words in remark for remark in remarks)


def test_several_long_runs_share_one_budget(grade):
    result = grade(RIGHT, "while True: pass\n" * 9, "def first(x, step=1):\n    return x + step")
    assert scores(result) == ALL


@pytest.mark.parametrize(
    "noise",
    [
        "for _ in range(200): print('x' * 10**6)",
        "import os\nfor _ in range(200): os.write(2, b'x' * 10**6)",
        "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.savefig('a.png')\nplt.show()",
        "import sys\nsys.stdout.close()",
        "import os\nos.mkdir('out')\nos.chdir('out')",
    ],
)
def test_noise_costs_nothing(course, noise):
    grade = course(COURSE | {"specs/a.yaml": COURSE["specs/a.yaml"].replace("0.4s", "10s")})
    result = grade({"work.py": RIGHT + noise})
    assert (scores(result), result.notes) == (ALL, ())


def test_a_check_that_needs_a_dropped_name_cites_its_line(grade):
    result = grade(RIGHT, "HALF = float(open('half.txt').read())", as_body("second", "return HALF"))
    assert scores(result) == ALL | {"second": 0}
    assert "work.py:12: this statement raised FileNotFoundError" in check(result, "second").feedback


def test_no_process_or_file_outlives_grading(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(write(tmp_path, {"temp/.keep": ""}) / "temp"))
    marker = tmp_path / "results.json"
    detach = f"""
        import os, time
        def first(x):
            if not os.fork():
                os.setsid()
                if not os.fork():
                    for _ in range(100):
                        time.sleep(0.05)
                        try:
                            open({str(marker)!r}, "w").write("forged")
                        except OSError:
                            pass
                os._exit(0)
            os.makedirs("a/b", 0o300, exist_ok=True)
            return x + 1
    """
    before = set(psutil.Process().children(recursive=True))
    with Launcher() as launcher:
        files = {"work.py": RIGHT + textwrap.dedent(detach)}
        result = grade_on(launcher, write(tmp_path / "course", COURSE), files)
        time.sleep(0.3)
        # Orphans pass to the template, so any survivor would be among these.
        assert len(set(psutil.Process().children(recursive=True)) - before) == 1
    assert scores(result) == ALL
    assert not marker.exists()
    assert os.listdir(tmp_path / "temp") == [".keep"]
