"""A sandbox's life: import the work once, then answer each check's calls from a fork."""

import ctypes
import gc
import importlib
import os
import sys
import tempfile
import warnings
from contextlib import suppress

from fairmark.sandbox.channel import CALL, ENDED, ENDING, IMPORTED, PROBE, REPLY, Channel, frame
from fairmark.sandbox.inside import importer, locks, probe, requests, seeds
from fairmark.sandbox.inside.snapshot import Snapshot, left_running

_libraries_size = 0


def prepare() -> None:
    """What is the same for every sandbox, done before the libraries load."""
    seeds.install()
    locks.install()
    # So that a pool of workers is the same size on every machine.
    os.cpu_count = lambda: 2
    # Through this, scikit-learn would look for its libraries in /proc, which confinement hides.
    with suppress(ImportError):
        vars(importlib.import_module("threadpoolctl"))["_HAS_PROCFS"] = False


def preload(names: list[str]) -> None:
    gc.disable()
    for name in names:
        with suppress(Exception):
            importlib.import_module(name)
    if "matplotlib.pyplot" in sys.modules:
        sys.modules["matplotlib.pyplot"].switch_backend("agg")
    # NumPy loads these on first use, which every fork would then do again.
    for name in ("numpy.random", "numpy.ma") if "numpy" in sys.modules else ():
        importlib.import_module(name)
    # The collector would otherwise touch, and so copy, every page in every fork.
    gc.freeze()
    gc.enable()


def note_memory_in_use() -> None:
    """The memory limit is on top of this. Confinement hides /proc, so it is read first."""
    global _libraries_size
    with open("/proc/self/statm", "rb", buffering=0) as statm:
        _libraries_size = int(statm.read(100).split()[0]) * os.sysconf("SC_PAGE_SIZE")


def _limit_memory(allowed: int) -> None:
    if _libraries_size:
        import resource

        with suppress(ValueError):  # already lower
            resource.setrlimit(resource.RLIMIT_AS, (_libraries_size + allowed,) * 2)


def serve(channel: Channel, can_fork: bool) -> None:
    kind, order = channel.receive_value()
    if kind == PROBE:
        return channel.send(REPLY, probe.escapes(*order))
    _limit_memory(order["memory"])
    os.environ.update(dict.fromkeys(("HOME", "TMPDIR", "MPLCONFIGDIR"), os.getcwd()))
    tempfile.tempdir = None
    sys.dont_write_bytecode = True
    warnings.simplefilter("ignore")
    report = importer.load(order, channel)
    can_fork = can_fork and not left_running()
    snapshot = Snapshot() if can_fork else None
    # Not os.fork, whose handlers reseed `random` and cost as much as a light check. With one
    # thread, there is nothing for them to mend.
    fork = ctypes.PyDLL(None).fork if can_fork else int
    gc.freeze()
    channel.send(IMPORTED, report | {"reusable": can_fork})
    while True:
        _, memory = channel.receive()
        if not snapshot or (pid := fork()) == 0:
            if int(memory) < order["memory"]:
                _limit_memory(int(memory))
            return _answer_calls(channel)
        if pid < 0:
            raise OSError("no process could be started")
        _, status, usage = os.wait4(pid, 0)
        clean = not left_running() and snapshot.restore()
        seconds = usage.ru_utime + usage.ru_stime
        ending = ENDING.pack(os.waitstatus_to_exitcode(status), seconds, clean)
        channel.connection.sendall(frame(ENDED, ending))


def _answer_calls(channel: Channel) -> None:
    while (request := channel.receive())[0] == CALL:
        channel.connection.sendall(frame(REPLY, requests.answer(request[1])))
