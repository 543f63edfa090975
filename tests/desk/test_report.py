import html
import random
import re
import subprocess
import sys
import textwrap
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from support import RIGHT_TREE, ROOT, fairmark, write

from fairmark.intake.submission import Submission
from fairmark.report.figures import figures
from fairmark.report.similarity import KINDS, Comparison
from fairmark.report.site import write_report
from fairmark.rubric.assignment import Assignment
from fairmark.store.database import Store
from fairmark.store.marking import Marking
from fairmark.store.records import Decision, Enrolled
from fairmark.store.results import Results

SOLUTIONS = {p.stem: p.read_text() for p in (ROOT / "benchmarks" / "desk_solutions").glob("*.py")}


def words(path):
    text = re.sub(r"<style>.*</style>|<.*?>", " ", path.read_text(), flags=re.DOTALL)
    return " ".join(html.unescape(text).split())


def report(graded):
    """The class's page, and each student's by name."""
    folder = graded.root / "report"
    with Store(graded.results) as store:
        written = write_report(Assignment.load(graded.course, graded.name), store, folder)
    return folder / "index.html", {name: folder / s.page for name, s in written.students.items()}


def decide(graded, student, check, **decision):
    seen = {student: graded.marks(student).checks[check].version}
    with Store(graded.results) as store:
        Marking(store, graded.name).decide(check, seen, Decision(**decision), "MARKER-ONLY")


def save(graded, name, files, result=None, group=""):
    result = replace(result or graded.marks("Ada Byron").result, submission=name)
    with Store(graded.results) as store:
        Results(store, graded.name).save(1, Submission(name, files), result, Enrolled(group=group))


def test_a_students_page_has_their_marks_and_nothing_else(graded):
    result = graded.marks("Bo Chen").result
    drawn = [
        replace(
            c, outcomes=[replace(o, images=("SECRET" if o.secret else "OPEN",)) for o in c.outcomes]
        )
        for c in result.checks
    ]
    save(graded, "Bo Chen", {}, replace(result, checks=tuple(drawn), flags=("FLAG-ONLY",)))
    decide(graded, "Bo Chen", "2", points=Fraction(2), comment="Fine, <b>really</b>.")
    decide(graded, "Bo Chen", "3", points=Fraction(1), reason="REASON-ONLY")
    page = report(graded)[1]["Bo Chen"]
    text, source = words(page), page.read_text()
    assert "Bo Chen 3 / 20 so far" in text and "worth 10 are still to be marked" in text
    assert "mean([1, 2, 6]) returned 5" in text and "A marker set this mark" in text
    assert "Fine, <b>really</b>." in text and "will read your answer" not in text
    assert "base64,OPEN" in source
    assert not re.search(r"-ONLY|SECRET|7352|Ada|Diaz|href=|<script|<link|http:", source)
    assert "0.25" not in text and "median" not in text


def test_a_stale_mark_is_not_handed_back(graded):
    decide(graded, "Ada Byron", "4/why", from_full=True, comment="On the first version.")
    assert "16 / 20 so far" in words(report(graded)[1]["Ada Byron"])
    automatic = [mark.automatic for mark in graded.marks("Ada Byron").checks.values()]
    save(
        graded, "Ada Byron", {"a": b""}, replace(graded.marks("Ada Byron").result, checks=automatic)
    )
    text = words(report(graded)[1]["Ada Byron"])
    assert "10 / 20 so far" in text and "first version" not in text


def test_groups_doubts_and_a_mistake_named_from_the_page(graded):
    index = report(graded)[0]
    text = words(index)
    assert "The rubric may be wrong on 3 3 of 5 agree" in text  # 0.75, in three spellings
    assert "may be wrong on 1/mean" not in text
    assert re.search(r"2 1/mean mean\(\[1, 2, 6\]\) returned 5.*?Bo Chen , Cy Diaz Write", text)
    assert "The figures leave out 3 checks (2, 4/why, 5)" in text and "Mean 6.4" not in text

    recipes = re.findall(r"<pre>(mistakes:.*?)</pre>", index.read_text(), re.DOTALL)
    (recipe,) = (html.unescape(recipe) for recipe in recipes if "0.75" in recipe)
    question = f"kind: number\nis: 0.25\n{recipe.replace('Say here', 'It is')}"
    graded.edit_rubric(
        " {share: {kind: number, is: 0.25}}",
        f"\n      share:\n{textwrap.indent(question, ' ' * 8)}",
    )
    graded.grade()
    assert "Named mistakes 3 3 It is what went wrong." in words(report(graded)[0])


