"""Gradescope's results in a terminal."""

from collections.abc import Collection

from rich.console import Console

from fairmark.output.terminal import COLOURS, plain
from fairmark.ship.results import Entry


def print_results(results: Entry, shown: Collection[str] = ("visible",)) -> None:
    """The page that someone sees who may see tests of these visibilities."""
    console = Console(highlight=False, soft_wrap=True)
    tests = [test for test in results["tests"] if test["visibility"] in shown]
    for test in tests:
        status = test.get("status", "")
        marks = f"  {test['score']} / {test['max_score']}" if "max_score" in test else ""
        colour = COLOURS.get(status, COLOURS["pending"])
        console.print(plain(f"{status:6}  {test['name']}{marks}", colour))
        for line in test["output"].splitlines() if status != "passed" or marks else ():
            console.print(plain(f"{'':10}{line}"))
    lines = results["output"].splitlines()
    lines += [
        f"Leaderboard: {row['name']} {row['value']}" for row in results.get("leaderboard", [])
    ]
    if "score" in results and len(tests) == len(results["tests"]):
        lines.append(f"Autograder score: {results['score']}")
    console.print(plain("\n".join([""] * bool(tests) + lines)))
