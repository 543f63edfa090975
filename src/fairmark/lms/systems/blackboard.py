"""Blackboard: flat files with a receipt for each attempt, and the Grade Center's download."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from fairmark.intake.files import Tree
from fairmark.intake.submission import Person
from fairmark.lms.entries import Paths, Upload
from fairmark.lms.layout import Column, Layout, folded, number
from fairmark.values.rows import Row
from fairmark.values.text import decode

TITLE = "Blackboard"
FORM = re.compile(
    r"(?P<start>[^/]+?_[^/]+?)_attempt_(?P<at>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
RECEIPT = re.compile(r"^Name: *(?P<name>.+) \((?P<user>[^()]+)\)\s*$", re.MULTILINE)
ASSIGNMENT = re.compile(r"(.+?) *\[[^\]:]*: *(?:up to )?([\d.,]+)[^\]]*\] *\|\d+", re.IGNORECASE)


def uploads(tree: Tree, paths: Paths) -> Iterator[Upload]:
    found = [(match, path) for name, path in paths.items() if (match := FORM.fullmatch(name))]
    # Both the assignment's name and the username may hold underscores. A receipt tells them apart.
    people: dict[str, Person] = {}
    for match, path in found:
        if not match["file"] and (receipt := RECEIPT.search(decode(tree.read(path)))):
            people[match["start"]] = Person(receipt["name"], lms_id=receipt["user"])
    for match, path in found:
        user = match["start"].rpartition("_")[2]
        person = people.get(match["start"], Person(user, lms_id=user))
        with suppress(ValueError):  # without a date, the file is listed as unmatched
            at = datetime.strptime(match["at"], "%Y-%m-%d-%H-%M-%S")
            yield Upload(path, person.lms_id, match["file"] or "", (person,), at)


def layout(header: Row, body: list[Row]) -> Layout | None:
    names = [folded(cell) for cell in header.cells]
    columns = [
        Column(index, match[1], number(match[2]))
        for index, cell in enumerate(header.cells)
        if (match := ASSIGNMENT.fullmatch(cell))
    ]
    if not columns or "username" not in names:
        return None
    return Layout(TITLE, body, columns, {"lms_id": names.index("username")}, kept=("EXEMPT",))
