"""Grade one varied class in five ways, and compare every check's mark.

    python benchmarks/same_marks.py [--students 200]

Exits with status 1 if any mark differs, or if any check ends in an error.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from pathlib import Path

from fairmark.course import Course
from fairmark.rubric.assignment import Assignment
from fairmark.ship.bundle import build_bundle
from fairmark.ship.rehearsal import rehearse

RUBRIC = """\
title: Dice
submit: [dice.py]
requires: [numpy]
total: 20
limits: {time: 0.5s}
checks:
  mean:
    points: 6
    same_as_reference: ["mean([1, 2, 6])", "mean([4])", "mean([0.5, 2, 2, 9])"]
  mode:
    points: 4
    same_as_reference: ["mode('aab')", "mode('cbcbc')"]
  roll:
    points: 4
    distribution: {draw: roll(4), times: 200, chances: {1: 1/4, 2: 1/4, 3: 1/4, 4: 1/4}}
  area:
    points: 6
    same_as_reference: [area(1), area(2), area(3)]
    within: 0.5
"""
IMPORTS = "import random\nimport time\n\nimport numpy as np\n"
# Each function's bodies, the reference's first. Several earn marks that hang on the random
# stream or on the order of a set, so they would differ if either did.
BODIES = {
    "mean(xs)": [
        "return sum(xs) / len(xs)",
        "return np.mean(xs)",
        "return sum(xs) // len(xs)",
        "return sum(xs) / (len(xs) - 1)",
        "return sum(xs / len(xs)",
        "return sum(random.choices(xs, k=2)) / 2",
    ],
    "mode(text)": [
        "return max(text, key=text.count)",
        "return sorted(text, key=text.count)[-1]",
        "return next(iter(set(text)))",
        "return np.random.choice(list(text))",
        "if text return text[0]",
    ],
    "roll(sides)": [
        "return random.randint(1, sides)",
        "return np.random.default_rng().integers(sides) + 1",
        "return random.Random().randint(1, sides)",
        "return random.randint(0, sides)",
        "return 1 if random.random() < 0.15 else random.randint(1, sides)",
    ],
    "area(r)": [
        "return np.pi * r * r",
        "return 4 * r * r * np.mean(np.hypot(*np.random.default_rng().random((2, 200))) < 1)",
        "return 4 * r * r * np.mean(np.hypot(*np.random.rand(2, 200)) < 1)",
        "return r * r * random.Random().gauss(3.14, 0.1)",
        "return 2 * np.pi * r",
    ],
}
TOP_LEVEL = ["", "", "print(mean([1, 2]))", "open('my_data.csv')", "input()", "for x in"]
HANGS = [
    "_area = area\ndef area(r):\n    while r == 2: pass\n    return _area(r)",
    "def roll(sides):\n    while True: print(sides)",
    "while True: pass",
    "def roll(sides):\n    time.sleep(1000)",
]
ONE_HANGS_IN = 25
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def source(choose):
    functions = [f"def {head}:\n    {choose(bodies)}\n" for head, bodies in BODIES.items()]
    return "\n\n".join([IMPORTS, *functions])


def write_course(root, students):
    files = {"specs/dice.yaml": RUBRIC, "reference/dice/dice.py": source(lambda b: b[0])}
    chance = random.Random(0)
    for number in range(students):
        turn, place = divmod(number, ONE_HANGS_IN)
        ending = chance.choice(TOP_LEVEL) if place else HANGS[turn % len(HANGS)]
        # Its own number of draws gives each submission its own part of the streams.
        draws = f"np.random.rand({number}), random.randbytes({4 * number})"
        files[f"class/s{number:03}/dice.py"] = f"{source(chance.choice)}\n\n{draws}\n{ending}\n"
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


@contextmanager
def running(root, *arguments):
    with subprocess.Popen([sys.executable, *map(str, arguments)], cwd=root, **QUIET) as process:
        try:
            yield process
        finally:
            process.terminate()


def grade(root, *options):
    """{(student, check): mark}, with no earlier result or cache to draw on."""
    with tempfile.TemporaryDirectory() as results:
        command = [sys.executable, "-m", "fairmark", "grade", "class", "--json", *options]
        command += ["--spec", "dice", "--results", results]
        finished = subprocess.run(command, cwd=root, capture_output=True, text=True)
    if finished.returncode:
        print(finished.stderr, file=sys.stderr)
    return {
        (result["submission"], check["id"]): check["score"]
        for result in map(json.loads, finished.stdout.splitlines())
        for check in result["checks"]
    }


def on_a_cluster(root):
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "scheduler.json")
        local += ["--scheduler-file", file]
        worker = ["-m", "dask", "worker", *local, "--nthreads", 2, "--no-nanny"]
        with running(folder, "-m", "dask", "scheduler", *local, "--port", 0) as scheduler:
            while not (file.exists() and file.read_text()):
                if scheduler.poll() is not None:
                    sys.exit("Dask's scheduler did not start.")
                time.sleep(0.1)
            with running(folder, *worker):
                return grade(root, "--cluster", json.loads(file.read_text())["address"])


def through_the_bundle(root):
    bundle = build_bundle(Assignment.load(Course(root), "dice"))
    return {
        (folder.name, test["name"].split()[0].rstrip(":")): test.get("score")
        for folder in sorted((root / "class").iterdir())
        for test in rehearse(bundle, folder, None, trusted=False).results["tests"]
    }


def with_busy_cores(root):
    with ExitStack() as stack:
        for _ in range(os.cpu_count()):
            stack.enter_context(running(root, "-c", "while True: pass"))
        return grade(root, "--jobs", "2")


WAYS = {
    "one job": lambda root: grade(root, "--jobs", "1"),
    "two jobs": lambda root: grade(root, "--jobs", "2"),
    "a cluster": on_a_cluster,
    "busy cores": with_busy_cores,
    "the bundle": through_the_bundle,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--students", type=int, default=200)
    students = parser.parse_args().students
    first, faults = None, 0
    with tempfile.TemporaryDirectory() as folder:
        write_course(Path(folder), students)
        for way, run in WAYS.items():
            marks = run(Path(folder))
            if first is None:
                first = marks
                print("Marks given:", dict(Counter(marks.values()).most_common()))
            differing = [key for key in sorted(first | marks) if first.get(key) != marks.get(key)]
            unmarked = students * len(BODIES) - sum(mark is not None for mark in marks.values())
            faults += len(differing) + unmarked
            print(f"{way}: {len(marks)} marks, {len(differing)} differ, {unmarked} not given")
            for key in differing[:10]:
                print(f"  {key}: {first.get(key)}, then {marks.get(key)}")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
