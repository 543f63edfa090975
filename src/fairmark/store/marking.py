"""What markers decide: marks, overrides, rubric items and reviewed flags, with history and undo."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timezone
from fractions import Fraction
from typing import Any, Literal

from fairmark.errors import UsageError
from fairmark.marks.result import CheckResult, rounded
from fairmark.store.database import Store
from fairmark.store.decisions import bounds, decided, has_lapsed, worth
from fairmark.store.records import Basis, Decision, Item, pack, unpack
from fairmark.store.results import Results

Kind = Literal["mark", "item", "flag"]
Subject = tuple[Kind, str, str]  # with the submission ("" for an item) and the name

CHANGES = """
    SELECT changes.id, action, who, at, undoes, kind, submission, name, record
    FROM changes JOIN actions ON actions.id = action
"""


class Conflict(UsageError):
    """What a marker was looking at has changed since. Nothing was saved."""


@dataclass(frozen=True)
class Change:
    id: int
    action: int  # changes that were made together are undone together
    who: str
    at: datetime
    undoes: int | None
    kind: Kind
    submission: str
    name: str  # the check, the item's key or the flag's text
    value: Any  # a Decision, an Item, or True for a reviewed flag; None when it was removed


def version(change: Change | None, check: CheckResult, files: str) -> str:
    """A token that differs once the decision, the check's points or the work have changed."""
    return f"{change.id if change else 0}-{check.max_score}-{files}"


def is_same_work(one: str, other: str) -> bool:
    """Whether two versions differ in nothing but the decision."""
    return one.partition("-")[2] == other.partition("-")[2]


def scores_given(
    changes: Mapping[str, Change],
    items: Mapping[str, Item],
    results: Mapping[str, CheckResult],
    files: str,
) -> dict[str, Fraction]:
    """Markers' scores for one submission's checks, before any cap."""
    return {
        id_: score
        for id_, change in changes.items()
        if change.value and id_ in results and not has_lapsed(change.value, results[id_], files)
        if (score := worth(change.value, items, results[id_])) is not None
    }


