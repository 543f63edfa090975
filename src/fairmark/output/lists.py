"""Headed lists of what staff should look at, on standard error."""

import sys
from collections.abc import Iterator, Mapping, Sequence

from fairmark.values.show import printable

Line = str | tuple[str, str]  # or who, and what is said of them
FEWEST_TOGETHER = 3


def print_lists(
    lists: Mapping[str, Sequence[Line]], last_line: str = "", everyone: int = 0
) -> None:
    """No name is left out, or its student is overlooked, unless a line holds for `everyone`."""
    lines = []
    for heading, entries in lists.items():
        if entries:
            lines += [f"{heading} ({len(entries)})"]
            lines += [*(f"  {' '.join(line.split())}" for line in _lines(entries, everyone)), ""]
    if text := "\n".join([*lines, last_line]).rstrip():
        print(printable(text), file=sys.stderr)


def _lines(entries: Sequence[Line], everyone: int) -> Iterator[str]:
    """What is said of many stands once, so that it does not bury what is said of one."""
    shared: dict[str, list[str]] = {}
    for who, what in (entry for entry in entries if isinstance(entry, tuple)):
        shared.setdefault(what, []).append(who)
    for what, names in shared.items():
        if len(names) == everyone >= FEWEST_TOGETHER:
            yield f"All {everyone:,}: {what}"
        elif len(names) >= FEWEST_TOGETHER:
            yield f"{len(names):,} of them: {what} ({'; '.join(names)})"
    for entry in entries:
        if isinstance(entry, str):
            yield entry
        elif len(shared[entry[1]]) < FEWEST_TOGETHER:
            yield ": ".join(entry)
