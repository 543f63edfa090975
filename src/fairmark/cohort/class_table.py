"""A class's marks in the terminal. It is laid out by hand, as rich takes a millisecond a cell."""

import shutil
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction

from fairmark.marks.result import Result, rounded
from fairmark.values.show import clipped, counted


def is_unmarked(result: Result) -> bool:
    """Whether no check has a mark, as for work that could not be read. Its total is not 0."""
    return all(check.score is None for check in result.checks)


@dataclass
class ClassTable:
    """One assignment's rows. They keep only what is printed, so that memory stays flat."""

    title: str
    questions: list[str] = field(default_factory=list)
    out_of: Fraction = Fraction(0)
    rows: list[list[str]] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)  # of those with a mark and no error

    def add(self, result: Result, score: Fraction) -> None:
        questions = result.questions()
        self.questions, self.out_of = list(questions), result.max_score
        cells = []
        for checks in questions.values():
            earned = [check.score for check in checks if check.score is not None]
            in_error = any(check.status == "error" for check in checks)
            shown = rounded(sum(earned, Fraction(0))) if earned else "-"
            cells.append("!" if in_error else sys.intern(str(shown)))
        remarks = ["error"] * result.has_error
        remarks += [f"{rounded(result.pending)} pending"] * bool(result.pending)
        remarks += [f"late, -{rounded(result.score - score)}"] * (score != result.score)
        remarks += [counted(len(result.flags), "flag")] * bool(result.flags)
        name = clipped(" ".join(result.submission.split()), 60)
        total = "-" if is_unmarked(result) else str(rounded(score))
        self.rows.append([name, *cells, total, ", ".join(remarks)])
        self.scores += [float(score)] * (not (result.has_error or is_unmarked(result)))

    def show(self) -> None:
        from rich.cells import cell_len

        rows = [["Submission", *map(clipped, self.questions), "Total", ""], *sorted(self.rows)]
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        if sys.stdout.isatty() and sum(widths) + 2 * len(widths) > shutil.get_terminal_size()[0]:
            rows, widths = [[row[0], *row[-2:]] for row in rows], [widths[0], *widths[-2:]]
        rows.insert(1, ["-" * width for width in widths[:-1]] + [""])
        print(f"{clipped(self.title)}, out of {rounded(self.out_of)}\n")
        for name, *marks, remarks in rows:
            padded = name + " " * (widths[0] - cell_len(name))
            print("  ".join(["", padded, *map(str.rjust, marks, widths[1:]), remarks]).rstrip())
        if len(scores := self.scores) > 1:
            mean, median = statistics.fmean(scores), statistics.median(scores)
            print(
                f"\n  Mean {mean:.1f}, median {median:.4g}, {min(scores):.4g} to {max(scores):.4g}"
            )
        print(flush=True)


@contextmanager
def progress_bar(total: int, wanted: bool) -> Iterator[Callable[[int], None]]:
    """Gives a function that is told how many are done. It draws only on a terminal."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda done: None
        return
    from rich import progress
    from rich.console import Console

    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
    # No thread refreshes it, because workers are forked while it shows.
    with progress.Progress(
        *("Grading", *columns),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task, drawn = bar.add_task("", total=total), 0.0

        def show(done: int) -> None:
            nonlocal drawn
            if due := time.monotonic() - drawn > 0.1:
                drawn = time.monotonic()
            bar.update(task, completed=done, refresh=due)

        yield show
