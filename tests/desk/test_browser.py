"""The real command, driven in headless Chromium, by keyboard wherever a marker would use one."""

import csv
import json
import shutil
import subprocess
import sys
from contextlib import ExitStack
from fractions import Fraction

import pytest
from playwright.sync_api import expect, sync_playwright
from support import ROOT, write

from fairmark.grading.samples import load_samples
from fairmark.rubric.assignment import Assignment

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "These tests need Chromium on PATH."
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=FLAGS)


class Marker:
    def __init__(self, browser, address, name):
        self.page, self.address, self.problems, self.requests = browser.new_page(), address, [], []
        self.page.on("pageerror", lambda error: self.problems.append(error))
        self.page.on("dialog", lambda dialog: (self.problems.append(dialog), dialog.accept()))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(address)
        self.type(name, "Enter")

    def open(self, path):
        self.page.goto(self.address + path)

    def press(self, *keys):
        """As fast as they can be sent, and only then wait."""
        for key in keys:
            self.page.keyboard.press(key)
        self.page.wait_for_selector("html:not([aria-busy=true])")

    def type(self, text, *keys):
        self.page.keyboard.type(text)
        self.press(*keys)

    def sees(self, selector, text):
        expect(self.page.locator(selector).first).to_contain_text(text)


@pytest.fixture
def desk(browser):
    """`desk(graded)` starts the command, and gives a function that seats a marker at it."""
    markers = []
    with ExitStack() as stack:

        def start(graded):
            command = [sys.executable, "-m", "fairmark", "desk", "--course", graded.root]
            server = stack.enter_context(
                subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
            )
            stack.callback(server.terminate)
            address = server.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")

            def seat(name="Sam"):
                markers.append(Marker(browser, address, name))
                stack.callback(markers[-1].page.close)
                return markers[-1]

            seat.server = server
            return seat

        yield start
        for marker in markers:
            assert not marker.problems
            assert all(url.startswith((marker.address, "data:")) for url in marker.requests)


@pytest.mark.parametrize(
    ("name", "samples", "totals"),
    [
        ("eecs349", ["other_style", "rates_swapped"], ["15", "14.25"]),
        (
            "cs486",
            ["classifier_throughout"],
            ["88"],
        ),  # 40, 5 of bonus and 48 under the caps, less 5
    ],
)
def test_a_course_is_marked_and_exported(desk, ungraded, name, samples, totals):
    graded = ungraded(name)
    for folder in ("reference", "graders", "handouts", "hidden_data"):
        if (ROOT / folder / name).exists():
            shutil.copytree(ROOT / folder / name, graded.root / folder / name)
    write(graded.root, {f"specs/{name}.yaml": (ROOT / "specs" / f"{name}.yaml").read_bytes()})
    for sample in load_samples(Assignment.load(graded.course, name)):
        if sample.submission.name in samples:
            write(graded.root / "class" / sample.submission.name, sample.submission.files)
    graded.grade()

    sam = desk(graded)()
    sam.press("Enter")
    while sam.page.locator("#mark").count():
        items = sam.page.locator("[name=item]").count()
        sam.press(*("123456789"[:items] or "f"), "Enter")
    sam.sees("main .note", "Everything is marked")
    with sam.page.expect_download() as download:
        sam.page.click("text=Export marks")
    sheet = download.value.path().read_text(encoding="utf-8-sig")
    rows = list(csv.DictReader(sheet.splitlines()))
    assert [(row["total"], row["status"]) for row in rows] == [(t, "final") for t in totals]
    assert graded.run("export", name).stdout == sheet
    if name == "cs486":
        sam.open(f"a/{name}/next/2.2/code")
        sam.page.click("text=Plots")
        sam.page.wait_for_function("() => document.querySelector('img.plot')?.naturalWidth > 100")
        graded.run("report", name)
        (page,) = (graded.results / "cs486-report" / "students").iterdir()
        assert "data:image/png;base64,iVBOR" in page.read_text()


def test_marking_by_keyboard(desk, graded):
    sam = desk(graded)()
    sam.press("Enter")
    sam.sees("h1", "Ada Byron")
    sam.sees("#focus", "By Ada Byron")
    assert sam.page.locator("#focus math mfrac").count() == 1
    sam.sees(".guide", "GUIDE-ONLY")
    sam.sees(".guide + .guide", "MODEL-ONLY")

    # No pause anywhere: the letters of the comment must not be taken for keys.
    for key in ("1", "2", "Enter", "1", "c"):
        sam.page.keyboard.press(key)
    sam.type("Useful, if 0 effort", "Escape", "Enter", "0", "Enter", "f")
    assert graded.scores("4/why") == [6, 4, 0, 3, None]
    assert graded.marks("Bo Chen").checks["4/why"].decision.comment == "Useful, if 0 effort"
    sam.sees("#state", "A cap holds this mark to 3")

    sam.press("u", "u")
    sam.sees("h1", "Cy Diaz")
    assert graded.scores("4/why") == [6, 4, None, None, None]

    sam.press("e")
    sam.type("Vague")
    sam.press("Tab")
    sam.type("-1,5", "Enter")
    sam.press("3")
    sam.sees("#score", "4.5")
    sam.press("e")
    sam.page.get_by_label("Points of item 1").fill("3")
    sam.press("Enter")
    assert graded.scores("4/why") == [5, 3, Fraction(9, 2), None, None]

    sam.press("ArrowLeft")
    sam.page.click("#reuse")
    sam.press()
    sam.press("Enter")
    sam.press("ArrowLeft", "4")
    assert graded.marks("Ada Byron").checks["4/why"].comments[-1] == "Useful, if 0 effort"

    sam.press("t", "ArrowRight")
    sam.sees(".tabs [aria-current]", "stats.py")
    sam.sees(".pane .k", "def")

    sam.press("h", "t", "t")
    sam.sees(".pane", "By •••")
    for key in "syqg":
        assert "Chen" not in sam.page.content() + sam.page.url
        sam.press(key)


