"""Gradescope: a folder for each submission, described by submission_metadata.yml.

Its marks come from the autograder bundle, so it has no grade sheet.
"""

import re
from collections.abc import Iterator
from datetime import datetime

import yaml

from fairmark.errors import UsageError
from fairmark.intake.files import Tree
from fairmark.intake.submission import Person
from fairmark.lms.entries import Paths, Upload
from fairmark.values.text import decode

TITLE = "Gradescope"
METADATA = "submission_metadata.yml"
MAX_METADATA_BYTES = 500_000_000
WANTED = (":submitters", ":created_at", ":original_filename")
TIME = re.compile(r"(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d)(?:\.\d+)? ?(Z|UTC|[-+]\d\d:\d\d)")

Fields = dict[tuple[str, ...], str]  # by the keys and list positions that lead to each


def uploads(tree: Tree, paths: Paths) -> Iterator[Upload]:
    if METADATA not in paths:
        return
    described = _read_metadata(tree.read(paths[METADATA], MAX_METADATA_BYTES))
    yield Upload(paths[METADATA])
    owners: dict[str, Upload] = {}
    for key, fields in described.items():
        people = _people(fields)
        names = sorted(f"{p.name} ({p.email or p.student_id or key})" for p in people)
        owners[key] = Upload("", " & ".join(names) or key, "", people, _time(fields))
        yield owners[key]  # so that a submission whose folder is missing is still listed
    for name, path in paths.items():
        key, _, file = name.partition("/")
        if owner := owners.get(key):
            file = file or described[key].get((":original_filename",), key).rpartition("/")[2]
            yield Upload(path, owner.owner, file, owner.people, owner.at)


def _read_metadata(content: bytes) -> dict[str, Fields]:
    # Real exports have held a document's end marker between submissions.
    text = re.sub(r"(?m)^\.\.\.[ \t\r]*$", "", decode(content))
    described: dict[str, Fields] = {}
    try:
        for place, value in _scalars(text):
            if len(place) > 1 and place[1] in WANTED:
                described.setdefault(place[0], {})[tuple(place[1:])] = value
    except yaml.YAMLError as error:
        raise UsageError(f"{METADATA} is damaged; export the class again. {error}") from None
    return described


def _scalars(text: str) -> Iterator[tuple[list[str], str]]:
    """Each value as written, with its place. The file holds every past result, so is not built."""
    place: list[str] = []
    open_nodes: list[tuple[bool, int]] = []  # whether it is a mapping, and its children so far
    anchors: dict[str | None, str] = {}
    for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        if isinstance(event, yaml.CollectionEndEvent):
            del place[-1], open_nodes[-1]
        if not isinstance(event, yaml.NodeEvent):
            continue
        value = getattr(event, "value", "")
        if isinstance(event, yaml.AliasEvent):
            value = anchors.get(event.anchor, "")
        elif event.anchor:
            anchors[event.anchor] = value
        is_key = False
        if open_nodes:
            is_mapping, children = open_nodes[-1]
            open_nodes[-1] = (is_mapping, children + 1)
            is_key = is_mapping and children % 2 == 0
            if is_key or not is_mapping:
                place[-1] = value if is_key else str(children)
        if isinstance(event, yaml.CollectionStartEvent):
            open_nodes.append((isinstance(event, yaml.MappingStartEvent), 0))
            place.append("")
        elif not is_key:
            yield place, value


def _people(fields: Fields) -> tuple[Person, ...]:
    positions = dict.fromkeys(place[:2] for place in fields if len(place) == 3)
    return tuple(
        Person(*(fields.get((*position, key), "") for key in (":name", ":sid", ":email")))
        for position in positions
    )


def _time(fields: Fields) -> datetime | None:
    if not (match := TIME.fullmatch(fields.get((":created_at",), ""))):
        return None
    offset = "+00:00" if match[3].isalpha() else match[3]
    try:
        return datetime.fromisoformat(f"{match[1]} {match[2]}{offset}")
    except ValueError as error:
        raise UsageError(f"{METADATA} is damaged; export the class again. {error}") from None
