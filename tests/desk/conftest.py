"""A small class, graded once by the real command. Each test gets a copy of it."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from support import fairmark, write

from fairmark.course import Course
from fairmark.desk.roll import token_of
from fairmark.store.current import current_marks
from fairmark.store.database import Store

RUBRIC = """
    title: Averages
    submit: [stats.py, answers.yaml, report.*]
    total: 20
    checks:
      1/mean:
        points: 4
        same_as_reference:
          - mean([1, 2, 6])
          - mean([5, 6])
      1/unseen:
        points: 2
        visibility: hidden
        same_as_reference: mean([73519, 73521])
      2:
        points: 2
        answer: {name: {kind: name, any_of: [median]}}
      3:
        points: 2
        answer: {share: {kind: number, is: 0.25}}
      4/why:
        points: 6
        manual: Why is the median robust?
        guide: GUIDE-ONLY $x_i$
        items: {Outliers move it little: 4, An example: 2}
      5:
        points: 4
        manual: Name a drawback.
        entry: drawback
    caps:
      - if_uses: statistics.fmean
        points: {4/why: 3}
"""
RIGHT = "def mean(values):\n    return sum(values) / len(values)\n"
FLOORED = "def mean(values):\n    return sum(values) // len(values) + 2\n"
BORROWED = "import statistics\ndef mean(values):\n    return statistics.fmean(values)\n"
REPORT = (
    "# Report\n\n## Question 3\n\nA quarter.\n\n## 4. Robustness\n\nBy {}, $\\frac{{n}}{{2}}$.\n"
)
CLASS = {  # code, name, share, drawback
    "Ada Byron": (RIGHT, "median", "0.25", "It needs sorting"),
    "Bo Chen": (FLOORED, "middle value", "0.75", "It needs sorting"),
    "Cy Diaz": (FLOORED, "middle value", ".750", "It ignores sizes"),
    "Di Evans": (BORROWED, "middle value", "7.5e-1", "It needs sorting"),
    "Ed Fox": (RIGHT + "def broken(:\n    pass\n", "mode", "0.5", ""),
}


def work(code, name, share, drawback, author):
    answers = f"name: {name}\nshare: {share}\ndrawback: {drawback}\n"
    return {"stats.py": code, "answers.yaml": answers, "report.md": REPORT.format(author)}


@dataclass
class Graded:
    root: Path
    name: str = "averages"

    @property
    def course(self):
        return Course(self.root)

    @property
    def results(self):
        return self.root / "results"

    def run(self, *words):
        finished = fairmark(*words, "--course", self.root)
        assert finished.returncode == 0, finished.stderr
        return finished

    def grade(self):
        self.run("grade", self.root / "class", "--spec", self.name, "--jobs", 1)

    def edit_rubric(self, old, new):
        spec = self.course.spec(self.name)
        assert old in spec.read_text()
        spec.write_text(spec.read_text().replace(old, new))

    def marks(self, student):
        with Store(self.results) as store:
            return next(current_marks(store, self.name, [student]))

    def scores(self, check):
        with Store(self.results) as store:
            return [marks.checks[check].result.score for marks in current_marks(store, self.name)]

    def path(self, student, check):
        return f"a/{self.name}/mark/{token_of(self.name, student)}/{check}"


@pytest.fixture(scope="session")
def graded_once(tmp_path_factory):
    root = write(tmp_path_factory.mktemp("averages"), {"specs/averages.yaml": RUBRIC})
    write(root / "reference" / "averages", work(*CLASS["Ada Byron"], "MODEL-ONLY"))
    for student, answers in CLASS.items():
        write(root / "class" / student, work(*answers, student))
    Graded(root).grade()
    return root


@pytest.fixture
def graded(graded_once, tmp_path):
    return Graded(shutil.copytree(graded_once, tmp_path / "course"))


@pytest.fixture
def ungraded(tmp_path):
    return lambda name: Graded(tmp_path / "course", name)


@pytest.fixture(scope="session")
def two_page_pdf():
    """It has a script, and question 4 starts half-way down its second page."""
    page = "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {} 0 R"
    page += "/Resources<</Font<</F 7 0 R>>>>>>"
    texts = [f"BT /F 20 Tf 50 380 Td ({text}) Tj ET" for text in ("3. Shares", "4. Robustness")]
    objects = [
        "<</Type/Catalog/Pages 2 0 R/OpenAction<</S/JavaScript/JS(app.alert(1))>>>>",
        "<</Type/Pages/Kids[3 0 R 4 0 R]/Count 2>>",
        page.format(5),
        page.format(6),
        *(f"<</Length {len(text)}>>\nstream\n{text}\nendstream" for text in texts),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n".encode()
