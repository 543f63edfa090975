"""A submission as the marker reads it: a tab for each file, and the model answer beside it."""

import io
from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from pathlib import PurePosixPath
from typing import Any

from flask import Response, abort, send_file
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from fairmark.checks.solution import BEGIN, END, STARTER
from fairmark.desk import notebook, pdf, prose
from fairmark.desk.highlight import listing
from fairmark.desk.roll import Student
from fairmark.desk.visit import Visit
from fairmark.intake.names import candidates
from fairmark.marks.result import question_of
from fairmark.rubric.starter import lines_of
from fairmark.values.show import printable
from fairmark.values.text import text_of

MAX_TEXT = 300_000  # bytes that are shown
MAX_NOTEBOOK = 20_000_000
MARKDOWN = (".md", ".markdown")
REPORTS = (".pdf", *MARKDOWN, ".txt", ".tex")  # the best to read first
PICTURES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp"}
PICTURES[".svg"] = "svg+xml"  # as the source of an <img>, its scripts do not run
RESULT, PLOTS = "result", "plots"


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


@dataclass(frozen=True)
class Tab:
    key: str  # the same from student to student, and free of their names
    label: str
    file: str = ""
    number: int = 0


class Work:
    def __init__(self, visit: Visit, student: Student, check: str, tab: str | None) -> None:
        self._visit, self._student, self._check, self._wanted = visit, student, check, tab
        self._results, self._name = visit.marking.results, student.marks.name
        self._question = question_of(check)
        self._is_manual = visit.rubric.is_manual(check)

    @cached_property
    def _files(self) -> list[Tab]:
        """Those that the rubric asks for come first."""
        names = self._results.file_names(self._name)
        keys = {}
        for wanted in self._visit.rubric.submit:
            if found := candidates(names, wanted):
                keys[min(found, key=lambda name: (_rank(name), len(name)))] = wanted
        numbers = {name: number for number, name in enumerate(names)}
        bases = Counter(PurePosixPath(name).name for name in names)
        return [
            Tab(keys.get(name, str(numbers[name])), self._label(name, bases), name, numbers[name])
            for name in {**keys, **numbers}
        ]

    def _label(self, name: str, bases: Counter[str]) -> str:
        base = PurePosixPath(name).name
        return self._visit.veiled(name if bases[base] > 1 else base, self._student)

    @cached_property
    def plots(self) -> list[tuple[str, str]]:
        """Each figure with its check, this question's first."""
        results = self._results.checks(self._name).values()
        ordered = sorted(results, key=lambda result: question_of(result.id) != self._question)
        images = [(r.id, image) for r in ordered for o in r.outcomes for image in o.images]
        return [(check, image) for image, check in {i: c for c, i in images}.items()]

    @property
    def own_plots(self) -> list[str]:
        outcomes = self._results.checks(self._name)[self._check].outcomes
        return list(dict.fromkeys(image for outcome in outcomes for image in outcome.images))

    @cached_property
    def _has_result(self) -> bool:
        result = self._student.marks.checks[self._check].automatic
        return not self._is_manual or any(o.answer or o.detail for o in result.outcomes)

    @cached_property
    def tabs(self) -> list[Tab]:
        result = [Tab(RESULT, "Answer")] * self._has_result
        return [*result, *self._files, *[Tab(PLOTS, "Plots")] * bool(self.plots)]

    @cached_property
    def tab(self) -> Tab:
        first = [Tab(RESULT, "Answer")] * self._has_result
        reports = sorted(self._files, key=lambda tab: (tab.key.isdigit(), _rank(tab.file)))
        tabs = self.tabs if self._wanted == PLOTS else [*first, *self._files]
        asked = [tab for tab in tabs if tab.key == self._wanted]
        return [*asked, *first, *reports, Tab("", "")][0]

    def pane(self) -> dict[str, Any]:
        """What the open tab shows: its `kind`, and what that kind's template needs."""
        if not self.tab.file:
            return {"kind": self.tab.key}
        suffix, content = (
            _suffix(self.tab.file),
            self._results.file(self._name, self.tab.file) or b"",
        )
        veiled = partial(self._visit.veiled, student=self._student, is_work=True)
        if suffix == ".pdf":
            drawn = pdf.drawing(content).result()
            return {"kind": "pdf", "drawn": drawn, "focus": self._place_in(drawn)}
        if suffix in PICTURES:
            return {"kind": "picture"}
        is_notebook = suffix == ".ipynb" and len(content) <= MAX_NOTEBOOK
        if is_notebook and (drawing := notebook.render(text_of(content), veiled, MAX_TEXT)):
            return {"kind": "prose", "html": drawing[0], "cut": drawing[1]}
        text, cut = veiled(text_of(content[:MAX_TEXT])), len(content) > MAX_TEXT
        if not text.strip():
            return {"kind": "empty"}
        if "\0" in text and suffix not in (*REPORTS, ".py", ".yaml"):
            return {"kind": "binary"}
        if suffix not in MARKDOWN:
            return {"kind": "code", "html": listing(text, suffix[1:]), "cut": cut}
        images = {
            PurePosixPath(tab.file).name: self.address(tab)
            for tab in self._files
            if _suffix(tab.file) in PICTURES
        }
        return {"kind": "prose", "html": prose.render(text, self._question, images), "cut": cut}

    def address(self, tab: Tab, page: int | None = None) -> str:
        endpoint = "file" if page is None else "pdf_page"
        version = self._student.marks.files  # so that a browser never shows an earlier picture
        return self._visit.url(
            endpoint, id_=self._student.id, number=tab.number, page=page, v=version
        )

    def prepare(self) -> list[str]:
        """Do what is slow in showing it, and give the address of the picture to be seen first."""
        pane = self.pane()
        if pane["kind"] != "pdf" or not pane["drawn"].pages:
            return []
        return [self.address(self.tab, pane["focus"][0] if pane["focus"] else 0)]

    def _place_in(self, drawn: pdf.Drawn) -> tuple[int, float] | None:
        """The page on which the question starts, and how far down."""
        lines = ((at, *line) for at, page in enumerate(drawn.pages) for line in page.lines)
        found = (
            (at, down) for at, text, down in lines if prose.is_heading_for(self._question, text)
        )
        return next(found, None)

    def guide(self) -> Markup:
        return _guide(getattr(self._visit.rubric.checks.get(self._check), "guide", ""))

    def model_answer(self) -> Markup:
        """The reference's copy of the open file, or its report's section for this question."""
        reference = self._visit.assignment.reference
        if self.tab.key == RESULT and not self._is_manual:
            return Markup()  # each case says what was expected
        if _rank(self.tab.file) == len(REPORTS) and self.tab.key in reference:
            return listing(text_of(reference[self.tab.key]), _suffix(self.tab.key)[1:])
        reports = (content for name, content in reference.items() if _suffix(name) in MARKDOWN)
        return Markup().join(_section(content, self._question) for content in reports)