class Marking:
    """Each method that changes something is one action, and gives that action's number."""

    def __init__(self, store: Store, assignment: str) -> None:
        self.store = store
        self.assignment = assignment
        self.results = Results(store, assignment)

    def decide(
        self, check: str, seen: Mapping[str, str], decision: Decision | None, who: str
    ) -> int:
        """Mark `check` for each submission in `seen`, which gives the `Mark.version` shown.

        A decision of None takes the mark away again.
        """
        with self.store.transaction():
            items = self.items()
            values: dict[Subject, object] = {}
            for name, shown in seen.items():
                values["mark", name, check] = self._accepted(decision, items, name, check, shown)
            return self._act(who, values)

    def put_item(self, key: str, item: Item | None, seen: int, who: str) -> int:
        """Add, edit or (with None) remove an item. `seen` is its change's id, or 0 if it is new."""
        with self.store.transaction():
            last = self.in_force("item").get(key)
            if last and last.value and last.id != seen:
                raise Conflict(f"{last.who} changed this item while you had it open.")
            return self._act(who, {("item", "", key): item})

    def review_flag(self, name: str, flag: str, who: str) -> int:
        with self.store.transaction():
            return self._act(who, {("flag", name, flag): True})

    def undo(self, action: int, who: str) -> int:
        with self.store.transaction():
            changes = self._changes(
                "action = ? AND changes.assignment = ?", action, self.assignment
            )
            if not changes or self.store.value("SELECT 1 FROM actions WHERE undoes = ?", action):
                raise Conflict("There is nothing to undo: it has been undone already.")
            values: dict[Subject, object] = {}
            for change in changes:
                subject = (change.kind, change.submission, change.name)
                history = self._history(subject)
                if history[-1].value != change.value:
                    raise Conflict(f"{history[-1].who} has changed this since.")
                earlier = [other for other in history if other.id < change.id]
                values[subject] = earlier[-1].value if earlier else None
            return self._act(who, values, undoes=action)

    def last_action(self, who: str) -> int | None:
        """What this marker's Undo should undo next."""
        action: int | None = self.store.value(
            "SELECT id FROM actions AS done WHERE assignment = ? AND who = ? AND undoes IS NULL"
            " AND NOT EXISTS (SELECT 1 FROM actions WHERE undoes = done.id)"
            " ORDER BY id DESC LIMIT 1",
            *(self.assignment, who),
        )
        return action

    def history(self, name: str | None = None, limit: int = 200) -> list[Change]:
        """The latest changes to a submission, or to the whole assignment, newest first."""
        return self._changes(
            "changes.assignment = ? AND submission = coalesce(?, submission)"
            " ORDER BY changes.id DESC LIMIT ?",
            *(self.assignment, name, limit),
        )

    def in_force(self, kind: Kind, name: str = "") -> dict[str, Change]:
        """The last change to each subject, in the order in which they first appeared."""
        changes = self._changes(
            "changes.assignment = ? AND kind = ? AND submission = ?", self.assignment, kind, name
        )
        return {change.name: change for change in sorted(changes, key=lambda change: change.id)}

    def items(self) -> dict[str, Item]:
        return {key: change.value for key, change in self.in_force("item").items() if change.value}

    def _accepted(
        self, decision: Decision | None, items: dict[str, Item], name: str, check: str, shown: str
    ) -> Decision | None:
        """The decision as it is stored. Raises if it is out of date, or out of range."""
        files, results = self.results.grading(name)[1].files, self.results.checks(name)
        changes = self.in_force("mark", name)
        if not (result := results.get(check)):
            raise Conflict(f'The rubric has no check "{check}" any more.')
        if shown != version(last := changes.get(check), result, files):
            if last and is_same_work(shown, version(last, result, files)):
                raise Conflict(f"{last.who} changed this mark while you had it open.")
            if shown.endswith(files):
                raise Conflict("This check's points changed while you had it open.")
            raise Conflict("This work was handed in again while you had it open.")
        if not decision:
            return None
        if not all(key in items and items[key].check == check for key in decision.items):
            raise Conflict("One of these items was removed while you had it open.")
        adjusts = decision.from_full or any(items[key].points for key in decision.items)
        least, most = bounds(decision, result)
        cap = decided(results, scores_given(changes, items, results, files))[check].ceiling
        if (
            decision.points
            and not adjusts
            and not min(least, cap) <= decision.points <= min(most, cap)
        ):
            capped = ", its cap" if cap < most else ""
            span = f"from {rounded(min(least, cap))} to {rounded(min(most, cap))}{capped}"
            raise UsageError(f"A mark for {check} is {span}.")
        if (score := worth(decision, items, result)) is None:
            return replace(decision, files=files)
        if result.status != "pending" and not decision.reason.strip():
            raise UsageError("Give a reason for overriding the automatic mark.")
        return replace(decision, files=files, basis=Basis(score, result.max_score, result.score))

    def _act(self, who: str, values: Mapping[Subject, object], undoes: int | None = None) -> int:
        if not who.strip():
            raise UsageError("Give the marker's name.")
        now = datetime.now(timezone.utc).isoformat(timespec="seconds")
        action = self.store.insert("actions", self.assignment, who, now, undoes)
        for subject, value in values.items():
            self.store.insert("changes", action, self.assignment, *subject, pack(value))
        return action

    def _history(self, subject: Subject) -> list[Change]:
        return self._changes(
            "changes.assignment = ? AND kind = ? AND submission = ? AND name = ?"
            " ORDER BY changes.id",
            *(self.assignment, *subject),
        )

    def _changes(self, condition: str, *values: object) -> list[Change]:
        rows = self.store.rows(f"{CHANGES} WHERE {condition}", *values)
        return [
            Change(
                id_,
                action,
                who,
                datetime.fromisoformat(at),
                undoes,
                kind,
                sub,
                name,
                unpack(record),
            )
            for id_, action, who, at, undoes, kind, sub, name, record in rows
        ]
