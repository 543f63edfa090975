"""How much a mark depends on chance: other seeds, other uses of the stream, and band edges."""

import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from fairmark.checks.remote import Remote
from fairmark.checks.verbs.measure import Measure, Measurement
from fairmark.grading.bench import Slot
from fairmark.grading.grader import Grader
from fairmark.grading.options import Options
from fairmark.intake.submission import Submission
from fairmark.marks.result import CheckResult
from fairmark.sandbox.inside import seeds
from fairmark.values.show import counted
from fairmark.verify.cheats import guessed
from fairmark.verify.findings import Finding
from fairmark.verify.rig import Rig

SEEDS, THOROUGH_SEEDS = 10, 200  # for random checks and bands; the others get a fifth
CONFIDENCE = 0.95
SPREAD = 3  # standard deviations that a band should leave to right work

Runs = dict[str, list[CheckResult]]  # by check


def luck(rig: Rig) -> Iterator[Finding]:
    checks = rig.rubric.checks
    chancy = [i for i in rig.automatic if checks[i].is_random or isinstance(checks[i], Measure)]
    steady = [i for i in rig.sound if i not in chancy]
    count = THOROUGH_SEEDS if rig.thorough else SEEDS
    right, wrong = _across_seeds(rig, chancy, steady, count)
    for check_id in dict.fromkeys([*chancy, *steady]):
        check = checks[check_id]
        yield from _false_failures(rig, check_id, right[check_id])
        if isinstance(check, Measure):
            yield from _bands(rig, check_id, check.measure, right[check_id], wrong[check_id])
        elif escapes := sum(result.status == "passed" for result in wrong[check_id]):
            yield Finding(
                "advice",
                f'Right and wrong work overlap in "{check_id}": '
                f"mistakes passed in {escapes} of {len(wrong[check_id])} runs.",
                rig.place(check_id),
                remedy="Take more draws.",
            )
    yield from _tied_to_the_stream(rig, [i for i in steady if checks[i].runs_code])
    others = counted(len(steady), "check")
    yield Finding(
        "ok", f"The marks of {others} without chance are the same on {count // 5} more seeds."
    )


def _across_seeds(rig: Rig, chancy: list[str], steady: list[str], count: int) -> tuple[Runs, Runs]:
    """The right solutions take turns. Every fifth seed runs all checks, and the mistakes too."""
    rig.all_graded([sample.submission for sample in rig.samples])

    def on(seed: int) -> Iterator[tuple[bool, CheckResult]]:
        is_full = seed % 5 == 0
        work = rig.right[seed % len(rig.right)]
        # A steady check that it fails already is no matter of luck, and is reported elsewhere.
        passed = [i for i in steady if i not in _lost(rig, work)] if is_full else []
        jobs = [(True, work, chancy + passed)]
        for sample in rig.samples if is_full else ():
            listed = {i for key in sample.settings.marks for i in rig.rubric.checks_in(key)}
            failed = listed & _lost(rig, sample.submission)
            jobs.append((False, sample.submission, [i for i in chancy if i in failed]))
        options = Options(trusted=True, runs="marks", seed=seed)
        with Grader(rig.assignment, rig.launcher, options) as grader:
            for is_right, work, ids in jobs:
                with rig.marker(work, {}, grader.bench) as marker:
                    yield from ((is_right, marker.result(check_id)) for check_id in ids)

    right: Runs = defaultdict(list)
    wrong: Runs = defaultdict(list)
    for runs in rig.spread("seeds", lambda seed: list(on(seed)), range(1, count + 1)):
        for is_right, result in runs:
            (right if is_right else wrong)[result.id].append(result)
    return right, wrong


def _lost(rig: Rig, work: Submission) -> set[str]:
    """Checks that this work loses for its values, and not to a cap."""
    checks = rig.graded(work).checks
    return {c.id for c in checks if any(o.credit < 1 for o in c.outcomes if not o.practice)}


def _interval(failures: int, runs: int) -> tuple[float, float]:
    """Clopper and Pearson's exact interval for a rate."""
    from scipy.special import betaincinv

    tail = (1 - CONFIDENCE) / 2
    low = betaincinv(failures, runs - failures + 1, tail) if failures else 0
    high = betaincinv(failures + 1, runs - failures, 1 - tail) if failures < runs else 1
    return float(low), float(high)


