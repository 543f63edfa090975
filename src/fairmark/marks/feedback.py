"""Outcomes in words. What is secret is left out here, in one place."""

from collections.abc import Iterable, Sequence

from fairmark.checks.check import Check
from fairmark.checks.evidence import Outcome
from fairmark.values.show import counted

MAX_CASES_SHOWN = 5
OUR_FAULT = "This could not be graded because of a fault on our side. It needs staff."
FOLLOW_THROUGH = "Follow-through"
PASSED_IN_PRACTICE = "Right on the public data. The mark comes from hidden data."


def _listed(entries: Iterable[Iterable[str]]) -> list[str]:
    texts = [text for text in dict.fromkeys("\n".join(filter(None, e)) for e in entries) if text]
    more = len(texts) - MAX_CASES_SHOWN
    return texts[:MAX_CASES_SHOWN] + [f"And {more} more."] * (more > 0)


def _titled(outcome: Outcome, prefix: str = "") -> tuple[str, ...]:
    lines = [line for line in (outcome.title, outcome.detail, outcome.advice) if line]
    return (prefix + lines[0], *lines[1:]) if lines else ()


def for_student(check: Check, outcomes: Sequence[Outcome], salvaged: Sequence[str] = ()) -> str:
    if any(outcome.state == "error" for outcome in outcomes):
        return OUR_FAULT
    lost = [outcome for outcome in outcomes if outcome.is_lost]
    waiting = [outcome for outcome in outcomes if outcome.state == "pending"]
    public = [outcome for outcome in (*lost, *waiting) if not outcome.secret]
    lines = _listed(_titled(o, "On the public data: " if o.practice else "") for o in public)
    practice = [outcome for outcome in outcomes if outcome.practice]
    if practice and all(outcome.credit == 1 for outcome in practice):
        lines.append(PASSED_IN_PRACTICE)
    if secret := [outcome for outcome in lost if outcome.secret]:
        hidden = sum(outcome.secret for outcome in outcomes)
        lines.append(f"Marks were lost in {len(secret)} of {counted(hidden, 'hidden case')}.")
        lines += _listed((outcome.title, outcome.advice) for outcome in secret if not public)
        lines += _listed((outcome.advice,) for outcome in secret if public)
        lines += [] if public else salvaged[:3]
    lines += _listed((outcome.advice,) for outcome in waiting if outcome.secret)
    if any(not (outcome.secret or outcome.practice) for outcome in waiting):
        lines.append("A person will mark this.")
    if lost and check.hint:
        lines.append(f"Hint: {check.hint}")
    return "\n".join(dict.fromkeys(lines))


def for_staff(check: Check, outcomes: Sequence[Outcome]) -> str:
    """What decided the mark, hidden cases included."""
    if faults := [outcome for outcome in outcomes if outcome.state == "error"]:
        return "\n".join(_listed((outcome.detail,) for outcome in faults))
    counting = [outcome for outcome in outcomes if not outcome.practice]
    worth_a_word = [o for o in counting if o.credit < 1 or o.metric is not None]
    return "\n".join(_listed(_titled(o, "Hidden: " if o.secret else "") for o in worth_a_word))