def _rank(name: str) -> int:
    return REPORTS.index(_suffix(name)) if _suffix(name) in REPORTS else len(REPORTS)


_guide = lru_cache(maxsize=32)(prose.render)


@lru_cache(maxsize=32)
def _section(report: bytes, question: str) -> Markup:
    markers = (BEGIN, END, STARTER)  # Markdown would take them for headings
    lines = (line for line in lines_of(report) if not line.strip().startswith(markers))
    return prose.section("\n".join(lines), question)


def _numbered(visit: Visit, id_: str, number: int) -> tuple[str, bytes]:
    student, results = visit.student(id_), visit.marking.results
    if number >= len(names := results.file_names(student.marks.name)):
        abort(404)
    name = visit.veiled(PurePosixPath(names[number]).name, student)
    return name, results.file(student.marks.name, names[number]) or b""


def file(visit: Visit, id_: str, number: int) -> ResponseReturnValue:
    """Always a download, and of no type that a browser would run."""
    name, content = _numbered(visit, id_, number)
    picture = PICTURES.get(_suffix(name))
    response = send_file(
        io.BytesIO(content),
        f"image/{picture}" if picture else "application/octet-stream",
        as_attachment=True,
        download_name=printable(" ".join(name.split())),
    )
    response.headers["Content-Security-Policy"] = "sandbox; default-src 'none'"
    response.headers["Cache-Control"] = "no-store"
    return response


def pdf_page(visit: Visit, id_: str, number: int, page: int) -> ResponseReturnValue:
    pages = pdf.drawing(_numbered(visit, id_, number)[1]).result().pages
    return Response(pages[page].jpeg, mimetype="image/jpeg") if page < len(pages) else abort(404)
