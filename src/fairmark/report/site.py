"""Writing an assignment's pages into a folder."""

import hashlib
import re
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from fairmark.errors import UsageError
from fairmark.report.figures import Scores, figures
from fairmark.report.html import environment, names_of
from fairmark.report.similarity import KINDS, Comparison, Pair
from fairmark.report.student import feedback_for
from fairmark.report.wrong_values import Group, WrongValues
from fairmark.rubric.assignment import Assignment
from fairmark.rubric.starter import starter_files
from fairmark.store.current import current_marks
from fairmark.store.database import Store
from fairmark.store.results import Results
from fairmark.store.staff_files import staff_files

MAX_PAIRS = 300
SIGNATURE = b'<meta name="generator" content="Fairmark">'


@dataclass(frozen=True)
class Student:
    name: str
    page: str
    score: Fraction
    settled: bool
    outdated: bool  # graded before the assignment's files last changed


@dataclass(frozen=True)
class Written:
    students: dict[str, Student]
    doubts: list[Group]
    pairs: list[Pair]


def write_report(assignment: Assignment, store: Store, folder: Path) -> Written:
    name, results = assignment.name, Results(store, assignment.name)
    if not (names := results.names()):
        raise UsageError(f"Nothing has been graded for {name}. Run `fairmark grade PATH` first.")
    site = _Site(folder, assignment.rubric.title or name)
    given = {**assignment.provided, **starter_files(assignment)}
    comparisons = [Comparison(kind, given) for kind in KINDS]
    wrong, students = WrongValues(assignment.rubric), {}
    everyone: list[Scores] = []
    digests = staff_files(assignment.course, name)
    for marks in current_marks(store, name, names, digests):
        page, feedback = f"students/{_file_name(marks.name)}.html", feedback_for(marks)
        site.write(page, "feedback.html", feedback=feedback)
        shown = names_of(marks.people, marks.name)
        students[marks.name] = Student(
            shown, page, feedback.score, marks.settled, marks.run.staff_files != digests
        )
        settled = (mark.result for mark in marks.checks.values() if mark.settled)
        everyone.append({result.id: result.score for result in settled if result.score is not None})
        for mark in marks.checks.values():
            wrong.add(marks.name, mark.automatic)
        files = results.files(marks.name)
        for comparison in comparisons:
            comparison.add(marks.name, files, marks.group)

    pairs = sorted((p for c in comparisons for p in c.pairs()), key=lambda pair: -pair.share)
    for number, pair in enumerate(pairs[:MAX_PAIRS], 1):
        sides = [
            (students[one].name, pair.comparison.listings(results.files(one), other))
            for one, other in ((pair.first, pair.second), (pair.second, pair.first))
        ]
        site.write(f"pairs/{number}.html", "pair.html", pair=pair, sides=sides)
    site.write(
        "index.html",
        "class.html",
        assignment=name,
        students=students,
        figures=figures(assignment.rubric, everyone),
        wrong=wrong,
        pairs=pairs[:MAX_PAIRS],
        pair_count=len(pairs),
    )
    site.remove_the_rest()
    return Written(students, wrong.doubts(), pairs)


def _file_name(submission: str) -> str:
    """Two submissions never share one, even where the disk ignores letter case."""
    plain = re.sub(r"[^a-z0-9]+", "-", submission.lower()).strip("-")[:60]
    if re.fullmatch(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9][a-z0-9_-]{0,59}", submission):
        return submission
    return f"{plain or 'student'}.{hashlib.sha256(ascii(submission).encode()).hexdigest()[:8]}"


class _Site:
    """It replaces and removes only pages that an earlier report wrote."""

    def __init__(self, folder: Path, title: str) -> None:
        self._folder, self._title, self._templates = folder, title, environment()
        pages = [
            *folder.glob("index.html"),
            *folder.glob("students/*.html"),
            *folder.glob("pairs/*.html"),
        ]
        self._earlier = set(pages)
        for page in pages:
            with page.open("rb") as file:
                if SIGNATURE not in file.read(300):
                    raise UsageError(
                        f"{page} is not part of a report. Choose another folder with -o."
                    )
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)

    def write(self, page: str, template: str, **values: object) -> None:
        html = self._templates.get_template(template).render(title=self._title, **values)
        path = self._folder / page
        path.parent.mkdir(exist_ok=True)
        draft = self._folder / ".draft"  # so that a full disk leaves no half page to hand back
        draft.write_text(html, encoding="utf-8")
        draft.replace(path)
        self._earlier.discard(path)

    def remove_the_rest(self) -> None:
        for page in self._earlier:
            page.unlink()
