"""Running the tests of a rubric, and printing what each finds as soon as it is done."""

from collections.abc import Callable, Collection, Iterator

from rich.console import Console

from fairmark.errors import StaffFault, UsageError
from fairmark.output.terminal import plain
from fairmark.rubric.assignment import Assignment
from fairmark.sandbox.launcher import Launcher
from fairmark.values.show import counted
from fairmark.verify import cheats, expected, leaks, luck, mutation, timing
from fairmark.verify.findings import Finding
from fairmark.verify.rig import Rig

TESTS: dict[str, Callable[[Rig], Iterator[Finding]]] = {
    "reference": expected.reference,
    "samples": expected.samples,
    "unfinished": expected.unfinished_work,
    "cheats": cheats.cheats,
    "mutation": mutation.mutation,
    "luck": luck.luck,
    "time": timing.timing,
    "leaks": leaks.leaks,
}
_COLOURS = {"ok": "green", "advice": "yellow", "fault": "bold red"}


def findings(
    assignment: Assignment, launcher: Launcher, only: Collection[str] = (), thorough: bool = False
) -> Iterator[tuple[str, list[Finding]]]:
    """Each test's name, with what it found."""
    try:
        rig = Rig(assignment, launcher, thorough)
    except UsageError as problems:
        yield "files", [Finding("fault", line) for line in str(problems).splitlines()]
        return
    with rig:
        for name, test in TESTS.items():
            if name in only or not only:
                yield name, _run(test, rig)
                if name == "reference" and rig.automatic and not rig.sound:
                    return  # the other tests would pass for want of anything to test


def _run(test: Callable[[Rig], Iterator[Finding]], rig: Rig) -> list[Finding]:
    try:
        found = list(test(rig))
    except (StaffFault, UsageError) as fault:
        return [Finding("fault", line) for line in str(fault).splitlines()]
    # A test ends with its all-clear, which a fault would contradict.
    if found and found[-1].level == "ok" and any(finding.level == "fault" for finding in found):
        found.pop()
    return found


def print_report(name: str, tests: Iterator[tuple[str, list[Finding]]]) -> int:
    """Gives the number of faults."""
    console, levels = Console(highlight=False, soft_wrap=True), []
    console.print(plain(name, "bold"))
    for test, found in tests:
        for finding in found:
            levels.append(finding.level)
            text = f"{finding.place}: {finding.text}" if finding.place else finding.text
            level = plain(f"{finding.level:<6}", _COLOURS[finding.level])
            console.print(" ", level, plain(f"{test:<10} {text}"))
            for line in finding.evidence.splitlines():
                console.print(
                    plain(f"{'':22}{line}", {"+ ": "green", "- ": "red"}.get(line[:2], ""))
                )
            for line in finding.remedy.splitlines():
                console.print(plain(f"{'':20}{line}", "cyan"))
    faults, advice = levels.count("fault"), levels.count("advice")
    verdict = f"{name}: {counted(faults, 'fault') if faults else 'verified'}"
    verdict += f", with {counted(advice, 'piece')} of advice." if advice else "."
    console.print(plain(verdict, _COLOURS["fault" if faults else "ok"]))
    return faults
