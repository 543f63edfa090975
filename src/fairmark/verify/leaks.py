"""Secrets in the handout, or in the feedback that wrong work gets."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal

from fairmark.marks.result import CheckResult, Result
from fairmark.rubric.starter import starter_files
from fairmark.ship.leaks import find_leaks
from fairmark.values.show import counted
from fairmark.values.text import decode
from fairmark.verify import solution
from fairmark.verify.findings import Finding
from fairmark.verify.rig import Rig

LEAST_DIGITS = 3  # a shorter number turns up by chance
_NUMBER = re.compile(r"(?<![\w.:])\d*\.\d+(?:e[-+]?\d{1,3})?|(?<![\w.:])\d{4,}")
_QUOTED_LINE = re.compile(r"^\S+:\d+: .*", re.MULTILINE)  # of the student's own file
_PRYING = {
    "zeros": lambda _: "return 0",
    "its inputs in an error": lambda _: "raise ValueError(locals())",
}


def leaks(rig: Rig) -> Iterator[Finding]:
    assignment = rig.assignment
    for leak in find_leaks(assignment, {**assignment.provided, **starter_files(assignment)}):
        remedy = f"Take it out of handouts/{assignment.name}/, or out of the starter."
        yield Finding("fault", f"The handout's {leak}", remedy=remedy)
    results = _wrong_results(rig)
    for check_id in rig.automatic:
        checks = [check for result in results for check in result.checks if check.id == check_id]
        shown = "\n".join(dict.fromkeys(_QUOTED_LINE.sub("", check.feedback) for check in checks))
        found = find_leaks(assignment, {f'The feedback of "{check_id}"': shown.encode()})
        found += [
            f'The feedback of "{check_id}" holds the hidden value {number}.'
            for number in _hidden_numbers(rig, check_id, checks)
        ]
        remedy = "Reword its hint or diagnosis, or give it `visibility: hidden`."
        yield from (Finding("fault", leak, rig.place(check_id), remedy=remedy) for leak in found)
    count = counted(len(results), "submission")
    yield Finding("ok", f"No secret is in the handout, or in the feedback on {count}.")


def _wrong_results(rig: Rig) -> list[Result]:
    works = [*rig.blanks, *(sample.submission for sample in rig.samples)]
    sources = solution.sources(rig.assignment)
    for name, body in _PRYING.items() if sources else ():
        files = {file: solution.with_bodies(text, body) for file, text in sources.items()}
        works.append(rig.changed(f"code that gives {name}", files))
    return rig.all_graded(works)


def _numbers(texts: Iterable[str]) -> set[Decimal]:
    return {Decimal(number) for text in texts for number in _NUMBER.findall(text)}


def _hidden_numbers(rig: Rig, check_id: str, results: list[CheckResult]) -> list[Decimal]:
    """Numbers in staff's own words that otherwise only hidden cases show."""
    check = rig.rubric.checks[check_id]
    outcomes = [outcome for result in results for outcome in result.outcomes]
    # A measurement's detail lists the bands, which are no secret.
    hidden = _numbers(
        o.detail if o.metric is None else f"{float(o.metric):.6g}" for o in outcomes if o.secret
    )
    public = _numbers(outcome.detail for outcome in outcomes if not outcome.secret)
    public |= _numbers(decode(c) for n, c in rig.assignment.provided.items() if n.endswith(".md"))
    words = [check.hint, check.title, *(f"{o.title} {o.advice}" for o in outcomes if o.secret)]
    words += [outcome.advice for outcome in outcomes]

    def is_among(number: Decimal, others: set[Decimal]) -> bool:
        digits = len(number.normalize().as_tuple().digits)
        rounded = {f"{other:.{digits - 1}e}" for other in others}
        return digits >= LEAST_DIGITS and f"{number:.{digits - 1}e}" in rounded

    return sorted(n for n in _numbers(words) if is_among(n, hidden) and not is_among(n, public))