def test_the_queue_identical_answers_and_an_override(desk, graded):
    sam = desk(graded)()
    sam.press("q")
    sam.sees(".entry", "3 students")
    sam.sees("form.entry:has-text('Ed Fox')", "stats.py:3")
    flags = graded.marks("Ed Fox").open_flags
    sam.page.locator("form.entry:has-text('Ed Fox') button").first.click()
    sam.press()
    assert graded.marks("Ed Fox").open_flags == flags[1:]
    sam.page.locator("a.button").first.click()
    sam.sees("#state", "2 others")
    sam.press("f", "Enter")
    sam.sees("h1", "Ed Fox")
    assert graded.scores("2") == [2, 2, 2, 2, None]

    sam.open(graded.path("Ada Byron", "5"))
    sam.page.uncheck("[name=together]")
    sam.press("f", "Enter", "p")
    sam.type("1", "Enter")
    assert graded.scores("5") == [4, 1, None, 1, None]

    sam.open(graded.path("Bo Chen", "3"))
    sam.press("f")
    sam.sees("#alert", "Give a reason")
    sam.type("Misprint in the brief", "Enter")
    expect(sam.page.locator("#alert")).to_be_hidden()
    assert graded.scores("3") == [2, 2, 0, 0, 0]
    sam.press("y")
    sam.sees(".action", "Reason: Misprint in the brief")
    sam.page.locator(".action button").first.click()
    sam.sees("#score", "0 / 2")


def test_two_markers_and_a_desk_that_stops(desk, graded):
    seat = desk(graded)
    sam, kim = seat("Sam"), seat("Kim")
    sam.press("Enter")
    kim.press("Enter")
    kim.sees("h1", "Bo Chen")
    kim.press("ArrowLeft")
    kim.sees("#state", "Sam has this open")
    sam.press("1")
    kim.press("c")
    kim.type("Thin", "Escape", "2", "Enter")
    kim.sees("#alert", "Sam changed this mark")
    kim.sees("#alert", "Your comment was: Thin")
    assert graded.marks("Ada Byron").checks["4/why"].comments[0] == "Outliers move it little"

    seat.server.terminate()
    seat.server.wait()
    sam.press("2", "Enter")
    sam.sees("#alert", "nothing was saved")
    sam.sees("h1", "Ada Byron")


def test_nothing_that_was_submitted_runs(desk, graded, two_page_pdf):
    script = "<img src=x onerror=alert(1)><script>alert(1)</script>"
    cell = {"cell_type": "code", "source": [script], "outputs": [{"data": {"text/html": [script]}}]}
    files = {
        "report.md": f"{script} [a](javascript:alert(1)) ![b](http://127.0.0.1:9/b.png) ![c](c.svg)"
        f"\n\n$\\text{{{script}}} \\href{{javascript:alert(1)}}{{d}}$",
        "answers.yaml": f"drawback: {script}",
        "c.svg": '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>',
        "page.html": script,
        "notes.ipynb": json.dumps({"cells": [cell]}),
        "scan.pdf": two_page_pdf,
    }
    write(graded.root / "class" / "Ada Byron", files)
    graded.grade()
    sam = desk(graded)()
    sam.open(graded.path("Ada Byron", "5"))
    seen = []
    while (tab := sam.page.inner_text(".tabs [aria-current]")) not in seen:
        seen.append(tab)
        assert not sam.page.locator(".pane :is(script, iframe, embed, [onerror], [href])").count()
        if not tab.endswith((".svg", ".pdf", ".py")):
            sam.sees(".pane", "<script>alert(1)</script>")
        sam.press("t")
    assert set(seen) == {*files, "stats.py", "Answer"}

    sam.open(graded.path("Ada Byron", "4/why"))
    sam.page.click("text=scan.pdf")
    sam.page.wait_for_function("() => document.querySelector('#focus')?.naturalHeight === 1800")
    assert sam.page.get_attribute("#focus", "alt") == "Page 2. 4. Robustness"
    top = sam.page.locator("#focus").bounding_box()
    assert 0 < top["y"] + top["height"] / 2 < 300
    sam.press("1")
    assert graded.scores("4/why")[0] == 4
