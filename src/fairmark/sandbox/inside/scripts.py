"""Runs a submitted file as a script, in this process, so that its libraries are already loaded."""

import gc
import os
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import IO

from fairmark.sandbox.inside import requests, seeds, work

MAX_OUTPUT = 1_000_000  # bytes, of what is printed and of each file


def run(
    arguments: list[str], typed: str, files: dict[str, str], writes: list[str]
) -> tuple[int, bytes, dict[str, bytes]]:
    """Gives the exit status, what was printed, and those of `writes` that now exist."""
    # If the student's code has closed a standard descriptor, our files must not take its number.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(spare)
    with _fresh_state([*files, *writes]), tempfile.TemporaryFile() as printed:
        for name, text in files.items():
            requests.place(name, text.encode())
        with _streams(typed, printed):
            status = _execute(arguments)
        printed.seek(0)
        written = {}
        for name in writes:
            with suppress(OSError), open(os.path.join(work.folder, name), "rb") as file:
                written[name] = file.read(MAX_OUTPUT + 1)
        return status, printed.read(MAX_OUTPUT + 1), written


@contextmanager
def _fresh_state(names: list[str]) -> Iterator[None]:
    """No earlier run, and no file that was handed in, can pass for this run's output."""
    paths = [Path(work.folder, name) for name in names]
    before = {path: path.read_bytes() for path in paths if path.is_file()}
    for path in before:
        path.unlink()
    modules = [work.module_name(file) for file in work.sources]
    loaded = {name: sys.modules.pop(name) for name in [*modules, "__main__"] if name in sys.modules}
    os.chdir(work.folder)
    seeds.reset(work.seed)
    try:
        yield
    finally:
        for name in modules:
            sys.modules.pop(name, None)
        sys.modules.update(loaded)
        for path in paths:
            with suppress(OSError):
                path.write_bytes(before[path]) if path in before else path.unlink()


@contextmanager
def _streams(typed: str, printed: IO[bytes]) -> Iterator[None]:
    """Descriptors are redirected too, for `open(0)` and for child processes."""
    with ExitStack() as undo:
        given = undo.enter_context(tempfile.TemporaryFile(buffering=0))
        given.write(typed.encode())
        given.seek(0)
        for number, name, mode, file in ((0, "stdin", "r", given), (1, "stdout", "w", printed)):
            saved = os.dup(number)
            undo.callback(os.close, saved)
            undo.callback(os.dup2, saved, number)
            os.dup2(file.fileno(), number)
            # Line buffering keeps what is printed in order with a child's output.
            stream = undo.enter_context(open(number, mode, 1, "utf-8", closefd=False))
            for alias in (name, f"__{name}__"):
                undo.callback(setattr, sys, alias, getattr(sys, alias))
                setattr(sys, alias, stream)
        yield


def _execute(arguments: list[str]) -> int:
    script = arguments[0]
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__ = os.path.join(work.folder, script)
    sys.argv = list(arguments)
    earlier = set(threading.enumerate())
    try:
        exec(compile(work.sources[script], script, "exec", dont_inherit=True), vars(main))
        status = 0
    except SystemExit as end:
        status = int(end.code) if isinstance(end.code, int) else int(end.code is not None)
    # As when Python ends: threads finish, and files that were left open are flushed.
    for thread in set(threading.enumerate()) - earlier:
        if not thread.daemon:
            thread.join()
    with suppress(Exception):
        sys.stdout.flush()
    vars(main).clear()
    gc.collect()
    return status
