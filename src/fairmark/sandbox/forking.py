"""Making forks cheap. Their cost is in the pages and mappings of the libraries."""

import ctypes
import mmap
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from fairmark.sandbox.confine import libc

_HUGE_PAGE = 2 << 20
_MADV_COLLAPSE = 25
_LARGE_LIBRARIES = ("scipy.stats", "sklearn", "pandas", "matplotlib.pyplot")
_anchors: list[bytes] = []


class _Region(NamedTuple):
    start: int
    stop: int
    access: str
    name: str


def _regions() -> Iterator[_Region]:
    with open("/proc/self/maps", errors="replace") as maps:
        for addresses, access, *rest in map(str.split, maps.readlines()):
            start, stop = (int(address, 16) for address in addresses.split("-"))
            yield _Region(start, stop, access, "".join(rest[3:]))


def _is_mostly_used(page: int) -> bool:
    present = ctypes.create_string_buffer(_HUGE_PAGE // mmap.PAGESIZE)
    libc.call("mincore", page, _HUGE_PAGE, present)
    return present.raw.count(1) > len(present) // 2


def reserve_arenas(libraries: Iterable[str]) -> None:
    """Have Python map the memory for large libraries' objects now, side by side.

    Left to itself it maps a megabyte at a time between their files, where no huge page fits.
    """
    if not _anchors and any(name.startswith(_LARGE_LIBRARIES) for name in libraries):
        blocks = [bytes(470) for _ in range(36 * 2048)]  # 512 bytes each
        _anchors.extend(blocks[::1900])  # one in each megabyte keeps it mapped


def compact() -> None:
    """Leave fewer page tables and mappings to copy, as far as this kernel allows."""
    for region, following in pairwise(_regions()):
        if region.access == "rw-p" and region.name in ("", "[heap]"):
            first = -(-region.start // _HUGE_PAGE) * _HUGE_PAGE
            for page in range(first, region.stop - _HUGE_PAGE + 1, _HUGE_PAGE):
                with suppress(OSError):
                    if _is_mostly_used(page):
                        libc.call("madvise", page, _HUGE_PAGE, _MADV_COLLAPSE)
        elif region.access == "r--p" and ".so" in region.name:
            # Neighbours with the same access merge, so a library's five mappings become two.
            # They are private, and a sandbox may change their access itself anyway.
            is_data = following.name == region.name and following.access == "rw-p"
            access = mmap.PROT_READ | (mmap.PROT_WRITE if is_data else mmap.PROT_EXEC)
            with suppress(OSError):
                libc.call("mprotect", region.start, region.stop - region.start, access)
