"""Fairmark beside other graders, on the same checks and the same distinct submissions.

    python benchmarks/cohort.py                      # everything; about an hour on two cores
    python benchmarks/cohort.py --rows light --size 40 --peers gradescope-utils

Every grader gets all the cores and must give every submission the mark it earned. Fairmark runs
confined, from a cold start, with no earlier results. Linux only.
"""

import argparse
import json
import os
import platform
import shutil
import statistics
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import cohort_peers as peers
import cohort_work as work
import psutil

LIGHT_SECONDS = 0.01
HEAVY_SECONDS = 0.3


class Bench:
    """A class on disk, and the marks that it has earned."""

    def __init__(self, options, count, n):
        self.folder = Path(tempfile.mkdtemp(dir=options.scratch))
        self.jobs, self.n = options.jobs, n
        self.answers, own = work.solve(n)
        self.marks = work.write_class(self.folder / "submissions", count)
        self.students = sorted((self.folder / "submissions").iterdir())
        work.write_course(self.folder / "course", n)
        print(f"  {count} to grade, with {own * 1000:.0f} ms of own computation each")

    def fairmark(self, keep=False):
        """`keep` leaves what earlier runs stored."""
        course = self.folder / "course"
        if not keep:
            shutil.rmtree(course / "results", ignore_errors=True)
        path = self.students[0] if len(self.students) == 1 else self.folder / "submissions"
        options = ["--course", course, "--jobs", str(self.jobs), "--json"]

        def grade():
            lines = peers.call([sys.executable, "-m", "fairmark", "grade", path, *options])
            return {r["submission"]: r["score"] for r in map(json.loads, lines.splitlines())}

        return grade

    def peer(self, prepare, students=None):
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        return prepare(folder, students or self.students, self.n, self.answers, self.jobs)

    def warmed(self, prepare):
        """A peer whose bytecode is compiled and whose files are in the page cache."""
        self.peer(prepare, self.students[:1])()
        return self.peer(prepare)

    def seconds(self, name, grade):
        start = time.perf_counter()
        marks = grade()
        seconds = time.perf_counter() - start
        if wrong := [who for who in self.marks if marks.get(who) != self.marks[who]]:
            who = wrong[0]
            sys.exit(f"{name} gave {who} {marks.get(who)}, and not {self.marks[who]}.")
        return seconds


@contextmanager
def peak_memory(interval):
    """The most PSS, in MB, that all our descendants held together at any sampled moment."""
    peak, stop = [0.0], threading.Event()

    def sample():
        while not stop.wait(interval):
            total = 0
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    total += process.memory_full_info().pss
            peak[0] = max(peak[0], total / 1e6)

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield peak
    finally:
        stop.set()
        sampler.join()


def show(name, seconds, remark=""):
    print(f"  {name:<22}{seconds:9.2f} s  {remark}".rstrip(), flush=True)


def race(options, n, target):
    bench = Bench(options, options.size or 200, n)
    ours = bench.seconds("Fairmark", bench.fairmark())
    show("Fairmark", ours)
    times = {}
    for name in options.peers:
        times[name] = bench.seconds(name, bench.warmed(peers.PEERS[name]))
        show(name, times[name], f"{times[name] / ours:.1f}x our time")
    bare = bench.seconds("The bare loop", bench.warmed(peers.bare_fork))
    show("import once and fork", bare, f"we take {ours / bare:.2f}x its time")
    if times:
        print(f"  {min(times.values()) / ours:.1f}x the fastest peer (target: {target}x)")


def heavy(options):
    """A class that computes"""
    race(options, work.size_for(HEAVY_SECONDS), 3)


def light(options):
    """A class that computes almost nothing"""
    race(options, work.size_for(LIGHT_SECONDS), 8)


def regrade(options):
    """A regrade after every check's points have changed"""
    for n in (work.size_for(HEAVY_SECONDS), work.size_for(LIGHT_SECONDS)):
        bench = Bench(options, options.size or 500, n)
        first = bench.seconds("Fairmark", bench.fairmark())
        show("first run", first)
        doubled = {check: 2 * points for check, points in work.POINTS.items()}
        work.write_course(bench.folder / "course", n, doubled)
        bench.marks = {name: 2 * mark for name, mark in bench.marks.items()}
        again = bench.seconds("The regrade", bench.fairmark(keep=True))
        show("regrade", again, f"{again / first:.1%} of the first run (target: under 2%)")


def scale(options):
    """Ten times the class"""
    figures = []
    for count in (options.size or 500, 10 * (options.size or 500)):
        bench = Bench(options, count, work.size_for(LIGHT_SECONDS))
        with peak_memory(0.5) as peak:
            seconds = bench.seconds("Fairmark", bench.fairmark())
        show("Fairmark", seconds, f"peak PSS {peak[0]:.0f} MB")
        figures.append((seconds, peak[0]))
    time_ratio, memory_ratio = (large / small for small, large in zip(*figures, strict=True))
    print(
        f"  {time_ratio:.1f}x the time, {memory_ratio:.2f}x the memory (target: 10x; flat, <1 GB)"
    )


def single(options):
    """One submission from cold, median of five"""
    bench = Bench(options, 1, work.size_for(HEAVY_SECONDS))
    peer = bench.warmed(peers.gradescope_utils)
    bench.fairmark()()

    def another():
        """Another student's file, so that only what concerns the reference can be reused."""
        with (bench.students[0] / "work.py").open("a") as file:
            file.write("\nAUTHOR += 'x'\n")
        return bench.fairmark(keep=True)

    rivals = {"gradescope-utils": lambda: peer, "Fairmark, first use": bench.fairmark}
    rivals["Fairmark, after that"] = another
    rounds = [[bench.seconds(name, make()) for name, make in rivals.items()] for _ in range(5)]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    for name, median in zip(rivals, medians, strict=True):
        show(name, median, f"{median / medians[0]:.2f}x")
    with peak_memory(0.02) as peak:  # a run of its own, since sampling this often slows it
        bench.seconds("Fairmark", bench.fairmark())
    print(f"  peak PSS {peak[0]:.0f} MB (targets: 1.25x and 300 MB)")


ROWS = {row.__name__: row for row in (single, heavy, light, regrade, scale)}


def main():
    formatter = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=formatter)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--peers", nargs="*", choices=peers.PEERS, default=list(peers.PEERS))
    parser.add_argument("--size", type=int, help="submissions (default: 200, or 500 by the row)")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    # Everyone gets one BLAS thread for each job, or the peers' threads would fight over the cores.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or some would compile on every start
    if {"single", "heavy", "light"} & set(options.rows):
        peers.install()
    print(f"Python {platform.python_version()}, {platform.machine()}, {options.jobs} cores")
    with tempfile.TemporaryDirectory(prefix="fairmark-benchmark-") as options.scratch:
        os.environ["XDG_CACHE_HOME"] = f"{options.scratch}/cache"
        for name in options.rows:
            print(f"\n{name}: {ROWS[name].__doc__}", flush=True)
            ROWS[name](options)


if __name__ == "__main__":
    main()
