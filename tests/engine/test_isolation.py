"""What one check may see of another, and that marks repeat."""

import pytest
from support import check, grade_on, scores, student_view, write

from fairmark.sandbox.launcher import Launcher


def three_calls(course, reference):
    return course(
        {
            "specs/a.yaml": """
                submit: [work.py]
                total: 3
                checks:
                  a: {points: 1, same_as_reference: f()}
                  b: {points: 1, same_as_reference: f()}
                  c: {points: 1, same_as_reference: f()}
            """,
            "reference/a/work.py": f"def f(): return {reference!r}",
            "handouts/a/a.txt": "one\ntwo\n",
        }
    )


@pytest.mark.parametrize(
    "work",
    [
        "seen = []\ndef f():\n seen.append(1)\n return 'one' * len(seen)",
        "file = open('a.txt')\ndef f(): return file.readline().strip()",
        "def f():\n open('log', 'a').write('one')\n return open('log').read()",
        "def f():\n line = open('a.txt').read(3)\n open('a.txt', 'w').write('x')\n return line",
        "import os\ndef f():\n line = open('a.txt').read(3)\n os.remove('a.txt')\n return line",
        "import concurrent.futures as c\npool = c.ThreadPoolExecutor(1)\n"
        "pool.submit(int).result()\ndef f(): return pool.submit(str, 'one').result()",
        "import multiprocessing as m\ndef f():\n with m.get_context('fork').Pool() as p:\n"
        "  return ''.join(p.map(str, 'one'))",
        "import subprocess, sys\ndef f():\n"
        " return subprocess.check_output([sys.executable, '-c', 'print(end=\"one\")'], text=True)",
        "import shutil, tempfile\ndef f():\n"
        " return open(shutil.copy2('a.txt', tempfile.mkdtemp())).read(3)",
        "import asyncio\ndef f(): return asyncio.run(asyncio.sleep(0, 'one'))",
        "import os\ndef f(): return open(os.path.dirname(__file__) + '/a.txt').read(3)",
        "import pickle\nclass A: w = 'one'\ndef f(): return pickle.loads(pickle.dumps(A())).w",
        "from __future__ import annotations\nimport dataclasses\n@dataclasses.dataclass\n"
        "class A:\n next: A | None = None\ndef f(x: Later = 0): return 'one'",
    ],
)
def test_each_check_finds_the_work_as_the_import_left_it(course, work):
    result = three_calls(course, "one")({"work.py": work})
    assert scores(result) == {"a": 1, "b": 1, "c": 1}, student_view(result)


def test_work_that_is_given_an_array_does_not_pay_for_importing_numpy(tmp_path):
    files = {
        "specs/a.yaml": "submit: a.py\ntotal: 1\nchecks:\n a: {points: 1, defines: f}\n"
        " b: {points: 1, bonus: true, same_as_reference: f(np.e)}",
        "reference/a/a.py": "def f(x): return True",
    }
    work = {"a.py": "import sys\nLOADED = 'numpy' in sys.modules\ndef f(x): return LOADED"}
    with Launcher() as launcher:
        assert grade_on(launcher, write(tmp_path, files), work).score == 2


def test_a_seed_set_at_import_holds_in_every_check(course):
    grade = three_calls(course, [0.6394267984578837, 0.3745401188473625])
    work = """
        import random, numpy as np
        random.seed(42); np.random.seed(42)
        def f(): return random.random(), np.random.rand()
    """
    assert grade({"work.py": work}).score == 3


UNSEEDED = """
    import os, random, secrets, numpy as np
    def f():
        random.seed()
        draws = [random.random(), random.Random().random(), np.random.rand(), os.urandom(1)[0],
                 np.random.default_rng().random(), np.random.RandomState().rand(), hash("a"),
                 secrets.randbelow(10**9), np.random.default_rng().random()]
        assert len(set(draws)) == len(draws)
        return sum(draw * 1e9 % 1000 for draw in draws) + hash("a") % 1000
"""


def test_unseeded_generators_repeat_from_run_to_run(course, tmp_path):
    first = three_calls(course, 0)({"work.py": UNSEEDED})
    with Launcher() as another:
        second = grade_on(another, tmp_path / "course", {"work.py": UNSEEDED})
        reseeded = grade_on(another, tmp_path / "course", {"work.py": UNSEEDED}, seed=1)
    assert "f() returned" in check(first, "a").feedback
    assert first == second
    assert check(first, "a").feedback != check(reseeded, "a").feedback


def test_labels_given_to_one_check_cannot_be_carried_to_another(course):
    grade = course(
        {
            "specs/a.yaml": """
                submit: [work.py]
                total: 2
                data: {unseen: {hidden: unseen.csv, label: y}}
                checks:
                  count: {points: 1, same_as_reference: count(unseen.y)}
                  accuracy:
                    points: 1
                    measure: {run: predict(unseen.X), metric: accuracy, against: unseen.y,
                              at_least: {0.9: 1}}
            """,
            "reference/a/work.py": "count = sum\ndef predict(X): return X[:, 0] > 2",
            "hidden_data/a/unseen.csv": "x,y\n1,0\n2,0\n3,1\n4,1\n",
        }
    )
    stash = """
        import mmap
        shared = mmap.mmap(-1, 4)
        def count(y):
            shared[:] = bytes(y.tolist())
            return y.sum()
        def predict(X): return list(shared[:])
    """
    assert scores(grade({"work.py": stash})) == {"count": 1, "accuracy": 0}


def test_a_host_without_fork_gives_the_same_marks(course, tmp_path):
    work = {"work.py": "n = []\ndef f():\n n.append(1)\n return 'one' * len(n)\ninput()"}
    forked = three_calls(course, "one")(work)
    with Launcher(fork=False) as launcher:
        assert grade_on(launcher, tmp_path / "course", work, trusted=True) == forked
        with pytest.raises(Exception, match=r"Docker.*WSL.*--unconfined"):
            grade_on(launcher, tmp_path / "course", work)
        reference = {"work.py": (tmp_path / "course/reference/a/work.py").read_bytes()}
        assert grade_on(launcher, tmp_path / "course", reference).score == 3
