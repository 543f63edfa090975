"""Gradescope's results.json. Students may come to read all of it, so it holds nothing of staff's.

Staff's detail goes to standard output instead, because a hidden test would also hide the total.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from fairmark.checks.verbs.measure import Measure
from fairmark.marks.feedback import OUR_FAULT
from fairmark.marks.result import CheckResult, Result, rounded
from fairmark.rubric.gradescope import When
from fairmark.rubric.model import Rubric
from fairmark.values.show import clipped, printable

Entry = dict[str, Any]

MAX_OUTPUT = 20_000  # Gradescope cuts the middle out of a much longer one
NEEDS_STAFF = "needs staff"
# The overall message is HTML unless told otherwise.
PLAIN_TEXT = {
    "output_format": "text",
    "test_output_format": "text",
    "test_name_format": "text",
    "stdout_visibility": "hidden",
}
_LATER = {
    "after_due_date": "Until the deadline, some marks are hidden and can still be lost.",
    "after_published": "Until grades are published, some marks are hidden and can still be lost.",
    "hidden": "Some marks are hidden, so this is not the whole result.",
}


def entry(name: str, output: str, visibility: When = "visible", **more: object) -> Entry:
    text = clipped(printable(output), MAX_OUTPUT)
    return {"name": printable(name), "output": text, "visibility": visibility, **more}


def unfinished() -> Entry:
    """What stands if grading does not finish. Gradescope insists on a score."""
    message = "This submission has not been graded, so the score of 0 is not its mark."
    tests = [entry(f"The autograder {NEEDS_STAFF}", OUR_FAULT)]
    extra = {"unfinished": True}
    return {"score": 0, "output": message, "tests": tests, "extra_data": extra, **PLAIN_TEXT}


def results_for(rubric: Rubric, result: Result) -> Entry:
    checks = [check for check in result.checks if not rubric.is_manual(check.id)]
    tests = entries_for(rubric, checks)
    lines = [*result.notes, *_summary(rubric, result, tests)]
    results = {
        "score": rounded(result.score),
        "output": clipped(printable("\n".join(lines)), MAX_OUTPUT),
        "tests": tests,
        **PLAIN_TEXT,
    }
    if rubric.gradescope.leaderboard:
        results["leaderboard"] = list(_leaderboard(rubric, checks))
    return results


def entries_for(rubric: Rubric, checks: Sequence[CheckResult]) -> list[Entry]:
    by_id = {check.id: check for check in checks}

    def follows_a_secret(id_: str) -> bool:
        """Then even whether it ran would tell how a hidden check went."""
        needed = [by_id[other] for other in rubric.checks[id_].needs if other in by_id]
        return any(other.hidden or follows_a_secret(other.id) for other in needed)

    def shares_a_cap_with_a_secret(check: CheckResult) -> bool:
        return any(by_id[i].hidden for cap in check.caps for i in cap.checks if i in by_id)

    settings, entries = rubric.gradescope, []
    for check in checks:
        name = f"{check.id} {check.title}".strip() + " (bonus)" * check.bonus
        if check.status == "error":
            entries.append(entry(f"{name}: {NEEDS_STAFF}", OUR_FAULT))
            continue
        is_hidden = check.hidden or follows_a_secret(check.id) or shares_a_cap_with_a_secret(check)
        when = settings.show_hidden if is_hidden else settings.show_public
        for key in sorted(settings.show, key=len):
            when = settings.show[key] if check.id in rubric.checks_in(key) else when
        has_practice = is_hidden and check.public_outcomes and not follows_a_secret(check.id)
        if has_practice and when not in ("visible", settings.show_public):
            entries.append(_practice(name, check, settings.show_public))
        entries.append(_marked(name, check, when))
    return entries


def _practice(name: str, check: CheckResult, when: When) -> Entry:
    text = check.practice_feedback or "The public cases pass. Hidden ones count as well."
    found = entry(f"{name} (public cases)", text, when)
    if all(outcome.state == "judged" for outcome in check.public_outcomes):
        passed = all(outcome.credit == 1 for outcome in check.public_outcomes)
        found["status"] = "passed" if passed else "failed"
    return found


def _marked(name: str, check: CheckResult, when: When) -> Entry:
    if check.score is None:
        return entry(f"{name}: {NEEDS_STAFF}", check.feedback, when)
    return entry(
        name,
        check.feedback,
        when,
        score=rounded(check.score),
        max_score=0 if check.bonus else rounded(check.max_score),
        status="passed" if check.status == "passed" else "failed",
    )


def _summary(rubric: Rubric, result: Result, tests: list[Entry]) -> Iterator[str]:
    """So that nobody takes the public results for the whole result."""
    for when, words in _LATER.items():
        if any(test["visibility"] == when for test in tests):
            yield words
    manual = [c.max_score for c in result.checks if rubric.is_manual(c.id) and not c.bonus]
    if manual:
        yield f"Staff mark {rounded(sum(manual, Fraction(0)))} more points by hand."


def _leaderboard(rubric: Rubric, checks: Sequence[CheckResult]) -> Iterator[Entry]:
    for check in checks:
        settings = rubric.checks[check.id]
        if check.id not in rubric.gradescope.leaderboard or not isinstance(settings, Measure):
            continue
        for outcome in check.outcomes:
            if outcome.metric is not None and not outcome.practice:
                yield {
                    "name": check.title or check.id,
                    "value": float(round(outcome.metric, rubric.gradescope.decimals)),
                    "order": "asc" if settings.measure.at_most else "desc",
                }
