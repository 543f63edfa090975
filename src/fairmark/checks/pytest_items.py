"""Hand-written graders: collected by pytest once, then run for each submission."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

import pytest
from _pytest.config import _prepareconfig
from _pytest.runner import runtestprotocol

from fairmark.checks import fixtures
from fairmark.errors import StaffFault, Unjudged

_NOT_NEEDED = (
    "cacheprovider faulthandler junitxml doctest pastebin unraisableexception threadexception"
)
_collected_folders: list[Path] = []


def prepare_imports(folder: Path) -> None:
    """Let this folder's graders import each other, and not another assignment's namesakes."""
    stale = tuple(f"{other}{os.sep}" for other in _collected_folders)
    for name, module in list(sys.modules.items()) if stale else ():
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(stale):
            del sys.modules[name]
    sys.path[:] = [str(folder), *(p for p in sys.path if Path(p) not in _collected_folders)]
    _collected_folders.append(folder)
    if any(b"hypothesis" in file.read_bytes() for file in folder.glob("*.py")):
        from fairmark.checks.properties import configure_hypothesis

        configure_hypothesis()


@contextmanager
def _no_lasting_effects() -> Iterator[None]:
    """Ignore pytest's variables, print nothing, and leave no bytecode to outlive a quick edit."""
    writes_none, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    saved = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("PYTEST_")}
    try:
        with redirect_stdout(io.StringIO()):
            yield
    finally:
        sys.dont_write_bytecode = writes_none
        os.environ.update(saved)


def selects(selector: str, item: pytest.Item, folder: Path) -> bool:
    """Whether `file.py::name` is this item, or its file, class or function."""
    _, _, name = item.nodeid.partition("::")
    path = f"{os.path.relpath(item.path, folder)}::{name}".replace(os.sep, "/")
    return path == selector or path.startswith((f"{selector}::", f"{selector}["))


class Graders:
    """The pytest session of one graders/NAME folder. It reads no configuration from outside it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: dict[str, list[pytest.Item]] = {}
        self._problems: list[str] = []
        self._raised: list[BaseException] = []
        prepare_imports(folder)
        arguments = ["-c", os.devnull, f"--rootdir={folder}", f"--confcutdir={folder}", "-s"]
        arguments += ["--disable-plugin-autoload", *(f"-pno:{n}" for n in _NOT_NEEDED.split())]
        with _no_lasting_effects():
            # pytest has no public way to keep a session open between runs.
            config = _prepareconfig([*arguments, str(folder)], [fixtures, self])
            config._do_configure()
            self._session = pytest.Session.from_config(config)
            config.hook.pytest_sessionstart(session=self._session)

    def items(self, selector: str) -> list[pytest.Item]:
        file = selector.partition("::")[0]
        if not (self._folder / file).is_file():
            raise StaffFault(f"{self._folder / file} is missing.")
        if file not in self._files:
            self._problems.clear()
            try:
                with _no_lasting_effects():
                    found = self._session.perform_collect([str(self._folder / file)])
            except pytest.UsageError as error:
                self._problems.append(str(error))
            if self._problems:
                raise StaffFault(f"{file} cannot be collected:\n{self._problems[0]}")
            self._files[file] = [item for item in found if isinstance(item, pytest.Item)]
        if items := [item for item in self._files[file] if selects(selector, item, self._folder)]:
            return items
        raise StaffFault(f"{selector} names no test in {self._folder}.")

    def run(self, item: pytest.Item) -> None:
        """Run an item within the current trial, and raise what it raised."""
        self._raised.clear()
        runtestprotocol(item, log=False, nextitem=None)
        for error in self._raised[:1]:
            if isinstance(error, pytest.skip.Exception | pytest.xfail.Exception):
                raise Unjudged(f"The grader passed over this case: {error.msg}")
            if isinstance(error, pytest.fail.Exception):
                raise AssertionError(error.msg)
            if isinstance(error, pytest.FixtureLookupError):
                raise StaffFault(f'{item.nodeid} asks for an unknown fixture "{error.argname}".')
            raise error

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self._problems.append(report.longreprtext[-1000:])

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Any:
        if call.excinfo:
            self._raised.append(call.excinfo.value)
            call.excinfo = None  # formatting its traceback would take longer than the test
        return (yield)
