"""Every command, from cold, on a small and a large input.

python benchmarks/commands.py [assignments] [sizes] [watch] [verify]
"""

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from fairmark.course import STAFF_FOLDERS, Course
from fairmark.grading.samples import load_samples
from fairmark.rubric.assignment import Assignment

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "fairmark"]
CLASS_SIZE = 20


def seconds(folder, *arguments):
    start = time.perf_counter()
    finished = subprocess.run([*COMMAND, *arguments], cwd=folder, capture_output=True, text=True)
    if finished.returncode:
        sys.exit(f"{arguments} failed:\n{finished.stdout[-2000:]}{finished.stderr[-2000:]}")
    return time.perf_counter() - start


def row(name, *figures):
    print(f"  {name:<14}" + "".join(f"{figure:>12.2f}" for figure in figures), flush=True)


def headings(*names):
    print(" " * 16 + "".join(f"{name:>12}" for name in names))


def copy_course(folder):
    for part in (*STAFF_FOLDERS, "handouts"):
        shutil.copytree(ROOT / part, folder / part)
    return Course(folder)


def assignments(folder):
    """The five assignments: the reference with nothing cached, and a class of their samples"""
    course = copy_course(folder)
    headings("reference", f"class of {CLASS_SIZE}", "handout", "gradescope")
    for name in course.specs():
        samples = load_samples(Assignment.load(course, name))
        for number in range(CLASS_SIZE):
            student = folder / f"class-{name}" / f"student{number}"
            student.mkdir(parents=True)
            for file, content in samples[number % len(samples)].submission.files.items():
                (student / file).write_bytes(content)
        one = seconds(folder, f"reference/{name}", "--spec", name, "--results", f"one-{name}")
        whole = seconds(folder, f"class-{name}", "--spec", name)
        zips = [seconds(folder, command, name) for command in ("handout", "gradescope")]
        row(name, one, whole, *zips)


def verify(folder):
    """The default run of verify on each assignment"""
    for name in copy_course(folder).specs():
        row(name, seconds(folder, "verify", name))


def _timings(folder, scale):
    """For each unit of scale: 3 functions, 1,000 hidden rows and 10 students."""
    chance = random.Random(scale)
    source = "".join(
        f"def step{n}(xs):\n    total = sum(xs) * {n + 2}\n    return total + len(xs)\n\n\n"
        for n in range(3 * scale)
    )
    folder.mkdir()
    (folder / "work.py").write_text(source)
    times = {"new": seconds(folder, "new", "a", "--from", "work.py")}
    rows = (",".join(f"{chance.random():.6f}" for _ in range(8)) for _ in range(1000 * scale))
    (folder / "hidden_data/a").mkdir(parents=True, exist_ok=True)
    (folder / "hidden_data/a/large.csv").write_text("\n".join(rows))
    for number in range(10 * scale):
        (student := folder / "class" / f"student{number}").mkdir(parents=True)
        slip = source.replace(f"* {chance.randrange(2, 6 * scale)}\n", "* 0\n")
        (student / "work.py").write_text(f"# {number}\n{slip}")
    commands = {
        "grade one": ["class/student0", "--results", "one"],
        "grade a class": ["class"],
        "regrade": ["class"],
        "export": ["export", "a"],
        "report": ["report", "a"],
        "verify": ["verify", "a"],
        "handout": ["handout", "a"],
        "gradescope": ["gradescope", "a", "-o", "bundle.zip"],
        "rehearse": ["rehearse", "bundle.zip", "class/student0"],
        "schema": ["schema"],
    }
    times |= {name: seconds(folder, *arguments) for name, arguments in commands.items()}
    return times | {"--help": statistics.median(seconds(folder, "--help") for _ in range(5))}


def sizes(folder):
    """A drafted assignment, and one with ten times the checks, the data and the students"""
    small, large = (_timings(folder / str(scale), scale) for scale in (1, 10))
    headings("small", "large", "ratio")
    for name in small:
        row(name, small[name], large[name], large[name] / small[name])


def _save_to_marks(folder, work):
    command = [*COMMAND, work.parent, "--watch", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, **pipes) as watcher:
        watcher.stdout.readline()
        waits = []
        for number in range(9):
            time.sleep(0.5)
            start = time.perf_counter()
            work.write_text(f"{work.read_text()}# {number}\n")
            watcher.stdout.readline()
            waits.append(time.perf_counter() - start)
        watcher.terminate()
    return statistics.median(waits)


def watch(folder):
    """From a save to its marks, median of nine, with the student's own computation"""
    copy_course(folder)
    seconds(folder, "new", "example")
    example = shutil.copytree(folder / "reference/example", folder / "sam")
    row("new's example", _save_to_marks(folder, next(example.glob("*.py"))))
    alice = shutil.copytree(ROOT / "submissions/alice", folder / "alice")
    row("comp2611", _save_to_marks(folder, alice / "COMP2611_DT.py"))


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    parts = {part.__name__: part for part in (assignments, sizes, watch, verify)}
    for chosen in sys.argv[1:] or parts:
        print(f"\n{parts[chosen].__doc__} (seconds)", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            parts[chosen](Path(scratch))
