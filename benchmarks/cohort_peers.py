"""The same checks written for each other grader, in its own idiom and with its defaults.

Each function prepares a class in `folder`, untimed, and gives a function that grades it and
returns the marks. The peers are handed the expected values, so they never run a reference.
"""

import csv
import json
import os
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

from cohort_work import POINTS, TOLERANCE

ENVIRONMENT = Path(__file__).with_name(".peers")
PYTHON = ENVIRONMENT / "bin" / "python"
PACKAGES = ["gradescope-utils==0.5.0", "pytest==9.2.0", "otter-grader==7.0.0", "nbgrader==0.9.6"]


def install():
    """The peers' own environment, with the same numeric libraries as ours."""
    wanted = [*PACKAGES, "ipykernel", *(f"{n}=={version(n)}" for n in ("numpy", "pandas", "scipy"))]
    stamp = ENVIRONMENT / "installed.txt"
    if not stamp.exists() or stamp.read_text().split() != wanted:
        print(f"Installing the other graders in {ENVIRONMENT}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", ENVIRONMENT], check=True)
        call([PYTHON, "-m", "pip", "install", "--quiet", *wanted])
        stamp.write_text("\n".join(wanted))


def call(command, folder=None, allowed=(0,)):
    path = {"PATH": f"{Path(command[0]).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        command, cwd=folder, env=os.environ | path, capture_output=True, text=True
    )
    if done.returncode not in allowed:
        sys.exit(
            f"{' '.join(map(str, command))} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}"
        )
    return done.stdout


def each(grade, items, jobs):
    with ThreadPoolExecutor(jobs) as pool:
        return list(pool.map(grade, items))


def one_process_each(grade, students, jobs):
    return lambda: dict(zip([s.name for s in students], each(grade, students, jobs), strict=True))


def gradescope_utils(folder, students, n, answers, jobs):
    tests = "".join(
        f"    @weight({POINTS[name]})\n    def test_{name}(self):\n"
        f"        self.assertAlmostEqual(work.{name}({n}), {value!r}, delta={TOLERANCE})\n"
        for name, value in answers.items()
    )
    (folder / "run_tests.py").write_text(
        "import sys, unittest\n"
        "from gradescope_utils.autograder_utils.decorators import weight\n"
        "from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner\n"
        "sys.path.insert(0, '.')\nimport work\n"
        f"class Tests(unittest.TestCase):\n{tests}"
        "JSONTestRunner().run(unittest.defaultTestLoader.loadTestsFromTestCase(Tests))\n"
    )

    def grade(student):
        return json.loads(call([PYTHON, "-B", folder / "run_tests.py"], student))["score"]

    return one_process_each(grade, students, jobs)


def pytest(folder, students, n, answers, jobs):
    tests = "".join(
        f"def test_{name}():\n"
        f"    assert work.{name}({n}) == pytest.approx({value!r}, abs={TOLERANCE})\n"
        for name, value in answers.items()
    )
    (folder / "test_work.py").write_text(f"import pytest\nimport work\n{tests}")

    def grade(student):
        # The other peers' packages bring plugins that a pytest user would not load.
        options = ["-q", "-rp", "--tb=line", "--disable-plugin-autoload", "-p", "no:cacheprovider"]
        output = call([PYTHON, "-m", "pytest", *options, folder / "test_work.py"], student, (0, 1))
        passed = [line for line in output.splitlines() if line.startswith("PASSED")]
        return sum(POINTS[line.partition("::test_")[2]] for line in passed)

    return one_process_each(grade, students, jobs)


def otter_grader(folder, students, n, answers, jobs):
    """`otter run`, which needs no Docker, with the tests in Otter's exception-based format."""
    with zipfile.ZipFile(folder / "autograder.zip", "w") as bundle:
        bundle.writestr("otter_config.json", "{}")
        for name, value in answers.items():
            bundle.writestr(
                f"tests/{name}.py",
                "from otter.test_files import test_case\nOK_FORMAT = False\n"
                f"name = {name!r}\npoints = {POINTS[name]}\n@test_case()\n"
                f"def test_it({name}):\n    assert abs({name}({n}) - {value!r}) <= {TOLERANCE}\n",
            )

    def grade(student):
        (output := folder / student.name).mkdir(exist_ok=True)
        options = ["--autograder", folder / "autograder.zip", "--output-dir", output, "--no-logo"]
        call([PYTHON, "-m", "otter", "run", *options, student / "work.py"])
        tests = json.loads((output / "results.json").read_text())["tests"]
        return sum(test.get("score", 0) for test in tests)

    return one_process_each(grade, students, jobs)


def nbgrader(folder, students, n, answers, jobs):
    """`autograde` uses one core, so each core gets a course with its share of the class."""

    def cell(name, source, **role):
        role = {"grade": False, "solution": False, "locked": False, **role}
        metadata = {"nbgrader": {"schema_version": 3, "grade_id": name, **role}}
        empty = {"outputs": [], "execution_count": None}
        return {"cell_type": "code", "id": name, "metadata": metadata, "source": source, **empty}

    def write(path, code):
        cells = [cell("work", code, solution=True)] + [
            cell(
                name,
                f"assert abs({name}({n}) - {value!r}) <= {TOLERANCE}",
                grade=True,
                locked=True,
                points=POINTS[name],
            )
            for name, value in answers.items()
        ]
        kernel = {"kernelspec": {"name": "python3", "language": "python", "display_name": "Python"}}
        path.mkdir(parents=True)
        (path / "work.ipynb").write_text(
            json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": kernel, "cells": cells})
        )

    courses = [folder / f"course{job}" for job in range(min(jobs, len(students)))]
    for job, course in enumerate(courses):
        write(course / "source/work", "")
        call([PYTHON, "-m", "nbgrader", "generate_assignment", "work"], course)
        for student in students[job::jobs]:
            write(course / "submitted" / student.name / "work", (student / "work.py").read_text())

    def grade(course):
        call([PYTHON, "-m", "nbgrader", "autograde", "work", "--force"], course)
        call([PYTHON, "-m", "nbgrader", "export"], course)
        rows = csv.DictReader((course / "grades.csv").read_text().splitlines())
        return {row["student_id"]: float(row["score"]) for row in rows}

    return lambda: {k: v for marks in each(grade, courses, jobs) for k, v in marks.items()}


def bare_fork(folder, students, n, answers, jobs):
    """No grader, and no confinement: import once, then fork for each submission."""
    checks = [(name, value, POINTS[name]) for name, value in answers.items()]
    (folder / "loop.py").write_text(f"""
import gc, os, runpy, sys
import numpy, pandas, scipy.stats
gc.freeze()
running = 0
for path in sys.argv[1:]:
    if running == {jobs}:
        os.wait()
        running -= 1
    running += 1
    if os.fork() == 0:
        work = runpy.run_path(path + "/work.py")
        mark = sum(p for f, value, p in {checks} if abs(work[f]({n}) - value) <= {TOLERANCE})
        os.write(1, f"{{os.path.basename(path)}} {{mark}}\\n".encode())
        os._exit(0)
for _ in range(running):
    os.wait()
""")

    def grade():
        lines = call([PYTHON, folder / "loop.py", *students]).splitlines()
        return {name: int(mark) for name, mark in map(str.split, lines)}

    return grade


PEERS = {
    "gradescope-utils": gradescope_utils,
    "pytest": pytest,
    "otter-grader": otter_grader,
    "nbgrader": nbgrader,
}
