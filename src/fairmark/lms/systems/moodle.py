"""Moodle: "Download all submissions", in folders or flat, and the offline grading worksheet."""

import re
from collections.abc import Iterator

from fairmark.intake.files import Tree
from fairmark.intake.submission import Person
from fairmark.lms.entries import Paths, Upload
from fairmark.lms.layout import Column, Layout, folded, number
from fairmark.values.rows import Row

TITLE = "Moodle"
TRIED_LAST = "layout"
FORM = re.compile(
    r"(?P<name>[^/]+?)(?:_(?P<id>\d+))?_assignsubmission_(?:file|onlinetext)(?:_?/|_)(?P<file>.+)"
)
PARTICIPANT = re.compile(r"\D+(\d+)")  # the word before the number is translated


def uploads(tree: Tree, paths: Paths) -> Iterator[Upload]:
    for name, path in paths.items():
        if match := FORM.fullmatch(name):
            owner = f"{match['name']} ({match['id']})" if match["id"] else match["name"]
            person = Person(match["name"], lms_id=match["id"] or "")
            yield Upload(path, owner, match["file"], (person,))


def layout(header: Row, body: list[Row]) -> Layout | None:
    names = [folded(cell) for cell in header.cells]
    english = {"identifier", "grade"} <= set(names)
    if english:
        identifier, grade = names.index("identifier"), names.index("grade")
        maximum = names.index("maximumgrade") if "maximumgrade" in names else None
    elif found := _translated_grade_column(body):
        identifier, grade, maximum = 0, found, found + 1
    else:
        return None
    for row in body:
        row.cells[identifier] = PARTICIPANT.sub(r"\1", row.cells[identifier])
    out_of = number(body[0].cells[maximum]) if body and maximum else None
    # A grade on a scale must be one of the scale's labels.
    columns = [] if "scale" in names else [Column(grade, header.cells[grade], out_of)]
    return Layout(
        TITLE, body, columns, {"lms_id": identifier}, refuses_excess=True, translated=not english
    )


def _translated_grade_column(body: list[Row]) -> int | None:
    """In any language, the grade comes just before a maximum that is the same for everyone."""
    words = {row.cells[0].rstrip("0123456789") for row in body}
    if len(words) != 1 or not all(PARTICIPANT.fullmatch(row.cells[0]) for row in body):
        return None
    constant = [
        index - 1
        for index, cell in enumerate(body[0].cells)
        if re.fullmatch(r"\d+[.,]\d\d", cell) and all(row.cells[index] == cell for row in body)
    ]
    return constant[-1] if constant and len(body[0].cells) > constant[-1] + 4 else None
