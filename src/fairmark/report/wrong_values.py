"""Named mistakes by frequency, and groups of students who gave the same wrong values."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

import yaml

from fairmark.checks.evidence import Outcome
from fairmark.checks.verbs.answer import Answer
from fairmark.marks.result import CheckResult
from fairmark.rubric.model import Rubric

FEWEST_TO_DOUBT = 3
DECIMAL = re.compile(r"(?<![\w.])(?:\d*\.\d+(?:e[-+]?\d+)?|\d+e[-+]?\d+)")
ADVICE = "Say here what went wrong."


@dataclass
class Group:
    """Students, with the first one's outcomes to stand for them all."""

    check: str
    outcomes: list[Outcome]
    students: list[str] = field(default_factory=list)

    @property
    def is_named(self) -> bool:
        return any(outcome.mistake for outcome in self.outcomes)


class WrongValues:
    """Is shown one result at a time, and keeps only what the class's page needs."""

    def __init__(self, rubric: Rubric) -> None:
        self._rubric = rubric
        self._graded: Counter[str] = Counter()
        self._groups: dict[Hashable, Group] = {}
        self._cases: dict[Hashable, Group] = {}
        self._mistakes: dict[Hashable, Group] = {}

    def add(self, student: str, result: CheckResult) -> None:
        self._graded[result.id] += result.status != "error"
        lost = {
            case: outcome
            for case, outcome in enumerate(result.outcomes)
            if outcome.credit < 1 and not outcome.practice
        }
        # The first case that shows a mistake carries its diagnosis.
        for name, first in {o.mistake: o for o in reversed(lost.values()) if o.mistake}.items():
            self._mistakes.setdefault((result.id, name), Group(result.id, [first])).students.append(
                student
            )
        if self._rubric.is_manual(result.id):
            return
        # None is what an untouched starter returns.
        wrong = {case: o for case, o in lost.items() if o.answer not in ("", "None")}
        keys = {(result.id, case, _value(outcome)): outcome for case, outcome in wrong.items()}
        for key, outcome in keys.items():
            self._cases.setdefault(key, Group(result.id, [outcome])).students.append(student)
        # Entries of answers.yaml are separate questions; a function's cases show one mistake.
        is_written = isinstance(self._rubric.checks.get(result.id), Answer)
        for together in [(key,) for key in keys] if is_written else [tuple(keys)] * bool(keys):
            group = Group(result.id, [keys[key] for key in together])
            self._groups.setdefault(together, group).students.append(student)

    def mistakes(self) -> list[Group]:
        return _largest_first(self._mistakes.values())

    def groups(self) -> list[Group]:
        return _largest_first(group for group in self._groups.values() if len(group.students) > 1)

    def doubts(self) -> list[Group]:
        """For each check, the rejected value that more than half of the class gave, if any."""
        doubts = {
            group.check: group
            for group in reversed(_largest_first(self._cases.values()))
            if len(group.students) >= max(FEWEST_TO_DOUBT, self._graded[group.check] // 2 + 1)
        }
        return [doubts[check] for check in self._graded if check in doubts]

    def recipe(self, group: Group, assignment: str) -> tuple[str, str]:
        """Where to write a named mistake for this group, and what to write."""
        if isinstance(self._rubric.checks.get(group.check), Answer):
            outcome = group.outcomes[0]
            value = outcome.answer
            if value.startswith(("[", "{")):  # a table goes in as it was shown
                text = f"mistakes:\n  {ADVICE}: {value}\n"
            else:
                text = yaml.safe_dump({"mistakes": {ADVICE: value}}, allow_unicode=True)
            return f"Add this under {outcome.title} in specs/{assignment}.yaml:", text
        sample = {"diagnosis": ADVICE, "credit": "0%", "marks": {group.check: 0}}
        place = f"graders/{assignment}/samples/NAME.yaml"
        return (
            f"Write {place}, with `edits` that put this mistake into the reference, and with "
            "the mark that it earns:",
            yaml.safe_dump(sample, allow_unicode=True, sort_keys=False),
        )


def _largest_first(groups: Iterable[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: -len(group.students))


def _value(outcome: Outcome) -> Hashable:
    """The same for values that differ only in their type, spelling or last figures."""
    if outcome.likeness:
        return tuple(
            p if isinstance(p, str) else f"{round(p, 9) + 0.0:.4g}" for p in outcome.likeness
        )
    if "<" in outcome.answer or "..." in outcome.answer:  # a summary, which hides differences
        return outcome.answer, outcome.detail
    text = "".join(outcome.answer.casefold().split())
    return DECIMAL.sub(lambda number: f"{float(number[0]):.3g}", text)
