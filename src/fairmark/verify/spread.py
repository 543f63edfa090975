"""Working through a list on every core, with a count of what is done."""

import multiprocessing
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

from fairmark.cohort.workers import cores

T = TypeVar("T")
R = TypeVar("R")

_work: tuple[Callable[[Any], Any], Sequence[Any]]  # forks inherit it, as a closure cannot be sent


def spread(label: str, function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """`function` of each item. It may run in a fork, so only what it returns is kept.

    The forks share this process's template, and so load no library again.
    """
    global _work
    count = min(cores(), len(items))
    if count < 2 or sys.platform != "linux":
        return list(_counting(label, map(function, items), len(items)))
    _work = function, items
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _end_with_parent)
    try:
        return list(_counting(label, pool.map(_run, range(len(items))), len(items)))
    finally:
        pool.shutdown(cancel_futures=True)


def _run(number: int) -> Any:
    function, items = _work
    return function(items[number])


def _end_with_parent() -> None:
    from fairmark.sandbox.confine import libc

    libc.prctl(libc.PR_SET_PDEATHSIG, signal.SIGKILL)
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def _counting(label: str, results: Iterable[R], total: int) -> Iterator[R]:
    """Count on standard error: in place on a terminal, and every ten seconds in a log."""
    live, told = sys.stderr.isatty(), time.monotonic()
    for done, result in enumerate(results, 1):
        if live or time.monotonic() - told > 10:
            line = f"  {label}: {done} of {total}"
            print(line, end="\x1b[K\r" if live else "\n", file=sys.stderr, flush=True)
            told = time.monotonic()
        yield result
    print("\x1b[K" * live, end="", file=sys.stderr, flush=True)