def _false_failures(rig: Rig, check_id: str, runs: Sequence[CheckResult]) -> Iterator[Finding]:
    runs = [run for run in runs if run.score is not None]
    check, failed = rig.rubric.checks[check_id], [run for run in runs if run.status != "passed"]
    if not runs or not (failed or check.is_random or isinstance(check, Measure)):
        return
    low, high = _interval(len(failed), len(runs))
    allowed = rig.rubric.false_failure_share(check)
    text = (
        f'Right work fails "{check_id}" on {len(failed)} of {counted(len(runs), "seed")}: '
        f"{len(failed) / len(runs):.1%} ({CONFIDENCE:.0%} interval {low:.2%} to {high:.1%})"
    ) + (f"; it is designed for {allowed:.2g}." if allowed else ".")
    if not failed:
        yield Finding("ok", text)
        return
    remedy = "Widen the tolerance or the bands, or judge the draws with `distribution`."
    place, example = rig.place(check_id), failed[0].staff_feedback
    yield Finding("fault" if low > allowed else "advice", text, place, example, remedy)


def _metrics(runs: Sequence[CheckResult]) -> list[Fraction]:
    outcomes = [outcome for run in runs for outcome in run.outcomes if not outcome.practice]
    return [outcome.metric for outcome in outcomes if outcome.metric is not None]


def _bands(
    rig: Rig,
    check_id: str,
    measure: Measurement,
    right_runs: Sequence[CheckResult],
    wrong_runs: Sequence[CheckResult],
) -> Iterator[Finding]:
    """Values are multiplied by `sign`, so that higher is always better."""
    sign, key = (1, "at_least") if measure.at_least else (-1, "at_most")
    own = [c for work in rig.right for c in rig.graded(work).checks if c.id == check_id]
    right = [sign * float(value) for value in _metrics([*own, *right_runs])]
    if not right:
        return
    wrong = [sign * float(v) for v in (*_metrics(wrong_runs), *guessed(rig, check_id).values())]
    edges = [sign * float(edge) for edge, _ in measure.bands()]
    worst, best_wrong = min(right), max(wrong, default=None)
    safe = min(worst, statistics.fmean(right) - SPREAD * statistics.pstdev(right))

    def shown(values: Sequence[float]) -> str:
        low, high = sorted((sign * min(values), sign * max(values)))
        return f"{low:.4g}" if f"{low:.4g}" == f"{high:.4g}" else f"{low:.4g} to {high:.4g}"

    lines = [f"right work: {shown(right)}"] + ([f"wrong work: {shown(wrong)}"] if wrong else [])
    lines += [f"band {sign * edge:g}: margin {worst - edge:+.4g}" for edge in edges]
    place, evidence = rig.place(check_id, "measure", key), "\n".join(lines)
    if best_wrong is not None and best_wrong >= worst:
        text = f'Right and wrong work overlap in "{check_id}", so no threshold separates them.'
        yield Finding("advice", text, place, evidence, "Use more, or harder, hidden data.")
        return
    floor = safe if best_wrong is None else best_wrong
    threshold = (floor + (safe if safe >= floor else worst)) / 2
    suggestion = f"Suggested threshold for full marks: {sign * threshold:.3g}."
    if edges[0] > safe:
        text = f'The top band of "{check_id}" leaves right work too little room.'
        yield Finding("advice", text, place, evidence, suggestion)
    elif best_wrong is not None and best_wrong >= edges[0]:
        text = f'Wrong work can reach the top band of "{check_id}".'
        yield Finding("advice", text, place, evidence, suggestion)
    else:
        text = f'Right work clears the bands of "{check_id}".'
        yield Finding("ok", text, evidence=f"{evidence}\n{suggestion}")


def _tied_to_the_stream(rig: Rig, ids: Sequence[str]) -> Iterator[Finding]:
    """Under one seed the reference always agrees with itself. A student's draws would differ."""

    def reseed(slot: Slot, student: Remote) -> None:
        student.queue(seeds.reset, slot.number + 1)

    with rig.tapped("marks", reseed) as bench, rig.marker(rig.reference, {}, bench) as marker:
        results = marker.mark_all(ids)
    for check_id, result in results.items():
        if result.status != "passed":
            yield Finding(
                "fault",
                f'Right work fails "{check_id}" if it draws its random numbers in another order.',
                rig.place(check_id),
                result.staff_feedback,
                "Pass the random choices in, or judge the draws with `distribution`.",
            )
