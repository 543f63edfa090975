"""Keeping the store's items in step with those that the rubric lists."""

from dataclasses import replace

from fairmark.checks.verbs.manual import Manual
from fairmark.rubric.model import Rubric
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
            change = current.get(key)
            if not item and change and change.value and _is_in_use(marking, key):
                was_retired = earlier and earlier.retired
                item = earlier if was_retired else replace(change.value, retired=True)
            if item != earlier:
                marking.put_item(key, item, change.id if change else 0, AUTHOR)


def _is_in_use(marking: Marking, key: str) -> bool:
    changes = (
        c for name in marking.results.names() for c in marking.in_force("mark", name).values()
    )
    return any(change.value and key in change.value.items for change in changes)
