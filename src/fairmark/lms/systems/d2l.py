"""D2L Brightspace: an export in folders or flat, and the grades' CSV."""

import re
from collections.abc import Iterator

from dateutil.parser import parse

from fairmark.intake.files import Tree
from fairmark.intake.submission import Person
from fairmark.lms.entries import Paths, Upload
from fairmark.lms.layout import Column, Layout, folded, number
from fairmark.values.rows import Row

TITLE = "D2L"
FORM = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>[^/]+?) ?- (?P<day>[^/-]+?\d{4}|\d{4}-\d\d-\d\d),?\s"
    r"(?P<hour>\d\d?)[_.]?(?P<minute>\d\d)(?P<half>\s?[AaPp][Mm])?(?: - |/)(?P<file>.+)"
)
ASSIGNMENT = re.compile(r"(.+) Points Grade(?: <.*?MaxPoints:([\d.,]+).*>)?", re.IGNORECASE)


def uploads(tree: Tree, paths: Paths) -> Iterator[Upload]:
    for name, path in paths.items():
        if name == "index.html":
            yield Upload(path)
        elif match := FORM.fullmatch(name):
            try:
                at = parse(f"{match['day']} {match['hour']}:{match['minute']}{match['half'] or ''}")
            except (ValueError, ArithmeticError):
                continue  # attempts can't be put in order, so the file is listed as unmatched
            # The number is internal to D2L. No sheet has it, so it only tells namesakes apart.
            owner = f"{match['name']} ({match['id']})"
            yield Upload(path, owner, match["file"], (Person(match["name"]),), at)


def layout(header: Row, body: list[Row]) -> Layout | None:
    if "endoflineindicator" not in map(folded, header.cells):
        return None
    for row in body:
        row.cells[:] = [cell.removeprefix("#") for cell in row.cells]
    columns = [
        Column(index, match[1], number(match[2] or ""))
        for index, cell in enumerate(header.cells)
        if (match := ASSIGNMENT.fullmatch(cell))
    ]
    return Layout(TITLE, body, columns, {}, kept=("EXEMPT",))
