"""Locks for `multiprocessing` that need no /dev/shm, which all sandboxes would share."""

import _multiprocessing
import ctypes
import mmap
import sys
from typing import Any

_SystemLock: Any = _multiprocessing.SemLock
_pages: list[mmap.mmap] = []


class _SharedMemoryLock:
    SEM_VALUE_MAX = _SystemLock.SEM_VALUE_MAX

    def __new__(cls, kind: int, value: int, most: int, name: str, unlink: bool) -> Any:
        _pages.append(mmap.mmap(-1, mmap.PAGESIZE))
        address = ctypes.addressof(ctypes.c_char.from_buffer(_pages[-1]))
        ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value)
        return _SystemLock._rebuild(address, kind, most, None)


def install() -> None:
    if sys.platform == "linux":
        vars(_multiprocessing)["SemLock"] = _SharedMemoryLock
