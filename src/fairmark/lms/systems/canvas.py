"""Canvas: a flat export that says late but not how late, and the gradebook's CSV."""

import re
from collections.abc import Iterator

from fairmark.intake.files import Tree
from fairmark.intake.submission import Person
from fairmark.lms.entries import Paths, Upload
from fairmark.lms.layout import Column, Layout, folded, number
from fairmark.values.rows import Row

TITLE = "Canvas"
TRIED_LAST = "uploads"
LATE = "Canvas marks this as late, but not how late. No penalty was applied."

_FILE = r"_(?:\d{%d,}_(?P<file>.+)|(?P<typed>text\.html|link\.html))"
# A name may hold digits too (team_7), so long identifiers are looked for first.
FORMS = [
    re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]{5})" + _FILE % 1),
    re.compile(r"(?P<name>[^/ .]+?)(?P<late>_LATE)?_(?P<id>\d{3,})" + _FILE % 3),
    re.compile(r"(?P<name>[^/ .]+?)(?P<late>_LATE)?_(?P<id>\d+)" + _FILE % 1),
]
ASSIGNMENT = re.compile(r"(.+) \(\d+\)")


def uploads(tree: Tree, paths: Paths) -> Iterator[Upload]:
    for name, path in paths.items():
        if match := next(filter(None, (form.fullmatch(name) for form in FORMS)), None):
            owner = f"{match['name']} ({match['id']})"
            person = Person(match["name"], lms_id="" if match["name"] == "anon" else match["id"])
            flags = (LATE,) if match["late"] else ()
            yield Upload(path, owner, match["file"] or match["typed"], (person,), flags=flags)


def layout(header: Row, body: list[Row]) -> Layout | None:
    names = [folded(cell) for cell in header.cells]
    is_canvas = "id" in names and not {"section", "sisuserid", "sisloginid"}.isdisjoint(names)
    if names[0] not in ("student", "lastname") or not is_canvas:
        return None
    identifier = names.index("id")
    maxima = next((row for row in body if folded(row.cells[0]) == "pointspossible"), None)
    columns = [
        Column(index, match[1], number(maxima.cells[index]) if maxima else None)
        for index, cell in enumerate(header.cells)
        if (match := ASSIGNMENT.fullmatch(cell))
    ]
    special = ("", "pointspossible")  # the first is the posting policy's row
    students = [row for row in body if folded(row.cells[0]) not in special]
    return Layout(TITLE, students, columns, {"lms_id": identifier}, kept=("EX", "N/A"))
