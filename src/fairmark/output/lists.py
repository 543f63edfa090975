"""Headed lists of what staff should look at, on standard error."""

import sys
from collections.abc import Mapping, Sequence

from fairmark.values.show import printable


def print_lists(lists: Mapping[str, Sequence[str]], last_line: str = "") -> None:
    """Nothing is cut short, since a name that is left out is a student who is overlooked."""
    lines = []
    for heading, entries in lists.items():
        if entries:
            lines += [f"{heading} ({len(entries)})"]
            lines += [*(f"  {' '.join(entry.split())}" for entry in entries), ""]
    if text := "\n".join([*lines, last_line]).rstrip():
        print(printable(text), file=sys.stderr)
