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
from support import ROOT, lacking, write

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
    if not chromium:
        lacking("Chromium on PATH")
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

            def seat(name="TA 1"):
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

    ta = desk(graded)()
    ta.press("Enter")
    while ta.page.locator("#mark").count():
        items = ta.page.locator("[name=item]").count()
        ta.press(*("123456789"[:items] or "f"), "Enter")
    ta.sees("main .note", "Everything is marked")
    with ta.page.expect_download() as download:
        ta.page.click("text=Export marks")
    sheet = download.value.path().read_text(encoding="utf-8-sig")
    rows = list(csv.DictReader(sheet.splitlines()))
    assert [(row["total"], row["status"]) for row in rows] == [(t, "final") for t in totals]
    assert graded.run("export", name).stdout == sheet
    if name == "cs486":
        ta.open(f"a/{name}/next/2.2/code")
        ta.page.click("text=Plots")
        ta.page.wait_for_function("() => document.querySelector('img.plot')?.naturalWidth > 100")
        graded.run("report", name)
        (page,) = (graded.results / "cs486-report" / "students").iterdir()
        assert "data:image/png;base64,iVBOR" in page.read_text()


def test_marking_by_keyboard(desk, graded):
    ta = desk(graded)()
    ta.press("Enter")
    ta.sees("h1", "Ada Byron")
    ta.sees("#focus", "By Ada Byron")
    assert ta.page.locator("#focus math mfrac").count() == 1
    ta.sees(".guide", "GUIDE-ONLY")
    ta.sees(".guide + .guide", "MODEL-ONLY")

    # No pause anywhere: the letters of the comment must not be taken for keys.
    for key in ("1", "2", "Enter", "1", "c"):
        ta.page.keyboard.press(key)
    ta.type("Useful, if 0 effort", "Escape", "Enter", "0", "Enter", "f")
    assert graded.scores("4/why") == [6, 4, 0, 3, None]
    assert graded.marks("Bo Chen").checks["4/why"].decision.comment == "Useful, if 0 effort"
    ta.sees("#state", "A cap holds this mark to 3")

    ta.press("u", "u")
    ta.sees("h1", "Cy Diaz")
    assert graded.scores("4/why") == [6, 4, None, None, None]

    ta.press("e")
    ta.type("Vague")
    ta.press("Tab")
    ta.type("-1,5", "Enter")
    ta.press("3")
    ta.sees("#score", "4.5")
    ta.press("e")
    ta.page.get_by_label("Points of item 1").fill("3")
    ta.press("Enter")
    assert graded.scores("4/why") == [5, 3, Fraction(9, 2), None, None]

    ta.press("ArrowLeft")
    ta.page.click("#reuse")
    ta.press()
    ta.press("Enter")
    ta.press("ArrowLeft", "4")
    assert graded.marks("Ada Byron").checks["4/why"].comments[-1][0] == "Useful, if 0 effort"

    ta.press("t", "ArrowRight")
    ta.sees(".tabs [aria-current]", "stats.py")
    ta.sees(".pane .k", "def")

    ta.press("h", "t", "t")
    ta.sees(".pane", "By •••")
    for key in "syqg":
        assert "Chen" not in ta.page.content() + ta.page.url
        ta.press(key)


def test_the_queue_identical_answers_and_an_override(desk, graded):
    ta = desk(graded)()
    ta.press("q")
    ta.sees(".entry", "3 students")
    ta.sees("form.entry:has-text('Ed Fox')", "stats.py:3")
    flags = graded.marks("Ed Fox").open_flags
    ta.page.locator("form.entry:has-text('Ed Fox') button").first.click()
    ta.press()
    assert graded.marks("Ed Fox").open_flags == flags[1:]
    ta.page.locator("a.button").first.click()
    ta.sees("#state", "2 others")
    ta.press("f", "Enter")
    ta.sees("h1", "Ed Fox")
    assert graded.scores("2") == [2, 2, 2, 2, None]

    ta.open(graded.path("Ada Byron", "5"))
    ta.page.uncheck("[name=together]")
    ta.press("f", "Enter", "p")
    ta.type("1", "Enter")
    assert graded.scores("5") == [4, 1, None, 1, None]

    ta.open(graded.path("Bo Chen", "3"))
    ta.press("f")
    ta.sees("#alert", "Give a reason")
    ta.type("Misprint in the brief", "Enter")
    expect(ta.page.locator("#alert")).to_be_hidden()
    assert graded.scores("3") == [2, 2, 0, 0, 0]
    ta.press("y")
    ta.sees(".action", "Reason: Misprint in the brief")
    ta.page.locator(".action button").first.click()
    ta.sees("#score", "0 / 2")


def test_two_markers_and_a_desk_that_stops(desk, graded):
    seat = desk(graded)
    ta, other = seat("TA 1"), seat("TA 2")
    ta.press("Enter")
    other.press("Enter")
    other.sees("h1", "Bo Chen")
    other.press("ArrowLeft")
    other.sees("#state", "TA 1 has this open")
    ta.press("1")
    other.press("c")
    other.type("Thin", "Escape", "2", "Enter")
    other.sees("#alert", "TA 1 changed this mark")
    other.press("f")
    other.press("Escape")
    other.sees("#alert", "Your comment was: Thin")
    other.sees("#score", "4 / 6")
    assert graded.marks("Ada Byron").checks["4/why"].comments == [("Outliers move it little", 4)]

    seat.server.terminate()
    seat.server.wait()
    ta.press("2", "Enter")
    ta.sees("#alert", "nothing was saved")
    ta.sees("h1", "Ada Byron")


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
    ta = desk(graded)()
    ta.open(graded.path("Ada Byron", "5"))
    seen = []
    while (tab := ta.page.inner_text(".tabs [aria-current]")) not in seen:
        seen.append(tab)
        assert not ta.page.locator(".pane :is(script, iframe, embed, [onerror], [href])").count()
        if not tab.endswith((".svg", ".pdf", ".py")):
            ta.sees(".pane", "<script>alert(1)</script>")
        ta.press("t")
    assert set(seen) == {*files, "stats.py", "Answer"}

    ta.open(graded.path("Ada Byron", "4/why"))
    ta.page.click("text=scan.pdf")
    ta.page.wait_for_function("() => document.querySelector('#focus')?.naturalHeight === 1800")
    assert ta.page.get_attribute("#focus", "alt") == "Page 2. 4. Robustness"
    top = ta.page.locator("#focus").bounding_box()
    assert 0 < top["y"] + top["height"] / 2 < 300
    ta.press("1")
    assert graded.scores("4/why")[0] == 4
