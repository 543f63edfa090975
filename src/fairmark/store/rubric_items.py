"""Keeping the store's items in step with those that the rubric lists."""

from fairmark.checks.verbs.manual import Manual
from fairmark.rubric.model import Rubric
from fairmark.store.current import marks_for_check
from fairmark.store.marking import Marking
from fairmark.store.records import Item

AUTHOR = "The rubric"


def adopt_items(marking: Marking, rubric: Rubric) -> None:
    """The later edit wins, in the rubric or at the desk. An item in use is never removed."""
    listed = {
        ascii((id_, text)): Item(id_, text, points)
        for id_, check in rubric.checks.items()
        if isinstance(check, Manual)
        for text, points in check.items.items()
    }
    with marking.store.transaction():
        changes = reversed(marking.history("", limit=-1))
        adopted = {change.name: change.value for change in changes if change.who == AUTHOR}
        current = marking.in_force("item")
        for key in {**adopted, **listed}:
            item, earlier = listed.get(key), adopted.get(key)
            if item != earlier and (item or not _is_in_use(marking, key, earlier)):
                marking.put_item(key, item, current[key].id if key in current else 0, AUTHOR)


def _is_in_use(marking: Marking, key: str, item: Item | None) -> bool:
    marks = marks_for_check(marking.store, marking.assignment, item.check) if item else {}
    return any(mark.decision and key in mark.decision.items for mark in marks.values())
