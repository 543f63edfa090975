"""The checks of the bundles that are too slow for the test suite. As root:

    python tests/ship/every_bundle.py [NAME ...]

Each bundle is set up from nothing. Its reference is then graded in 768 MiB at half a CPU, without
namespaces or Landlock, and under gVisor. `--abuse hangs` and `--abuse hoards` add work that does
so in every function. The first takes most of ten minutes.
"""

import argparse
import os
import re
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from container import Container, find_python_310

from fairmark.checks.verbs.manual import Manual
from fairmark.course import Course
from fairmark.rubric.assignment import Assignment
from fairmark.rubric.starter import starter_files
from fairmark.ship.bundle import build_bundle

RUN = "./run_autograder"
ABUSES = {
    "hangs": "while True: pass",
    "hoards": "_hoard = [b'x' * 10**7 for _ in range(200)]",
}


@contextmanager
def smallest_container():
    """Control groups (version 1) below our own. Gives a prefix that joins them, and their peak."""
    ours = dict(line.split(":")[1:] for line in Path("/proc/self/cgroup").read_text().split())
    memory, cpu = groups = [
        Path(f"/sys/fs/cgroup/{kind}{ours[kind]}/fairmark-{os.getpid()}")
        for kind in ("memory", "cpu")
    ]
    for group in groups:
        group.mkdir()
    try:
        (memory / "memory.limit_in_bytes").write_text(str(768 * 2**20))
        (memory / "memory.swappiness").write_text("0")
        (cpu / "cpu.cfs_quota_us").write_text("50000")
        join = "".join(f"echo $$ >{group}/cgroup.procs; " for group in groups)

        def usage():
            peak = int((memory / "memory.max_usage_in_bytes").read_text()) / 2**20
            kills = (memory / "memory.oom_control").read_text().split()[-1]
            return f"peak {peak:.0f} MiB, {kills} killed for memory"

        yield ["sh", "-ec", f'{join}exec "$@"', "sh"], usage
    finally:
        for group in groups:
            group.rmdir()


def grade(container, title, files, mode, expected=None):
    container.submit(files)
    with smallest_container() as (prefix, usage):
        started = time.monotonic()
        finished = container.run(RUN, mode, prefix if mode == "plain" else ())
        seconds, results = time.monotonic() - started, container.results()
        unmarked = sum("needs staff" in test["name"] for test in results["tests"])
        limited = f", {usage()}" if mode == "plain" else ""
    print(f"  {title}: {results['score']}, {unmarked} for staff, {seconds:.0f} s{limited}")
    is_sound = "autograder stopped" not in finished.stdout and seconds < 600
    if not (is_right := is_sound and expected in (None, results["score"])):
        print(finished.stdout[-3000:])
    return is_right


def check(assignment, folder, abuse):
    container = Container(folder / "root", find_python_310())
    container.upload(build_bundle(assignment))
    built = container.set_up()
    print(f"{assignment.name}: {built.stdout.splitlines()[-1]}")
    if built.returncode:
        print(built.stdout[-3000:])
        return False
    checks = assignment.rubric.checks.values()
    full = float(sum(check.points for check in checks if not isinstance(check, Manual)))
    verdicts = [
        grade(container, "limited", assignment.reference, "plain", full),
        grade(container, "gVisor", assignment.reference, "runsc", full),
    ]
    for title in abuse:
        code = ABUSES[title]
        files = {
            name: re.sub(rb"(?m)(?<= )# Your code goes here\.", code.encode(), starter)
            for name, starter in starter_files(assignment).items()
        }
        verdicts.append(grade(container, title, files, "plain"))
    return all(verdicts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--abuse", action="append", default=[], choices=ABUSES)
    arguments, course, verdicts = parser.parse_args(), Course.find(None), []
    for name in arguments.names or course.specs():
        with tempfile.TemporaryDirectory() as folder:
            verdicts.append(check(Assignment.load(course, name), Path(folder), arguments.abuse))
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