def test_figures_agree_with_numpy(graded):
    rubric, draw = Assignment.load(graded.course, graded.name).rubric, random.Random(1)
    table = np.array(
        [[draw.randint(0, int(c.points)) for c in rubric.checks.values()] for _ in range(50)]
    )
    everyone = [dict(zip(rubric.checks, map(Fraction, row), strict=True)) for row in table.tolist()]
    found = figures(rubric, [*everyone, {"2": Fraction(1)}])
    totals, first = table.sum(axis=1), table[:, :2].sum(axis=1)
    assert found.students_left_out == 1
    assert found.histogram == np.histogram(totals, 10, (0, 20))[0].tolist()
    assert found.summary["Standard deviation"] == pytest.approx(totals.std())
    assert found.questions[0].difficulty == pytest.approx(1 - first.mean() / 6)
    assert found.questions[0].discrimination == pytest.approx(
        np.corrcoef(first, totals - first)[0, 1]
    )
    assert figures(rubric, [{}]).totals == []


def disguised(source):
    renamed = re.sub(r"\b(X|y|labels|tree|depth|entropy|best\w*)\b", r"my_\1", source)
    return "\n# All my own work.\n".join(reversed(renamed.replace('"', "'").split("\n\n\n")))


def pairs(sources, given="", kind=0):
    name = ("a.py", "a.md")[kind]
    comparison = Comparison(KINDS[kind], {name: given.encode()})
    for student, source in sources.items():
        comparison.add(student, {name: source.encode()})
    return {frozenset((pair.first, pair.second)) for pair in comparison.pairs()}


@pytest.mark.parametrize("copied", sorted(SOLUTIONS))
def test_a_disguised_copy_is_the_only_pair(copied):
    copy = disguised(SOLUTIONS[copied]) + "\ndef unfinished(:\n"
    assert pairs(SOLUTIONS | {"copy": copy}) == {frozenset((copied, "copy"))}


def test_the_starter_and_what_everyone_wrote_are_no_evidence():
    started = {name: RIGHT_TREE + source[:200] for name, source in SOLUTIONS.items()}
    assert pairs(started) and not pairs(started, given=RIGHT_TREE)
    assert not pairs(dict.fromkeys(map(str, range(30)), RIGHT_TREE))
    assert not pairs({"a": "", "b": ""})


def test_copied_prose():
    text = (ROOT / "reference" / "eecs349" / "report.md").read_text()
    other = (ROOT / "reference" / "cs486" / "report.md").read_text()
    shuffled = "\n\n".join(reversed(text.upper().split("\n\n")))
    assert pairs({"a": text, "b": other, "c": shuffled}, kind=1) == {frozenset("ac")}


def test_pairs_are_shown_side_by_side_without_partners(graded):
    for name, group in (("p", "1"), ("q", "1")):
        save(graded, name, {"stats.py": SOLUTIONS["a"].encode()}, group=group)
    for name in ("../x", "../X"):
        save(graded, name, {"stats.py": f"{SOLUTIONS['b']}\n# <script>\n".encode()})
    index, pages = report(graded)
    (pair,) = (index.parent / "pairs").iterdir()
    assert "../X and ../x" in words(index) and "100% of the code" in words(pair)
    assert pair.read_text().count('class="shared">def best_split') == 2
    assert "<script>" not in pair.read_text()
    assert len({page.name.lower() for page in pages.values()}) == 9
    assert set(pages.values()) == set((index.parent / "students").iterdir())

    save(graded, "../x", {})
    report(graded)
    assert not pair.exists()


def test_the_command_needs_no_desk_extra_and_spares_other_files(graded, tmp_path):
    blocked = ["flask", "waitress", "werkzeug", "latex2mathml", "mdit_py_plugins", "pypdfium2"]
    code = f"import sys, runpy; sys.modules |= dict.fromkeys({blocked})\n"
    code += "runpy.run_module('fairmark', run_name='__main__')"

    def run(*arguments):
        command = [sys.executable, "-c", code, *arguments, "--course", graded.root]
        return subprocess.run(command, capture_output=True, text=True, timeout=120)

    assert "3: 3 of 5 gave 0.75" in run("report", "averages").stderr
    assert len(list(graded.results.glob("averages-report/students/*.html"))) == 5
    assert "desk extra" in run("desk").stderr

    site = write(tmp_path / "site", {"index.html": "Our course"})
    refused = fairmark("report", "averages", "--course", graded.root, "-o", site)
    assert refused.returncode == 2 and (site / "index.html").read_text() == "Our course"


def test_export_says_once_what_holds_for_many(graded):
    lines = graded.run("export", "averages").stderr.splitlines()
    assert lines[:4] == [
        "Left blank: not final (5)",
        "  4 of them: pending: 2, 4, 5 (Bo Chen; Cy Diaz; Di Evans; Ed Fox)",
        "  Ada Byron: pending: 4, 5",
        "",
    ]
