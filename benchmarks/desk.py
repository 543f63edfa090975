"""The desk and the report with 1,000 students, and similarity on disguised copies.

    python benchmarks/desk.py                  # about five minutes; needs chromium on PATH
    python benchmarks/desk.py similarity

Four of cs486's samples are graded, and their results, plots included, are dealt to the class.
Every student has files and result records of their own, so that no cache can flatter the desk.
"""

import argparse
import io
import random
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from datetime import datetime, timezone
from pathlib import Path

import desk_copies as copies
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from playwright.sync_api import sync_playwright

from fairmark.course import Course
from fairmark.grading.grader import Grader
from fairmark.grading.options import Options
from fairmark.grading.samples import load_samples
from fairmark.intake.submission import Person, Submission
from fairmark.rubric.assignment import Assignment
from fairmark.sandbox.launcher import Launcher
from fairmark.store.database import Store
from fairmark.store.records import Run
from fairmark.store.results import Results
from fairmark.store.staff_files import staff_files

NAME = "cs486"
COURSE = Course(copies.ROOT)
PDF_PAGES = 6
COPIED_EVERY = 20  # one student in this many hands in a renamed copy
# The pause on each answer, in seconds, during which the desk draws the next.
READING = {"report.md": 0, "trees.py": 0, "working.pdf": 2}

# From the key to the frame that shows the outcome, with the visible pictures decoded.
TIMED_KEY = """async (key) => {
  const start = performance.now();
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  await steps;
  await document.querySelector(".pane img")?.decode();
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  if (!document.querySelector("#alert").hidden) throw new Error("The desk refused.");
  return performance.now() - start;
}"""


def a_pdf(text):
    content = io.BytesIO()
    with PdfPages(content) as pages:
        for _ in range(PDF_PAGES):
            figure = Figure(figsize=(8.3, 11.7))
            figure.text(0.1, 0.95, text.replace("$", ""), size=7, verticalalignment="top")
            pages.savefig(figure)
    return content.getvalue()


def fill(folder, size):
    assignment, draw = Assignment.load(COURSE, NAME), random.Random(0)
    with Launcher() as launcher, Grader(assignment, launcher, Options(trusted=True)) as grader:
        graded = [grader.grade(s.submission).result for s in load_samples(assignment)[:4]]
    prose = (COURSE.reference("eecs349") / "report.md").read_text()
    words, pdf = re.findall(r"\b[a-z]{4,}\b", prose), a_pdf(prose)
    sources = [path.read_text() for path in copies.SOLUTIONS]
    with Store(folder, create=True) as store, store.transaction():
        results = Results(store, NAME)
        run = results.start(Run(datetime.now(timezone.utc), staff_files=staff_files(COURSE, NAME)))
        for number in range(size):
            name, result = f"student-{number:04}", draw.choice(graded)
            if number % COPIED_EVERY != 1:
                own = "".join(draw.sample(sources, 4))
                own = copies.disguised(own, [copies.reorder, copies.pad], draw)
            code = copies.disguised(own, [copies.rename], draw)
            report = re.sub(r"(?<= )[a-z]{4,}\b", lambda _: draw.choice(words), prose)
            files = {
                **assignment.reference,
                "trees.py": code.encode(),
                "report.md": report.encode(),
                "working.pdf": pdf + f"% {name}\n".encode(),
            }
            checks = tuple(replace(check, staff_feedback=name) for check in result.checks)
            result = replace(result, submission=name, checks=checks)
            results.save(run, Submission(name, files, (Person(name, str(number)),)), result)


def command(folder, *words):
    return [sys.executable, "-m", "fairmark", *words, "--course", COURSE.root, "--results", folder]


def time_report(folder):
    start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command(folder, "report", NAME), check=True, capture_output=True)
    seconds, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    pages = len(list(folder.rglob("*.html")))
    print(f"report: {seconds:.1f} s ({cpu:.1f} s of CPU) for {pages:,} pages; the target is 30 s")


def time_desk(folder, moves):
    desk = command(folder, "desk", "--marker", "TA")
    with (
        subprocess.Popen(desk, stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as driver,
    ):
        try:
            address = server.stdout.readline().strip()
            flags = ["--disable-background-networking", "--disable-gpu", "--disable-quic"]
            page = driver.chromium.launch(
                executable_path=shutil.which("chromium"), args=flags
            ).new_page()
            start = time.perf_counter()
            page.goto(f"{address}a/{NAME}/next/1.3/why")
            print(f"first page: {time.perf_counter() - start:.1f} s")
            for tab, pause in READING.items():
                page.goto(page.get_by_role("link", name=tab).evaluate("link => link.href"))
                saves, nexts = [], []
                for _ in range(moves):
                    saves.append(page.evaluate(TIMED_KEY, "1"))
                    time.sleep(pause)
                    nexts.append(page.evaluate(TIMED_KEY, "Enter"))
                print(f"{tab}: next answer {spread(nexts)}; save {spread(saves)}")
            assert page.inner_text("#progress").startswith(f"{3 * moves} of")
        finally:
            server.terminate()


def spread(times):
    slow = statistics.quantiles(times, n=20)[-1]
    return f"median {statistics.median(times):.0f} ms, 95th percentile {slow:.0f} ms"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("part", nargs="?", choices=["speed", "similarity"])
    parser.add_argument("--size", type=int, default=1000, help="students")
    parser.add_argument("--moves", type=int, default=40, help="answers marked in each kind of file")
    options = parser.parse_args()
    if options.part != "speed":
        copies.measure()
    if options.part != "similarity":
        with tempfile.TemporaryDirectory() as folder:
            fill(Path(folder), options.size)
            time_desk(Path(folder), options.moves)
            time_report(Path(folder))


if __name__ == "__main__":
    main()
